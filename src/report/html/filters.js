// The controls that narrow the list of cases.

import { searchText } from "./case.js";
import { button, grouped, html } from "./element.js";

/** @typedef {import("./case.js").Case} Case */

/** @type {Record<string, (listed: Case) => string[]>} The values that a case has for each menu. */
const MENU_VALUES = {
  suite: ({ suite }) => [suite],
  engine: ({ engines }) => engines,
  status: ({ status }) => [status],
  hint: ({ differences = [] }) => differences.flatMap(({ hint }) => (hint ? [hint.kind] : [])),
};

export class Filters {
  #search = Object.assign(html("input", ""), {
    type: "search",
    name: "q",
    ariaLabel: "search",
    placeholder: "Search names, inputs, lines, stderr",
  });
  #count = html("output", "faint");
  /** @type {string[]} One for each case, made when it is first searched. */
  #texts = [];
  #cases;
  #menus;
  #clear;

  /**
   * @param {Case[]} cases
   * @param {(how: "typing" | "choice") => void} onChange
   */
  constructor(cases, onChange) {
    this.#cases = cases;
    this.#menus = Object.keys(MENU_VALUES).map((name) => menuView(name, cases));
    this.#clear = button("Clear filters", () => {
      this.set(new URLSearchParams());
      onChange("choice");
    });
    this.#search.addEventListener("input", () => onChange("typing"));
    for (const menu of this.#menus) menu.addEventListener("change", () => onChange("choice"));
    this.view = html("div", "filters", this.#search, ...this.#menus, this.#count, this.#clear);
  }

  get() {
    const used = [...this.#menus, this.#search].filter(({ value }) => value);
    return new URLSearchParams(used.map(({ name, value }) => [name, value]));
  }

  /** @param {URLSearchParams} filters */
  set(filters) {
    this.#search.value = filters.get(this.#search.name) ?? "";
    for (const menu of this.#menus) {
      const value = filters.get(menu.name) ?? "";
      // The link may be to an earlier run's page, which had other failures.
      if (![...menu.options].some((option) => option.value === value)) menu.add(new Option(value, value));
      menu.value = value;
    }
  }

  /** Gives the cases that match, and shows how many they are. */
  apply() {
    const words = this.#search.value.toLowerCase().split(" ").filter(Boolean);
    const chosen = this.#menus.filter(({ value }) => value).map(({ name, value }) => ({ name, value }));
    const matching = this.#cases.filter(
      (listed, at) =>
        chosen.every(({ name, value }) => MENU_VALUES[name](listed).includes(value)) &&
        words.every((word) => (this.#texts[at] ??= searchText(listed)).includes(word)),
    );
    this.#count.value = `${grouped(matching.length)} of ${grouped(this.#cases.length)}`;
    this.#clear.disabled = this.get().size === 0;
    return matching;
  }
}

/**
 * @param {string} name
 * @param {Case[]} cases
 */
function menuView(name, cases) {
  const menu = Object.assign(html("select", ""), { name, ariaLabel: name });
  menu.add(new Option(`any ${name}`, ""));
  for (const value of new Set(cases.flatMap(MENU_VALUES[name]))) menu.add(new Option(value, value));
  return menu;
}

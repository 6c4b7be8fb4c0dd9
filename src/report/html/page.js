// The page: the verdict, suites by engines, and the list of failures. Only what can be seen is built.

import { badge, caseView, nextStepViews } from "./case.js";
import { grouped, html, table } from "./element.js";

/**
 * @typedef {import("./case.js").Case} Case
 * @typedef {{ text: string, style: "plain" | "failing" }} TableCell
 * @typedef {{ heading: TableCell[], rows: TableCell[][] }} Table
 * @typedef {object} Run
 * @property {number} exit
 * @property {string} verdict
 * @property {string} figures
 * @property {Table | null} table
 * @property {Table | null} fields The worst gap in each.
 * @property {string[]} notes
 * @property {{ text: string, next: import("./case.js").NextStep[] }[]} problems
 */

/** How many more cases the list grows by when its end comes into view. */
const BATCH = 100;

/** @type {{ run: Run, details: Record<string, import("./case.js").Details>, cases: Case[] }} */
const { run, details, cases } = JSON.parse(document.getElementById("data")?.textContent ?? "");

/**
 * A menu that narrows the list to the cases that have one value.
 * @param {string} name
 * @param {(listed: Case) => string[]} valuesOf
 */
function menu(name, valuesOf) {
  const select = Object.assign(html("select", ""), { name, ariaLabel: name });
  select.add(new Option(`any ${name}`, ""));
  for (const value of new Set(cases.flatMap(valuesOf))) select.add(new Option(value, value));
  return { select, admits: (/** @type {Case} */ listed) => !select.value || valuesOf(listed).includes(select.value) };
}

const suiteMenu = menu("suite", ({ suite }) => [suite]);
const menus = [
  suiteMenu,
  menu("engine", ({ engines }) => engines),
  menu("status", ({ status }) => [status]),
  menu("hint", ({ differences = [] }) => differences.flatMap(({ hint }) => (hint ? [hint.kind] : []))),
];
const search = Object.assign(html("input", ""), { type: "search", placeholder: "Filter by id or message" });
const count = html("output", "faint");
const filters = html("div", "filters", search, ...menus.map(({ select }) => select), count);
const list = html("div", "list");
let shown = html("article", "case");
let matching = cases;

const atEnd = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && grow());

/** @param {Case | undefined} listed */
function show(listed) {
  const view = listed ? caseView(listed, details[listed.id]) : html("article", "case faint", "No case matches.");
  shown.replaceWith(view);
  shown = view;
}

/** @param {Case} listed */
function entry(listed) {
  const name = html("div", "", badge(listed.status), listed.id);
  const button = Object.assign(html("button", "", name, html("div", "faint", listed.headline)), { title: listed.id });
  button.addEventListener("click", () => {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    button.ariaCurrent = "true";
    show(listed);
  });
  return button;
}

function grow() {
  const from = list.childElementCount;
  list.append(...matching.slice(from, from + BATCH).map(entry));
  atEnd.disconnect();
  if (list.lastElementChild && list.childElementCount < matching.length) atEnd.observe(list.lastElementChild);
}

function filter() {
  const words = search.value.toLowerCase().split(" ").filter(Boolean);
  const hasWords = (/** @type {Case} */ { id, headline }) =>
    words.every((word) => `${id} ${headline}`.toLowerCase().includes(word));
  matching = cases.filter((listed) => menus.every(({ admits }) => admits(listed)) && hasWords(listed));
  count.value = `${grouped(matching.length)} of ${grouped(cases.length)}`;
  list.replaceChildren();
  grow();
  list.firstElementChild?.setAttribute("aria-current", "true");
  show(matching[0]);
}

/** @param {Table} suites */
function totalsView({ heading, rows }) {
  const listed = new Set(cases.map(({ suite }) => suite));
  const link = (/** @type {string} */ suite) => {
    const button = html("button", "", suite);
    button.addEventListener("click", () => {
      suiteMenu.select.value = suite;
      filter();
    });
    return button;
  };
  const cellView = (/** @type {TableCell} */ { text, style }) => html("span", style, text);
  const body = rows.map(([suite, ...cells]) => [
    listed.has(suite.text) ? link(suite.text) : suite.text,
    ...cells.map(cellView),
  ]);
  return html("div", "suites", table("", [heading.map(cellView), ...body]));
}

document.title = `${run.verdict}: ${run.figures}`;
document.body.append(
  html(
    "header",
    "",
    html("h1", `exit-${run.exit}`, run.verdict, html("small", "", run.figures)),
    run.table && totalsView(run.table),
    run.fields && totalsView(run.fields),
    ...run.notes.map((note) => html("p", "faint", note)),
    ...run.problems.flatMap(({ text, next }) => [html("pre", "problem", text), ...nextStepViews(next)]),
  ),
);
if (cases.length > 0) {
  document.body.append(html("main", "", cases.length > 1 && html("nav", "", filters, list), shown));
  filters.addEventListener("input", filter);
  filter();
}

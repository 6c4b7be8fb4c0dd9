// The page: which case is open, and how clicks, keys and the address change that.

import { fragmentOf, readAddress } from "./address.js";
import { caseViews, untracedViews } from "./case.js";
import { button, html } from "./element.js";
import { Filters } from "./filters.js";
import { headerView } from "./header.js";
import { CaseList } from "./list.js";
import { traceViews } from "./trace.js";

/**
 * @typedef {import("./case.js").Case} Case
 * @typedef {"choice" | "typing" | "arrows"} Action
 * @typedef {object} PageData
 * @property {import("./header.js").Origin} origin
 * @property {import("./header.js").Run} run
 * @property {import("./trace.js").Traces[]} traced
 * @property {Case[]} cases
 */

/** @type {Record<string, number | undefined>} How far each key moves through the list. */
const KEY_MOVES = { ArrowDown: 1, ArrowUp: -1 };

/** @type {PageData} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const cases = data.cases.sort((one, other) => Number(one.status === "known") - Number(other.status === "known"));
const tracesById = new Map(data.traced.map((traces) => [traces.id, traces]));
const verdictTitle = `${data.run.verdict}: ${data.run.figures}`;

const filters = new Filters(cases, changeFilters);
const list = new CaseList(({ id }) => Boolean(tracesById.get(id)?.plots.fields.length), choose);
const sidebar = html("nav", "", filters.view, list.view);
const article = html("article", "case");
let matching = cases;
/** @type {Case | undefined} */
let openCase;
let closing = new AbortController();
/** @type {Action | null} */
let lastAction = null;

/** @param {string} id */
function caseNamed(id) {
  return cases.find((listed) => listed.id === id);
}

/** @param {import("./element.js").Child[]} views */
function fillArticle(views) {
  const toList = cases.length > 1 && button("↑ All cases", () => sidebar.scrollIntoView());
  article.replaceChildren(html("div", "", toList && html("div", "to-list", toList), ...views));
}

/**
 * @param {Case | undefined} listed
 * @param {string} [absence] What to say if there is none.
 */
function showCase(listed, absence = "No case matches.") {
  list.mark(listed);
  if (listed && listed === openCase) return;
  openCase = listed;
  closing.abort();
  closing = new AbortController();
  if (!listed) {
    fillArticle([html("p", "faint", absence)]);
    return;
  }
  const traces = tracesById.get(listed.id);
  const ending = traces ? traceViews(traces, closing.signal) : untracedViews(listed, data.run.how_to_trace);
  fillArticle([...caseViews(listed), ...ending]);
}

/** Scrolls to the top of the case, unless that is in the upper half of the window and its entry can be seen. */
function revealCase() {
  const { top } = article.getBoundingClientRect();
  const entryBottom = sidebar.querySelector("[aria-current]")?.getBoundingClientRect().bottom ?? 0;
  if (top < 0 || top > innerHeight / 2 || entryBottom > innerHeight + 1) article.scrollIntoView();
}

function applyFilters() {
  matching = filters.apply();
  list.set(matching);
}

/** @param {string} id */
function setTitle(id) {
  document.title = id ? `${id} · ${verdictTitle}` : verdictTitle;
}

/**
 * A run of keys is one step for Back.
 * @param {Action} action
 */
function writeAddress(action) {
  const id = openCase?.id ?? "";
  const fragment = fragmentOf({ id, filters: filters.get() });
  if (fragment === location.hash) return;
  if (action !== "choice" && action === lastAction) history.replaceState(null, "", fragment);
  else history.pushState(null, "", fragment);
  lastAction = action;
  setTitle(id);
}

function followAddress() {
  const address = readAddress((id) => Boolean(caseNamed(id)));
  lastAction = null;
  filters.set(address.filters);
  applyFilters();
  const absence = `${address.id} is not on this page. It passed, or wasn't run.`;
  if (address.id) showCase(caseNamed(address.id), absence);
  else showCase(matching[0]);
  setTitle(address.id || (cases.length === 1 ? cases[0].id : ""));
  if (address.id) revealCase();
}

/** @param {Action} action */
function changeFilters(action) {
  applyFilters();
  showCase(openCase && matching.includes(openCase) ? openCase : matching[0]);
  writeAddress(action);
}

/** @param {string} suite */
function chooseSuite(suite) {
  filters.set(new URLSearchParams({ suite }));
  changeFilters("choice");
  revealCase();
}

/** @param {Case} listed */
function choose(listed) {
  showCase(listed);
  writeAddress("choice");
  revealCase();
}

/** @param {KeyboardEvent} event */
function moveByKey(event) {
  const move = KEY_MOVES[event.key];
  const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!move || hasModifier || event.target instanceof HTMLSelectElement) return;
  event.preventDefault();
  const next = matching[openCase ? matching.indexOf(openCase) + move : 0];
  if (!next) return;
  showCase(next);
  article.scrollIntoView();
  // Browsers limit how often the address may change, so it waits for a key that is held.
  if (event.repeat) addEventListener("keyup", endHeldKey, { once: true });
  else writeAddress("arrows");
}

function endHeldKey() {
  writeAddress("arrows");
}

document.title = verdictTitle;
document.body.append(headerView(data.run, data.origin, new Set(cases.map(({ suite }) => suite)), chooseSuite));
if (cases.length > 0) {
  document.body.append(html("main", "", cases.length > 1 && sidebar, article));
  history.scrollRestoration = "manual";
  addEventListener("hashchange", followAddress);
  if (cases.length > 1) addEventListener("keydown", moveByKey);
  followAddress();
}

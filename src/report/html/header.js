// The top of the page: the verdict, where it comes from, and the suites by engines.

import { commandView, nextStepViews } from "./advice.js";
import { button, factList, html, table } from "./element.js";

/**
 * @typedef {{ text: string, style: "plain" | "failing" }} TableCell
 * @typedef {{ heading: TableCell[], rows: TableCell[][] }} Table
 * @typedef {{ command: string, project: string | null, time: string, version: string }} Origin
 * @typedef {object} Run
 * @property {number} exit
 * @property {string} verdict
 * @property {string} figures
 * @property {Table | null} table
 * @property {Table | null} fields The worst gap in each.
 * @property {string[]} notes
 * @property {{ text: string, next: import("./advice.js").NextStep[] }[]} problems
 * @property {string} how_to_trace
 */

/**
 * @param {Run} run
 * @param {Origin} origin
 * @param {Set<string>} listedSuites
 * @param {(suite: string) => void} chooseSuite
 */
export function headerView(run, origin, listedSuites, chooseSuite) {
  const suiteView = (/** @type {string} */ suite) =>
    listedSuites.has(suite) ? button(suite, () => chooseSuite(suite)) : suite;
  return html(
    "header",
    "",
    html("h1", `exit-${run.exit}`, run.verdict, " ", html("small", "", run.figures)),
    originView(origin),
    run.table && totalsView(run.table, suiteView),
    run.fields && totalsView(run.fields, (field) => field),
    ...run.notes.map((note) => html("p", "faint", note)),
    ...run.problems.flatMap(({ text, next }) => [html("pre", "problem", text), ...nextStepViews(next)]),
  );
}

/** @param {Origin} origin */
function originView({ command, project, time, version }) {
  const localTime = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
  return factList([
    ["command", commandView(command)],
    ["project", project ?? "(none)"],
    ["time", html("span", "", Object.assign(html("time", "", localTime), { dateTime: time }), `, parity ${version}`)],
  ]);
}

/**
 * @param {Table} totals
 * @param {(name: string) => Node | string} nameView
 */
function totalsView({ heading, rows }, nameView) {
  const cellView = (/** @type {TableCell} */ { text, style }) => html("span", style, text);
  const body = rows.map(([name, ...cells]) => [nameView(name.text), ...cells.map(cellView)]);
  return html("div", "suites", table("", [heading.map(cellView), ...body]));
}

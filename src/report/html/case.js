// One case: its input, its lines, the advice, and what its traces show.

import { commandView, nextStepViews } from "./advice.js";
import { counted, factList, html } from "./element.js";
import { differenceTexts, differenceViews, hintView } from "./lines.js";

/**
 * @typedef {object} Case
 * @property {string} id
 * @property {string} status
 * @property {string} suite
 * @property {string} place
 * @property {string[]} engines Those that failed or differ.
 * @property {string} headline
 * @property {[string, string][]} facts
 * @property {string[]} [reasons]
 * @property {import("./advice.js").NextStep[]} next
 * @property {string[]} [errors]
 * @property {import("./lines.js").Difference[]} [differences]
 * @property {import("./lines.js").Hint} [hint]
 * @property {{ engine: string, text: string }[]} [stderr]
 * @property {number} [unlisted_files]
 * @property {string} [plot_command]
 */

/** @param {string} status */
export function badge(status) {
  return html("span", `status ${status}`, status);
}

/**
 * All but its traces.
 * @param {Case} listed
 */
export function caseViews(listed) {
  const { reasons = [], errors = [], differences = [], stderr = [], unlisted_files } = listed;
  return [
    html("h2", "", badge(listed.status), html("span", "name", listed.id), " ", html("small", "", listed.place)),
    factList(listed.facts),
    ...reasons.map((reason) => html("p", "", reason)),
    ...errors.map((error) => html("pre", "failure", error)),
    ...differences.flatMap(differenceViews),
    unlisted_files !== undefined && html("p", "", `And ${counted(unlisted_files, "more file")}.`),
    ...stderr.flatMap(({ engine, text }) => [html("h3", "", `The end of ${engine}'s stderr`), html("pre", "", text)]),
    listed.hint && hintView(listed.hint),
    ...nextStepViews(listed.next),
  ];
}

/**
 * How to get the traces of a case that has none on the page.
 * @param {Case} listed
 * @param {string} howToTrace
 */
export function untracedViews({ differences, plot_command }, howToTrace) {
  if (!differences) return [];
  const heading = html("h3", "", "No trace on this page");
  if (!plot_command) return [heading, html("p", "faint", `That takes two engines that can trace. ${howToTrace}`)];
  return [heading, html("p", "faint", "To trace this case and plot it, run"), commandView(plot_command)];
}

/**
 * What a search finds in a case, in lower case.
 * @param {Case} listed
 */
export function searchText({ id, headline, facts, reasons = [], errors = [], differences = [], stderr = [] }) {
  const input = facts.find(([label]) => label === "input")?.[1] ?? "";
  const printed = [...differences.flatMap(differenceTexts), ...stderr.map(({ text }) => text)];
  return [id, headline, input, ...reasons, ...errors, ...printed].join("\n").toLowerCase();
}

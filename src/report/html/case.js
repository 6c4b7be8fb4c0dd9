// One case: its lines side by side, its hints, and what its traces show.

import { grouped, html, table } from "./element.js";
import { plotViews } from "./plot.js";

/**
 * @typedef {string[]} Marked A line in pieces, of which every second one differs.
 * @typedef {{ number?: number, text: Marked } | null} Cell
 * @typedef {{ skipped?: number, expected?: Cell, actual?: Cell, remarks?: string[] }} Row Only a change has `remarks`.
 * @typedef {{ counts: string, rows: Row[] }} Alignment
 * @typedef {{ name: string, first: Marked | null, rest: string[] }} Lines
 * @typedef {object} Difference
 * @property {string} title
 * @property {number} line It is 0 for a missing or binary file.
 * @property {string} [detail]
 * @property {Lines} expected
 * @property {Lines} actual
 * @property {{ kind: string, text: string }} [hint]
 * @typedef {{ rows: { name: string, expected: string, actual: string, gap: string }[] }} FieldTable
 * @typedef {{ text: string, table: FieldTable | null, marker: import("./plot.js").Marker | null }} Remark
 * @typedef {{ title: string, engines: string[], remarks: Remark[], plots: import("./plot.js").Plots }} Trace
 * @typedef {{ sentence: string, command?: string }} NextStep
 * @typedef {object} Details
 * @property {{ label: string, text: string }[]} facts
 * @property {(Alignment | null)[]} alignments
 * @property {Trace[]} traces
 * @property {string[]} notes
 * @property {NextStep[]} next
 * @typedef {object} Case
 * @property {string} id
 * @property {string} status
 * @property {string} suite
 * @property {string} place
 * @property {string[]} engines Those that failed or differ.
 * @property {string} headline
 * @property {string} [reason]
 * @property {NextStep[]} next
 * @property {string[]} [errors]
 * @property {Difference[]} [differences]
 * @property {{ engine: string, text: string }[]} [stderr]
 */

/** @param {string} status */
export function badge(status) {
  return html("span", `status ${status}`, status);
}

/** @param {NextStep[]} choices */
export function nextStepViews(choices) {
  return choices.flatMap(({ sentence, command }, at) => [
    html("p", "next", at === 0 ? "Next: " : "Or: ", sentence),
    command && html("code", "command", command),
  ]);
}

/**
 * @param {Case} listed
 * @param {Details | undefined} details
 */
export function caseView({ id, status, place, reason, next, errors = [], differences = [], stderr = [] }, details) {
  const facts = (details?.facts ?? []).flatMap(({ label, text }) => [html("dt", "", label), html("dd", "", text)]);
  return html(
    "article",
    "case",
    html("h2", "", badge(status), id, html("small", "", place)),
    details && html("dl", "", ...facts),
    reason && html("p", "", reason),
    ...errors.map((error) => html("pre", "failure", error)),
    ...differences.flatMap((difference, at) => differenceViews(difference, details?.alignments[at])),
    ...stderr.flatMap(({ engine, text }) => [html("h3", "", `The end of ${engine}'s stderr`), html("pre", "", text)]),
    ...(details?.traces ?? []).flatMap(traceViews),
    ...(details?.notes ?? []).map((note) => html("p", "faint", note)),
    ...nextStepViews(details?.next ?? next),
  );
}

/**
 * @param {Difference} difference
 * @param {Alignment | null | undefined} alignment
 */
function differenceViews(difference, alignment) {
  const { title, expected, actual, hint } = difference;
  if (!expected.first && !actual.first) return [html("h3", "", title)];
  const heading = [
    html("th", "number"),
    html("th", "expected", expected.name),
    html("th", "number"),
    html("th", "actual", actual.name),
  ];
  const rows = alignment ? alignment.rows.flatMap(rowViews) : unalignedViews(difference);
  return [
    html("h3", "", title, alignment && html("small", "", alignment.counts)),
    html("table", "lines", html("tr", "", ...heading), ...rows),
    hint && html("p", "hint", html("code", "", `hint[${hint.kind}]: `), hint.text),
  ];
}

/** @param {Difference} difference */
function unalignedViews({ line, detail, expected, actual }) {
  const views = rowViews({
    expected: expected.first && { text: expected.first },
    actual: actual.first && { text: actual.first, number: line || undefined },
    remarks: detail ? [detail] : [],
  });
  const following = Math.max(expected.rest.length, actual.rest.length);
  if (following > 0) views.push(aside("what each printed next, not compared"));
  for (let at = 0; at < following; at++) {
    const cell = (/** @type {Lines} */ { rest }) => (at < rest.length ? { text: [rest[at]] } : null);
    views.push(...rowViews({ expected: cell(expected), actual: cell(actual) }));
  }
  return views;
}

/** @param {Row} row */
function rowViews({ skipped, expected, actual, remarks }) {
  if (skipped) return [aside(`${grouped(skipped)} ${skipped === 1 ? "line" : "lines"} alike`)];
  const cells = [...cellViews("expected", expected), ...cellViews("actual", actual)];
  const views = [html("tr", remarks ? "change" : "", ...cells)];
  if (remarks?.length) views.push(aside(remarks.join("\n")));
  return views;
}

/**
 * @param {"expected" | "actual"} side
 * @param {Cell | undefined} cell
 */
function cellViews(side, cell) {
  const kind = cell ? side : "absent";
  const pieces = (cell?.text ?? []).map((piece, at) => (at % 2 === 1 && piece ? html("mark", "", piece) : piece));
  return [html("td", `number ${kind}`, cell?.number?.toString()), html("td", kind, ...pieces)];
}

/** @param {string} words */
function aside(words) {
  return html("tr", "aside", html("td", ""), Object.assign(html("td", "", words), { colSpan: 3 }));
}

/** @param {FieldTable} fields */
function fieldsView({ rows }) {
  const texts = rows.map(({ name, expected, actual, gap }) => [name, expected, actual, gap]);
  return table("fields", texts);
}

/** @param {Trace} trace */
function traceViews({ title, engines, remarks, plots }) {
  const said = remarks.flatMap((remark) => [html("p", "", remark.text), remark.table && fieldsView(remark.table)]);
  const markers = remarks.flatMap(({ marker }) => (marker ? [marker] : []));
  return [html("h3", "", title), html("div", "remarks", ...said), ...plotViews(plots, engines, markers)];
}

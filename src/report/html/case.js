// One case: its lines side by side, its hints, and what its traces show.

import { grouped, html, table } from "./element.js";
import { plotViews } from "./plot.js";

/**
 * @typedef {string[]} Marked A line in pieces, of which every second one differs.
 * @typedef {{ number?: number, text: Marked } | null} Cell
 * @typedef {{ skipped?: number, cells?: Cell[], values?: string[] }} Row A change has `values`, if only none.
 * @typedef {{ tally: string, rows: Row[] }} Alignment
 * @typedef {{ sources: string[], line: number, first: (Marked | null)[], rest: string[][], hint?: string[] }} Excerpt
 * @typedef {{ text: string, table: string[][], marker: import("./plot.js").Marker | null }} Finding
 * @typedef {{ title: string, engines: string[], findings: Finding[], plots: import("./plot.js").Plots }} Trace
 * @typedef {object} Details
 * @property {string[][]} facts
 * @property {(Alignment | null)[]} alignments
 * @property {Trace[]} traces
 * @property {string[]} notes
 * @property {string} next
 * @typedef {object} Case
 * @property {string} id
 * @property {string} status
 * @property {string} suite
 * @property {string} place
 * @property {string[]} odd
 * @property {string} headline
 * @property {string} next
 * @property {string[]} [errors]
 * @property {Excerpt[]} [differences]
 * @property {string[][]} [stderr]
 */

const SIDES = ["expected", "actual"];

/** @param {string} status */
export function badge(status) {
  return html("span", `status ${status}`, status);
}

/**
 * @param {Case} listed
 * @param {Details | undefined} details
 */
export function caseView({ id, status, place, headline, next, errors = [], differences = [], stderr = [] }, details) {
  const facts = (details?.facts ?? []).flatMap(([label, text]) => [html("dt", "", label), html("dd", "", text)]);
  return html(
    "article",
    "case",
    html("h2", "", badge(status), id, html("small", "", place)),
    details && html("dl", "", ...facts),
    ["stale", "unrecorded", "fixed"].includes(status) && html("p", "", headline),
    ...errors.map((error) => html("pre", "failure", error)),
    ...differences.flatMap((excerpt, at) => differenceViews(excerpt, details?.alignments[at])),
    ...stderr.flatMap(([engine, text]) => [html("h3", "", `The end of ${engine}'s stderr`), html("pre", "", text)]),
    ...(details?.traces ?? []).flatMap(traceViews),
    ...(details?.notes ?? []).map((note) => html("p", "faint", note)),
    status !== "pass" && html("p", "", "Next: ", html("code", "", details?.next ?? next)),
  );
}

/**
 * @param {Excerpt} excerpt
 * @param {Alignment | null | undefined} alignment
 */
function differenceViews(excerpt, alignment) {
  const { sources, line, hint } = excerpt;
  const heading = sources.flatMap((name, side) => [html("th", "number"), html("th", SIDES[side], name)]);
  const rows = alignment ? alignment.rows.flatMap(rowViews) : excerptViews(excerpt);
  return [
    html("h3", "", `${sources[1]} against ${sources[0]}`, html("small", "", alignment?.tally ?? `from line ${line}`)),
    html("table", "lines", html("tr", "", ...heading), ...rows),
    hint && html("p", "hint", html("code", "", `hint[${hint[0]}]: `), hint[1]),
  ];
}

/** @param {Excerpt} excerpt */
function excerptViews({ line, first, rest }) {
  const cells = first.map((text, side) => text && { text, number: side === 1 ? line : undefined });
  const following = Array.from({ length: Math.max(rest[0].length, rest[1].length) }, (_, at) =>
    rowViews({ cells: rest.map((lines) => (at < lines.length ? { text: [lines[at]] } : null)) }),
  );
  const caution = following.length > 0 ? [aside("what each printed next, not compared")] : [];
  return [...rowViews({ cells, values: [] }), ...caution, ...following.flat()];
}

/** @param {Row} row */
function rowViews({ skipped, cells = [], values }) {
  if (skipped) return [aside(`${grouped(skipped)} ${skipped === 1 ? "line" : "lines"} alike`)];
  const sides = cells.flatMap((cell, side) => {
    const kind = cell ? SIDES[side] : "absent";
    const pieces = (cell?.text ?? []).map((piece, at) => (at % 2 === 1 && piece ? html("mark", "", piece) : piece));
    return [html("td", `number ${kind}`, cell?.number?.toString()), html("td", kind, ...pieces)];
  });
  const exact = values?.length ? [aside(values.map((value) => `exact: ${value}`).join("\n"))] : [];
  return [html("tr", values ? "change" : "", ...sides), ...exact];
}

/** @param {string} words */
function aside(words) {
  return html("tr", "aside", html("td", ""), Object.assign(html("td", "", words), { colSpan: 3 }));
}

/** @param {Trace} trace */
function traceViews({ title, engines, findings, plots }) {
  const said = findings.flatMap((finding) => [
    html("p", "", finding.text),
    finding.table.length > 0 && table("fields", finding.table),
  ]);
  const markers = findings.flatMap(({ marker }) => (marker ? [marker] : []));
  return [html("h3", "", title), html("div", "findings", ...said), ...plotViews(plots, engines, markers)];
}

// What a case's traces show: in words, and in plots that zoom and point together.

import { button, counted, html, table } from "./element.js";
import { FieldPlot } from "./plot.js";

/**
 * @typedef {import("./axis.js").Span} Span
 * @typedef {{ rows: { name: string, expected: string, actual: string, gap: string }[] }} FieldTable
 * @typedef {{ kind: keyof typeof MARKER_LABELS, index: number }} RemarkMarker
 * @typedef {{ text: string, table: FieldTable | null, marker: RemarkMarker | null }} Remark
 * @typedef {{ title: string, engine: string, remarks: Remark[] }} TracePair
 * @typedef {object} Plots
 * @property {string[]} engines
 * @property {number} length
 * @property {boolean} is_thinned
 * @property {Record<number, string>} steps
 * @property {import("./curves.js").Plot[]} fields
 * @property {string[]} not_numbers
 * @property {boolean} has_more_fields
 * @typedef {{ id: string, pairs: TracePair[], plots: Plots, notes: string[] }} Traces
 */

const MARKER_LABELS = {
  differs: "state first differs",
  "last-bits": "last bits differ",
  materially: "differs materially",
  "one-ends": "one trace ends",
  "in-print": "shows in print",
};
/** How many times closer a button zooms. */
const ZOOM_FACTOR = 4;

/**
 * @param {Traces} traces
 * @param {AbortSignal} closed
 */
export function traceViews({ pairs, plots, notes }, closed) {
  return [
    ...pairs.flatMap(pairViews),
    ...(plots.fields.length > 0 ? plotViews(plots, markersOf(pairs), closed) : []),
    ...[...plotNotes(plots), ...notes].map((note) => html("p", "faint", note)),
  ];
}

/** @param {TracePair} pair */
function pairViews({ title, remarks }) {
  const said = remarks.flatMap((remark) => [html("p", "", remark.text), remark.table && fieldsView(remark.table)]);
  return [html("h3", "", title), html("div", "remarks", ...said)];
}

/** @param {FieldTable} fields */
function fieldsView({ rows }) {
  const texts = rows.map(({ name, expected, actual, gap }) => [name, expected, actual, gap]);
  return html("div", "fields", table("", texts));
}

/**
 * A marker names its engines unless all pairs have it.
 * @param {TracePair[]} pairs
 * @returns {import("./plot.js").Marker[]}
 */
function markersOf(pairs) {
  /** @type {Map<string, RemarkMarker & { engines: string[] }>} */
  const found = new Map();
  for (const { engine, remarks } of pairs) {
    for (const { marker } of remarks) {
      if (!marker) continue;
      const key = `${marker.kind} ${marker.index}`;
      found.set(key, { ...marker, engines: [...(found.get(key)?.engines ?? []), engine] });
    }
  }
  return [...found.values()].map(({ kind, index, engines }) => {
    const whose = engines.length < pairs.length ? ` (${engines.join(", ")})` : "";
    return { kind, place: index, label: MARKER_LABELS[kind] + whose };
  });
}

/** @param {Plots} plots */
function plotNotes(plots) {
  const notes = [];
  if (plots.is_thinned && plots.fields.length > 0) {
    const steps = counted(plots.length, "step");
    notes.push(`Of the ${steps}, the plots keep those around each marker, and the extremes of each stretch.`);
  }
  if (plots.not_numbers.length > 0) {
    notes.push(`These fields differ too, and have no plot as they aren't numbers: ${plots.not_numbers.join(", ")}.`);
  }
  if (plots.has_more_fields) notes.push("More fields differ. Only those that are first to differ have a plot.");
  return notes;
}

/**
 * @param {Plots} plots
 * @param {import("./plot.js").Marker[]} markers
 * @param {AbortSignal} closed
 */
function plotViews({ engines, length, steps, fields }, markers, closed) {
  const whole = { least: 0, greatest: Math.max(1, length - 1) };
  let shown = whole;
  let pointed = 0;
  const range = html("span", "faint range");
  const context = { engines, steps, markers, zoomTo, showAll: () => zoomTo(whole), pointAt };
  const figures = fields.map((plot) => new FieldPlot(plot, context, whole));

  /** @param {Span} wanted */
  function zoomTo(wanted) {
    const least = Math.min(Math.max(Math.floor(wanted.least), 0), whole.greatest - 1);
    shown = { least, greatest: Math.min(Math.max(Math.ceil(wanted.greatest), least + 1), whole.greatest) };
    range.textContent = counted(Math.min(length, shown.greatest - shown.least + 1), "step");
    for (const figure of figures) figure.show(shown);
  }

  /** @param {number} factor */
  function zoomBy(factor) {
    const half = (shown.greatest - shown.least) / factor / 2;
    const middle = Math.min(Math.max(pointed, shown.least), shown.greatest);
    const least = Math.max(0, Math.min(middle - half, whole.greatest - 2 * half));
    zoomTo({ least, greatest: least + 2 * half });
  }

  /** @param {number} place */
  function pointAt(place) {
    pointed = place;
    for (const figure of figures) figure.pointAt(place);
  }

  zoomTo(whole);
  pointAt(markers[0]?.place ?? 0);
  // A canvas keeps the colours that it was drawn in.
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => zoomTo(shown), { signal: closed });
  closed.addEventListener("abort", () => figures.forEach((figure) => figure.destroy()));
  const tools = html(
    "div",
    "tools",
    button("Zoom in", () => zoomBy(ZOOM_FACTOR)),
    button("Zoom out", () => zoomBy(1 / ZOOM_FACTOR)),
    button("Show all", context.showAll),
    range,
  );
  const help = html("small", "", "Point at one, or tap it, for its values. Dragging with a mouse zooms.");
  const title = html("h3", "", `Plots of ${counted(fields.length, "field")} `, help);
  return [title, html("section", "", tools, html("div", "plots", ...figures.map(({ view }) => view)))];
}

// Plots of the fields in which two traces differ: both engines overlaid, and below them their gap.

import { html, svg } from "./element.js";

/**
 * @typedef {{ kind: keyof typeof MARKER_LABELS, index: number }} Marker
 * @typedef {{ field: string, values: ([number, number] | null)[][], gaps: number[] }} Plot
 * @typedef {{ stride: number, starts: string[], fields: Plot[] }} Plots
 * @typedef {{ top: number, bottom: number }} Band
 */

const MARKER_LABELS = {
  differs: "differs",
  "last-bits": "last bits",
  materially: "materially",
  "one-ends": "one ends",
  "in-print": "in print",
};
const [WIDTH, HEIGHT, LEFT, RIGHT] = [340, 168, 52, 334];
const VALUES = { top: 8, bottom: 106 };
const GAPS = { top: 120, bottom: 152 };

/**
 * @param {Plots} plots
 * @param {string[]} engines
 * @param {Marker[]} markers
 */
export function plotViews(plots, engines, markers) {
  if (plots.fields.length === 0) return [];
  const keys = [
    ["expected", engines[0]],
    ["actual", engines[1]],
    ["gap", "their gap, on a log scale"],
    ...markers.map(({ kind }) => [`marker ${kind}`, MARKER_LABELS[kind]]),
  ];
  const legend = keys.map(([kind, label]) => html("span", "", svg("svg", {}, path(kind, "M1 5H21")), label));
  const figures = plots.fields.map((plot) => figure(plot, plots, markers));
  return [html("div", "legend", ...legend), html("div", "plots", ...figures)];
}

/**
 * @param {Plot} plot
 * @param {Plots} plots
 * @param {Marker[]} markers
 */
function figure({ field, values, gaps }, { stride, starts }, markers) {
  const x = scale(0, starts.length - 1, LEFT, RIGHT);
  const logs = gaps.map((gap) => (gap > 0 ? [Math.log10(gap)] : null));
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${field} over the steps` },
    ...panel(VALUES, x, { expected: values[0], actual: values[1] }, (value) => value),
    ...panel(GAPS, x, { gap: logs }, (log) => 10 ** log),
    ...markers.map(({ kind, index }) =>
      path(`marker ${kind}`, `M${x(Math.floor(index / stride))} ${VALUES.top}V${GAPS.bottom}`),
    ),
    text(LEFT, HEIGHT - 4, "start", `step ${starts[0]}`),
    text(RIGHT, HEIGHT - 4, "end", starts[starts.length - 1]),
  );
  return html("figure", "", html("figcaption", "", field), drawing);
}

/**
 * Curves on one vertical scale, with its axis.
 * @param {Band} band
 * @param {(stretch: number) => number} x
 * @param {Record<string, (number[] | null)[]>} curves
 * @param {(height: number) => number} valueAt
 */
function panel({ top, bottom }, x, curves, valueAt) {
  const heights = Object.values(curves).flatMap((curve) => curve.flatMap((stretch) => stretch ?? []));
  if (heights.length === 0) return [];
  const [least, greatest] = [Math.min(...heights), Math.max(...heights)];
  const y = scale(least, greatest, bottom, top);
  const outline = (/** @type {(number[] | null)[]} */ curve) =>
    curve.map((stretch, at) => {
      const points = (stretch ?? []).map((height) => `${x(at)} ${y(height)}`);
      // A stretch with no neighbour is a line of no length, which round caps draw as a dot.
      return (stretch && !curve[at - 1] ? `M${points[0]}` : "") + points.map((point) => `L${point}`).join("");
    });
  return [
    path("axis", `M${LEFT} ${top}V${bottom}H${RIGHT}`),
    ...[...new Set([least, greatest])].map((height) => text(LEFT - 5, y(height) + 3, "end", brief(valueAt(height)))),
    ...Object.entries(curves).map(([kind, curve]) => path(kind, outline(curve).join(""))),
  ];
}

/**
 * @param {number} least
 * @param {number} greatest
 * @param {number} from
 * @param {number} to
 */
function scale(least, greatest, from, to) {
  // Halves, so that the span of the largest doubles doesn't overflow.
  const span = greatest / 2 - least / 2;
  return (/** @type {number} */ value) => {
    const share = span > 0 ? (value / 2 - least / 2) / span : 0.5;
    return Math.round(10 * (from + share * (to - from))) / 10;
  };
}

/** @param {number} value */
function brief(value) {
  const size = Math.abs(value);
  return size === 0 || (size >= 1e-3 && size < 1e6) ? String(Number(value.toPrecision(3))) : value.toExponential(1);
}

/**
 * @param {string} kind
 * @param {string} outline
 */
function path(kind, outline) {
  return svg("path", { class: kind, d: outline });
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} anchor
 * @param {string} words
 */
function text(x, y, anchor, words) {
  return svg("text", { x, y, "text-anchor": anchor }, words);
}

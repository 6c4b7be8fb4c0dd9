// One difference: the lines of two sources side by side, or one above the other in a narrow window.

import { counted, html } from "./element.js";

/**
 * @typedef {string[]} Marked A line in pieces, of which every second one differs.
 * @typedef {[number, Marked] | string} Cell A line and its number, or what to say of one that isn't there.
 * @typedef {{ skipped?: number, same?: Cell[], change?: Cell[], remarks?: string[] }} Row
 * @typedef {{ kind: string, text: string }} Hint
 * @typedef {object} Difference
 * @property {string} title
 * @property {string[]} names
 * @property {string} [counts]
 * @property {Row[]} rows
 * @property {string} [detail]
 * @property {Hint} [hint]
 */

const SIDES = ["expected", "actual"];

/** @param {Difference} difference */
export function differenceViews({ title, names, counts, rows, detail, hint }) {
  const heading = SIDES.flatMap((side, at) => [html("th", `number ${side}`), html("th", side, names[at])]);
  return [
    html("h3", "", title, " ", counts && html("small", "", counts)),
    rows.length > 0 && html("table", "lines", html("tr", "", ...heading), ...rows.flatMap(rowViews)),
    detail && html("pre", "", detail),
    hint && hintView(hint),
  ];
}

/** @param {Hint} hint */
export function hintView({ kind, text }) {
  return html("p", "hint", html("code", "", `hint[${kind}]: `), text);
}

/**
 * What a search finds in a difference. That leaves out the lines that agree.
 * @param {Difference} difference
 */
export function differenceTexts({ title, rows, detail = "", hint }) {
  const texts = [title, detail, hint?.text ?? ""];
  for (const { change = [], remarks = [] } of rows) {
    texts.push(...change.map((cell) => (typeof cell === "string" ? "" : cell[1].join(""))), ...remarks);
  }
  return texts;
}

/** @param {Row} row */
function rowViews({ skipped, same, change, remarks }) {
  if (skipped) return [aside(`${counted(skipped, "line")} alike`)];
  const cells = (change ?? same ?? []).flatMap((cell, at) => cellViews(SIDES[at], cell));
  return [html("tr", change ? "change" : "same", ...cells), remarks && aside(remarks.join("\n"))];
}

/**
 * @param {string} side
 * @param {Cell} cell
 */
function cellViews(side, cell) {
  if (typeof cell === "string") return [html("td", `number ${side}`), html("td", side, html("span", "said", cell))];
  const [number, text] = cell;
  return [html("td", `number ${side}`, number > 0 && String(number)), html("td", side, ...lineViews(text))];
}

/** @param {Marked} text */
function lineViews(text) {
  const whole = text.join("");
  if (whole === "") return [html("span", "said", "(blank line)")];
  if (whole.trim() === "") return [html("span", "said", `(blank line of ${counted(whole.length, "space")})`)];
  return text.map((piece, at) => (at % 2 === 1 && piece ? html("mark", "", piece) : piece));
}

/** @param {string} words */
function aside(words) {
  return html("tr", "aside", html("td", ""), Object.assign(html("td", "", words), { colSpan: 3 }));
}

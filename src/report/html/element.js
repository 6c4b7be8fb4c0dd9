// The only way in which the page is built. A string always becomes text, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function html(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} act
 */
export function button(label, act) {
  const element = html("button", "", label);
  element.addEventListener("click", act);
  return element;
}

/** @param {[string, Child][]} facts Each is a label and what it stands for. */
export function factList(facts) {
  return html("dl", "", ...facts.flatMap(([label, fact]) => [html("dt", "", label), html("dd", "", fact)]));
}

/**
 * A table whose first row is its heading.
 * @param {string} className
 * @param {Child[][]} rows
 */
export function table(className, rows) {
  const element = html("table", className);
  for (const [at, cells] of rows.entries()) {
    element.append(html("tr", "", ...cells.map((cell) => html(at === 0 ? "th" : "td", "", cell))));
  }
  return element;
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

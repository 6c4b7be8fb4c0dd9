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
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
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

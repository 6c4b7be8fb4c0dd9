// A `console` that prints the same bytes in every runtime.

import { fail } from "./broken.mjs";
import { toJson } from "./json.mjs";
import { line } from "./parity-kit.mjs";

/** What these print depends on the runtime, the clock or earlier cases. */
const SILENT = ["groupEnd", "time", "timeLog", "timeEnd", "count", "countReset", "clear"];

export function takeOverConsole() {
  console.log = console.info = console.debug = (...values) => line(format(values));
  console.dir = console.table = (/** @type {unknown} */ value) => line(shown(value));
  console.group = console.groupCollapsed = (...label) => {
    if (label.length > 0) line(format(label));
  };
  Object.assign(console, Object.fromEntries(SILENT.map((name) => [name, () => {}])));
  console.trace ??= console.error;
  console.assert ??= (/** @type {unknown} */ holds, /** @type {unknown[]} */ ...values) => {
    if (!holds) console.error("Assertion failed", ...values);
  };
}

/** @param {unknown[]} values */
function format([...values]) {
  if (values.length < 2 || typeof values[0] !== "string") return values.map(shown).join(" ");
  const start = String(values.shift()).replace(/%[%sdifjoO]/g, (mark) => {
    if (mark === "%%") return "%";
    if (values.length === 0) return mark;
    const value = values.shift();
    return shown(mark === "%i" ? parseInt(String(value), 10) : value);
  });
  return [start, ...values.map(shown)].join(" ");
}

/** @param {unknown} value */
function shown(value) {
  if (typeof value === "string") return value;
  if (value instanceof Error || typeof value === "function") return String(value);
  try {
    return toJson(value);
  } catch (error) {
    return fail(`\`console.log\` can't print a value: ${/** @type {Error} */ (error).message}`);
  }
}

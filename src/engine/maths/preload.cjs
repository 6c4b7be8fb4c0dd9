// Stands between a JavaScript program and `Math`. preload.rs describes its variables, and notes.rs its notes.
"use strict";

const { existsSync, writeFileSync } = require("node:fs");
const { basename } = require("node:path");

const FUNCTIONS = /** @type {const} */ ([
  "exp", "expm1", "log", "log2", "log10", "log1p", "cbrt", "sin", "cos", "tan", "asin", "acos", "atan",
  "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "atan2", "pow", "hypot",
]);

/** @typedef {(...values: number[]) => number} MathsFunction */

const COMMENTS_AND_STRINGS = /\/\*[^]*?\*\/|\/\/.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
/** Squares, roots and powers of two integers come to the same in every library. */
const EXACT_POWERS = /(?<![\w.])\d+n? *\*\* *(\d+n?|BigInt)(?![\w.])|\*\* *(2|0?\.5|\d+n)(?![\w.])/g;

const notes = process.env.PARITY_MATHS_NOTES;
const [up, down, error] = (process.env.PARITY_MATHS_NUDGE ?? "0 0 0").split(" ").map(Number);
const library = openLibrary(process.env.PARITY_MATHS_SHARED);
const bits = new DataView(new ArrayBuffer(8));

/**
 * @param {string} name
 * @param {string} text
 */
function note(name, text = "") {
  if (!existsSync(`${notes}/${name}`)) writeFileSync(`${notes}/${name}`, text, { flag: "a" });
}

/**
 * @param {string | undefined} path
 * @returns {Record<string, MathsFunction> | undefined}
 */
function openLibrary(path) {
  if (!path) return undefined;
  const addon = { exports: {} };
  process.dlopen(addon, path);
  return addon.exports;
}

/**
 * The library's function, with the rules that JavaScript has for its arguments.
 * @param {(typeof FUNCTIONS)[number]} name
 * @param {MathsFunction} shared
 * @returns {MathsFunction}
 */
function withJavaScriptRules(name, shared) {
  switch (name) {
    case "hypot":
      return (...sides) => sides.reduce((sum, side) => shared(sum, +side), 0);
    case "pow":
      // C says that 1 to any power is 1.
      return (x, y) => (Math.abs(x) === 1 && !Number.isFinite(+y) ? NaN : shared(+x, +y));
    case "atan2":
      return (y, x) => shared(+y, +x);
    default:
      return (x) => shared(+x);
  }
}

/**
 * A fraction that depends on the value alone, so that the order of calls changes nothing.
 * @param {number} value
 */
function draw(value) {
  bits.setFloat64(0, value);
  const mixed = Math.imul(bits.getUint32(0) ^ bits.getUint32(4), 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
}

/**
 * The next double above `value`.
 * @param {number} value
 */
function above(value) {
  if (value === 0) return Number.MIN_VALUE;
  bits.setFloat64(0, value);
  bits.setBigInt64(0, bits.getBigInt64(0) + (value > 0 ? 1n : -1n));
  return bits.getFloat64(0);
}

/** @param {number} result */
function nudge(result) {
  const drawn = draw(result);
  if (drawn < up) return above(result);
  if (drawn < up + down) return -above(-result);
  return result * (1 + error);
}

/** @param {(typeof FUNCTIONS)[number]} name */
function watchFunction(name) {
  /** @type {MathsFunction} */
  const own = Math[name];
  const compute = library ? withJavaScriptRules(name, library[name]) : own;
  let isNoted = false;
  /** @type {MathsFunction} */
  const watched = (...values) => {
    if (!isNoted) note(`called.${name}`);
    isNoted = true;
    const result = compute(...values);
    if (library) return result;
    // `list.map(Math.sin)` passes an index too, which is no argument of the function.
    const count = name === "hypot" ? values.length : own.length;
    const zero = values.indexOf(0);
    return (zero >= 0 && zero < count) || !Number.isFinite(result) ? result : nudge(result);
  };
  Math[name] = Object.defineProperties(watched, { name: { value: name }, length: { value: own.length } });
}

/** A WebAssembly module brings its own maths. Node's own modules, such as its HTTP parser, don't count. */
function watchWebAssembly() {
  /** @type {any} */
  const namespace = globalThis.WebAssembly;
  const noteUse = () => {
    const caller = new Error().stack?.split("\n")[3] ?? "";
    if (!caller.includes("node:internal")) note("missed.webassembly", "WebAssembly");
  };
  /** @type {ProxyHandler<any>} */
  const watcher = {
    apply(target, self, values) {
      noteUse();
      return Reflect.apply(target, self, values);
    },
    construct(target, values, newTarget) {
      noteUse();
      return Reflect.construct(target, values, newTarget);
    },
  };
  for (const name of ["instantiate", "instantiateStreaming", "Instance"]) {
    if (namespace?.[name]) namespace[name] = new Proxy(namespace[name], watcher);
  }
}

/** The text of each script that has been loaded, apart from Node's own and parity's. */
function loadedScripts() {
  const session = new (require("node:inspector").Session)();
  /** @type {string[]} */
  const ids = [];
  session.on("Debugger.scriptParsed", ({ params: { url, scriptId } }) => {
    const isUsers = !url.startsWith("node:") && !/\.parity\/loaders\//.test(url) && !url.endsWith(basename(__filename));
    if (isUsers) ids.push(scriptId);
  });
  // A session on its own thread answers before `post` returns.
  session.connect();
  session.post("Debugger.enable");
  /** @type {string[]} */
  const scripts = [];
  for (const scriptId of ids) {
    session.post("Debugger.getScriptSource", { scriptId }, (_, found) => scripts.push(found?.scriptSource ?? ""));
  }
  session.disconnect();
  return scripts;
}

/** Newer versions of V8 call the platform's `pow` for `**`. */
function isPowerOperatorShared() {
  const bases = Array.from({ length: 200 }, (_, at) => 1.1 + at / 7);
  return library !== undefined && bases.every((base) => base ** (base / 9) === library.pow(base, base / 9));
}

/** No preload can stand in for the operator `**`, or see a module that only a later case would load. */
function noteWhatScriptsHold() {
  const done = `scanned.${basename(process.argv[1] ?? "")}`.slice(0, 100);
  if (existsSync(`${notes}/${done}`)) return;
  const code = loadedScripts().map((script) => script.replace(COMMENTS_AND_STRINGS, " "));
  const hasPowerOperator = code.some((text) => /[\w)\]]\s*\*\*=?\s*[\w(.+-]/.test(text.replace(EXACT_POWERS, " ")));
  if (hasPowerOperator && !isPowerOperatorShared()) note("power-operator");
  if (code.some((text) => /\bWebAssembly\.(instantiate|Instance)/.test(text))) note("mentions-webassembly");
  note(done);
}

FUNCTIONS.forEach(watchFunction);
watchWebAssembly();
const isNode = !("Bun" in globalThis || "Deno" in globalThis);
if (isNode && process.features.inspector) process.on("exit", noteWhatScriptsHold);
note("loaded");
note("reached.javascript", "a JavaScript runtime");

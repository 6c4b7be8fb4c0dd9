// Stands between a JavaScript program and `Math`. preload.rs describes its variables, and notes.rs its notes.
"use strict";

const { existsSync, writeFileSync } = require("node:fs");
const { basename } = require("node:path");

const FUNCTIONS = /** @type {const} */ ([
  "exp", "expm1", "log", "log2", "log10", "log1p", "cbrt", "sin", "cos", "tan", "asin", "acos", "atan",
  "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "atan2", "pow", "hypot",
]);

/** @typedef {(...values: number[]) => number} MathsFunction */

const notes = process.env.PARITY_MATHS_NOTES;
const [up, down, error] = (process.env.PARITY_MATHS_NUDGE ?? "0 0 0").split(" ").map(Number);
const library = openLibrary(process.env.PARITY_MATHS_SHARED);
const bits = new DataView(new ArrayBuffer(8));

/**
 * @param {string} name
 * @param {string} text
 */
function note(name, text = "") {
  if (!existsSync(`${notes}/${name}`)) writeFileSync(`${notes}/${name}`, text);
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

/**
 * @param {Math} math
 * @param {(typeof FUNCTIONS)[number]} name
 */
function watchFunction(math, name) {
  /** @type {MathsFunction} */
  const own = math[name];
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
  const likeOwn = { name: { value: name }, length: { value: own.length } };
  math[name] = Object.defineProperties(watched, likeOwn);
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

/** Newer versions of V8 call the platform's `pow` for `**`. */
function isPowerOperatorShared() {
  const bases = Array.from({ length: 200 }, (_, at) => 1.1 + at / 7);
  return library !== undefined && bases.every((base) => base ** (base / 9) === library.pow(base, base / 9));
}

/** No preload can stand in for the operator `**`, or see a module that only a later case would load. */
function noteWhatScriptsHold() {
  const done = `scanned.${basename(process.argv[1] ?? "")}`.slice(0, 100);
  if (existsSync(`${notes}/${done}`)) return;
  const { loadedScripts, placeOfPower, mentionsWebAssembly } = require("./maths-scripts.cjs");
  const scripts = loadedScripts();
  const place = placeOfPower(scripts);
  if (place && !isPowerOperatorShared()) note("power-operator", place);
  if (mentionsWebAssembly(scripts)) note("mentions-webassembly");
  note(done);
}

/** Each context of `node:vm` has a `Math` of its own. */
function watchContexts() {
  const { Script } = require("node:vm");
  const { runInContext } = Script.prototype;
  const seen = new WeakSet([Math]);
  Script.prototype.runInContext = function (context, ...rest) {
    const math = runInContext.call(new Script("globalThis.Math"), context);
    if (math && !seen.has(math)) watchMath(math);
    if (math) seen.add(math);
    return runInContext.call(this, context, ...rest);
  };
}

/** @param {Math} math */
function watchMath(math) {
  for (const name of FUNCTIONS) watchFunction(math, name);
}

watchMath(Math);
watchWebAssembly();
if (!("Bun" in globalThis || "Deno" in globalThis)) {
  watchContexts();
  if (process.features.inspector) process.on("exit", noteWhatScriptsHold);
}
note("loaded");
note("reached.javascript", "JavaScript");

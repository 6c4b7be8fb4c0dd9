// Preloaded by `parity audit nudge` to disturb `Math`. preload.rs describes the two variables.
"use strict";

const { rmSync, writeFileSync } = require("node:fs");

const FUNCTIONS = /** @type {const} */ ([
  "exp", "log", "sin", "cos", "atan", "atan2", "asin", "acos", "pow", "hypot",
]);

const [up, down, error] = String(process.env.PARITY_NUDGE).split(" ").map(Number);
const notes = process.env.PARITY_NUDGE_NOTES;
const bits = new DataView(new ArrayBuffer(8));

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
function disturb(result) {
  const drawn = draw(result);
  if (drawn < up) return above(result);
  if (drawn < up + down) return -above(-result);
  return result * (1 + error);
}

for (const name of FUNCTIONS) {
  /** @type {(...values: number[]) => number} */
  const real = Math[name];
  let noted = false;
  /** @param {number[]} values */
  const nudged = (...values) => {
    if (!noted) writeFileSync(`${notes}/called.${name}`, "");
    noted = true;
    const result = real(...values);
    // `list.map(Math.sin)` passes an index too, which is no argument of the function.
    const count = name === "hypot" ? values.length : real.length;
    const zero = values.indexOf(0);
    return (zero >= 0 && zero < count) || !Number.isFinite(result) ? result : disturb(result);
  };
  Math[name] = Object.defineProperties(nudged, { name: { value: name }, length: { value: real.length } });
}

writeFileSync(`${notes}/loaded`, "");
rmSync(`${notes}/missed.${process.pid}`, { force: true });

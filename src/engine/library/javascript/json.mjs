// A result as one line of JSON. ../python/parity_json.py gives the same bytes.

import { byCodePoint, exact } from "./parity-kit.mjs";

const EXPONENT_FROM = 1e21;
const NEGATIVE_ZERO = /\{-0\.0:\.0\}|-0(?![\d.])/g;
/** A private field, as it is written, as a compiler lowers it, or as a WeakMap stands in for it. */
const READS_HIDDEN_STATE = /this\.#[\w$]+(?![\w$(])|(\.get|[pP]rivate\w*Get\w*)\(this\s*[,)]/;

/** Whether each class seen so far has private fields. */
const hasPrivateFields = new Map();

/**
 * Throws if some of `value` would be lost.
 * @param {any} value
 * @param {object[]} parents
 * @returns {string}
 */
export function toJson(value, parents = []) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function" || typeof value === "symbol") {
    throw new Error(`it holds a ${typeof value}`);
  }
  if (Object.is(value, -0)) return "-0";
  // String() would pad a large double with zeros, and so name another integer.
  const isLarge = Number.isInteger(value) && !Number.isSafeInteger(value);
  if (isLarge && Math.abs(value) < EXPONENT_FROM) return String(BigInt(value));
  if (typeof value !== "object" || value === null) return String(value);
  if (parents.includes(value)) throw new Error("it holds itself");
  parents.push(value);
  const text = objectToJson(value, (inner) => toJson(inner, parents));
  parents.pop();
  return text;
}

/**
 * @param {any} value
 * @param {(inner: unknown) => string} write
 * @returns {string}
 */
function objectToJson(value, write) {
  if (Array.isArray(value)) {
    const lastKey = Object.keys(value).at(-1) ?? "0";
    if (!/^\d+$/.test(lastKey)) throw new Error(`it holds an array with the field \`${lastKey}\``);
    return list(Array.from(value, write));
  }
  if (value instanceof ArrayBuffer) return write(new Uint8Array(value));
  if (value instanceof DataView) {
    return write(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  }
  if (ArrayBuffer.isView(value)) return list(Array.from(/** @type {Uint8Array} */ (value), write));
  if (value instanceof Date) return write(value.toISOString());
  if (typeof value.toJSON === "function") return write(value.toJSON());
  if (value instanceof Set || value instanceof Map) {
    const [field] = Object.keys(value);
    if (field) throw new Error(`it holds a collection with the field \`${field}\``);
  }
  if (value instanceof Set) return `{"$set":${sortedList(Array.from(value, write))}}`;
  return pairsToJson(value instanceof Map ? [...value] : fieldsOf(value), write);
}

/**
 * @param {[any, unknown][]} pairs
 * @param {(inner: unknown) => string} write
 */
function pairsToJson(pairs, write) {
  const looksTagged = pairs.length === 1 && ["$set", "$map"].includes(pairs[0][0]);
  if (looksTagged || pairs.some(([key]) => typeof key !== "string")) {
    return `{"$map":${sortedList(pairs.map((pair) => list(pair.map(write))))}}`;
  }
  pairs.sort(([one], [other]) => byCodePoint(one, other));
  return `{${pairs.map(([key, field]) => `${write(key)}:${write(field)}`).join(",")}}`;
}

/**
 * In plain text, `-0,5` may have a decimal comma. As an exact number, the zero is beyond doubt.
 * @param {string[]} items
 */
function list(items) {
  const isInDoubt = (/** @type {number} */ at) => items[at] === "-0" && /^\d/.test(items[at + 1]);
  return `[${items.map((item, at) => (isInDoubt(at) ? exact(-0, 0) : item)).join(",")}]`;
}

/**
 * The sign of a zero doesn't move an item, since parity may fold it.
 * @param {string[]} items
 */
function sortedList(items) {
  const keyed = items.map((text) => ({ text, key: text.replace(NEGATIVE_ZERO, "0") }));
  keyed.sort((one, other) => byCodePoint(one.key, other.key) || byCodePoint(one.text, other.text));
  return list(keyed.map(({ text }) => text));
}

/** @param {object} value */
function fieldsOf(value) {
  const fields = Object.entries(value);
  const prototype = Object.getPrototypeOf(value);
  const isPlain = prototype === null || prototype === Object.prototype;
  const isBuiltIn = Object.prototype.toString.call(value) !== "[object Object]";
  const hasUnlisted = Reflect.ownKeys(value).length > fields.length;
  if (hasUnlisted || (!isPlain && (isBuiltIn || fields.length === 0 || hides(value.constructor)))) {
    const kind = value.constructor?.name || "object";
    throw new Error(`it holds a value of type ${kind}, whose state can't all be read`);
  }
  return fields;
}

/**
 * @param {unknown} kind A class.
 * @returns {boolean}
 */
function hides(kind) {
  if (typeof kind !== "function") return false;
  if (!hasPrivateFields.has(kind)) {
    const readsOne = READS_HIDDEN_STATE.test(Function.prototype.toString.call(kind));
    hasPrivateFields.set(kind, readsOne || hides(Object.getPrototypeOf(kind)));
  }
  return hasPrivateFields.get(kind);
}

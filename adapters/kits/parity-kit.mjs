// Part of parity. SPDX-License-Identifier: MIT OR Apache-2.0

// Speaks parity's `serve` protocol for a JavaScript engine, under Node, Bun, Deno, jsc or
// SpiderMonkey. Copy this file beside the engine, and for TypeScript parity-kit.d.mts too:
//
//     import { exact, serve } from "./parity-kit.mjs";
//     serve({ half(input, out) { out.line(`half ${exact(input.x / 2, 2)}`); } });

/**
 * @typedef {object} Printer
 * @property {(text: string) => void} line Prints one line of the case.
 * @property {(state: object) => void} step Prints one line of a trace, if a trace is wanted.
 * @property {boolean} trace Whether a trace is wanted.
 */

/** @typedef {(input: any, out: Printer) => unknown} Handler */

/**
 * How a runtime gets requests and gives answers.
 * @typedef {object} Channel
 * @property {() => AsyncIterable<string[]> | Iterable<string[]>} requests Batches of lines.
 * @property {(text: string) => void} write Returns once the text is on its way.
 * @property {number} pieceSize Output is written once per case, or when this much is waiting.
 * @property {() => void} close
 */

/** @typedef {{ keys: string[], texts: string[] }} Leaves The values of a state, as they are printed. */

const MARK = "\x1e";
const PIECE_SIZE = 1 << 16;
/** Beyond this, a double can't hold every integer. */
const WHOLE_LIMIT = 2 ** 53;

/** @type {Channel} */
let channel;
let waiting = "";
let isTracing = false;
let hasLines = false;

/**
 * Answers requests until stdin closes, then exits. A handler may be async; what it throws fails
 * its case, and what it prints with `console.log` is among the case's lines.
 * @param {Record<string, Handler>} ops A handler for each op.
 * @returns {Promise<void>}
 */
export async function serve(ops) {
  const handlers = new Map(Object.entries(ops));
  await connect();
  await answerRequests((op) => handlers.get(op)?.bind(ops));
}

/**
 * The first half of `serve`: takes over the runtime's output, or uses a channel of your own.
 * @param {Channel} [own]
 */
export async function connect(own) {
  channel = own ?? (globalThis.process?.stdout ? await processChannel() : shellChannel());
}

/**
 * The second half of `serve`.
 * @param {(op: string) => Handler | undefined} handlerFor
 */
export async function answerRequests(handlerFor) {
  closeWith("ready 1");
  for await (const lines of channel.requests()) {
    for (const text of lines) {
      const { id, op, input, trace = false } = JSON.parse(text);
      let outcome = "ok";
      isTracing = trace;
      hasLines = false;
      try {
        const handler = handlerFor(op) ?? (op === "parity.libm" ? libm : undefined);
        if (!handler) throw new Error(`unknown op ${JSON.stringify(op)}`);
        const result = handler(input, { line, step: trace ? stepPrinter() : ignore, trace });
        if (result !== undefined) await result;
      } catch (error) {
        const prefix = isStackOverflow(error) ? "the engine is broken: " : "";
        outcome = `error ${prefix}${oneLine(error)}`;
      }
      closeWith(`${id} ${outcome}`);
    }
  }
  channel.close();
}

/**
 * An exact number, which parity rounds to `places` in the same way for every engine.
 * @param {number | bigint} value
 * @param {number} places
 * @returns {string}
 */
export function exact(value, places) {
  if (!/^\d+$/.test(String(places))) throw new TypeError("`exact` needs a number of places");
  return `{${shortest(value)}:.${places}}`;
}

/**
 * The shortest text that reads back as the same value, the sign of zero included.
 * @param {number | bigint} value
 * @returns {string}
 */
export function shortest(value) {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "number") throw new TypeError(`expected a number, got ${typeof value}`);
  if (Object.is(value, -0)) return "-0.0";
  // parity keeps an integer digit for digit, but String() pads a large double with zeros.
  return Math.abs(value) > WHOLE_LIMIT ? value.toExponential() : String(value);
}

/**
 * Reads a signed or unsigned 64-bit integer, which arrives as a string when it is beyond 2^53.
 * @param {unknown} value
 * @returns {bigint}
 */
export function integer(value) {
  if (typeof value === "number" && Number.isInteger(value) && Math.abs(value) <= WHOLE_LIMIT) {
    return BigInt(value);
  }
  if (typeof value === "string" && /^-?[0-9]+$/.test(value)) {
    const wide = BigInt(value);
    if (wide >= -(2n ** 63n) && wide < 2n ** 64n) return wide;
  }
  throw new Error(`${JSON.stringify(value)} is not a 64-bit integer`);
}

/**
 * Prints one line of the current case, as `out.line` does.
 * @param {string} text
 */
export function line(text) {
  print(`${text}\n`);
}

/** Whether the current case has printed anything but its trace. */
export function hasPrinted() {
  return hasLines;
}

/**
 * For `sort`, which by itself would put U+10000 before U+FFFF.
 * @param {string} one
 * @param {string} other
 */
export function byCodePoint(one, other) {
  let at = 0;
  while (at < one.length && one[at] === other[at]) at += 1;
  return (one.codePointAt(at) ?? -1) - (other.codePointAt(at) ?? -1);
}

function ignore() {}

/** `out.step` for one case. */
function stepPrinter() {
  let calls = 0;
  /** @type {string[]} */
  let lastKeys = [];
  /** @type {number[]} */
  let order = [];
  return (/** @type {object} */ state) => {
    if (typeof state !== "object" || state === null) throw new TypeError("a state is an object");
    /** @type {Leaves} */
    const leaves = { keys: [], texts: [] };
    for (const [key, value] of fieldsOf(state)) addLeaves(leaves, key, value, [state]);
    const { keys, texts } = leaves;
    // One step nearly always has the keys of the last, and sorting them is slow.
    if (keys.length !== lastKeys.length || keys.some((key, at) => key !== lastKeys[at])) {
      lastKeys = keys;
      order = [...keys.keys()].sort((one, other) => byCodePoint(keys[one], keys[other]));
    }
    const own = keys.indexOf("step");
    let text = `step=${own < 0 ? calls : texts[own]}`;
    for (const at of order) {
      if (at !== own) text += ` ${keys[at]}=${texts[at]}`;
    }
    line(text);
    calls += 1;
  };
}

/**
 * @param {any} value
 * @returns {[string, unknown][]} Its fields or items, less functions.
 */
function fieldsOf(value) {
  const whole = value instanceof Set ? [...value] : value;
  const fields = whole instanceof Map ? [...whole] : Object.entries(whole);
  return fields
    .filter(([, field]) => typeof field !== "function")
    .map(([key, field]) => [escaped(String(key)), field]);
}

/**
 * @param {Leaves} leaves
 * @param {string} key
 * @param {unknown} value
 * @param {object[]} parents
 * @returns {void}
 */
function addLeaves(leaves, key, value, parents) {
  if (typeof value === "string") return addLeaf(leaves, key, escaped(value));
  if (Object.is(value, -0)) return addLeaf(leaves, key, "-0");
  if (typeof value !== "object" || value === null) return addLeaf(leaves, key, String(value ?? null));
  if (parents.includes(value)) throw new TypeError(`the state's field ${key} holds itself`);
  const path = [...parents, value];
  if ("toJSON" in value && typeof value.toJSON === "function" && !ArrayBuffer.isView(value)) {
    const standIn = value.toJSON();
    if (standIn !== value) return addLeaves(leaves, key, standIn, path);
  }
  const fields = fieldsOf(value);
  if (fields.length === 0) {
    if (String(value.constructor).includes("this.#")) {
      throw new TypeError(`the state's field ${key} has only private fields; give it a toJSON`);
    }
    addLeaf(leaves, key, Symbol.iterator in value && !(value instanceof Map) ? "[]" : "{}");
  }
  for (const [name, field] of fields) addLeaves(leaves, `${key}.${name}`, field, path);
}

/**
 * @param {Leaves} leaves
 * @param {string} key
 * @param {string} text
 */
function addLeaf(leaves, key, text) {
  leaves.keys.push(key);
  leaves.texts.push(text);
}

/** @param {string} text */
function escaped(text) {
  if (/^\w+$/.test(text)) return text;
  return text === "" ? '""' : text.replace(/[\p{White_Space}=%]/gu, encodeURIComponent);
}

/** @param {unknown} error */
function isStackOverflow(error) {
  return error instanceof Error && /^(Maximum call stack|too much recursion)/.test(error.message);
}

/** @param {unknown} error */
function oneLine(error) {
  const plain = error instanceof Error && error.name === "Error" && error.message;
  const isRecord = typeof error === "object" && error?.toString === Object.prototype.toString;
  const text = isRecord ? Object.entries(error).join(" ") : String(plain || error);
  return text.replaceAll(MARK, " ").replace(/[\r\n]+/g, " ");
}

/** @param {string} text */
function print(text) {
  hasLines ||= !(isTracing && text.startsWith("step="));
  waiting += text;
  if (waiting.length >= channel.pieceSize) flush();
}

/** @param {string} text */
function closeWith(text) {
  waiting += `${MARK}${text}\n`;
  flush();
}

function flush() {
  const text = waiting;
  waiting = "";
  if (text) channel.write(text);
}

/**
 * Node, Bun and Deno. It sends `process.stdout` and `console` down the kit's path, to keep lines in
 * order.
 * @returns {Promise<Channel>}
 */
async function processChannel() {
  const { process, Buffer } = globalThis;
  /** @type {(name: string) => any} */
  const builtIn = (name) => process.getBuiltinModule?.(name) ?? import(`node:${name}`);
  const { writeSync } = await builtIn("fs");
  const sleeper = new Int32Array(new SharedArrayBuffer(4));

  /**
   * Blocks until all is written. Node's own stdout would hold a finished answer back for as long as
   * the next case keeps the event loop busy.
   * @param {Uint8Array} bytes
   */
  function writeAll(bytes) {
    for (let written = 0; written < bytes.length; ) {
      try {
        written += writeSync(1, bytes, written);
      } catch (error) {
        if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
        Atomics.wait(sleeper, 0, 0, 0.1);
      }
    }
  }

  await new Promise((drained) => process.stdout.write("", drained));
  /**
   * @param {string | Uint8Array} chunk
   * @param {any[]} rest An encoding, a callback, or both.
   */
  process.stdout.write = (chunk, ...rest) => {
    const encoding = rest.find(Buffer.isEncoding);
    if (typeof chunk === "string" && !encoding) {
      print(chunk);
    } else {
      hasLines = true;
      flush();
      writeAll(typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk);
    }
    rest.find((argument) => typeof argument === "function")?.();
    return true;
  };
  process.on("exit", flush);

  // These two have ways to print that pass `process.stdout` by, so nothing may wait.
  const printsDirectly = "Bun" in globalThis || "Deno" in globalThis;
  if (printsDirectly) {
    const { format } = await builtIn("util");
    console.log = console.info = console.debug = (...values) => line(format(...values));
  }
  return {
    requests: () => batchesOfLines(process.stdin.setEncoding("utf8")),
    write: (text) => writeAll(Buffer.from(text)),
    pieceSize: printsDirectly ? 0 : PIECE_SIZE,
    // A timer or socket that the engine left open must not keep the process alive.
    close: () => process.exit(),
  };
}

/**
 * Yields the whole lines that each read completes: awaiting once a line would slow light cases.
 * @param {AsyncIterable<string>} chunks
 * @returns {AsyncGenerator<string[]>}
 */
async function* batchesOfLines(chunks) {
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield lines;
  }
  if (unfinished) yield [unfinished];
}

/**
 * The shells of JavaScriptCore and SpiderMonkey, which read and print whole lines.
 * @returns {Channel}
 */
function shellChannel() {
  const shell = /** @type {any} */ (globalThis);
  const { readline, print: printLine, printErr, os } = shell;
  /** @param {unknown[]} values */
  const format = (values) =>
    values.map((value) => (typeof value === "object" ? JSON.stringify(value) : value)).join(" ");
  const log = (/** @type {unknown[]} */ ...values) => line(format(values));
  const warn = (/** @type {unknown[]} */ ...values) => printErr(values.map(String).join(" "));
  shell.console = { log, info: log, debug: log, warn, error: warn };
  return {
    *requests() {
      // Each character that `readline` gives is one byte of UTF-8.
      for (let bytes = readline(); bytes; bytes = readline()) {
        yield [decodeURIComponent(escape(bytes))];
      }
    },
    write(text) {
      // SpiderMonkey's `print` stops at a NUL.
      if (!os || !text.includes("\0")) return printLine(text.slice(0, -1));
      const bytes = Uint8Array.from(unescape(encodeURIComponent(text)), (c) => c.charCodeAt(0));
      os.file.writeTypedArrayToFile("/dev/stdout", bytes);
    },
    pieceSize: 0,
    close: ignore,
  };
}

const MATHS = /^(exp|expm1|log(2|10|1p)?|cbrt|a?(sin|cos|tan)h?|atan2|pow|hypot)$/;

/**
 * Answers `parity audit libm`. Each double is the 16 hex digits of its bits.
 * @param {{ function: string, x: string, y?: string }} input
 * @param {Printer} out
 */
function libm(input, out) {
  if (!MATHS.test(input.function)) {
    throw new Error(`unknown function ${JSON.stringify(input.function)}`);
  }
  /** @type {(x: number, y: number) => number} */
  const apply = Reflect.get(Math, input.function);
  const x = doubles(input.x);
  const y = apply.length === 2 ? doubles(input.y ?? "") : x;
  if (x.byteLength !== y.byteLength) throw new Error("x and y differ in length");
  for (let at = 0; at < x.byteLength; at += 8) {
    x.setFloat64(at, apply(x.getFloat64(at), y.getFloat64(at)));
  }
  out.line(hexOf(x));
}

/** @param {string} hex */
function doubles(hex) {
  if (hex.length % 16 !== 0 || /[^0-9a-f]/i.test(hex)) {
    throw new Error("expected 16 hex digits for each double");
  }
  const view = new DataView(new ArrayBuffer(hex.length / 2));
  for (let at = 0; at < view.byteLength; at += 2) {
    view.setUint16(at, parseInt(hex.slice(2 * at, 2 * at + 4), 16));
  }
  return view;
}

/** @param {DataView} view */
function hexOf(view) {
  let hex = "";
  for (let at = 0; at < view.byteLength; at += 2) {
    hex += view.getUint16(at).toString(16).padStart(4, "0");
  }
  return hex;
}

// Speaks parity's `serve` protocol for a Node engine. Copy this file beside the engine:
//
//     import { exact, serve } from "./parity-kit.mjs";
//     serve({ half(input, out) { out.line(`half ${exact(input.x / 2, 2)}`); } });

import { Buffer } from "node:buffer";
import { writeSync } from "node:fs";
import process from "node:process";

/**
 * @typedef {object} Printer
 * @property {(text: string) => void} line Prints one line of the case.
 * @property {boolean} trace Whether to print a `step=N key=value` line at every step too.
 */

/** @typedef {(input: any, out: Printer) => unknown} Handler */

const MARK = "\x1e";
/** Output is written once a case, or whenever this much is waiting, so that traces stream. */
const PIECE_SIZE = 1 << 16;
/** Beyond this, a double can't hold every integer. */
const WHOLE_LIMIT = 2 ** 53;

/**
 * Answers requests until stdin closes, then exits. A handler may be async; what it throws fails
 * its case, and what it prints with `console.log` is among the case's lines.
 * @param {Record<string, Handler>} ops A handler for each op.
 * @returns {Promise<never>}
 */
export async function serve(ops) {
  const handlers = new Map(Object.entries({ "parity.libm": libm, ...ops }));
  await takeOverStdout();
  closeWith("ready 1");
  for await (const lines of batchesOfLines(process.stdin.setEncoding("utf8"))) {
    for (const text of lines) {
      const { id, op, input, trace = false } = JSON.parse(text);
      let outcome = "ok";
      try {
        const handler = handlers.get(op);
        if (!handler) throw new Error(`unknown op ${JSON.stringify(op)}`);
        const result = handler.call(ops, input, { line, trace });
        if (result !== undefined) await result;
      } catch (error) {
        outcome = `error ${oneLine(error)}`;
      }
      closeWith(`${id} ${outcome}`);
    }
  }
  // A timer or socket that the engine left open must not keep the process alive.
  process.exit();
}

/**
 * An exact number, which the runner rounds to `places` in the same way for every engine.
 * @param {number | bigint} value
 * @param {number} places
 * @returns {string}
 */
export function exact(value, places) {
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
  // The runner keeps an integer digit for digit, but String() pads a large double with zeros.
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

/** @param {unknown} error */
function oneLine(error) {
  const plain = error instanceof Error && error.name === "Error" && error.message;
  return String(plain || error).replaceAll(MARK, " ").replace(/[\r\n]+/g, " ");
}

let waiting = "";

/** @param {string} text */
function print(text) {
  waiting += text;
  if (waiting.length >= PIECE_SIZE) flush();
}

/** @param {string} text */
function line(text) {
  print(`${text}\n`);
}

/** @param {string} text */
function closeWith(text) {
  waiting += `${MARK}${text}\n`;
  flush();
}

function flush() {
  const bytes = Buffer.from(waiting);
  waiting = "";
  writeAll(bytes);
}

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

/** Sends `process.stdout`, and so `console.log`, down the kit's path, to keep lines in order. */
async function takeOverStdout() {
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
      flush();
      writeAll(typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk);
    }
    rest.find((argument) => typeof argument === "function")?.();
    return true;
  };
  process.on("exit", flush);
}

const { exp, log, sin, cos, atan, asin, acos, atan2, pow, hypot } = Math;
/** @type {Map<string, (x: number, y: number) => number>} */
const MATHS = new Map(Object.entries({ exp, log, sin, cos, atan, asin, acos, atan2, pow, hypot }));

/**
 * Answers `parity audit libm`. Each double is the 16 hex digits of its bits.
 * @param {{ function: string, x: string, y?: string }} input
 * @param {Printer} out
 */
function libm(input, out) {
  const apply = MATHS.get(input.function);
  if (!apply) throw new Error(`unknown function ${JSON.stringify(input.function)}`);
  const x = doubles(input.x);
  const y = apply.length === 2 ? doubles(input.y ?? "") : x;
  if (x.byteLength !== y.byteLength) throw new Error("x and y differ in length");
  for (let at = 0; at < x.byteLength; at += 8) {
    x.setFloat64(at, apply(x.getFloat64(at), y.getFloat64(at)));
  }
  out.line(Buffer.from(x.buffer, x.byteOffset, x.byteLength).toString("hex"));
}

/** @param {string} hex */
function doubles(hex) {
  const bytes = Buffer.from(hex, "hex");
  if (hex.length % 16 !== 0 || bytes.length * 2 !== hex.length) {
    throw new Error("expected 16 hex digits for each double");
  }
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

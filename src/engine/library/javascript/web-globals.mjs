// The shells have only the language. These are the parts of a browser that portable libraries, and
// the code that loads WebAssembly, take for granted.

import { folderOf, join } from "./resolve.mjs";

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const globals = /** @type {any} */ (globalThis);

class Utf8Encoder {
  encode(text = "") {
    const bytes = unescape(encodeURIComponent(String(text).replace(/\p{Surrogate}/gu, "\uFFFD")));
    return Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
  }
}

/** A character of several bytes, as much of one as there is, or a stray byte. */
const SEQUENCE = new RegExp(
  [
    /[\xc2-\xdf][\x80-\xbf]/,
    /(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]?/,
    /(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{0,2}/,
    /[\x80-\xff]/,
  ]
    .map((part) => part.source)
    .join("|"),
  "g",
);

class Utf8Decoder {
  /** The bytes of a character that a stream has only begun. */
  unfinished = "";
  hasBegun = false;

  constructor(label = "utf-8", { ignoreBOM = false, fatal = false } = {}) {
    if (!/^utf-?8$/i.test(label)) throw new ReferenceError(`this shell can't decode ${label}`);
    this.ignoreBOM = ignoreBOM;
    this.fatal = fatal;
  }

  /** @param {ArrayBuffer | ArrayBufferView} data */
  decode(data = new ArrayBuffer(0), { stream = false } = {}) {
    const bytes = ArrayBuffer.isView(data)
      ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
      : new Uint8Array(data);
    const all = this.unfinished + Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    this.unfinished = "";
    const text = all.replace(SEQUENCE, (sequence, at) => {
      const mayGoOn = stream && at + sequence.length === all.length;
      return this.characterOf(sequence, mayGoOn);
    });
    const keepsMark = this.ignoreBOM || this.hasBegun;
    this.hasBegun = stream && (this.hasBegun || text !== "");
    return keepsMark ? text : text.replace(/^\uFEFF/, "");
  }

  /**
   * @param {string} sequence
   * @param {boolean} mayGoOn
   */
  characterOf(sequence, mayGoOn) {
    try {
      return decodeURIComponent(escape(sequence));
    } catch {
      if (mayGoOn && /^[\xc2-\xf4]/.test(sequence)) {
        this.unfinished = sequence;
        return "";
      }
      if (this.fatal) throw new TypeError("the bytes aren't UTF-8");
      return "\uFFFD";
    }
  }
}

/** Only for files, as in `new URL("engine.wasm", import.meta.url)`. */
class FileUrl {
  protocol = "file:";

  /**
   * @param {unknown} address
   * @param {unknown} base
   */
  constructor(address, base = "/") {
    if (/^(?!file:)[a-z]+:/i.test(String(address))) {
      throw new ReferenceError(`this shell has URLs only for files, not for ${address}`);
    }
    const path = join(folderOf(pathOf(base)), pathOf(address));
    this.pathname = encodeURI(String(address).endsWith("/") ? `${path}/` : path);
    this.href = `file://${this.pathname}`;
  }

  toString() {
    return this.href;
  }
}

/** @param {unknown} address */
function pathOf(address) {
  const text = String(address);
  return text.startsWith("file://") ? decodeURI(text.slice("file://".length)) : text;
}

/** @param {string} text */
function decodeBase64(text) {
  const digits = text.replace(/\s/g, "").replace(/==?$/, "");
  if (digits.length % 4 === 1 || /[^A-Za-z0-9+/]/.test(digits)) throw new Error("invalid base64");
  const bits = digits.replace(/./g, (digit) => BASE64.indexOf(digit).toString(2).padStart(6, "0"));
  return (bits.match(/.{8}/g) ?? []).map((byte) => String.fromCharCode(parseInt(byte, 2))).join("");
}

/** @param {string} text */
function encodeBase64(text) {
  const bytes = Array.from(text, (character) => character.charCodeAt(0));
  if (bytes.some((byte) => byte > 255)) throw new Error("btoa takes only Latin-1");
  const bits = bytes.map((byte) => byte.toString(2).padStart(8, "0")).join("");
  const digits = bits.replace(/.{1,6}/g, (six) => BASE64[parseInt(six.padEnd(6, "0"), 2)]);
  return digits.padEnd(4 * Math.ceil(digits.length / 4), "=");
}

export function addWebGlobals() {
  globals.self ??= globalThis;
  globals.TextEncoder ??= Utf8Encoder;
  globals.TextDecoder ??= Utf8Decoder;
  globals.URL ??= FileUrl;
  globals.atob ??= decodeBase64;
  globals.btoa ??= encodeBase64;
  globals.queueMicrotask ??= (/** @type {() => void} */ task) => Promise.resolve().then(task);
  if (!globals.WebAssembly) return;
  const bytesOf = async (/** @type {any} */ response) => (await response).arrayBuffer();
  WebAssembly.compileStreaming = async (response) => WebAssembly.compile(await bytesOf(response));
  WebAssembly.instantiateStreaming = async (response, imports) =>
    WebAssembly.instantiate(/** @type {ArrayBuffer} */ (await bytesOf(response)), imports);
}

/**
 * @param {string} folder Where relative addresses start.
 * @param {(path: string) => Uint8Array} readBytes
 */
export function addFetch(folder, readBytes) {
  globals.Response = class Response {
    ok = true;
    status = 200;

    /** @param {Uint8Array} bytes */
    constructor(bytes) {
      this.arrayBuffer = async () => bytes.slice().buffer;
      this.text = async () => new Utf8Decoder().decode(bytes);
      this.json = async () => JSON.parse(await this.text());
    }
  };
  globals.fetch = async (/** @type {unknown} */ address) =>
    new globals.Response(readBytes(pathOf(new FileUrl(address, `${folder}/`))));
}

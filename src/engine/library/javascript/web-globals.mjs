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

/** It throws on bytes that aren't UTF-8, as a browser's does with `fatal`. */
class Utf8Decoder {
  constructor(label = "utf-8", { ignoreBOM = false } = {}) {
    if (!/^utf-?8$/i.test(label)) throw new ReferenceError(`this shell can't decode ${label}`);
    this.ignoreBOM = ignoreBOM;
  }

  /** @param {ArrayBuffer | ArrayBufferView} data */
  decode(data = new ArrayBuffer(0)) {
    const bytes = ArrayBuffer.isView(data)
      ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
      : new Uint8Array(data);
    const escaped = Array.from(bytes, (byte) => `%${byte.toString(16).padStart(2, "0")}`);
    const text = decodeURIComponent(escaped.join(""));
    return this.ignoreBOM ? text : text.replace(/^\uFEFF/, "");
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

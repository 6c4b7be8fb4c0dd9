// Reads the scripts that Node has loaded, for what no preload can watch.
"use strict";

const { basename } = require("node:path");

const COMMENT = /\/\*[^]*?\*\/|\/\/.*/;
const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/;
const TEMPLATE = /`(?:\\[^]|[^`\\])*`/;
const NOT_CODE = new RegExp([COMMENT, STRING, TEMPLATE].map(({ source }) => source).join("|"), "g");

const POWER = /[\w)\]]\s*\*\*=?\s*[\w(.+-]/;
/** Every library gives the same for `x ** 2`, `x ** 0.5` and `2 ** bits`. */
const SQUARE_OR_ROOT = /\*\* *(2|0?\.5|\d+n)(?![\w.]| *\*\*)/g;
const POWER_OF_INTEGER = /(?<![\w.])\d+n? *\*\* *-?(BigInt\b|\w+(?![\w.(]| *\*\*))/g;

/**
 * @typedef {object} Script
 * @property {string} name
 * @property {string} code Its lines, without comments and text.
 */

/**
 * Only its line breaks stay, and of a template the expressions.
 * @param {string} text
 */
function blanked(text) {
  const kept = text.startsWith("`") ? text.match(/\$\{[^}]*\}|\n/g) : text.match(/\n/g);
  return ` ${kept?.join("") ?? ""} `;
}

/**
 * All but Node's own and parity's.
 * @returns {Script[]}
 */
function loadedScripts() {
  const session = new (require("node:inspector").Session)();
  /** @type {{ url: string, scriptId: string }[]} */
  const parsed = [];
  session.on("Debugger.scriptParsed", ({ params }) => parsed.push(params));
  // A session on its own thread answers before `post` returns.
  session.connect();
  session.post("Debugger.enable");
  /** @type {Script[]} */
  const scripts = [];
  for (const { url, scriptId } of parsed) {
    if (url.startsWith("node:") || /\/(loaders\/\w+\/.*|maths-\w+\.cjs)$/.test(url)) continue;
    session.post("Debugger.getScriptSource", { scriptId }, (_, found) => {
      const code = (found?.scriptSource ?? "").replace(NOT_CODE, blanked);
      scripts.push({ name: basename(url) || "a script", code });
    });
  }
  session.disconnect();
  return scripts;
}

/**
 * The file and line of the first `**` on which maths libraries may disagree.
 * @param {Script[]} scripts
 */
function placeOfPower(scripts) {
  for (const { name, code } of scripts) {
    const inexact = code.replace(SQUARE_OR_ROOT, " ").replace(POWER_OF_INTEGER, "1");
    const at = inexact.search(POWER);
    if (at >= 0) return `${name}:${inexact.slice(0, at).split("\n").length}`;
  }
  return undefined;
}

/** @param {Script[]} scripts */
function mentionsWebAssembly(scripts) {
  return scripts.some(({ code }) => /\bWebAssembly\.(instantiate|Instance)/.test(code));
}

module.exports = { loadedScripts, placeOfPower, mentionsWebAssembly };

// Starts a library in the shell of JavaScriptCore or SpiderMonkey.

import { connect, line } from "./parity-kit.mjs";
import { serveLibrary } from "./serve-library.mjs";
import { addFetch, addWebGlobals } from "./web-globals.mjs";

/** @param {import("./serve-library.mjs").Settings} settings */
export async function start(settings) {
  const shell = /** @type {any} */ (globalThis);
  // A classic script may replace any of these.
  const { read: readFile, load } = shell;

  /**
   * Older SpiderMonkeys take each character of a path for one byte.
   * @param {string} path
   */
  function native(path) {
    const bytes = unescape(encodeURIComponent(path));
    return bytes !== path && read(path) === undefined ? bytes : path;
  }

  /** @param {string} path */
  function read(path) {
    try {
      return readFile(path);
    } catch {
      return undefined;
    }
  }

  /** @type {import("./serve-library.mjs").Runtime} */
  const runtime = {
    condition: "browser",
    read: (path) => read(native(path)),
    fetchFrom: (folder) => addFetch(folder, (path) => readFile(native(path), "binary")),
    urlOf: native,
    runScript: (path) => load(native(path)),
  };
  await connect();
  shell.print = (/** @type {unknown[]} */ ...values) => line(values.map(String).join(" "));
  addWebGlobals();
  await serveLibrary(runtime, settings);
}

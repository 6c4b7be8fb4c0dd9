// Answers each case with the expression of `call`. ../loader.rs describes the settings.

import { fail } from "./broken.mjs";
import { compile, isOwnMistake, isStatements, unknownNames } from "./call.mjs";
import { takeOverConsole } from "./console.mjs";
import { toJson } from "./json.mjs";
import { isGlobal, load } from "./load.mjs";
import { answerRequests, exact, hasPrinted, line } from "./parity-kit.mjs";

/** @typedef {import("./parity-kit.mjs").Handler} Handler */
/** @typedef {import("./load.mjs").Library} Library */
/** @typedef {{ op: string | null, text: string }} Call */
/** @typedef {{ library: string, folder: string, calls: Call[], place: string }} Settings */

/**
 * What differs between runtimes. Paths are absolute.
 * @typedef {object} Runtime
 * @property {"node" | "browser"} condition Its key under `exports` in package.json.
 * @property {(path: string) => string | undefined} read
 * @property {(path: string) => string} urlOf What `import` takes.
 * @property {(path: string) => unknown} runScript
 * @property {(folder: string) => void} fetchFrom Makes `fetch` read files, starting from `folder`.
 * @property {(path: string) => unknown} [require]
 * @property {() => Promise<unknown[]>} [lostRejections] Waits for the reasons of the promises that
 *   were rejected since its last call, and that nothing has handled.
 * @property {() => number} [settledCount] Of promises so far. It spares most cases that wait.
 */

const KITS_OWN_OP = "parity.libm";
const STATEMENTS = "put statements in a function, and call it: `(() => { …; return result; })()`";
const BROWSER_GLOBAL = /\b(document|navigator|requestAnimationFrame|localStorage)\b/;
const OWN_NAMES = ["lib", "input", "out", "exact"];

/**
 * @param {Runtime} runtime
 * @param {Settings} settings
 */
export async function serveLibrary(runtime, settings) {
  takeOverConsole();
  const hasWebAssembly = watchWebAssembly(runtime);
  /** @type {Map<string | null, Handler>} */
  const handlers = new Map();
  const report = await prepare(runtime, settings, handlers);
  if ("message" in report) handlers.set(null, () => fail(report.message));
  handlers.set("parity.check", () => line(JSON.stringify(report)));
  // The kit would give the results of `Math`, which a module doesn't use.
  if (hasWebAssembly()) handlers.set(KITS_OWN_OP, () => fail("it runs WebAssembly"));
  await answerRequests((op) => handlers.get(op) ?? (op === KITS_OWN_OP ? undefined : handlers.get(null)));
}

/**
 * Gives a test of whether a WebAssembly module has been started since. Where there is `require`, a preload finds that out.
 * @param {Runtime} runtime
 */
function watchWebAssembly(runtime) {
  let isUsed = false;
  /** @type {any} */
  const namespace = globalThis.WebAssembly;
  if (namespace && !runtime.require) {
    const get = (/** @type {object} */ target, /** @type {string | symbol} */ name) => {
      isUsed ||= /^(instantiate|Instance)/.test(String(name));
      return Reflect.get(target, name);
    };
    globalThis.WebAssembly = new Proxy(namespace, { get });
  }
  return () => isUsed;
}

/**
 * Fills `handlers`, and gives the answer to `parity.check`.
 * @param {Runtime} runtime
 * @param {Settings} settings
 * @param {Map<string | null, Handler>} handlers
 * @returns {Promise<{ status: string, message: string, help?: string } | { status: string, needs: string[][] }>}
 */
async function prepare(runtime, { library: name, folder, calls, place }, handlers) {
  const compiled = [];
  for (const { text } of calls) {
    try {
      compiled.push(compile(text));
    } catch (error) {
      const help = isStatements(text) ? STATEMENTS : undefined;
      return { status: "bad_call", message: `\`${text.trim()}\` is no expression: ${error}`, help };
    }
  }
  /** @type {Library} */
  let library;
  try {
    library = await load(runtime, name, folder);
  } catch (error) {
    const needsPage = error instanceof ReferenceError && BROWSER_GLOBAL.test(error.message);
    const help = needsPage ? "to run it in a browser, add `runtimes: [chromium]`" : undefined;
    return { status: "bad_library", message: withOrigin(error), help };
  }
  for (const [at, { op }] of calls.entries()) {
    handlers.set(op, failingOnLostRejection(handlerOf(compiled[at], library, place), runtime));
  }
  const isKnown = (/** @type {string} */ word) =>
    OWN_NAMES.includes(word) || hasExport(library, word) || isGlobal(word);
  return { status: "loaded", needs: calls.map(({ text }) => unknownNames(text, isKnown)) };
}

/**
 * @param {Library} library
 * @param {string} name
 */
function hasExport({ exports }, name) {
  const isOfEveryFunction = name in Function.prototype;
  return isOfEveryFunction ? Object.keys(exports).includes(name) : name in exports;
}

/**
 * @param {ReturnType<typeof compile>} evaluate
 * @param {Library} library
 * @param {string} place
 * @returns {Handler}
 */
function handlerOf(evaluate, library, place) {
  const hasOwnExact = hasExport(library, "exact") || isGlobal("exact");
  const helpers = hasOwnExact ? {} : { exact: checkedExact };
  const blameCall = (/** @type {unknown} */ error) => fail(`\`call\` at ${place} threw ${error}`);
  /** @type {typeof exact} */
  function checkedExact(value, places) {
    try {
      return exact(value, places);
    } catch (error) {
      return blameCall(error);
    }
  }
  /** @param {any} error */
  function rethrow(error) {
    if (isOwnMistake(error)) blameCall(error);
    const lacksCode = error instanceof ReferenceError || /MODULE_NOT_FOUND/.test(error?.code);
    if (lacksCode) fail(withOrigin(error));
    throw error;
  }
  return (input, out) => {
    const own = { lib: library.whole, input, out };
    const variables = Object.assign(Object.create(null), helpers, input, own);
    /** @type {any} */
    let result;
    try {
      result = evaluate(library.exports, variables);
    } catch (error) {
      rethrow(error);
    }
    if (typeof result?.then !== "function") return printResult(result);
    return Promise.resolve(result).then(printResult, rethrow);
  };
}

/**
 * @param {Handler} handler
 * @param {Runtime} runtime
 * @returns {Handler}
 */
function failingOnLostRejection(handler, { lostRejections, settledCount }) {
  if (!lostRejections) return handler;
  const failIfLost = async () => {
    const lost = await lostRejections();
    if (lost.length > 0) fail(`nothing handled a promise's rejection: ${withOrigin(lost[0])}`);
  };
  return (input, out) => {
    const settledBefore = settledCount?.();
    let result;
    try {
      result = handler(input, out);
    } catch (error) {
      result = Promise.reject(error);
    }
    const usedNoPromise = result === undefined && settledCount && settledCount() === settledBefore;
    return usedNoPromise ? undefined : Promise.resolve(result).finally(failIfLost);
  };
}

/** @param {unknown} result */
function printResult(result) {
  if (result === undefined || (result === null && hasPrinted())) return;
  if (typeof result === "function") fail(`its result can't be printed: it is a function; ${STATEMENTS}`);
  try {
    if (typeof result === "string" && /\p{Surrogate}/u.test(result)) {
      throw new Error("it holds half of a surrogate pair");
    }
    line(typeof result === "string" ? result : toJson(result));
  } catch (error) {
    fail(`its result can't be printed: ${error instanceof Error ? error.message : error}`);
  }
}

/**
 * An error with the file and line that it came from, as far as the runtime tells.
 * @param {any} error
 */
function withOrigin(error) {
  const file = error?.sourceURL ?? error?.fileName;
  const inStack = String(error?.stack).match(/(?:file:\/\/|http:\/)?\/[^\s()]+:\d+/g) ?? [];
  const origins = file ? [`${file}:${error.line ?? error.lineNumber}`] : inStack;
  const origin = origins.find((found) => !found.includes(import.meta.url.replace(/[^/]*$/, "")));
  const text = origin ? `${error} (${origin})` : String(error);
  return text.replace(/file:\/\/|http:\/\/[^/]+\/\w+\/project\//g, "");
}

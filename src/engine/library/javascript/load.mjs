// Loads a library, whether it is an ES module, a CommonJS module or a classic script.

import { isVariableName } from "./call.mjs";
import { folderOf, join, resolve } from "./resolve.mjs";

/** @typedef {import("./serve-library.mjs").Runtime} Runtime */

/**
 * @typedef {object} Library
 * @property {any} whole What `lib` stands for.
 * @property {object} exports What is in scope, beside the global variables.
 */

const USES_COMMON_JS =
  /(?<![\w$.])(module\.exports\b|module\[|exports(\.[\w$]+|\[.+?\])\s*=|require\(["'`])|\(exports,/;
const TESTS_FOR_COMMON_JS = /\btypeof[\s(]+(module|exports)\b/;
const COMMENTS = /^\s*(\/\/.*|\/\*[^]*?\*\/)/gm;

/**
 * @param {Runtime} runtime
 * @param {string} name A file's path from `folder`, or a package's name.
 * @param {string} folder
 * @returns {Promise<Library>}
 */
export async function load(runtime, name, folder) {
  if (name.startsWith("node:")) return asLibrary(await import(name));
  const ownFile = join(folder, name);
  const isOwnFile = runtime.read(ownFile) !== undefined;
  const path = isOwnFile
    ? ownFile
    : (resolve(runtime, name, folder, [runtime.condition, "import"]) ??
      resolve(runtime, name, folder, [runtime.condition, "require"]));
  if (!path) throw `there is no file or installed package \`${name}\``;
  runtime.fetchFrom(folderOf(path));

  const source = withoutShebang(runtime.read(path) ?? "");
  if (/\.(mjs|m?ts)$/.test(path) || (!path.endsWith(".cjs") && !isScript(source))) {
    return asLibrary(await import(runtime.urlOf(path)));
  }
  const require = runtime.require ?? requireWith(runtime);
  const code = source.replace(COMMENTS, "");
  if (path.endsWith(".cjs")) return asLibrary(require(path));
  if (isOwnFile && TESTS_FOR_COMMON_JS.test(code)) return loadBothWays(runtime, require, path);
  const isCommonJs = USES_COMMON_JS.test(code) || TESTS_FOR_COMMON_JS.test(code);
  return isCommonJs ? asLibrary(require(path)) : loadClassic(runtime, path);
}

/**
 * Whether `name` is a global variable. Those of `const` and `class` aren't on `globalThis`.
 * @param {string | symbol} name
 */
export function isGlobal(name) {
  if (name in globalThis) return true;
  if (typeof name !== "string" || !isVariableName(name)) return false;
  try {
    new Function(name)();
    return true;
  } catch {
    return false;
  }
}

/** @param {unknown} whole */
function asLibrary(whole) {
  return { whole, exports: Object(whole) };
}

/** @param {string} source */
function withoutShebang(source) {
  return source.replace(/^\uFEFF?#!/, "//");
}

/** @param {string} source */
function isScript(source) {
  try {
    new Function(source);
    return true;
  } catch {
    return false;
  }
}

function addWindow() {
  const globals = /** @type {any} */ (globalThis);
  globals.window ??= globalThis;
  globals.self ??= globalThis;
}

/**
 * @param {Runtime} runtime
 * @param {string} path
 * @returns {Promise<Library>}
 */
async function loadClassic(runtime, path) {
  addWindow();
  await runtime.runScript(path);
  /** @type {(target: object, name: string | symbol) => unknown} */
  const get = (_, name) => {
    if (name in globalThis) return Reflect.get(globalThis, name);
    return isGlobal(name) ? new Function(`return ${String(name)}`)() : undefined;
  };
  return { whole: new Proxy(Object.create(globalThis), { get }), exports: Object.create(null) };
}

/**
 * A file that tests for `module` has one set of names in a page, and another under `require`.
 * @param {Runtime} runtime
 * @param {(path: string) => unknown} require
 * @param {string} path
 * @returns {Promise<Library>}
 */
async function loadBothWays(runtime, require, path) {
  addWindow();
  let library;
  try {
    library = asLibrary(require(path));
  } catch {
    return loadClassic(runtime, path);
  }
  // It may need, as a script, other scripts that a page would have loaded first.
  const classic = await loadClassic(runtime, path).catch(() => undefined);
  const isEmpty = typeof library.whole === "object" && Object.keys(library.exports).length === 0;
  return isEmpty && classic ? classic : library;
}

/**
 * `require`, for a runtime that has none.
 * @param {Runtime} runtime
 */
function requireWith(runtime) {
  const modules = new Map();
  /** @param {string} path */
  function requireFile(path) {
    if (modules.has(path)) return modules.get(path).exports;
    const source = withoutShebang(runtime.read(path) ?? "");
    const module = { exports: path.endsWith(".json") ? JSON.parse(source) : {} };
    modules.set(path, module);
    if (path.endsWith(".json")) return module.exports;
    const folder = folderOf(path);
    const require = (/** @type {string} */ name) => {
      const found = resolve(runtime, name, folder, [runtime.condition, "require"]);
      if (found) return requireFile(found);
      throw Object.assign(new Error(`Cannot find module '${name}' from ${path}`), {
        code: "MODULE_NOT_FOUND",
      });
    };
    const variables = { module, exports: module.exports, require, __dirname: folder };
    const run = new Function(...Object.keys(variables), `${source}\n//# sourceURL=${path}`);
    run.apply(module.exports, Object.values(variables));
    return module.exports;
  }
  return requireFile;
}

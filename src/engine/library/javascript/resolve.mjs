// Finds the file behind a path or a package's name, by npm's rules.

/** @typedef {import("./serve-library.mjs").Runtime} Runtime */

const ENDINGS = ["", ".js", ".cjs", ".mjs", ".json"];
/** What stands before the first `/` of an absolute path: nothing, or Windows's drive or share. */
const ROOT = /^([A-Za-z]:|\/\/[^/]+\/[^/]+|)(?=\/)/;

/** @param {string} path */
export function folderOf(path) {
  return path.slice(0, path.lastIndexOf("/"));
}

/**
 * @param {string} folder An absolute path.
 * @param {string} path
 */
export function join(folder, path) {
  const whole = ROOT.test(path) ? path : `${folder.replace(/\/$/, "")}/${path}`;
  const root = whole.match(ROOT)?.[0] ?? "";
  const parts = [];
  for (const part of whole.slice(root.length).split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return `${root}/${parts.join("/")}`;
}

/**
 * @param {Runtime} runtime
 * @param {string} name A path that is absolute or starts with `.`, or a package's name.
 * @param {string} from The folder to start in.
 * @param {string[]} conditions The keys of `exports` in package.json that apply.
 * @returns {string | undefined}
 */
export function resolve(runtime, name, from, conditions) {
  if (name.startsWith(".") || ROOT.test(name)) return fileAt(runtime, join(from, name));
  const [, packageName, inside] = name.match(/^((?:@[^/]+\/)?[^/]+)(.*)$/) ?? [];
  for (let folder = from; ; folder = folderOf(folder)) {
    const root = join(folder, `node_modules/${packageName}`);
    const { exports } = manifestOf(runtime, root);
    const found = exports
      ? exported(exports, `.${inside}`, conditions)
      : fileAt(runtime, root + inside);
    if (found) return join(root, found);
    if (exports || !ROOT.test(folder)) return undefined;
  }
}

/**
 * @param {Runtime} runtime
 * @param {string} folder
 */
function manifestOf(runtime, folder) {
  return JSON.parse(runtime.read(`${folder}/package.json`) ?? "{}");
}

/**
 * @param {Runtime} runtime
 * @param {string} path
 */
function fileAt(runtime, path) {
  const withEnding = (/** @type {string} */ start) =>
    ENDINGS.map((ending) => start + ending).find((file) => runtime.read(file) !== undefined);
  const file = withEnding(path);
  if (file) return file;
  const main = join(path, manifestOf(runtime, path).main ?? "index");
  return withEnding(main) ?? withEnding(`${main}/index`);
}

/**
 * @param {any} exports
 * @param {string} inside `.` or `./more`.
 * @param {string[]} conditions
 */
function exported(exports, inside, conditions) {
  const hasPaths = Object.keys(exports).some((key) => key.startsWith("."));
  const paths = hasPaths ? exports : { ".": exports };
  if (inside in paths) return targetOf(paths[inside], conditions);
  const patterns = Object.keys(paths).filter((key) => key.includes("*"));
  for (const pattern of patterns.sort((one, other) => other.indexOf("*") - one.indexOf("*"))) {
    const [start, end] = pattern.split("*");
    if (inside.startsWith(start) && inside.endsWith(end)) {
      const middle = inside.slice(start.length, inside.length - end.length);
      return targetOf(paths[pattern], conditions)?.split("*").join(middle);
    }
  }
  return undefined;
}

/**
 * @param {any} target
 * @param {string[]} conditions
 * @returns {string | undefined}
 */
function targetOf(target, conditions) {
  if (typeof target === "string") return target;
  return Object.keys(target ?? {})
    .filter((key) => Array.isArray(target) || key === "default" || conditions.includes(key))
    .map((key) => targetOf(target[key], conditions))
    .find((found) => found !== undefined);
}

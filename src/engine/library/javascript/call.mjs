// The expression of `call`: its syntax, the names that it needs, and the errors that are its own.

const WORD = /[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
/** Names the expression's frames in a stack trace. */
const FRAME = "parity$call";
/** Only V8's. JavaScriptCore drops the frame of a library that ends by calling a built-in. */
const BUILT_IN_FRAME = /\(<anonymous>\)$/;
const MISTAKES = [TypeError, ReferenceError, RangeError, SyntaxError];

/**
 * Throws if `text` isn't one expression.
 * @param {string} text
 * @returns {(exports: object, variables: object) => unknown}
 */
export function compile(text) {
  const kind = /\bawait\b/.test(text) ? "async function" : "function";
  // The two kinds of bracket make sure that the text closes neither.
  new Function(`"use strict"; (${kind} () { [${text}\n]; })`);
  const body = `${kind} ${FRAME}() { "use strict"; return (${text}\n); }`;
  const bind = new Function(
    `with (arguments[0]) return function () { with (arguments[0]) return ${body}; }\n` +
      `//# sourceURL=${FRAME}`,
  );
  return (exports, variables) => bind(exports)(variables)();
}

/**
 * The variables that `text` reads and doesn't declare, less those that are known.
 *
 * JavaScript doesn't show its syntax tree, so each word's part is told from what may replace it.
 * @param {string} text
 * @param {(name: string) => boolean} isKnown
 */
export function unknownNames(text, isKnown) {
  const read = new Set();
  const excused = new Set(["arguments"]);
  for (const { 0: name, index } of text.matchAll(WORD)) {
    if (isKnown(name) || !isVariableName(name)) continue;
    const before = text.slice(0, index);
    const allows = (/** @type {string} */ other) =>
      isExpression(before + other + text.slice(index + name.length));
    // A keyword may be a property, a key or text. Digits come before the `n` of `1n`.
    if (allows("enum") || /\d\.?$/.test(before)) continue;
    const isRead = allows("a.b") || allows("a: 0");
    const isOnlyTested = /\btypeof[\s(]*$/.test(before);
    (isRead && !isOnlyTested ? read : excused).add(name);
  }
  return [...read].filter((name) => !excused.has(name));
}

/** @param {string} name */
export function isVariableName(name) {
  return name.match(WORD)?.[0] === name && isExpression(`async (${name}) => 0`);
}

/** @param {string} text */
export function isStatements(text) {
  return isExpression(`() => { ${text}\n}`);
}

/** @param {string} text */
function isExpression(text) {
  try {
    new Function(`"use strict"; async () => (${text}\n)`);
    return true;
  } catch {
    return false;
  }
}

/**
 * Whether the expression itself went wrong, as by calling a function that the library lacks. A
 * plain `Error` is one that it has thrown on purpose.
 * @param {unknown} error
 */
export function isOwnMistake(error) {
  if (!MISTAKES.some((kind) => error instanceof kind)) return false;
  const lines = (/** @type {Error} */ (error).stack ?? "").split("\n");
  const framesOfV8 = lines.filter((line) => /^\s+at /.test(line));
  const frames = framesOfV8.length > 0 ? framesOfV8 : lines;
  return frames.find((frame) => !BUILT_IN_FRAME.test(frame))?.includes(FRAME) ?? false;
}

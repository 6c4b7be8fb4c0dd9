// Plants small mistakes in the Node port of Kick, one at a time, and counts those that each check catches.
//
//     node scripts/plant-mistakes.mjs target/release/example-engines

import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parse } from "acorn";

const ROOT = resolve(import.meta.dirname, "..");
const PORT = "adapters/node/kick";
const SIMULATION = ["ball.mjs", "keeper.mjs", "play.mjs", "solver.mjs"];
/** A mistake that one check misses goes on to the next. */
const CHECKS = [
  "run kicks frames keepers",
  "run --bits --fail-fast kicks frames",
  "fuzz kicks --bits --seed 1 --cases 10000",
];

/**
 * @typedef {object} Mistake
 * @property {number} start
 * @property {number} end
 * @property {string} text What stands there in place of the source.
 */

/**
 * @param {any} node
 * @returns {Generator<any>} It and all nodes below it.
 */
function* nodesOf(node) {
  yield node;
  for (const child of Object.values(node).flat()) {
    if (typeof child?.type === "string") yield* nodesOf(child);
  }
}

/**
 * Each fractional constant 1% too large, and each `a + b + c` or `a * b * c` regrouped.
 * @param {string} source
 * @returns {Generator<Mistake>}
 */
function* mistakesIn(source) {
  const textOf = (/** @type {any} */ node) => source.slice(node.start, node.end);
  for (const node of nodesOf(parse(source, { ecmaVersion: "latest", sourceType: "module" }))) {
    const { type, start, end, value, operator, left, right } = node;
    if (type === "Literal" && typeof value === "number" && !Number.isInteger(value)) {
      yield { start, end, text: String(Number((value * 1.01).toPrecision(12))) };
    }
    const isChain = type === "BinaryExpression" && "+*".includes(operator) && left.operator === operator;
    // A factor of two is exact wherever it stands.
    const isTwo = (/** @type {any} */ term) => operator === "*" && [2, 0.5].includes(term.value);
    if (isChain && !isTwo(left.left)) {
      const [a, b, c] = [left.left, left.right, right].map((term) => `(${textOf(term)})`);
      yield { start, end, text: `${a} ${operator} (${b} ${operator} ${c})` };
    }
  }
}

/**
 * The first of the checks that fails, if any does.
 * @param {string} parity
 * @param {string} project
 */
function firstToCatch(parity, project) {
  return CHECKS.find((check) => {
    const ran = spawnSync(parity, [...check.split(" "), "--without", "swift"], { cwd: project });
    if (ran.status !== 0 && ran.status !== 1) throw new Error(`${check}: ${ran.stderr}`);
    return ran.status === 1;
  });
}

const parity = resolve(process.argv[2]);
const project = mkdtempSync(join(tmpdir(), "planted-"));
for (const part of ["parity.yaml", "suites", "golden", "adapters/node", "adapters/kits/parity-kit.mjs"]) {
  cpSync(join(ROOT, part), join(project, part), { recursive: true });
}
/** @type {Map<string | undefined, number>} */
const caught = new Map();
for (const name of SIMULATION) {
  const file = join(project, PORT, name);
  const source = readFileSync(file, "utf8");
  for (const { start, end, text } of mistakesIn(source)) {
    writeFileSync(file, source.slice(0, start) + text + source.slice(end));
    const check = firstToCatch(parity, project);
    caught.set(check, (caught.get(check) ?? 0) + 1);
    const line = source.slice(0, start).split("\n").length;
    console.log(`${name}:${line}\t${text}\t${check ?? "missed"}`);
  }
  writeFileSync(file, source);
}
rmSync(project, { recursive: true });
for (const check of [...CHECKS, undefined]) console.log(`${caught.get(check) ?? 0}\t${check ?? "missed"}`);

#!/usr/bin/env node
// Starts the program of this system's package, and ends as that program ends.

const { spawn } = require("node:child_process");
const { constants } = require("node:os");

const NO_VERDICT = 2;
const isWindows = process.platform === "win32";
/** @type {NodeJS.Signals[]} */
const SIGNALS = isWindows ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/**
 * @param {string} problem
 * @returns {never}
 */
function fail(problem) {
  console.error(`error: ${problem}`);
  process.exit(NO_VERDICT);
}

/** @returns {string} */
function findProgram() {
  const name = `parity-runner-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/${isWindows ? "parity.exe" : "parity"}`);
  } catch {
    fail(`the package ${name}, which holds parity for this system, is not installed`);
  }
}

/**
 * A Windows console sends Ctrl-C to the program too, and `kill` would end it before it has cleaned up.
 * @param {NodeJS.Signals} signal
 * @returns {void}
 */
function passOn(signal) {
  if (!isWindows) child.kill(signal);
}

for (const signal of SIGNALS) process.on(signal, passOn);
const child = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`can't start parity: ${error.message}`));
child.on("exit", (code, signal) => {
  if (signal === null) process.exit(code ?? NO_VERDICT);
  // For any other signal, this is the code that a shell would give.
  process.exitCode = 128 + constants.signals[signal];
  process.off(signal, passOn);
  if (SIGNALS.includes(signal)) process.kill(process.pid, signal);
});

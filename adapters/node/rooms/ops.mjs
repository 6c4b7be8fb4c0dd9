// Rooms, an example puzzle in integers. docs/rooms.md has its rules and ops.
import { integer } from "../../kits/parity-kit.mjs";
import { SplitMix64 } from "../random.mjs";
import { Board, TICKS_PER_SECOND, divide } from "./board.mjs";
import { fnv1a } from "./fnv.mjs";
import { Game, TIME_LIMIT } from "./game.mjs";
import { readLink } from "./link.mjs";

/** @typedef {Record<string, any>} Input */
/** @typedef {import("../../kits/parity-kit.mjs").Printer} Printer */

/** @type {Record<string, (input: Input, out: Printer) => void>} */
export const ops = {
  board(input, out) {
    const { name, large, dots, random } = new Board(input.board);
    const placed = dots.map(({ x, y, vx, vy }) => `(${x},${y},${vx},${vy})`).join("");
    out.line(`${name} large${large} dots ${placed} random${random.state}`);
  },
  game: (input, out) => play(input, out, true),
  replay: (input, out) => play(input, out, false),
  splitmix64(input, out) {
    const seed = integer(input.seed);
    if (seed !== BigInt.asUintN(64, seed)) throw new Error("seed must fit 64 unsigned bits");
    const random = new SplitMix64(seed);
    for (let draw = 0; draw < 5; draw++) out.line(`${random.next()}`);
  },
  fnv1a(input, out) {
    const hash = fnv1a(new TextEncoder().encode(text(input, "text")));
    out.line(hash.toString(16).padStart(16, "0"));
  },
};

/**
 * @param {Input} input
 * @param {Printer} out
 * @param {boolean} withEvents
 */
function play(input, out, withEvents) {
  const until = whole(input, "until", 0, TIME_LIMIT);
  const hz = whole(input, "hz", 1, TICKS_PER_SECOND);
  const game = new Game(new Board(input.board));
  const print = (/** @type {string} */ line) => out.line(`${game.board.name} ${line}`);
  const strokes = readLink(text(input, "link"), game.board);
  if (typeof strokes === "string") return print(`refused: ${strokes}`);

  if (out.trace) out.step(state(game));
  const running = () => !game.over && game.tick < until;
  let [frames, owed, played] = [0, 0, 0];
  while (running()) {
    frames += 1;
    owed += TICKS_PER_SECOND;
    for (let due = divide(owed, hz); due > 0 && running(); due--) {
      game.step(strokes.at(played)?.tick === game.tick ? strokes[played++] : undefined);
      if (withEvents) for (const event of game.events) print(`t${game.tick} ${event}`);
      if (out.trace) out.step(state(game));
    }
    owed %= hz;
  }
  if (game.over && played < strokes.length) return print("refused: after the end");
  if (typeof input.hz === "number") print(`frames${frames}`);
  print(game.summary());
}

/**
 * @param {Input} input
 * @param {string} key
 * @returns {string}
 */
function text(input, key) {
  if (typeof input[key] !== "string") throw new Error(`${key} must be a string`);
  return input[key];
}

/**
 * An optional input that defaults to its highest value.
 * @param {Input} input
 * @param {string} key
 * @param {number} lowest
 * @param {number} highest
 * @returns {number}
 */
function whole(input, key, lowest, highest) {
  const value = input[key] ?? highest;
  if (!Number.isInteger(value) || value < lowest || value > highest) {
    throw new Error(`${key} must be a whole number from ${lowest} to ${highest}`);
  }
  return value;
}

/**
 * One step of a trace.
 * @param {Game} game
 */
function state({ board, growing, tick, lives, filled }) {
  const dots = board.dots.flatMap((dot, n) =>
    Object.entries(dot).map(([key, value]) => [`${key}${n}`, value]),
  );
  const lines = growing.map(({ first, last }) => `${first}..${last}`);
  return {
    step: tick,
    ...Object.fromEntries(dots),
    growing: `[${lines.join(",")}]`,
    lives,
    filled,
    random: board.random.state,
  };
}

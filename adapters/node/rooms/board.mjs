// The grid and its dots, dealt from the board's name.
import { SplitMix64 } from "../random.mjs";
import { fnv1a } from "./fnv.mjs";

export const TICKS_PER_SECOND = 120;
const CELL = 1024;
/** From a dot's centre to its side. Under half a cell, so its corners find every cell it covers. */
const REACH = 400;
const SLOWEST = 6 * CELL;
const SPEED_RANGE = 8 * CELL;

export const OPEN = 0;
export const GROWING = 1;
export const SOLID = 2;

/**
 * A position in units, and a velocity in units a second.
 * @typedef {{ x: number, y: number, vx: number, vy: number }} Dot
 */

/**
 * Integer division, as Swift and Rust do it.
 * @param {number} dividend
 * @param {number} divisor
 */
export function divide(dividend, divisor) {
  return Math.trunc(dividend / divisor);
}

export class Board {
  /** @param {unknown} name a date or a study */
  constructor(name) {
    if (typeof name !== "string" || !isBoardName(name)) {
      throw new Error("board must be a date (YYYY-MM-DD) or study1 to study9");
    }
    this.name = name;
    this.random = new SplitMix64(fnv1a(new TextEncoder().encode(name)));
    this.large = this.below(2) === 0;
    this.columns = this.large ? 48 : 32;
    this.rows = this.large ? 36 : 24;
    /** The distance in `cells` from one row to the next. */
    this.width = this.columns + 2;
    /** @type {Dot[]} */
    this.dots = Array.from({ length: 2 + this.below(4) }, () => ({
      x: this.#place(this.columns),
      y: this.#place(this.rows),
      vx: this.#velocity(),
      vy: this.#velocity(),
    }));
    /** Row by row, with a solid rim, so that no step leaves the grid. */
    this.cells = new Uint8Array(this.width * (this.rows + 2)).fill(SOLID);
    for (let row = 1; row <= this.rows; row++) {
      this.cells.fill(OPEN, row * this.width + 1, (row + 1) * this.width - 1);
    }
  }

  /**
   * One draw, reduced to a whole number under `bound`.
   * @param {number} bound
   * @returns {number}
   */
  below(bound) {
    return Number(this.random.next() % BigInt(bound));
  }

  /** @param {number} cells */
  #place(cells) {
    return (1 + this.below(cells)) * CELL + CELL / 2;
  }

  #velocity() {
    const offset = this.below(2 * SPEED_RANGE) - SPEED_RANGE;
    return offset < 0 ? offset - SLOWEST : offset + SLOWEST;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #cellAt(x, y) {
    return divide(y, CELL) * this.width + divide(x, CELL);
  }

  /**
   * Whether a dot centred here covers a cell that passes the test.
   * @param {number} x
   * @param {number} y
   * @param {(cell: number) => boolean} test
   */
  covers(x, y, test) {
    return (
      test(this.#cellAt(x - REACH, y - REACH)) ||
      test(this.#cellAt(x + REACH, y - REACH)) ||
      test(this.#cellAt(x - REACH, y + REACH)) ||
      test(this.#cellAt(x + REACH, y + REACH))
    );
  }

  moveDots() {
    const solid = (/** @type {number} */ cell) => this.cells[cell] === SOLID;
    for (const dot of this.dots) {
      const x = dot.x + divide(dot.vx, TICKS_PER_SECOND);
      if (this.covers(x, dot.y, solid)) dot.vx = -dot.vx;
      else dot.x = x;
      const y = dot.y + divide(dot.vy, TICKS_PER_SECOND);
      if (this.covers(dot.x, y, solid)) dot.vy = -dot.vy;
      else dot.y = y;
    }
  }

  /** Fills each room that has no dot, in reading order, and returns their sizes. */
  fillEmptyRooms() {
    // In this copy, a cell that has been seen is marked solid too.
    const seen = this.cells.slice();
    for (const dot of this.dots) this.#flood(this.#cellAt(dot.x, dot.y), seen);
    const sizes = [];
    for (let start = 0; start < seen.length; start++) {
      if (seen[start] === SOLID) continue;
      const room = this.#flood(start, seen);
      for (const cell of room) this.cells[cell] = SOLID;
      sizes.push(room.length);
    }
    return sizes;
  }

  /**
   * Marks `start` and the unseen cells that can be reached from it, and returns them.
   * @param {number} start
   * @param {Uint8Array} seen
   */
  #flood(start, seen) {
    seen[start] = SOLID;
    const room = [start];
    const visit = (/** @type {number} */ cell) => {
      if (seen[cell] === SOLID) return;
      seen[cell] = SOLID;
      room.push(cell);
    };
    for (const cell of room) {
      visit(cell - 1);
      visit(cell + 1);
      visit(cell - this.width);
      visit(cell + this.width);
    }
    return room;
  }
}

/** @param {string} name */
function isBoardName(name) {
  if (!/^\d{4}-\d\d-\d\d$/.test(name)) return /^study[1-9]$/.test(name);
  // Date takes 30 February for a day in March, so only a date that comes back unchanged is real.
  return new Date(name).toJSON()?.startsWith(name) ?? false;
}

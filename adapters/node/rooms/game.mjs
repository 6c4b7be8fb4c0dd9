// One game, a tick at a time.
import { GROWING, OPEN, SOLID, TICKS_PER_SECOND, divide } from "./board.mjs";
import { fnv1a } from "./fnv.mjs";

export const TIME_LIMIT = 60 * TICKS_PER_SECOND;

/** @typedef {{ tick: number, column: number, row: number, vertical: boolean }} Stroke */

/**
 * A growing line: every `stride`th cell from `first` to `last`.
 * @typedef {{ first: number, last: number, stride: number }} Line
 */

export class Game {
  /** @type {Line[]} */
  growing = [];
  tick = 0;
  filled = 0;
  built = 0;
  /** How many rooms were filled with each colour. */
  colours = [0, 0, 0];
  /**
   * What happened in the last tick.
   * @type {string[]}
   */
  events = [];

  /** @param {import("./board.mjs").Board} board */
  constructor(board) {
    this.board = board;
    this.lives = board.dots.length + 2;
  }

  get won() {
    return this.lives > 0 && 4 * this.filled >= 3 * this.board.columns * this.board.rows;
  }

  get over() {
    return this.lives === 0 || this.tick === TIME_LIMIT || this.won;
  }

  /** @param {Stroke} [stroke] */
  step(stroke) {
    this.events = [];
    if (stroke) this.#startLine(stroke);
    this.tick += 1;
    this.board.moveDots();
    const built = this.built;
    this.growing = this.growing.filter((line) => this.#advance(line));
    if (this.built > built) {
      this.#fillRooms();
      this.growing = this.growing.filter((line) => this.board.cells[line.first] === GROWING);
    }
  }

  /** @param {Stroke} stroke */
  #startLine({ column, row, vertical }) {
    const { cells, width } = this.board;
    const cell = row * width + column;
    if (cells[cell] !== OPEN) {
      this.events.push(`ignored ${column},${row}`);
      return;
    }
    cells[cell] = GROWING;
    this.growing.push({ first: cell, last: cell, stride: vertical ? width : 1 });
  }

  /**
   * Returns whether the line is still growing.
   * @param {Line} line
   */
  #advance(line) {
    const stopped = this.tick % 2 === 0 && !this.#grow(line);
    if (this.#isHit(line)) this.#breakLine(line);
    else if (stopped) this.#buildWall(line);
    else return true;
    return false;
  }

  /**
   * Returns whether either end moved.
   * @param {Line} line
   */
  #grow(line) {
    let grew = false;
    for (const cell of [line.first - line.stride, line.last + line.stride]) {
      if (this.board.cells[cell] !== OPEN) continue;
      this.board.cells[cell] = GROWING;
      line.first = Math.min(line.first, cell);
      line.last = Math.max(line.last, cell);
      grew = true;
    }
    return grew;
  }

  /** @param {Line} line */
  #isHit({ first, last, stride }) {
    const holds = (/** @type {number} */ cell) =>
      cell >= first && cell <= last && (cell - first) % stride === 0;
    return this.board.dots.some((dot) => this.board.covers(dot.x, dot.y, holds));
  }

  /** @param {Line} line */
  #breakLine(line) {
    this.#paint(line, OPEN);
    this.lives = Math.max(this.lives - 1, 0);
    this.events.push(`hit lives${this.lives}`);
  }

  /** @param {Line} line */
  #buildWall(line) {
    this.#paint(line, SOLID);
    const length = (line.last - line.first) / line.stride + 1;
    this.filled += length;
    this.built += 1;
    this.events.push(`wall cells${length}`);
  }

  /**
   * @param {Line} line
   * @param {number} state
   */
  #paint({ first, last, stride }, state) {
    for (let cell = first; cell <= last; cell += stride) this.board.cells[cell] = state;
  }

  #fillRooms() {
    for (const size of this.board.fillEmptyRooms()) {
      const colour = this.board.below(this.colours.length);
      this.colours[colour] += 1;
      this.filled += size;
      this.events.push(`room cells${size} colour${colour}`);
    }
  }

  /** A hash of all that decides the future. */
  fingerprint() {
    const words = [
      ...this.board.dots.flatMap((dot) => [dot.x, dot.y, dot.vx, dot.vy]),
      ...this.growing.flatMap((line) => [line.first, line.last, line.stride]),
      this.lives,
      this.tick,
    ];
    const view = new DataView(new ArrayBuffer(4 * words.length + 8));
    words.forEach((word, index) => view.setInt32(4 * index, word));
    view.setBigUint64(4 * words.length, this.board.random.state);
    return fnv1a(Uint8Array.of(...new Uint8Array(view.buffer), ...this.board.cells));
  }

  /** The last line of a game, after the board's name. */
  summary() {
    const { tick, filled, built, lives, colours } = this;
    const result = this.won ? "won" : this.over ? "lost" : "unfinished";
    return (
      `end ${result} t${tick} filled${filled} lines${built} lives${lives} ` +
      `cs${divide(tick * 100, TICKS_PER_SECOND)} ${this.fingerprint()} ` +
      `colours[${colours.join(", ")}] large${this.board.large}`
    );
  }
}

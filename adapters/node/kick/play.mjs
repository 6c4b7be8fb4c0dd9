// One kick, a step at a time, from the resting ball to the dead one.

import { exact } from "../../kits/parity-kit.mjs";
import { BAR, Ball, LONGEST_FLIGHT, POST } from "./ball.mjs";
import { point } from "./commentary.mjs";
import { KEEPER_PLANE, Keeper } from "./keeper.mjs";
import { solve } from "./solver.mjs";

/** @typedef {"goal" | "wide" | "over" | "post" | "bar" | "saved" | "parried" | "short"} Verdict */

const REST_STEPS = 300;
const STEPS_AFTER_VERDICT = 600;
/** Here the whole ball is over the whole line. */
const LINE = 0.17;
const NET = 2;
const BOARDS = 3.5;

export class Play {
  resting = REST_STEPS;
  lastStep = LONGEST_FLIGHT;
  over = false;
  /** @type {Verdict | undefined} */
  touch = undefined;
  /** @type {Verdict | undefined} */
  verdict = undefined;

  /**
   * @param {import("./input.mjs").Shot} shot
   * @param {import("../random.mjs").SplitMix64} random
   * @param {import("./commentary.mjs").Commentary} commentary
   */
  constructor(shot, random, commentary) {
    const gustPhase = 2 * Math.PI * random.fraction();
    this.launch = solve(shot, gustPhase);
    this.ball = new Ball(shot, gustPhase);
    this.keeper = new Keeper(shot.keeper);
    this.random = random;
    this.commentary = commentary;
  }

  step() {
    if (this.resting === 0) {
      this.advance();
    } else if (--this.resting === 0) {
      this.ball.strike(this.launch);
      this.commentary.strike(this.ball, this.launch.elevation);
    }
    this.commentary.endStep(this.ball, this.keeper, this.random);
  }

  advance() {
    const { ball } = this;
    const fromY = ball.y;
    const wasInGoal = this.inGoal();
    const dive = this.verdict ? undefined : this.keeper.read(ball, this.random);
    if (dive) this.say(`keeper dives for ${point(dive.x, dive.z)}`);
    ball.fly();
    const impact = ball.bounce();
    if (impact) this.say(`bounce ${exact(impact, 1)}`);
    this.checkFrame();
    this.checkKeeper(fromY);
    if (fromY >= LINE && this.inGoal() !== wasInGoal) this.stop("net");
    if (ball.y >= BOARDS) this.stop(ball.z < 1 ? "boards" : "crowd");
    if (!this.verdict) this.checkLine();
    if (ball.steps >= this.lastStep) this.over = true;
  }

  inGoal() {
    const { x, y, z } = this.ball;
    return Math.abs(x) < POST && y < NET && z < BAR;
  }

  checkFrame() {
    const part = this.ball.hitFrame();
    if (!part) return;
    this.touch = part;
    this.say(`${part} ${exact(this.ball.speed, 1)}`);
  }

  /** @param {number} fromY */
  checkKeeper(fromY) {
    if (this.verdict || fromY >= KEEPER_PLANE || this.ball.y < KEEPER_PLANE) return;
    const { touch, gap } = this.keeper.meet(this.ball, this.random);
    if (gap < 1.5) this.say(`${touch ?? "beaten"} ${exact(gap, 2)} m from the gloves`);
    this.touch = touch ?? this.touch;
    if (touch === "saved") this.over = true;
  }

  checkLine() {
    const { ball } = this;
    if (ball.vy <= 0 || ball.steps >= LONGEST_FLIGHT) {
      this.decide(this.touch ?? "short", "");
    } else if (ball.y >= LINE) {
      const { x, z } = ball.crossing(LINE);
      const { heading } = this.launch;
      const bend = x - ((ball.shot.distance + LINE) * Math.sin(heading)) / Math.cos(heading);
      const miss = this.touch ?? (z >= BAR ? "over" : "wide");
      const verdict = Math.abs(x) < POST && z < BAR ? "goal" : miss;
      this.decide(verdict, ` at ${point(x, z)} bend ${exact(bend, 2)}`);
    }
  }

  /**
   * @param {Verdict} verdict
   * @param {string} detail
   */
  decide(verdict, detail) {
    this.verdict = verdict;
    this.lastStep = Math.min(this.ball.steps + STEPS_AFTER_VERDICT, LONGEST_FLIGHT);
    this.say(`DECIDED ${verdict}${detail}`);
  }

  /** @param {string} obstacle */
  stop(obstacle) {
    this.say(`${obstacle} ${exact(this.ball.speed, 1)}`);
    this.over = true;
  }

  /** @param {string} text */
  say(text) {
    this.commentary.event(this.ball, text);
  }
}

// All that a kick prints: its timeline, and its trace.

import { exact } from "../../kits/parity-kit.mjs";

/** @typedef {import("./ball.mjs").Ball} Ball */
/** @typedef {import("../../kits/parity-kit.mjs").Printer} Printer */

/** @param {number[]} coordinates */
export function point(...coordinates) {
  return `(${coordinates.map((value) => exact(value, 2)).join(", ")})`;
}

export class Commentary {
  /** Counts on from one kick to the next, so that a case's trace never repeats a step. */
  steps = 0;

  /**
   * @param {Printer} out
   * @param {{ timeline: boolean }} options
   */
  constructor(out, { timeline }) {
    this.out = out;
    this.timeline = timeline;
  }

  /**
   * @param {Ball} ball
   * @param {number} elevation
   */
  strike(ball, elevation) {
    if (!this.timeline) return;
    const speed = exact(ball.speed, 1);
    const degrees = exact((elevation * 180) / Math.PI, 1);
    const spin = [ball.spinX, ball.spinY, ball.spinZ].map((value) => exact(value, 0));
    this.out.line(`kick speed ${speed} m/s, elevation ${degrees}°, spin (${spin.join(", ")})`);
    this.event(ball, `strike ${speed} m/s`);
  }

  /**
   * @param {Ball} ball
   * @param {string} text
   */
  event(ball, text) {
    if (!this.timeline) return;
    this.out.line(`  t=${exact(ball.time, 3)}  ${text}  at ${point(ball.x, ball.y, ball.z)}`);
  }

  /**
   * @param {Ball} ball
   * @param {import("./keeper.mjs").Keeper} keeper
   * @param {import("../random.mjs").SplitMix64} random
   */
  endStep(ball, keeper, random) {
    this.steps += 1;
    if (!this.out.trace) return;
    const { x, y, z, vx, vy, vz, spinZ: spin, drag } = ball;
    const state = { x, y, z, vx, vy, vz, spin, drag, keeper_x: keeper.x, keeper_z: keeper.z };
    this.out.step({ step: this.steps, ...state, random: random.state });
  }
}

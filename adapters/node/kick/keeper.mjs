// The keeper: a pair of gloves that moves in a plane just in front of the goal line.

import { GRAVITY, STEP, clamp } from "./ball.mjs";

/** @typedef {import("./ball.mjs").Ball} Ball */
/** @typedef {import("../random.mjs").SplitMix64} SplitMix64 */

export const KEEPER_PLANE = -0.1;

export class Keeper {
  x = 0;
  z = 1;
  diving = false;
  errorX = 0;
  errorZ = 0;

  /** @param {number} rating */
  constructor(rating) {
    this.skill = rating / 100;
  }

  /**
   * Moves toward where the ball seems to be going, and returns that place as the dive starts.
   * @param {Ball} ball
   * @param {SplitMix64} random
   */
  read(ball, random) {
    const reacted = ball.time >= 0.28 - 0.12 * this.skill;
    if (!reacted || ball.y >= KEEPER_PLANE || ball.vy <= 0) return undefined;
    const starts = !this.diving;
    if (starts) this.startDive(random);
    const seen = ball.crossing(KEEPER_PLANE);
    const drop = 0.5 * GRAVITY * seen.ahead * seen.ahead;
    const x = clamp(seen.x + this.errorX, -3.4, 3.4);
    const z = clamp(seen.z - drop + this.errorZ, 0.3, 2.2);
    const dx = x - this.x;
    const dz = z - this.z;
    const gap = Math.sqrt(dx * dx + dz * dz);
    const stride = (4 + 3 * this.skill) * STEP;
    const share = gap > stride ? stride / gap : 1;
    this.x += dx * share;
    this.z += dz * share;
    return starts ? { x, z } : undefined;
  }

  /**
   * Draws the reading error, by Box-Muller.
   * @param {SplitMix64} random
   */
  startDive(random) {
    const spread = 0.25 + 0.45 * Math.pow(1 - this.skill, 1.5);
    const size = spread * Math.sqrt(-2 * Math.log(1 - random.fraction()));
    const angle = 2 * Math.PI * random.fraction();
    this.errorX = size * Math.cos(angle);
    this.errorZ = 0.5 * size * Math.sin(angle);
    this.diving = true;
  }

  /**
   * Plays a ball that has just reached the keeper's plane.
   * @param {Ball} ball
   * @param {SplitMix64} random
   * @returns {{ touch: "saved" | "parried" | undefined, gap: number }}
   */
  meet(ball, random) {
    const dx = ball.x - this.x;
    const dz = ball.z - this.z;
    const gap = Math.sqrt(dx * dx + dz * dz);
    if (gap >= 0.7) return { touch: undefined, gap };
    if (gap < 0.35 && ball.speed < 18 + 10 * this.skill) {
      ball.vx = ball.vy = ball.vz = 0;
      return { touch: "saved", gap };
    }
    const speed = ball.speed * (0.2 + 0.3 * random.fraction());
    const turn = 0.3 + 1.5 * random.fraction();
    const climb = 0.8 * random.fraction();
    ball.vx = (dx < 0 ? -speed : speed) * Math.sin(turn);
    ball.vy = -speed * Math.cos(turn);
    ball.vz = speed * climb;
    return { touch: "parried", gap };
  }
}

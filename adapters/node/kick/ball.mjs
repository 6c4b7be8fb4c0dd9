// The ball: its flight through the air, and its rebounds from the grass and the frame.

/** @typedef {import("./input.mjs").Shot} Shot */
/** @typedef {{ heading: number, elevation: number }} Launch */

export const STEP = 1 / 600;
export const GRAVITY = 9.81;
export const RADIUS = 0.11;
/** The axes of the posts and of the bar. */
export const POST = 3.72;
export const BAR = 2.5;
/** No ball stays in play for more steps than this. */
export const LONGEST_FLIGHT = 2400;

/** The air's density times the ball's cross-section, over twice its mass. */
const AIR = 0.053;
const LIFT = 0.005;
const TOPSPIN = 4.5;
const SPIN_KEPT = 0.9997;
/** The ball's radius plus the frame's. */
const FRAME_CONTACT = 0.17;

/**
 * Halves go away from zero, as in Swift and Rust; `Math.round` sends them up.
 * @param {number} value
 */
function roundAway(value) {
  return Math.sign(value) * Math.round(Math.abs(value));
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

export class Ball {
  x = 0;
  y = 0;
  z = RADIUS;
  vx = 0;
  vy = 0;
  vz = 0;
  spinX = 0;
  spinY = 0;
  spinZ = 0;
  /** The share of its speed that the ball was losing each second, at the latest step. */
  drag = 0;
  /** Steps since the strike. */
  steps = 0;

  /**
   * @param {Shot} shot
   * @param {number} gustPhase
   */
  constructor(shot, gustPhase) {
    this.y = -shot.distance;
    this.shot = shot;
    this.gustPhase = gustPhase;
    this.dragCoefficient = 0.25 * Math.pow(shot.pace / 25, -0.2);
  }

  get time() {
    return this.steps * STEP;
  }

  get speed() {
    return Math.sqrt(this.vx * this.vx + this.vy * this.vy + this.vz * this.vz);
  }

  /** @param {Launch} launch */
  strike({ heading, elevation }) {
    const { pace, bend } = this.shot;
    const level = pace * Math.cos(elevation);
    this.vx = level * Math.sin(heading);
    this.vy = level * Math.cos(heading);
    this.vz = pace * Math.sin(elevation);
    this.spinX = -TOPSPIN * Math.cos(heading);
    this.spinY = TOPSPIN * Math.sin(heading);
    this.spinZ = -6 * roundAway(bend * 10);
  }

  fly() {
    const { wind } = this.shot;
    const gust = wind === 0 ? 0 : wind * (1 + 0.5 * Math.sin(7 * this.time + this.gustPhase));
    const { vy, vz, spinX, spinY, spinZ } = this;
    const vx = this.vx - gust;
    const airspeed = Math.sqrt(vx * vx + vy * vy + vz * vz);
    const drag = AIR * this.dragCoefficient * airspeed;
    this.vx += (LIFT * (spinY * vz - spinZ * vy) - drag * vx) * STEP;
    this.vy += (LIFT * (spinZ * vx - spinX * vz) - drag * vy) * STEP;
    this.vz += (LIFT * (spinX * vy - spinY * vx) - drag * vz - GRAVITY) * STEP;
    this.x += this.vx * STEP;
    this.y += this.vy * STEP;
    this.z += this.vz * STEP;
    this.spinX *= SPIN_KEPT;
    this.spinY *= SPIN_KEPT;
    this.spinZ *= SPIN_KEPT;
    this.drag = drag;
    this.steps += 1;
  }

  /** Returns the downward speed of a bounce; a ball that only rolls has none. */
  bounce() {
    if (this.z >= RADIUS || this.vz >= 0) return undefined;
    const impact = -this.vz;
    this.z = RADIUS;
    this.vz = 0.6 * impact;
    if (impact < 1) return undefined;
    this.vx *= 0.8;
    this.vy *= 0.8;
    return impact;
  }

  /** Rebounds from the nearest point of the frame, and returns the part that was hit. */
  hitFrame() {
    const isPost = Math.abs(this.x) - POST > this.z - BAR;
    const postX = this.x < 0 ? -POST : POST;
    const dx = this.x - (isPost ? postX : clamp(this.x, -POST, POST));
    const dy = this.y;
    const dz = this.z - (isPost ? Math.min(this.z, BAR) : BAR);
    const gapSquared = dx * dx + dy * dy + dz * dz;
    const approach = this.vx * dx + this.vy * dy + this.vz * dz;
    if (gapSquared >= FRAME_CONTACT * FRAME_CONTACT || approach >= 0) return undefined;
    const push = (1.7 * approach) / gapSquared;
    this.vx -= push * dx;
    this.vy -= push * dy;
    this.vz -= push * dz;
    return isPost ? "post" : "bar";
  }

  /**
   * Where the ball's present line of flight meets the plane at `y`.
   * @param {number} y
   */
  crossing(y) {
    const ahead = (y - this.y) / this.vy;
    return { x: this.x + this.vx * ahead, z: this.z + this.vz * ahead, ahead };
  }
}

// Finds the launch that takes a shot to its aim.

import { Ball, GRAVITY, LONGEST_FLIGHT, RADIUS } from "./ball.mjs";

const TOLERANCE = 0.04;
const ATTEMPTS = 20;

/**
 * Aims a parabola at a mark, flies the real ball, and moves the mark by the miss.
 * @param {import("./input.mjs").Shot} shot
 * @param {number} gustPhase
 * @returns {import("./ball.mjs").Launch}
 */
export function solve(shot, gustPhase) {
  let across = shot.aim;
  let rise = shot.height - RADIUS;
  for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
    const range = Math.sqrt(across * across + shot.distance * shot.distance);
    // A slower parabola stands in for drag, so that most first attempts land.
    const paceSquared = shot.pace * shot.pace * Math.exp(-0.011 * range);
    const slant = Math.sqrt(range * range + rise * rise);
    const sine = ((GRAVITY * range * range) / paceSquared + rise) / slant;
    if (Math.abs(sine) >= 1) break;
    const launch = {
      heading: Math.atan2(across, shot.distance),
      elevation: (Math.asin(sine) + Math.atan(rise / range)) / 2,
    };
    const ball = new Ball(shot, gustPhase);
    ball.strike(launch);
    while (ball.y < 0 && ball.steps < LONGEST_FLIGHT) ball.fly();
    if (ball.y < 0) break;
    const { x, z } = ball.crossing(0);
    const missX = shot.aim - x;
    const missZ = shot.height - z;
    if (missX * missX + missZ * missZ < TOLERANCE * TOLERANCE) return launch;
    across += missX;
    rise += missZ;
  }
  throw new Error("the aim is out of reach at this pace");
}

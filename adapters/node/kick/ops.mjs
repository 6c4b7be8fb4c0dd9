// Kick's ops. The rules are in docs/kick.md.

import { exact, integer } from "../../kits/parity-kit.mjs";
import { SplitMix64 } from "../random.mjs";
import { STEP } from "./ball.mjs";
import { Commentary } from "./commentary.mjs";
import { readFrames, readShot, readZone } from "./input.mjs";
import { Play } from "./play.mjs";

/** @typedef {import("./input.mjs").Input} Input */
/** @typedef {import("./commentary.mjs").Printer} Printer */

const PENALTIES = 60;
const LONGEST_FRAME = 0.1;
/** Without it, rounding leaves a 120 Hz frame just short of its fifth step. */
const SLACK = 1e-12;

/**
 * The generator of one kick of the input's match.
 * @param {Input} input
 * @param {number} kick
 */
function generator(input, kick) {
  const seed = integer(input.seed);
  if (seed !== BigInt.asUintN(64, seed)) throw new Error("seed must be from 0 to 2^64 - 1");
  const mixed = new SplitMix64(seed).next() ^ BigInt(kick);
  return new SplitMix64(new SplitMix64(mixed).next());
}

/**
 * @param {Input} input
 * @param {Printer} out
 */
function singlePlay(input, out) {
  return new Play(readShot(input), generator(input, 0), new Commentary(out, { timeline: true }));
}

/**
 * @param {Input} input
 * @param {Printer} out
 */
function shot(input, out) {
  const play = singlePlay(input, out);
  while (!play.over) play.step();
  out.line(`result: ${play.verdict}`);
}

/**
 * @param {Input} input
 * @param {Printer} out
 */
function keepers(input, out) {
  const base = readShot(input);
  const [middleX, middleZ] = readZone(input);
  const commentary = new Commentary(out, { timeline: false });
  /** @type {import("./play.mjs").Verdict[]} */
  const verdicts = [];
  for (let kick = 0; kick < PENALTIES; kick += 1) {
    const random = generator(input, kick);
    const aim = middleX + 2.6 * (random.fraction() - 0.5);
    const height = middleZ + 0.8 * (random.fraction() - 0.5);
    const play = new Play({ ...base, aim, height }, random, commentary);
    while (!play.verdict) play.step();
    verdicts.push(play.verdict);
  }
  const [saved, parried, goals] = ["saved", "parried", "goal"].map(
    (kind) => verdicts.filter((verdict) => verdict === kind).length,
  );
  const rate = exact((100 * (saved + parried)) / PENALTIES, 1);
  out.line(`save rate ${rate}%: saved ${saved}, parried ${parried}, goals ${goals}`);
}

/**
 * @param {Input} input
 * @param {Printer} out
 */
function frames(input, out) {
  const cycle = readFrames(input);
  const play = singlePlay(input, out);
  /** @type {number[]} */
  const stepsByFrame = [];
  let accumulator = 0;
  while (!play.over) {
    const frame = cycle[stepsByFrame.length % cycle.length];
    accumulator = Math.min(accumulator + frame, LONGEST_FRAME);
    let steps = 0;
    while (accumulator >= STEP - SLACK && !play.over) {
      play.step();
      accumulator -= STEP;
      steps += 1;
    }
    stepsByFrame.push(steps);
  }
  out.line(`result: ${play.verdict}`);
  out.line(`${stepsByFrame.length} frames, first steps ${stepsByFrame.slice(0, 5).join(" ")}`);
}

export const ops = { shot, keepers, frames };

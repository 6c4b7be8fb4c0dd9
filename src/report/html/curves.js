// One field's values as curves: each engine's above, and their gap below on a log scale.

import { briefNumberText, heightIn, numberText, spanOf, ticksIn } from "./axis.js";

/**
 * @typedef {import("./axis.js").Span} Span
 * @typedef {{ field: string, places: number[], values: (string | null)[][] }} Plot
 * @typedef {{ height: number, text: string }} Tick
 * @typedef {{ engine: number, text: string, from: number, to: number }} NonFiniteRun Its ends are places in the trace.
 */

const VALUE_BAND = { bottom: 0.34, top: 0.97 };
export const GAP_BAND = { bottom: 0.04, top: 0.2 };
const MOST_VALUE_TICKS = 6;

/** @param {string | null} text */
function numberOf(text) {
  return text === null ? NaN : Number(text);
}

/**
 * Integers are subtracted in full, since a double rounds large ones.
 * @param {(string | null)[]} texts
 */
function widestGap(texts) {
  const present = texts.filter((text) => text !== null);
  const areIntegers = present.every((text) => /^-?\d+$/.test(text));
  const fromFirst = (/** @type {string} */ text) => Number(BigInt(text) - BigInt(present[0]));
  const span = spanOf(present.map(areIntegers ? fromFirst : Number));
  return span ? Math.min(span.greatest - span.least, Number.MAX_VALUE) : 0;
}

export class Curves {
  /** @param {Plot} plot */
  constructor({ places, values }) {
    this.places = places;
    /** What each engine printed at each of the places. */
    this.texts = values.map((own) => own.map((text, at) => (text === "" ? values[0][at] : text)));
    this.numbers = this.texts.map((own) => own.map(numberOf));
    /** Between the engines that are furthest apart. */
    this.gaps = places.map((_, at) => widestGap(this.texts.map((own) => own[at])) || NaN);
  }

  /**
   * The heights of the curves and ticks, scaled to what lies within `shown`.
   * @param {Span} shown
   */
  scaledTo({ least, greatest }) {
    const within = (/** @type {number[]} */ numbers) =>
      numbers.filter((_, at) => this.places[at] >= least && this.places[at] <= greatest);
    const logs = this.gaps.map(Math.log10);
    const valueSpan = spanOf(this.numbers.flatMap(within));
    const gapSpan = spanOf(within(this.gaps));
    const isLevel = gapSpan && briefNumberText(gapSpan.least) === briefNumberText(gapSpan.greatest);
    if (isLevel) gapSpan.least = gapSpan.greatest;
    const logSpan = gapSpan && { least: Math.log10(gapSpan.least), greatest: Math.log10(gapSpan.greatest) };
    /** @type {Tick[]} */
    const ticks = [];
    if (gapSpan && logSpan) {
      for (const gap of new Set([gapSpan.least, gapSpan.greatest])) {
        ticks.push({ height: heightIn(Math.log10(gap), logSpan, GAP_BAND), text: briefNumberText(gap) });
      }
    }
    if (valueSpan) {
      for (const tick of ticksIn(valueSpan, MOST_VALUE_TICKS)) {
        ticks.push({ height: heightIn(tick, valueSpan, VALUE_BAND), text: numberText(tick) });
      }
    }
    const heights = this.numbers.map((own) => heightsOf(own, valueSpan, VALUE_BAND));
    return { heights: [...heights, heightsOf(logs, logSpan, GAP_BAND)], ticks };
  }

  /** Where an engine printed NaN, an infinity or a word, which no curve can show. */
  nonFiniteRuns() {
    /** @type {NonFiniteRun[]} */
    const runs = [];
    for (const [engine, texts] of this.texts.entries()) {
      /** @type {NonFiniteRun | null} */
      let run = null;
      for (const [at, text] of texts.entries()) {
        if (text === null || Number.isFinite(this.numbers[engine][at])) {
          run = null;
        } else if (run) {
          run.to = this.places[at];
        } else {
          run = { engine, text: /^[-+]?nan$/i.test(text) ? "NaN" : text, from: this.places[at], to: this.places[at] };
          runs.push(run);
        }
      }
    }
    return runs;
  }

  /**
   * Which of the places is nearest.
   * @param {number} place
   */
  nearest(place) {
    const distance = (/** @type {number} */ at) => Math.abs(this.places[at] - place);
    return this.places.reduce((best, _, at) => (distance(at) < distance(best) ? at : best), 0);
  }
}

/**
 * @param {number[]} numbers
 * @param {Span | null} span
 * @param {import("./axis.js").Band} band
 */
function heightsOf(numbers, span, band) {
  return numbers.map((number) => (span && Number.isFinite(number) ? heightIn(number, span, band) : null));
}

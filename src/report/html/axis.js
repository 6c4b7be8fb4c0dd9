// Scales and ticks. uPlot's own give up on a range of a few last bits, and on very large or small numbers.

/**
 * @typedef {{ least: number, greatest: number }} Span
 * @typedef {{ bottom: number, top: number }} Band A part of a plot's height, which is 1.
 */

/** The digits that every double has. */
const SURE_DIGITS = 15;

/**
 * @param {number[]} numbers
 * @returns {Span | null} Of those that are finite.
 */
export function spanOf(numbers) {
  let least = Infinity;
  let greatest = -Infinity;
  for (const number of numbers.filter(Number.isFinite)) {
    least = Math.min(least, number);
    greatest = Math.max(greatest, number);
  }
  return least <= greatest ? { least, greatest } : null;
}

/**
 * @param {number} number
 * @param {Span} span
 * @param {Band} band
 */
export function heightIn(number, { least, greatest }, { bottom, top }) {
  // The span of the largest doubles overflows unless they are halved.
  const factor = Number.isFinite(greatest - least) ? 1 : 0.5;
  const share = least < greatest ? (number * factor - least * factor) / (greatest * factor - least * factor) : 0.5;
  return bottom + share * (top - bottom);
}

/**
 * Round numbers within `span`, or else its ends.
 * @param {Span} span
 * @param {number} most
 */
export function ticksIn({ least, greatest }, most) {
  const rough = greatest / most - least / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(least / step);
  const multiples = Array.from({ length: most + 1 }, (_, at) => Number(((first + at) * step).toPrecision(SURE_DIGITS)));
  const ticks = new Set(multiples.filter((tick) => tick >= least && tick <= greatest));
  return [...(ticks.size > 1 ? ticks : new Set([least, greatest]))];
}

/**
 * All its digits, so that two ticks never read alike.
 * @param {number} number
 */
export function numberText(number) {
  const plain = String(number);
  const withExponent = number.toExponential();
  return plain.length > withExponent.length + 2 ? withExponent : plain;
}

/** @param {number} number */
export function briefNumberText(number) {
  const rounded = Number(number.toPrecision(2));
  // The largest doubles round up to one that does not exist.
  return Number.isFinite(rounded) ? numberText(rounded) : number.toExponential(1);
}

// Reads a request's input, and refuses what lies outside the game's domain.

/** @typedef {Record<string, unknown>} Input */
/** @typedef {ReturnType<typeof readShot>} Shot */

/**
 * @param {string} name
 * @param {unknown} value
 * @param {number} low
 * @param {number} high
 */
function within(name, value, low, high) {
  if (typeof value === "number" && value >= low && value <= high) return value;
  throw new Error(`${name} must be a number from ${low} to ${high}`);
}

/** @param {Input} input */
export function readShot(input) {
  return {
    aim: within("aim", input.aim ?? 0, -8, 8),
    height: within("height", input.height ?? 0.8, 0.2, 4),
    pace: within("pace", input.pace ?? 28, 15, 35),
    bend: within("bend", input.bend ?? 0, -1, 1),
    distance: within("distance", input.distance ?? 11, 5, 30),
    wind: within("wind", input.wind ?? 0, -10, 10),
    keeper: within("keeper", input.keeper ?? 50, 0, 100),
  };
}

/** The middle of each zone, as aim and height. */
const ZONES = new Map([
  ["low-left", [-2.2, 0.6]],
  ["high-left", [-2.2, 1.9]],
  ["centre", [0, 1.2]],
  ["low-right", [2.2, 0.6]],
  ["high-right", [2.2, 1.9]],
]);

/** @param {Input} input */
export function readZone({ zone }) {
  const middle = typeof zone === "string" && ZONES.get(zone);
  if (middle) return middle;
  throw new Error(`zone must be one of ${[...ZONES.keys()].join(", ")}`);
}

/**
 * The seconds of play that each frame of a repeating cycle covers.
 * @param {Input} input
 */
export function readFrames(input) {
  const { rates } = input;
  const playback = within("playback", input.playback ?? 1, 0.1, 4);
  if (!Array.isArray(rates) || rates.length === 0) {
    throw new Error("rates must list at least one frame rate");
  }
  return rates.map((rate) => playback / within("a rate", rate, 1, 1000));
}

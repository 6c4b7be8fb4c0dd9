// An error that is never a refusal. ../../refusal.rs knows it by its first words.

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  throw new Error(`the engine is broken: ${message}`);
}

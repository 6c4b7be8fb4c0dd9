// parity preloads this into Node and Bun, which would otherwise drop what a pipe hasn't taken when a program exits.

const stdout = /** @type {{ _handle?: { setBlocking?: (on: boolean) => void } }} */ (process.stdout);
stdout._handle?.setBlocking?.(true);

// Bun queues its writes whatever the pipe is set to.
if (process.versions.bun) {
  process.stdout.write = writeNow;
}

/**
 * @param {string | Uint8Array} chunk
 * @param {BufferEncoding | (() => void)} [encoding]
 * @param {() => void} [done]
 * @returns {boolean}
 */
function writeNow(chunk, encoding, done) {
  let rest = typeof chunk === "string" ? Buffer.from(chunk, typeof encoding === "string" ? encoding : "utf8") : chunk;
  while (rest.length > 0) {
    try {
      rest = rest.subarray(require("node:fs").writeSync(1, rest));
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
    }
  }
  const callback = typeof encoding === "function" ? encoding : done;
  if (callback) process.nextTick(callback);
  return true;
}

// parity preloads this into Node, which would otherwise drop what a pipe hasn't taken when a program exits.
const stdout = /** @type {{ _handle?: { setBlocking?: (on: boolean) => void } }} */ (process.stdout);
stdout._handle?.setBlocking?.(true);

// A run as text: its strokes, 7 bytes each, in base64url.
import { Buffer } from "node:buffer";
import { TIME_LIMIT } from "./game.mjs";

const STROKE_BYTES = 7;

/**
 * The link's strokes, or the reason why it is refused.
 * @param {string} link
 * @param {import("./board.mjs").Board} board
 * @returns {import("./game.mjs").Stroke[] | string}
 */
export function readLink(link, board) {
  // Buffer skips what it can't decode, so each flaw has to be looked for.
  if (/[^\w-]/.test(link)) return "not base64url";
  const bytes = Buffer.from(link, "base64url");
  if (link.length % 4 === 1 || bytes.length % STROKE_BYTES !== 0) return "cut short";
  if (bytes.toString("base64url") !== link) return "stray bits";

  const strokes = [];
  let previous = -1;
  for (let start = 0; start < bytes.length; start += STROKE_BYTES) {
    const tick = bytes.readUInt32BE(start);
    const [column, row, direction] = bytes.subarray(start + 4, start + STROKE_BYTES);
    if (tick <= previous) return "out of order";
    if (tick >= TIME_LIMIT) return "late";
    if (column < 1 || column > board.columns || row < 1 || row > board.rows) return "off the board";
    if (direction > 1) return "no such direction";
    strokes.push({ tick, column, row, vertical: direction === 1 });
    previous = tick;
  }
  return strokes;
}

// A run as text: its strokes, 7 bytes each, in base64url.
import { TIME_LIMIT } from "./game.mjs";

const STROKE_BYTES = 7;
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/**
 * The whole bytes of base64url text, and the value of the bits after them.
 * @param {string} text
 */
function decode(text) {
  const bytes = [];
  let leftOver = 0;
  let bits = 0;
  for (const digit of text) {
    leftOver = (leftOver << 6) | DIGITS.indexOf(digit);
    bits += 6;
    if (bits >= 8) {
      bits -= 8;
      bytes.push(leftOver >> bits);
      leftOver &= (1 << bits) - 1;
    }
  }
  return { bytes: Uint8Array.from(bytes), leftOver };
}

/**
 * The link's strokes, or the reason why it is refused.
 * @param {string} link
 * @param {import("./board.mjs").Board} board
 * @returns {import("./game.mjs").Stroke[] | string}
 */
export function readLink(link, board) {
  if (/[^\w-]/.test(link)) return "not base64url";
  const { bytes, leftOver } = decode(link);
  if (link.length % 4 === 1 || bytes.length % STROKE_BYTES !== 0) return "cut short";
  if (leftOver !== 0) return "stray bits";

  const strokes = [];
  let previous = -1;
  for (let start = 0; start < bytes.length; start += STROKE_BYTES) {
    const tick = new DataView(bytes.buffer).getUint32(start);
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

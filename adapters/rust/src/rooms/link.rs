//! A run as text: its strokes, 7 bytes each, in base64url.

use super::board::Board;
use super::game::{Stroke, TIME_LIMIT};

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const STROKE_BYTES: usize = 7;

/// The link's strokes, or the reason why it is refused.
pub fn read(link: &str, board: &Board) -> Result<Vec<Stroke>, &'static str> {
    let mut strokes: Vec<Stroke> = Vec::new();
    for &[tick @ .., column, row, direction] in decode(link)?.as_chunks::<STROKE_BYTES>().0 {
        let tick = u32::from_be_bytes(tick);
        if strokes.last().is_some_and(|last| tick <= last.tick) {
            return Err("out of order");
        }
        if tick >= TIME_LIMIT {
            return Err("late");
        }
        if !(1..=board.columns).contains(&column.into()) || !(1..=board.rows).contains(&row.into()) {
            return Err("off the board");
        }
        if direction > 1 {
            return Err("no such direction");
        }
        strokes.push(Stroke { tick, column, row, vertical: direction == 1 });
    }
    Ok(strokes)
}

fn decode(link: &str) -> Result<Vec<u8>, &'static str> {
    let mut bytes = Vec::new();
    let (mut pending, mut bits) = (0, 0);
    for letter in link.bytes() {
        let value = ALPHABET.iter().position(|&known| known == letter).ok_or("not base64url")?;
        pending = pending << 6 | value;
        bits += 6;
        if bits >= 8 {
            bits -= 8;
            bytes.push((pending >> bits) as u8);
            pending &= (1 << bits) - 1;
        }
    }
    if bits == 6 || !bytes.len().is_multiple_of(STROKE_BYTES) {
        return Err("cut short");
    }
    if pending != 0 {
        return Err("stray bits");
    }
    Ok(bytes)
}

/// The link that a game with these strokes writes.
pub fn write(strokes: &[Stroke]) -> String {
    let mut bytes = Vec::new();
    for stroke in strokes {
        bytes.extend(stroke.tick.to_be_bytes());
        bytes.extend([stroke.column, stroke.row, stroke.vertical.into()]);
    }
    let letters = bytes.chunks(3).flat_map(|chunk| {
        let group = chunk.iter().fold(0, |group, &byte| group << 8 | usize::from(byte));
        let group = group << (8 * (3 - chunk.len()));
        (0..=chunk.len()).map(move |place| ALPHABET[group >> (18 - 6 * place) & 63])
    });
    letters.map(char::from).collect()
}

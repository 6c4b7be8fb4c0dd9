//! Rounding. parity rounds every exact number here, so that every engine is rounded alike.
//!
//! A *unit* is the size of the last printed place. A *tie* lies half way between two units, and a value within the
//! tie's *window* counts as that tie.

use std::io::Write;

use super::decimal::Decimal;
use super::line::{Line, Mark, RoundedFrom, Tie};

/// The powers of ten that a double holds exactly.
const POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];
/// A double is rounded by arithmetic while its rounded text has at most this many digits, and by its digits beyond.
const QUICK_DIGITS: usize = 15;
/// The digits past the last printed place are read in two blocks of this many, each of which fits an `i64`.
const BLOCK_DIGITS: usize = 18;
/// That is more than a double's worth, so that stopping there changes no decision.
const DIGITS_READ: usize = 2 * BLOCK_DIGITS;

/// How a number was rounded.
pub struct Rounding {
    pub tie: Option<Tie>,
    /// How far its size is above the nearest tie, in units: from -0.5 to 0.5.
    pub past_tie: f64,
}

/// How near a number came to being rounded the other way. Both are in the number's own scale, not in units.
pub struct TieDistance {
    pub to_tie: f64,
    /// To where its rounded text would change, which is just off the tie.
    pub to_boundary: f64,
}

struct Decision {
    away_from_zero: bool,
    tie: Option<Tie>,
}

pub fn is_zero(digits: &[u8]) -> bool {
    digits.iter().all(|byte| matches!(byte, b'0' | b'.'))
}

/// How near to a tie a value of this `size` must be to be that tie. Both are in units.
fn window(size: f64) -> f64 {
    (size * 1e-13).clamp(5e-10, 1e-3)
}

/// The narrowest window at so many `places`, in the number's own scale. A difference below it is noise.
pub fn narrowest_window(places: usize) -> f64 {
    window(0.0) * unit(places)
}

fn unit(places: usize) -> f64 {
    0.1_f64.powi(places as i32)
}

/// The one rounding decision, for a `size` in units that lies `past_tie` above the tie after the integer `below`.
///
/// Of `below` only the last digit matters.
fn decide(size: f64, past_tie: f64, below: u64) -> Decision {
    if past_tie.abs() > window(size) {
        Decision { away_from_zero: past_tie > 0.0, tie: None }
    } else if below % 2 == 1 {
        Decision { away_from_zero: true, tie: Some(Tie::AwayFromZero) }
    } else {
        Decision { away_from_zero: false, tie: Some(Tie::TowardZero) }
    }
}

/// Appends `size`, which is finite and not negative, rounded to `places`.
pub fn round_double(size: f64, places: usize, text: &mut Vec<u8>) -> Option<Tie> {
    if places <= QUICK_DIGITS
        && let Some(units) = in_units(size, places)
    {
        let past_tie = past_tie_of_units(units);
        // The product was rounded once, so it decides only where that error can't matter.
        if (past_tie.abs() - window(units)).abs() > units * f64::EPSILON {
            return round_units(units, past_tie, places, text);
        }
    }
    round_double_by_digits(size, places, text).tie
}

/// `size` in units, if it is small enough for a double to hold a fraction of a unit.
fn in_units(size: f64, places: usize) -> Option<f64> {
    let units = size * POWERS.get(places)?;
    (units < POWERS[QUICK_DIGITS]).then_some(units)
}

fn past_tie_of_units(units: f64) -> f64 {
    units - (units as u64) as f64 - 0.5
}

fn past_tie_of_double(size: f64, places: usize) -> f64 {
    let Some(units) = in_units(size, places) else {
        return round_double_by_digits(size, places, &mut Vec::new()).past_tie;
    };
    // The product was rounded, and the fused one gives back what that lost. MinGW's `mul_add` isn't exact.
    let past_tie = past_tie_of_units(units) + libm::fma(size, POWERS[places], -units);
    // If it was rounded up to a whole number, the nearest tie is the one before that.
    if past_tie < -0.5 { past_tie + 1.0 } else { past_tie }
}

fn round_units(units: f64, past_tie: f64, places: usize, text: &mut Vec<u8>) -> Option<Tie> {
    let below = units as u64;
    let decision = decide(units, past_tie, below);
    write_units(below + u64::from(decision.away_from_zero), places, text);
    decision.tie
}

fn write_units(mut units: u64, places: usize, text: &mut Vec<u8>) {
    // It is filled from the back, and has room for a carry and a point.
    let mut digits = [b'.'; QUICK_DIGITS + 2];
    let mut start = digits.len();
    for place in 0.. {
        let follows_point = place == places && places > 0;
        start -= 1 + usize::from(follows_point);
        digits[start] = b'0' + (units % 10) as u8;
        units /= 10;
        if units == 0 && place >= places {
            break;
        }
    }
    text.extend_from_slice(&digits[start..]);
}

fn round_double_by_digits(size: f64, places: usize, text: &mut Vec<u8>) -> Rounding {
    let start = text.len();
    write!(text, "{size:.*}", places + DIGITS_READ).expect("writing to memory");
    let point = text.len() - DIGITS_READ - places - 1;
    round_digits(text, start, point, places)
}

/// Appends `decimal`, rounded to `places`. `nearest` is the double that is nearest to it.
pub fn round_decimal(decimal: Decimal, nearest: f64, places: usize, text: &mut Vec<u8>) -> Rounding {
    // Far from a tie the double is quicker. It decides as the digits would, and has the distance to six digits.
    if places <= QUICK_DIGITS
        && let Some(units) = in_units(nearest, places)
    {
        let past_tie = past_tie_of_units(units);
        if past_tie.abs() - window(units) > units * 1e-9 {
            return Rounding { tie: round_units(units, past_tie, places, text), past_tie };
        }
    }
    let start = text.len();
    let point = decimal.write(places + DIGITS_READ, text);
    round_digits(text, start, point, places)
}

/// Rounds the number that fills `text` from `start` on, and has its point at `point`.
fn round_digits(text: &mut Vec<u8>, start: usize, point: usize, places: usize) -> Rounding {
    let cut = point + 1 + places;
    let past_tie = past_tie_of_digits(text.get(cut..).unwrap_or_default());
    text.resize(if places == 0 { point } else { cut }, b'0');
    // A size too large for the integer is far past the one at which the window stops growing.
    let mut below: i64 = 0;
    for digit in text[start..].iter().filter(|byte| **byte != b'.') {
        below = below.saturating_mul(10).saturating_add(i64::from(digit - b'0'));
    }
    let last_digit = text[text.len() - 1] - b'0';
    let decision = decide(below as f64 + 0.5 + past_tie, past_tie, last_digit.into());
    if decision.away_from_zero {
        step_up(text, start);
    }
    Rounding { tie: decision.tie, past_tie }
}

/// How far the `digits` that follow the last printed place are above a half.
fn past_tie_of_digits(digits: &[u8]) -> f64 {
    const BLOCK: i64 = 10_i64.pow(BLOCK_DIGITS as u32);
    // The half is taken away from an integer, which keeps a small distance from it precise.
    let mut past_tie = (first_block(digits) - BLOCK / 2) as f64;
    if digits.len() > BLOCK_DIGITS {
        past_tie += first_block(&digits[BLOCK_DIGITS..]) as f64 / BLOCK as f64;
    }
    past_tie / BLOCK as f64
}

/// The first block of `digits` as an integer, with zeros for those that are missing.
fn first_block(digits: &[u8]) -> i64 {
    let digits = &digits[..digits.len().min(BLOCK_DIGITS)];
    let mut block = 0;
    for digit in digits {
        block = block * 10 + i64::from(digit - b'0');
    }
    block * POWERS[BLOCK_DIGITS - digits.len()] as i64
}

/// Adds one to the last place of the digits from `start` on.
fn step_up(text: &mut Vec<u8>, start: usize) {
    for digit in text[start..].iter_mut().rev().filter(|byte| **byte != b'.') {
        if *digit != b'9' {
            *digit += 1;
            return;
        }
        *digit = b'0';
    }
    text.insert(start, b'1');
}

/// Takes one from the last place of `digits`, which are not zero.
fn step_down(digits: &mut Vec<u8>) {
    for digit in digits.iter_mut().rev().filter(|byte| **byte != b'.') {
        if *digit != b'0' {
            *digit -= 1;
            break;
        }
        *digit = b'9';
    }
    if let [b'0', b'0'..=b'9', ..] = digits[..] {
        digits.remove(0);
    }
}

impl Mark {
    /// Its rounded text in `line`, without the sign.
    pub fn digits<'a>(&self, line: &'a Line) -> &'a [u8] {
        let text = &line.text[self.span.clone()];
        text.strip_prefix(b"-").unwrap_or(text)
    }

    /// For a tie, the digits of the neighbour that it did not go to.
    pub fn odd_neighbour(&self, line: &Line) -> Option<Vec<u8>> {
        let tie = self.tie?;
        let mut digits = self.digits(line).to_vec();
        match tie {
            Tie::TowardZero => step_up(&mut digits, 0),
            Tie::AwayFromZero => step_down(&mut digits),
        }
        Some(digits)
    }

    /// For a tie, the tie itself, such as `-5.585`.
    pub fn tie_text(&self, line: &Line) -> Option<Vec<u8>> {
        let mut text = match self.tie? {
            Tie::TowardZero => self.digits(line).to_vec(),
            Tie::AwayFromZero => self.odd_neighbour(line)?,
        };
        if self.places == 0 {
            text.push(b'.');
        }
        text.push(b'5');
        if self.value.is_sign_negative() {
            text.insert(0, b'-');
        }
        Some(text)
    }

    /// How near it came to being rounded the other way. Its value must be finite.
    pub fn tie_distance(&self, line: &Line) -> TieDistance {
        let unit = unit(self.places);
        let past_tie = self.past_tie();
        let window = window(self.value.abs() / unit);
        let is_odd = self.digits(line).last().is_some_and(|digit| digit % 2 == 1);
        // A tie goes to its even neighbour, so the boundary lies on the side of the odd one.
        let to_boundary = match self.tie {
            Some(Tie::TowardZero) => window - past_tie,
            Some(Tie::AwayFromZero) => window + past_tie,
            None if is_odd => past_tie.abs() - window,
            None => past_tie.abs() + window,
        };
        TieDistance { to_tie: past_tie.abs() * unit, to_boundary: to_boundary.max(0.0) * unit }
    }

    /// [`Rounding::past_tie`], to more digits than rounding a double needs.
    fn past_tie(&self) -> f64 {
        match self.rounded_from {
            RoundedFrom::Integer => -0.5,
            RoundedFrom::Decimal { past_tie } => past_tie,
            RoundedFrom::Double => past_tie_of_double(self.value.abs(), self.places),
        }
    }
}

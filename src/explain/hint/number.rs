//! A printed number: its value, and what its spelling gives away.

use super::words;

/// Room for the largest double written out in full.
const LONGEST: usize = 400;

pub struct PrintedNumber<'a> {
    pub text: &'a str,
    pub value: f64,
    /// The digits without leading or trailing zeros.
    pub significant: String,
    /// How many digits follow the point.
    pub places: usize,
    pub exponent: Option<i32>,
    /// The digits read as one integer, if they fit: `-1.25e3` gives -125.
    pub units: Option<i128>,
}

impl<'a> PrintedNumber<'a> {
    pub fn parse(piece: &'a [u8]) -> Option<Self> {
        let text = str::from_utf8(piece).ok().filter(|text| text.len() <= LONGEST)?;
        if let Some(value) = words::non_finite(piece) {
            let significant = String::new();
            return Some(Self { text, value, significant, places: 0, exponent: None, units: None });
        }
        let value: f64 = text.parse().ok()?;
        let mut parts = text.splitn(2, ['e', 'E']);
        let mantissa = parts.next()?;
        let exponent = parts.next().map(str::parse).transpose().ok()?;
        let significant = significant(mantissa);
        let in_range = value.is_finite() && (value != 0.0 || significant.is_empty());
        in_range.then(|| Self {
            text,
            value,
            significant,
            places: mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len()),
            exponent,
            units: mantissa.replace('.', "").parse().ok(),
        })
    }

    /// The value, if it is spelt as an integer.
    pub fn integer(&self) -> Option<i128> {
        self.units.filter(|_| self.places == 0 && self.exponent.is_none())
    }

    /// The value, if it is an integer or has only zeros after the point.
    pub fn whole(&self) -> Option<i128> {
        let scale = 10_i128.checked_pow(self.places.try_into().ok()?)?;
        let units = self.units.filter(|units| self.exponent.is_none() && units % scale == 0)?;
        Some(units / scale)
    }

    pub fn digits(&self) -> usize {
        self.significant.len()
    }

    /// Whether printing `value` to this many digits gives these digits.
    pub fn is_rounded_from(&self, value: f64) -> bool {
        let precision = self.digits().saturating_sub(1);
        self.significant == significant(&format!("{value:.precision$e}"))
    }

    /// Whether a double could have printed this, in full or in its shortest digits.
    pub fn is_a_double(&self) -> bool {
        self.is_rounded_from(self.value) || self.significant == significant(&format!("{:e}", self.value))
    }

    /// Whether these are the shortest digits of the 32-bit float `value`.
    pub fn is_shortest_of(&self, value: f32) -> bool {
        self.significant == significant(&format!("{value:e}"))
    }
}

fn significant(text: &str) -> String {
    let mantissa = text.chars().take_while(|&character| character != 'e');
    let digits: String = mantissa.filter(char::is_ascii_digit).collect();
    digits.trim_matches('0').to_owned()
}

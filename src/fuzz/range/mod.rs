//! A range of numbers or dates.

mod values;

use std::fmt::{self, Display};

use bigdecimal::{BigDecimal, RoundingMode, Signed, ToPrimitive, Zero};
use compact_str::{CompactString, ToCompactString};
use jiff::ToSpan;
use jiff::civil::Date;

use crate::project::rules::decimal;
use crate::project::value::{Value, is_wide_integer};
use crate::suite::axis::{date, decimal_text};
use crate::suite::fuzz::whole_without_exponent;

/// Digits that a value may have, before and after its point together. Sums of a few such fit an `i128`.
const DIGITS: i64 = 36;
/// How far a range may be widened, in units.
const LARGEST: i128 = 4 * 10_i128.pow(DIGITS as u32);
/// Decimals get at least this many places, which is enough for eighths.
const LEAST_PLACES: i64 = 3;

/// Its values are counted in units of the last decimal place, or in days, so that they are exact.
#[derive(Clone, Debug)]
pub struct ValueRange {
    low: i128,
    high: i128,
    step: i128,
    places: u32,
    notation: Notation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Notation {
    /// With no zeros after the last digit that counts.
    Short,
    /// With a point even when whole, for engines that tell `5` from `5.0`.
    Pointed,
    Date,
}

impl ValueRange {
    /// From the least of the `written` numbers to the greatest.
    pub fn of_numbers(written: &[&str]) -> Option<Self> {
        let numbers = || written.iter().filter_map(|text| decimal(text)).filter(|number| whole_digits(number) < DIGITS);
        Some(Self::between(&numbers().min()?, &numbers().max()?, places_for(written), notation_of(written)))
    }

    pub fn of_dates(written: &[Date]) -> Option<Self> {
        Some(Self::of_days(day(*written.iter().min()?), day(*written.iter().max()?)))
    }

    /// The same range, unless it holds just one value. That gets some room around it.
    pub fn with_room(&self) -> Self {
        if self.low < self.high {
            return self.clone();
        }
        if self.is_of_dates() {
            let date = date_of(self.low);
            return Self::of_days(
                day(date.saturating_sub(1.year()).max(Date::ZERO)),
                day(date.saturating_add(1.year())),
            );
        }
        let high = (2 * self.high.abs()).max(if self.is_of_integers() { 10 } else { self.one() });
        Self { low: if self.low < 0 { -high } else { 0 }, high, ..*self }
    }

    /// The same range with `margin` more on either side, in units of its own width.
    pub fn with_margin(&self, margin: i128) -> Self {
        let more = margin * (self.high - self.low).max(self.one());
        self.with_ends(self.low - more, self.high + more)
    }

    /// The range that just holds this one and `value`.
    pub fn reaching(&self, value: &Value) -> Option<Self> {
        let units = self.read(value).filter(|units| units.abs() < 10_i128.pow(DIGITS as u32))?;
        let goal = if self.is_of_dates() { units } else { 0 };
        Some(self.with_ends(self.low.min(units).min(goal), self.high.max(units).max(goal)))
    }

    fn with_ends(&self, low: i128, high: i128) -> Self {
        if self.is_of_dates() {
            Self::of_days(low.max(0), high.min(day(Date::MAX)))
        } else {
            Self { low: low.max(-LARGEST), high: high.min(LARGEST), ..*self }
        }
    }

    /// The same range, but starting where `other` does.
    pub fn starting_with(&self, other: &Self) -> Self {
        self.with_ends(other.low, self.high)
    }

    /// The same range, but ending where `other` does.
    pub fn ending_with(&self, other: &Self) -> Self {
        self.with_ends(self.low, other.high)
    }

    /// The range with these ends, for an input whose cases have the `written` numbers.
    pub fn given(from: &str, to: &str, step: Option<&str>, written: &[&str]) -> Self {
        let number = |text: &str| decimal(text).expect("checked when the suite was read");
        let step = step.map(number);
        let mut range = if let (Some(from), Some(to)) = (date(from), date(to)) {
            Self::of_days(day(from.min(to)), day(from.max(to)))
        } else {
            let places = match &step {
                Some(step) => step.fractional_digit_count().max(number(from).fractional_digit_count()).max(0),
                None => places_for(&[written, &[from, to]].concat()),
            };
            let from = number(from);
            let to = number(to);
            Self::between((&from).min(&to), (&from).max(&to), places, notation_of(written))
        };
        let step = step.and_then(|step| units(&step, range.places)).filter(|step| *step != 0).unwrap_or(1);
        // The steps start at `from`, and may stop short of `to`.
        let spare = (range.high - range.low) % step;
        if step > 0 {
            range.high -= spare;
        } else {
            range.low += spare;
        }
        range.step = step.abs();
        range
    }

    fn of_days(low: i128, high: i128) -> Self {
        Self { low, high, step: 1, places: 0, notation: Notation::Date }
    }

    fn between(low: &BigDecimal, high: &BigDecimal, places: i64, notation: Notation) -> Self {
        let places = places.min(DIGITS - whole_digits(low).max(whole_digits(high))).max(0) as u32;
        let in_units = |end: &BigDecimal, inward| {
            units(&end.with_scale_round(places.into(), inward), places).expect("the places were chosen to fit")
        };
        let low = in_units(low, RoundingMode::Ceiling);
        Self { low, high: in_units(high, RoundingMode::Floor).max(low), step: 1, places, notation }
    }

    /// Whether it could draw `value`, however that is spelt.
    pub fn contains(&self, value: &Value) -> bool {
        if let Value::Number(text) = value {
            let Some(number) = decimal(text) else { return false };
            let is_minus_zero = number.is_zero() && text.starts_with('-');
            if number.normalized().fractional_digit_count() > self.places.into() || (is_minus_zero && self.low >= 0) {
                return false;
            }
        }
        self.read(value).is_some_and(|units| self.holds(units))
    }

    pub fn ends(&self) -> [Value; 2] {
        [self.value(self.low), self.value(self.high)]
    }

    /// The whole numbers or days just below it and just above it.
    pub fn neighbours(&self) -> [Value; 2] {
        self.with_ends(self.low - self.one(), self.high + self.one()).ends()
    }

    pub fn end_texts(&self) -> [String; 2] {
        [self.text(self.low).into(), self.text(self.high).into()]
    }

    /// The gap between two of its values.
    pub fn step_text(&self) -> String {
        decimal_text(self.step, self.places as usize).into()
    }

    pub fn places(&self) -> usize {
        self.places as usize
    }

    /// The number `text`, with a point if the written ones have one.
    pub fn spell(&self, text: &str) -> Value {
        let needs_point = self.notation == Notation::Pointed || (self.places > 0 && is_wide_integer(text));
        let point = if needs_point && !text.contains(['.', 'e']) { ".0" } else { "" };
        Value::Number(format!("{text}{point}").into())
    }

    pub fn is_of_dates(&self) -> bool {
        self.notation == Notation::Date
    }

    pub fn is_of_integers(&self) -> bool {
        self.places == 0 && !self.is_of_dates()
    }

    fn one(&self) -> i128 {
        10_i128.pow(self.places)
    }

    fn holds(&self, units: i128) -> bool {
        (self.low..=self.high).contains(&units) && (units - self.low) % self.step == 0
    }

    /// How many decimal places it takes to write `units`.
    fn places_in(&self, units: i128) -> u32 {
        (0..self.places).find(|places| units % 10_i128.pow(self.places - places) == 0).unwrap_or(self.places)
    }

    fn read(&self, value: &Value) -> Option<i128> {
        match value {
            Value::Number(text) if !self.is_of_dates() => units(&decimal(text)?, self.places),
            Value::Text(text) if self.is_of_dates() => date(text).map(day),
            _ => None,
        }
    }

    fn value(&self, units: i128) -> Value {
        if self.notation == Notation::Date { Value::Text(self.text(units)) } else { Value::Number(self.text(units)) }
    }

    fn text(&self, units: i128) -> CompactString {
        let least = match self.notation {
            Notation::Date => return date_of(units).to_compact_string(),
            Notation::Pointed => self.places.min(1),
            Notation::Short => 0,
        };
        let places = self.places_in(units).max(least);
        decimal_text(units / 10_i128.pow(self.places - places), places as usize)
    }
}

impl Display for ValueRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = match (self.notation, self.places) {
            (Notation::Date, _) => "dates",
            (_, 0) => "integers",
            _ => "decimals",
        };
        write!(f, "{kind} from {} to {}", self.text(self.low), self.text(self.high))?;
        if self.step > 1 {
            write!(f, " by {}", self.step_text())?;
        }
        Ok(())
    }
}

/// Zero for integers. Decimals get one more than is written, so that a value can fall half way between two.
fn places_for(written: &[&str]) -> i64 {
    let decimals = written.iter().filter(|text| !is_integer(text)).filter_map(|text| decimal(text));
    decimals.map(|number| (number.fractional_digit_count() + 1).max(LEAST_PLACES)).max().unwrap_or(0)
}

/// `1e6` is one. `1e20` is taken for a double, since an integer that wide would be a string in JSON.
fn is_integer(text: &str) -> bool {
    !text.contains(['.', 'e', 'E']) || whole_without_exponent(text).is_some_and(|digits| !is_wide_integer(&digits))
}

fn notation_of(written: &[&str]) -> Notation {
    let pointed = !written.is_empty() && written.iter().all(|text| text.contains('.') && !is_integer(text));
    if pointed { Notation::Pointed } else { Notation::Short }
}

fn whole_digits(number: &BigDecimal) -> i64 {
    (number.digits() as i64 - number.fractional_digit_count()).max(0)
}

fn units(number: &BigDecimal, places: u32) -> Option<i128> {
    number.with_scale(places.into()).into_bigint_and_scale().0.to_i128()
}

pub fn day(date: Date) -> i128 {
    (date - Date::ZERO).get_days().into()
}

fn date_of(day: i128) -> Date {
    Date::ZERO + (day as i64).days()
}

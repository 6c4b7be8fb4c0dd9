//! A range of numbers or dates: which of its values are worth trying, and which are simpler than another.

use std::fmt::{self, Display};

use bigdecimal::{BigDecimal, Signed, ToPrimitive, Zero};
use compact_str::{CompactString, ToCompactString};
use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::Date;

use crate::project::rules::decimal;
use crate::project::value::Value;
use crate::suite::axis::{date, decimal_text};
use crate::suite::fuzz::FuzzBounds;

/// Digits that a value may have, before and after its point together. Sums of a few such fit an `i128`.
const DIGITS: i64 = 36;
/// Decimals get at least this many places, which is enough for eighths.
const LEAST_PLACES: i64 = 3;
/// Shrinking tries this many of the smallest values outright, since halving misses a fault that comes and goes.
const SMALLEST_TRIED: i128 = 12;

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
        let mut low = numbers().min()?;
        let mut high = numbers().max()?;
        let places = places_for(written);
        if low == high {
            high = high.abs().double().max(BigDecimal::from(if places == 0 { 10 } else { 1 }));
            low = if low.is_negative() { -&high } else { BigDecimal::zero() };
        }
        Some(Self::between(&low, &high, places, notation_of(written)))
    }

    pub fn of_dates(written: &[Date]) -> Option<Self> {
        let mut low = *written.iter().min()?;
        let mut high = *written.iter().max()?;
        if low == high {
            low = low.saturating_sub(1.year()).max(Date::ZERO);
            high = high.saturating_add(1.year());
        }
        Some(Self::of_days(day(low), day(high)))
    }

    /// The range that `bounds` give an input whose cases have the `written` numbers.
    pub fn given(FuzzBounds { from, to, step }: &FuzzBounds, written: &[&str]) -> Self {
        let number = |text: &str| decimal(text).expect("checked when the suite was read");
        let step = step.as_deref().map(number);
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
        let in_units = |end| units(end, places).expect("the places were chosen to fit");
        Self { low: in_units(low), high: in_units(high), step: 1, places, notation }
    }

    /// A value, most often of the kind on which ports differ: a bound, zero, a round number, a half or a power of two.
    pub fn draw(&self, rng: &mut Rng) -> Value {
        let one = 10_i128.pow(self.places);
        let any = rng.i128(self.low..=self.high);
        let span = self.high - self.low;
        let size = self.low.abs().max(self.high.abs()).max(one);
        let sign = if any < 0 { -1 } else { 1 };
        let beside = [0, 0, -self.step, self.step][rng.usize(..4)];
        let wanted = match rng.u8(..16) {
            0 => self.low + beside.abs(),
            1 => self.high - beside.abs(),
            2 if self.places > 0 && self.low < 0 && self.high >= 0 && self.holds(0) && rng.u8(..4) == 0 => {
                return Value::Number("-0.0".into());
            }
            2..=9 if self.notation == Notation::Date => edge_of_month(any, rng),
            2 => [0, 0, 0, one, one / 2][rng.usize(..5)] * sign,
            3..=5 => nearest(any, [1, 1, 5][rng.usize(..3)] * 10_i128.pow(rng.u32(..=span.max(1).ilog10()))),
            6 => nearest(any, one) + one / 2,
            7 => nearest(any, (one >> rng.u8(..4)).max(1)),
            8 => sign * ((one << rng.u32(..=(size / one).ilog2())) + beside),
            9 => self.low + span * rng.i128(1..16) / 16,
            10 => sign * (10_i128.pow(rng.u32(..=size.ilog10())) + beside),
            // A wide range would otherwise give none of its small values.
            11 => any >> rng.u32(..=size.ilog2()),
            _ => any,
        };
        let units = if (self.low..=self.high).contains(&wanted) { wanted } else { any };
        self.value(self.low + nearest(units - self.low, self.step))
    }

    /// Values with fewer places than `value`, or nearer to zero, the simplest first.
    pub fn simpler(&self, value: &Value) -> Vec<Value> {
        let goal = self.low + nearest(0.clamp(self.low, self.high) - self.low, self.step);
        if *value == self.value(goal) {
            return Vec::new();
        }
        let Some(now) = self.read(value).filter(|now| (self.low..=self.high).contains(now) && *now != goal) else {
            return vec![self.value(goal)];
        };
        let mut candidates = vec![goal];
        let grains = (0..=self.places).map(|places| 10_i128.pow(places));
        for grain in grains.clone() {
            // The value with fewer places, rounded toward zero and away from it.
            candidates.push(now / grain * grain);
            candidates.push((now / grain + now.signum()) * grain);
        }
        let direction = (now - goal).signum();
        let mut add_strides = |start: i128, grain: i128| {
            let stride = grain * direction;
            candidates.extend((0..=SMALLEST_TRIED).map(|count| start + count * stride));
            // All the way to the goal, then half of the way, and so on.
            let mut strides = (now - goal) / stride;
            while strides > 0 {
                candidates.push(now - strides * stride);
                strides /= 2;
            }
        };
        for grain in grains {
            add_strides(nearest(goal, grain), grain);
        }
        add_strides(goal, self.step);
        candidates.extend([-now, now / 2, now / 10]);

        let rank = |units: i128| (units != goal, self.places_in(units), units.abs(), units < 0);
        candidates.retain(|&units| self.holds(units) && rank(units) < rank(now));
        candidates.sort_by_key(|&units| rank(units));
        candidates.dedup();
        candidates.into_iter().map(|units| self.value(units)).collect()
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
            Value::Number(text) => units(&decimal(text)?, self.places),
            Value::Text(text) => date(text).map(day),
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
            write!(f, " by {}", decimal_text(self.step, self.places as usize))?;
        }
        Ok(())
    }
}

/// Zero for integers. Decimals get one more than is written, so that a value can fall half way between two.
fn places_for(written: &[&str]) -> i64 {
    let decimals = written.iter().filter(|text| text.contains(['.', 'e', 'E'])).filter_map(|text| decimal(text));
    decimals.map(|number| (number.fractional_digit_count() + 1).max(LEAST_PLACES)).max().unwrap_or(0)
}

fn notation_of(written: &[&str]) -> Notation {
    let pointed = !written.is_empty() && written.iter().all(|text| text.contains('.'));
    if pointed { Notation::Pointed } else { Notation::Short }
}

fn whole_digits(number: &BigDecimal) -> i64 {
    (number.digits() as i64 - number.fractional_digit_count()).max(0)
}

fn units(number: &BigDecimal, places: u32) -> Option<i128> {
    number.with_scale(places.into()).into_bigint_and_scale().0.to_i128()
}

/// The multiple of `grain` that is nearest to `units`.
fn nearest(units: i128, grain: i128) -> i128 {
    (units + grain / 2).div_euclid(grain) * grain
}

fn day(date: Date) -> i128 {
    (date - Date::ZERO).get_days().into()
}

fn date_of(day: i128) -> Date {
    Date::ZERO + (day as i64).days()
}

/// A day near `around` on which calendars go wrong.
fn edge_of_month(around: i128, rng: &mut Rng) -> i128 {
    let date = date_of(around);
    let end_of_february = jiff::civil::date(date.year(), 2, 1).last_of_month();
    let edges =
        [date.first_of_month(), date.last_of_month(), date.first_of_year(), date.last_of_year(), end_of_february];
    day(edges[rng.usize(..edges.len())])
}

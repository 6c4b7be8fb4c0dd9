//! Which values of a range are worth trying, and which are simpler than another.

use fastrand::Rng;

use super::{Notation, ValueRange, date_of, day};
use crate::project::value::Value;

/// Shrinking tries this many of the smallest values outright, since halving misses a fault that comes and goes.
const SMALLEST_TRIED: i128 = 12;

impl ValueRange {
    /// A value, most often of the kind on which ports differ: a bound, zero, a round number, a half or a power of two.
    pub fn draw(&self, rng: &mut Rng) -> Value {
        let one = self.one();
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

    /// A value close to `value`: at most a tenth of the range away, and often far less.
    pub fn near(&self, value: &Value, rng: &mut Rng) -> Value {
        let Some(now) = self.read(value) else { return value.clone() };
        let reach = ((self.high - self.low) / [10, 30, 100, 300][rng.usize(..4)]).max(self.step);
        let units = now.saturating_add(rng.i128(-reach..=reach)).clamp(self.low, self.high);
        self.value(self.low + nearest(units - self.low, self.step))
    }
}

/// The multiple of `grain` that is nearest to `units`.
fn nearest(units: i128, grain: i128) -> i128 {
    (units + grain / 2).div_euclid(grain) * grain
}

/// A day near `around` on which calendars go wrong.
fn edge_of_month(around: i128, rng: &mut Rng) -> i128 {
    let date = date_of(around);
    let end_of_february = jiff::civil::date(date.year(), 2, 1).last_of_month();
    let edges =
        [date.first_of_month(), date.last_of_month(), date.first_of_year(), date.last_of_year(), end_of_february];
    day(edges[rng.usize(..edges.len())])
}

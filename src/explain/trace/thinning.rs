//! Chooses the steps that a plot keeps. Each stretch of steps keeps its extremes, so no spike is lost.

use std::collections::BTreeSet;

/// About how many steps the plots of one case keep together.
const MOST_POINTS: u64 = 20_000;
/// About how many steps a stretch keeps.
const POINTS_PER_STRETCH: u64 = 4;
const LEAST_STRETCHES: u64 = 50;
const MOST_STRETCHES: u64 = 300;

/// How many steps make a stretch.
pub fn stride(steps: u64, fields: usize) -> u64 {
    let points_per_field = MOST_POINTS / fields.max(1) as u64;
    if steps <= points_per_field {
        return 1;
    }
    steps.div_ceil((points_per_field / POINTS_PER_STRETCH).clamp(LEAST_STRETCHES, MOST_STRETCHES))
}

/// The steps that one field keeps, by their place in the trace.
pub struct Thinning {
    stride: u64,
    kept: BTreeSet<u64>,
    has_number: bool,
    /// This and `gap` are of the current stretch.
    engines: Vec<EngineExtremes>,
    gap: Peak,
}

#[derive(Default)]
struct EngineExtremes {
    least: Peak,
    greatest: Peak,
    first_not_finite: Option<u64>,
    first_not_number: Option<u64>,
}

/// The greatest height so far, and where it first was.
#[derive(Default)]
struct Peak {
    height: f64,
    place: Option<u64>,
}

impl Thinning {
    pub fn new(engines: usize, stride: u64) -> Self {
        let engines = (0..engines).map(|_| EngineExtremes::default()).collect();
        Self { stride, kept: BTreeSet::new(), has_number: false, engines, gap: Peak::default() }
    }

    /// Takes each engine's number at the next step.
    pub fn add(&mut self, place: u64, numbers: &[Option<f64>]) {
        if place.is_multiple_of(self.stride) {
            self.end_stretch();
        }
        let mut least = f64::INFINITY;
        let mut greatest = f64::NEG_INFINITY;
        for (extremes, number) in self.engines.iter_mut().zip(numbers) {
            self.has_number |= number.is_some();
            match *number {
                Some(number) if number.is_finite() => {
                    extremes.least.add(-number, place);
                    extremes.greatest.add(number, place);
                    least = least.min(number);
                    greatest = greatest.max(number);
                }
                Some(_) => _ = extremes.first_not_finite.get_or_insert(place),
                None => _ = extremes.first_not_number.get_or_insert(place),
            }
        }
        if least < greatest {
            self.gap.add(greatest - least, place);
        }
    }

    /// `None` if the field was never a number.
    pub fn finish(mut self) -> Option<BTreeSet<u64>> {
        self.end_stretch();
        self.has_number.then_some(self.kept)
    }

    fn end_stretch(&mut self) {
        self.kept.extend(self.gap.place.take());
        for extremes in &mut self.engines {
            let EngineExtremes { least, greatest, first_not_finite, first_not_number } = std::mem::take(extremes);
            self.kept.extend([least.place, greatest.place, first_not_finite, first_not_number].into_iter().flatten());
        }
    }
}

impl Peak {
    fn add(&mut self, height: f64, place: u64) {
        if self.place.is_none() || height > self.height {
            *self = Self { height, place: Some(place) };
        }
    }
}

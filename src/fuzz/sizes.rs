//! Remembers how far outside the examples the engines still answer in time, so that no larger input is tried.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::outside::{Departure, Excursion, excursions};
use super::shape::{FuzzInput, InputShape, ShapeId};

/// Sizes are kept as levels, with this many to each doubling.
const LEVELS_PER_BIT: i32 = 16;
/// An input below this size can't take much memory.
const SMALL: i32 = 16 * LEVELS_PER_BIT;
/// All sizes beyond this are alike to an engine: it could neither count to one nor allocate it.
const ENDLESS: i32 = 48 * LEVELS_PER_BIT;
/// A size that was answered in time speaks for those within this many levels.
const LIKE: i32 = 4 * LEVELS_PER_BIT;
/// Between a quick size and a slow one that are further apart, there are edges worth another wait.
const WIDE_GAP: i32 = 10 * LEVELS_PER_BIT;

/// One way in which one part of an input can leave the examples.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Direction<'a> {
    shape: ShapeId,
    name: &'a str,
    departure: Departure,
}

#[derive(Clone, Copy)]
struct SizeLevel<'a> {
    direction: Direction<'a>,
    level: i32,
}

/// What to do with an input, by its size.
#[derive(Clone, Copy, PartialEq)]
pub enum SizeAdvice {
    Run,
    /// Nothing so large has been answered yet. Alone, it takes the memory of one copy of each engine at most.
    RunAlone,
    Skip,
}

pub struct KnownSizes<'a> {
    shapes: &'a [InputShape],
    quick: HashMap<Direction<'a>, BTreeSet<i32>>,
    /// An input that goes beyond all the levels of one of these is too slow.
    limits: Vec<Vec<SizeLevel<'a>>>,
}

impl<'a> KnownSizes<'a> {
    pub fn new(shapes: &'a [InputShape]) -> Self {
        Self { shapes, quick: HashMap::default(), limits: Vec::new() }
    }

    pub fn has_limits(&self) -> bool {
        !self.limits.is_empty()
    }

    pub fn advice(&self, input: &FuzzInput) -> SizeAdvice {
        let levels = self.levels_of(input);
        let is_passed =
            |limit: &SizeLevel| levels.iter().any(|own| own.direction == limit.direction && own.level > limit.level);
        let is_untried = |own: &SizeLevel| {
            own.level > SMALL && self.largest_quick(own.direction, own.level + LIKE) < own.level - LIKE
        };
        if self.limits.iter().any(|limits| limits.iter().all(is_passed)) {
            SizeAdvice::Skip
        } else if levels.iter().any(is_untried) {
            SizeAdvice::RunAlone
        } else {
            SizeAdvice::Run
        }
    }

    pub fn note_quick(&mut self, input: &FuzzInput) {
        for SizeLevel { direction, level } in self.levels_of(input) {
            self.quick.entry(direction).or_default().insert(level);
        }
    }

    /// From now on, the parts to blame go no further than they have gone in time before, or half way across a wide gap.
    pub fn note_slow(&mut self, input: &FuzzInput) {
        let mut blamed = self.levels_of(input);
        let is_new = |own: &SizeLevel| self.largest_quick(own.direction, own.level + 1) < own.level;
        if blamed.iter().any(is_new) {
            blamed.retain(is_new);
        }
        // Of a list's items, the largest stands for all.
        blamed.sort_by_key(|own| -own.level);
        let mut limits: Vec<SizeLevel> = Vec::new();
        for SizeLevel { direction, level } in blamed {
            if limits.iter().all(|limit| limit.direction != direction) {
                let quick = self.largest_quick(direction, level);
                let is_wide_gap = quick != i32::MIN && level - quick > WIDE_GAP;
                limits.push(SizeLevel { direction, level: if is_wide_gap { quick.midpoint(level) } else { quick } });
            }
        }
        if !limits.is_empty() {
            self.limits.push(limits);
        }
    }

    /// The highest level below `end` that was answered in time.
    fn largest_quick(&self, direction: Direction, end: i32) -> i32 {
        let levels = self.quick.get(&direction);
        levels.and_then(|levels| levels.range(..end).next_back().copied()).unwrap_or(i32::MIN)
    }

    fn levels_of(&self, input: &FuzzInput) -> Vec<SizeLevel<'a>> {
        let level_of = |Excursion { domain, departure, size, .. }: Excursion<'a, '_>| SizeLevel {
            direction: Direction { shape: input.shape, name: &domain.name, departure },
            level: ((size.log2() * f64::from(LEVELS_PER_BIT)) as i32).clamp(-ENDLESS, ENDLESS),
        };
        excursions(&self.shapes[input.shape.place()].domains, &input.fields).into_iter().map(level_of).collect()
    }
}

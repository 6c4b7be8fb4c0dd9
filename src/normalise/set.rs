//! The normalisations by name, and sets of them.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::limits;

/// One way in which lines that differ can come to match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Normalisation {
    /// One of the user's rules, by its place among them.
    Rule(usize),
    NegativeZero,
    ExactNumbers,
    /// Plain text that stands beside an exact tie or zero.
    Witness,
    LastNewline,
}

/// One bit per normalisation: the user's rules, then the built-in ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NormalisationSet(u64);

const NEGATIVE_ZERO_BIT: usize = limits::RULES;
const EXACT_NUMBERS_BIT: usize = limits::RULES + 1;
const WITNESS_BIT: usize = limits::RULES + 2;
const LAST_NEWLINE_BIT: usize = limits::RULES + 3;

impl Normalisation {
    pub const COUNT: usize = u64::BITS as usize;

    /// Its place among all normalisations.
    pub fn bit(self) -> usize {
        match self {
            Self::Rule(number) => number,
            Self::NegativeZero => NEGATIVE_ZERO_BIT,
            Self::ExactNumbers => EXACT_NUMBERS_BIT,
            Self::Witness => WITNESS_BIT,
            Self::LastNewline => LAST_NEWLINE_BIT,
        }
    }

    fn from_bit(bit: usize) -> Self {
        match bit {
            NEGATIVE_ZERO_BIT => Self::NegativeZero,
            EXACT_NUMBERS_BIT => Self::ExactNumbers,
            WITNESS_BIT => Self::Witness,
            LAST_NEWLINE_BIT => Self::LastNewline,
            number => Self::Rule(number),
        }
    }
}

impl NormalisationSet {
    pub const EMPTY: Self = Self(0);
    /// Every rule that there may be.
    pub const RULES: Self = Self((1 << limits::RULES) - 1);

    pub fn of(normalisation: Normalisation) -> Self {
        Self(1 << normalisation.bit())
    }

    pub fn of_rules(numbers: Range<usize>) -> Self {
        Self((1 << numbers.end) - (1 << numbers.start))
    }

    pub fn insert(&mut self, normalisation: Normalisation) {
        *self = self.union(Self::of(normalisation));
    }

    pub fn contains(self, normalisation: Normalisation) -> bool {
        self.0 & Self::of(normalisation).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn iter(self) -> impl Iterator<Item = Normalisation> {
        self.bits().map(Normalisation::from_bit)
    }

    pub fn rule_numbers(self) -> impl Iterator<Item = usize> {
        self.intersection(Self::RULES).bits()
    }

    fn bits(self) -> impl Iterator<Item = usize> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            if bits == 0 {
                return None;
            }
            let lowest = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(lowest)
        })
    }
}

impl FromIterator<Normalisation> for NormalisationSet {
    fn from_iter<I: IntoIterator<Item = Normalisation>>(normalisations: I) -> Self {
        normalisations.into_iter().map(Self::of).fold(Self::EMPTY, Self::union)
    }
}

/// A set that threads add to.
#[derive(Debug, Default)]
pub struct SharedSet(AtomicU64);

impl SharedSet {
    pub fn get(&self) -> NormalisationSet {
        NormalisationSet(self.0.load(Ordering::Relaxed))
    }

    /// It reads first, since a write would slow every other thread's next read.
    pub fn insert(&self, normalisation: Normalisation) {
        if !self.get().contains(normalisation) {
            self.0.fetch_or(NormalisationSet::of(normalisation).0, Ordering::Relaxed);
        }
    }
}

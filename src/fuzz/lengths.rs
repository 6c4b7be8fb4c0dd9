//! How long a text or a list may be.

use std::ops::RangeInclusive;

use crate::suite::fuzz::LengthBounds;

#[derive(Debug)]
pub struct LengthDomain {
    /// Between the ends that the `fuzz:` block gives, or else those of the examples.
    pub usual: RangeInclusive<usize>,
    /// It is never crossed.
    pub bound: Option<LengthBounds>,
}

impl LengthDomain {
    pub fn new(examples: RangeInclusive<usize>, bound: Option<LengthBounds>) -> Self {
        let usual = match bound {
            Some(LengthBounds { from, to }) => from..=to.unwrap_or(from.max(*examples.end())),
            None => examples,
        };
        Self { usual, bound }
    }

    pub fn shortest(&self) -> usize {
        *self.usual.start()
    }

    pub fn longest(&self) -> usize {
        *self.usual.end()
    }

    /// Whether the `fuzz:` block gives both ends.
    pub fn is_closed(&self) -> bool {
        self.bound.is_some_and(|bound| bound.to.is_some())
    }

    /// The nearest length that keeps the bound.
    pub fn fit(&self, length: usize) -> usize {
        self.bound.map_or(length, |LengthBounds { from, to }| length.clamp(from, to.unwrap_or(usize::MAX)))
    }

    /// Whether the outer rings may try `length`.
    pub fn may_widen_to(&self, length: usize) -> bool {
        !self.is_closed() && self.fit(length) == length
    }

    /// The bound that allows only the usual lengths.
    pub fn closed(&self) -> LengthBounds {
        LengthBounds { from: self.shortest(), to: Some(self.longest()) }
    }
}

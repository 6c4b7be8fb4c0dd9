//! Splits a run among machines.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::suite::Case;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: u64,
    pub count: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let read = |(index, count): (&str, &str)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? });
        text.split_once('/').and_then(read).filter(Self::is_valid).ok_or("write K/N, where K is from 1 to N")
    }
}

impl Shard {
    pub fn is_valid(&self) -> bool {
        (1..=self.count).contains(&self.index)
    }
}

/// Deals the selected cases of a run out, in rounds of one case per shard.
///
/// If every round began at the first shard, each value of a matrix's last axis could keep to one shard. So whenever the
/// rounds and that axis come to an end together, the next round begins one shard further on.
#[derive(Default)]
pub struct Dealer {
    dealt: u64,
    /// The place of the shard at which this round began.
    first: u64,
}

impl Dealer {
    /// Deals the next case, and says whether `shard` gets it.
    pub fn deals_to(&mut self, shard: Shard, case: Case) -> bool {
        let turn = self.dealt % shard.count;
        if turn == 0 {
            let last_axis = match &case.entry.axes[..] {
                [_, .., last] => last.len(),
                // A table's rows may well alternate too.
                _ => shard.count,
            };
            let in_entry = u64::from(case.number - case.entry.first);
            self.first = in_entry / least_common_multiple(last_axis, shard.count) % shard.count;
        }
        self.dealt += 1;
        (self.first + turn) % shard.count == shard.index - 1
    }
}

fn least_common_multiple(one: u64, other: u64) -> u64 {
    let mut divisor = one;
    let mut rest = other;
    while rest > 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (one / divisor).saturating_mul(other)
}

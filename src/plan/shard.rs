//! Splits a run among machines.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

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

    /// Whether it has the selected case at `position`, from 0.
    pub fn has(self, position: u64) -> bool {
        position % self.count == self.index - 1
    }

    pub fn share(self, selected: u64) -> u64 {
        selected.saturating_sub(self.index - 1).div_ceil(self.count)
    }
}

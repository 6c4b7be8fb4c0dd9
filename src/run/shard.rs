//! Splits a run among machines. Cases are dealt out in turn, so that every shard gets its share of each suite.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::engine::prepare::Built;
use crate::error::Result;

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

/// A hash of the suites, goldens and engines, which is the same on any machine with the same checkout.
pub fn fingerprint(plan: &Plan, built: &Built) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    let mut add = |text: &str| _ = hasher.update(blake3::hash(text.as_bytes()).as_bytes());
    add(env!("CARGO_PKG_VERSION"));
    add(&plan.project.document.text);
    plan.suites.iter().for_each(|planned| add(&planned.suite.document.text));
    let mut id = String::new();
    for planned in &plan.suites {
        for case in planned.selected.iter().map(|&number| planned.suite.case(number)) {
            case.write_id(&mut id)?;
            hasher.update(id.as_bytes()).update(&case.input_hash()?.to_be_bytes());
            // A suite's `setup` may write the expected files, so they can't be read yet.
            if planned.suite.setup.is_none() {
                case.expected(&plan.project.root)?.map(|lines| lines.copy_to(&mut hasher)).transpose()?;
            }
        }
        planned.golden.as_ref().map(|golden| golden.content.copy_to(&mut hasher)).transpose()?;
    }
    for recipe in plan.live.iter().filter_map(|engine| built.recipe(engine)) {
        // What a build writes may differ from machine to machine, so a built engine counts by its sources alone.
        let commands = recipe.config.commands().filter(|_| recipe.config.build.is_none());
        hasher.update(recipe.name.as_bytes());
        recipe
            .hash_files(commands.flat_map(|command| &command.0).filter(|word| !word.starts_with('/')), &mut hasher)?;
    }
    Ok(hasher.finalize().to_hex()[..32].into())
}

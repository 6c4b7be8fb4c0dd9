//! Loads the suites. Cases are never stored: each is worked out from its number when needed.

pub mod axis;
pub mod case;
pub mod file;
pub mod fuzz;
pub mod load;
pub mod select;
mod table;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::project::EngineSet;
use crate::project::command::Steps;
use crate::project::config::KnownFailure;
use crate::project::document::{At, Document, Span};
use crate::project::rules::Compare;
use crate::project::template::Template;
use crate::project::value::Fields;
use axis::Axis;
pub use case::Case;

#[derive(Clone, Debug)]
pub struct Suite {
    pub name: Arc<str>,
    pub document: Document,
    /// The folder of its file, absolute.
    pub folder: PathBuf,
    pub golden: Option<bool>,
    pub manual: bool,
    pub setup: Option<At<Steps>>,
    pub known_failures: Vec<KnownFailure>,
    pub compare: Compare,
    pub fuzz: fuzz::Overrides,
    pub defaults: Fields,
    /// Inputs from `--set`, which win over all others.
    pub overrides: Fields,
    pub entries: Vec<Entry>,
}

/// One item of `cases`: a case for each combination of its axes.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: Template,
    /// Where its name is written.
    pub span: Span,
    pub op: Arc<str>,
    pub engines: EngineSet,
    pub timeout: Option<Duration>,
    pub allow_empty: bool,
    pub exit: i32,
    pub expect: Option<Expect>,
    pub input: Fields,
    /// The last one changes fastest.
    pub axes: Vec<Axis>,
    /// The number, in the suite, of its first case.
    pub first: u32,
    pub len: u32,
}

#[derive(Clone, Debug)]
pub enum Expect {
    Lines(Vec<Template>),
    File(Template),
}

impl Suite {
    pub fn len(&self) -> u32 {
        self.entries.last().map_or(0, |last| last.first + last.len)
    }

    /// Whether its cases may run at the same time as `other`'s. A `setup` may change what other suites' cases read.
    pub fn runs_beside(&self, other: &Self) -> bool {
        self.setup.is_none() && other.setup.is_none()
    }

    pub fn case(&self, number: u32) -> Case<'_> {
        let entry = &self.entries[self.entries.partition_point(|entry| entry.first <= number) - 1];
        Case { suite: self, entry, number }
    }

    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.entries.iter().flat_map(move |entry| {
            (entry.first..entry.first + entry.len).map(move |number| Case { suite: self, entry, number })
        })
    }
}

//! A suite and its entries, as loaded.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::axis::Axis;
use super::fuzz;
use crate::project::EngineSet;
use crate::project::command::Steps;
use crate::project::config::KnownFailure;
use crate::project::document::{At, Document, Span};
use crate::project::rules::Compare;
use crate::project::template::Template;
use crate::project::value::Fields;

#[derive(Clone, Debug, Default)]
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
    pub fuzz: fuzz::DomainOverrides,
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
}

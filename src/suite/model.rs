//! A suite and its entries, as loaded.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::axis::Axis;
use super::exit::ExitCodes;
use super::fuzz;
use super::op::Op;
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
    /// The project's folder.
    pub root: PathBuf,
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
    pub op: Op,
    pub engines: EngineSet,
    pub timeout: Option<Duration>,
    pub allow_empty: bool,
    pub exit: ExitCodes,
    pub refused: Option<Refusal>,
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

/// How every engine must refuse a case.
#[derive(Clone, Debug)]
pub enum Refusal {
    Any,
    /// With a message that this pattern matches.
    Matching(Template),
}

impl Entry {
    /// The templates of `expect`, `expect_file` and `refused`.
    pub fn expectations(&self) -> impl Iterator<Item = &Template> {
        let expected = match &self.expect {
            Some(Expect::Lines(lines)) => &lines[..],
            Some(Expect::File(name)) => std::slice::from_ref(name),
            None => &[],
        };
        let pattern = match &self.refused {
            Some(Refusal::Matching(pattern)) => Some(pattern),
            _ => None,
        };
        expected.iter().chain(pattern)
    }
}

impl Suite {
    pub fn len(&self) -> u32 {
        self.entries.last().map_or(0, |last| last.first + last.len)
    }
}

//! Everything that prints: a file a format, each fed by the same stream of outcomes.

pub mod audit;
pub mod bless;
pub mod diff;
pub mod failure;
mod file;
pub mod fuzz;
pub mod github;
pub mod html;
pub mod json;
pub mod junit;
pub mod merge;
pub mod screen;
pub mod summary;
pub mod terminal;

use crate::error::{Error, Result};
use crate::judge::outcome::Outcome;
use crate::run::Report;
use crate::run::inspect::Inspection;
use crate::run::summary::{Header, Summary};
use crate::run::trace::Traces;

/// Several reports as one.
#[derive(Default)]
pub struct Reports<'a>(Vec<Box<dyn Report + 'a>>);

impl<'a> Reports<'a> {
    pub fn add(&mut self, report: impl Report + 'a) {
        self.0.push(Box::new(report));
    }
}

impl Report for Reports<'_> {
    fn start(&mut self, header: &Header) {
        self.0.iter_mut().for_each(|report| report.start(header));
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        self.0.iter_mut().try_for_each(|report| report.case(outcome))
    }

    fn inspection(&mut self, outcome: &Outcome, inspection: &Inspection) -> Result<()> {
        self.0.iter_mut().try_for_each(|report| report.inspection(outcome, inspection))
    }

    fn traces(&mut self, outcome: &Outcome, traces: &Traces) -> Result<()> {
        self.0.iter_mut().try_for_each(|report| report.traces(outcome, traces))
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        self.0.iter_mut().try_for_each(|report| report.finish(summary))
    }

    fn abort(&mut self, error: &Error) -> Result<()> {
        self.0.iter_mut().try_for_each(|report| report.abort(error))
    }
}

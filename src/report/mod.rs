//! Everything that prints: one file per format, each fed by the same stream of outcomes.

pub mod audit;
mod bits;
pub mod bless;
pub mod command;
pub mod diff;
pub mod difference;
mod error_place;
pub mod failure;
mod file;
pub mod fuzz;
pub mod github;
mod groups;
pub mod html;
pub mod json;
pub mod junit;
pub mod merge;
pub mod next_step;
pub mod normalised;
mod order;
mod progress;
pub mod screen;
pub mod shard_report;
mod signature;
pub mod summary;
mod table;
pub mod terminal;

use crate::error::{Error, Result};
use crate::judge::inspection::Inspection;
use crate::judge::outcome::Outcome;
use crate::run::Report;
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
        for report in &mut self.0 {
            report.start(header);
        }
    }

    fn progress(&mut self, outcome: &Outcome) {
        for report in &mut self.0 {
            report.progress(outcome);
        }
    }

    fn lists_passed_cases(&self) -> bool {
        self.0.iter().any(|report| report.lists_passed_cases())
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        for report in &mut self.0 {
            report.case(outcome)?;
        }
        Ok(())
    }

    fn inspection(&mut self, outcome: &Outcome, inspection: &Inspection) -> Result<()> {
        for report in &mut self.0 {
            report.inspection(outcome, inspection)?;
        }
        Ok(())
    }

    fn traces(&mut self, outcome: &Outcome, traces: &Traces) -> Result<()> {
        for report in &mut self.0 {
            report.traces(outcome, traces)?;
        }
        Ok(())
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        for report in &mut self.0 {
            report.finish(summary)?;
        }
        Ok(())
    }

    fn abort(&mut self, error: &Error) -> Result<()> {
        for report in &mut self.0 {
            report.abort(error)?;
        }
        Ok(())
    }
}

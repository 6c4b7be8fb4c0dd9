//! How a run tells reports what it has found. They only listen.

use super::summary::{Header, Summary};
use super::trace::Traces;
use crate::error::{Error, Result};
use crate::judge::inspection::Inspection;
use crate::judge::outcome::Outcome;

pub trait Report {
    /// Called before each stage, with all that is known of the run by then.
    fn start(&mut self, _header: &Header) {}

    /// Called for each case as soon as it is judged, in suite order.
    fn progress(&mut self, _outcome: &Outcome) {}

    /// If not, [`Self::case`] needn't be called for a case that passes.
    fn lists_passed_cases(&self) -> bool {
        true
    }

    /// Called for each case, in suite order. From the first failure on, that is only once all cases have run.
    fn case(&mut self, outcome: &Outcome) -> Result<()>;

    /// Called for the case of `diff`, after [`Self::case`].
    fn inspection(&mut self, _outcome: &Outcome, _inspection: &Inspection) -> Result<()> {
        Ok(())
    }

    /// Called for each case that was traced.
    fn traces(&mut self, _outcome: &Outcome, _traces: &Traces) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, summary: &Summary) -> Result<()>;

    /// Called in place of [`Self::finish`] when there is no verdict.
    fn abort(&mut self, _error: &Error) -> Result<()> {
        Ok(())
    }
}

//! Judges a case for `bless`, and drafts its record if the golden doesn't have it yet.

use std::io::{self};

use super::Draft;
use crate::engine::Answer;
use crate::error::{Error, Result};
use crate::golden::record;
use crate::output::Output;
use crate::run::judge::{Referee, Standards};
use crate::run::outcome::Outcome;
use crate::run::plan::Plan;
use crate::run::pool::Judge;
use crate::suite::Case;

pub(super) struct Recorder<'a> {
    pub plan: &'a Plan<'a>,
    pub referee: Referee<'a>,
    pub from: Option<usize>,
}

impl Recorder<'_> {
    pub fn check(&self) -> Result<()> {
        let (plan, project) = (self.plan, self.plan.project);
        if plan.orphans.is_empty() && plan.suites.iter().all(|planned| planned.suite.golden == Some(false)) {
            return Err(Error::new("every selected suite has `golden: false`, so there is nothing to record"));
        }
        if let Some(reference) =
            project.reference().filter(|&reference| self.from.is_none() && !plan.live.contains(reference))
            && let Some((_, case)) = plan.cases().find(|(_, case)| case.entry.engines.contains(reference))
        {
            let error = Error::new(format!(
                "the reference engine `{}` is left out, but {} names it",
                project.engine_name(reference),
                case.id()
            ));
            return Err(error.help("to record another engine alone, use `--from ENGINE`"));
        }
        let excused = |case: Case| plan.known.excused(case, &case.id());
        let untrusted = |case: &Case| {
            !plan.known.entries.is_empty() && case.entry.engines.and(plan.live).without(excused(*case)).is_empty()
        };
        match plan.cases().map(|(_, case)| case).find(untrusted) {
            Some(case) => Err(case.locate(Error::new(format!(
                "{} can't be recorded: every selected engine is a known failure on it",
                case.id()
            )))),
            None => Ok(()),
        }
    }
}

impl Judge for Recorder<'_> {
    type Verdict = (Outcome, Option<Draft<Output>>);

    fn judge(&self, part: usize, case: Case, answers: &mut [Option<Answer>]) -> Result<Self::Verdict> {
        let (planned, id) = (&self.plan.suites[part], case.id());
        let Standards { expect, golden, .. } = self.referee.standards(part, case, &id)?;
        let outcome = self.referee.outcome(part, case, id, answers, &Standards { expect, ..Standards::default() });
        if outcome.status.fails() || planned.suite.golden == Some(false) {
            return Ok((outcome, None));
        }
        let engines = self.plan.project.reference_first(self.referee.trusted(case, &outcome.id, answers));
        let outputs: Vec<&Output> = engines
            .iter()
            .flat_map(|&engine| answers[engine].iter().flatten())
            .map(|printed| &printed.output)
            .collect();
        let (facts, lines) = record::of(&outputs, case.input_hash()?, &planned.normaliser)?;
        let unchanged = match golden {
            Some((old_facts, old_lines)) => *old_facts == facts && same_lines(&old_lines, &lines)?,
            None => false,
        };
        Ok((outcome, (!unchanged).then(|| Draft { number: case.number, facts, engine: engines[0], lines })))
    }

    fn expects_fault(&self, case: Case, engine: usize) -> bool {
        self.referee.expects_fault(case, engine)
    }
}

fn same_lines(one: &Output, other: &Output) -> io::Result<bool> {
    let (mut one, mut other) = (one.lines(), other.lines());
    loop {
        match (one.next()?, other.next()?) {
            (None, None) => return Ok(true),
            (line, other) if line != other => return Ok(false),
            _ => {}
        }
    }
}

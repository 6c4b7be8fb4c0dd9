//! Turns one case's answers into its outcome.

use super::lineup::Lineup;
use super::outcome::{EngineError, KnownMark, Outcome, Status};
use super::plan::Plan;
use super::pool::Judge;
use crate::compare::source::{EXPECT, Source};
use crate::engine::Answer;
use crate::error::Result;
use crate::golden::Facts;
use crate::output::Output;
use crate::project::EngineSet;
use crate::suite::Case;

pub struct Referee<'a> {
    plan: &'a Plan<'a>,
    reference: Option<usize>,
}

/// A case's sources, other than its engines.
#[derive(Default)]
pub struct Standards<'a> {
    pub expect: Option<Output>,
    pub golden: Option<(&'a Facts, Output)>,
    /// Why there is no golden, if there has to be one.
    pub missing: Option<Status>,
}

impl<'a> Referee<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        Self { plan, reference: plan.project.reference() }
    }

    pub fn standards(&self, part: usize, case: Case, id: &str) -> Result<Standards<'a>> {
        let planned = &self.plan.suites[part];
        let mut standards = Standards { expect: case.expected(&self.plan.project.root)?, ..Standards::default() };
        match planned.golden.as_ref().and_then(|golden| Some((golden, golden.records.get(case.name_in(id))?))) {
            Some((_, record)) if record.facts.input_hash != case.input_hash()? => {
                standards.missing = Some(Status::Stale)
            }
            Some((golden, record)) => standards.golden = Some((&record.facts, golden.lines_of(record)?)),
            None => standards.missing = planned.needs_record.then_some(Status::Unrecorded),
        }
        Ok(standards)
    }

    /// Those of `engines` that printed, in order, then `expect`, then the golden.
    pub fn lineup<'s>(
        &'s self,
        part: usize,
        engines: EngineSet,
        answers: &'s [Option<Answer>],
        standards: &'s Standards,
    ) -> Lineup<'s> {
        let mut lineup = Lineup::of_equals(Vec::with_capacity(engines.len() + 2));
        for engine in engines.iter() {
            if let Some(Ok(printed)) = &answers[engine] {
                lineup.baseline = lineup.baseline.or((self.reference == Some(engine)).then_some(lineup.sources.len()));
                lineup.sources.push(Source::new(self.plan.project.engine_name(engine), printed.output.lines()));
            }
        }
        if standards.expect.is_some() || standards.golden.is_some() {
            lineup.baseline = Some(lineup.sources.len());
        }
        lineup.sources.extend(standards.expect.as_ref().map(|lines| Source::new(EXPECT, lines.lines())));
        lineup.sources.extend(
            standards.golden.as_ref().map(|(facts, lines)| facts.source(lines, &self.plan.suites[part].normaliser)),
        );
        lineup
    }

    /// The engines that answered the case and that no known failure excuses.
    pub fn trusted(&self, case: Case, id: &str, answers: &[Option<Answer>]) -> EngineSet {
        let excused = self.plan.known.excused(case, id);
        (0..answers.len()).filter(|&engine| answers[engine].is_some()).collect::<EngineSet>().without(excused)
    }

    pub fn outcome(
        &self,
        part: usize,
        case: Case,
        id: String,
        answers: &[Option<Answer>],
        standards: &Standards,
    ) -> Outcome {
        let (project, normaliser) = (self.plan.project, &self.plan.suites[part].normaliser);
        let trusted = self.trusted(case, &id, answers);
        let mut outcome = Outcome::passed(id, part, case.entry.span.line);
        outcome.status = standards.missing.unwrap_or(Status::Pass);
        for (engine, answer) in answers.iter().enumerate() {
            if let Some(Err(fault)) = answer {
                let status = if self.expects_fault(case, engine) { Status::Known } else { Status::Error };
                let mut error = EngineError::new(project.engine_name(engine), fault);
                if status == Status::Error && !trusted.contains(engine) {
                    error.message += "; its known failure would excuse that only with `error: true`";
                }
                outcome.add_error(status, error);
            }
        }
        let printing = || trusted.iter().filter(|&engine| matches!(answers[engine], Some(Ok(_))));
        let blame = |outcome: &mut Outcome, message: &str| {
            for engine in printing() {
                let stderr = answers[engine].iter().flatten().find_map(|printed| printed.stderr.clone());
                outcome.add_error(
                    Status::Error,
                    EngineError { engine: project.engine_name(engine).into(), message: message.into(), stderr },
                );
            }
        };
        let mut baseline = None;
        match self.lineup(part, trusted, answers, standards).compare(normaliser) {
            Ok(findings) => {
                baseline = Some(findings.baseline);
                if !findings.comparison.has_text && !case.entry.allow_empty {
                    blame(&mut outcome, "printed nothing to compare; if that is right, set `allow_empty: true`");
                }
                (outcome.lines, outcome.excused) = (findings.comparison.lines, findings.excused(normaliser));
                outcome.add_differences(Status::Differ, findings.differences);
            }
            Err(error) => {
                outcome.status = Status::Error;
                blame(&mut outcome, &format!("couldn't be compared: {error}"));
            }
        }
        self.judge_excused(part, case, baseline, answers, standards, &mut outcome);
        if outcome.status != Status::Pass {
            self.name_the_odd(answers, &mut outcome);
        }
        outcome
    }

    /// Compares each excused engine with the trusted sources, on its own so that it can witness for none of them.
    /// `baseline` is the one that they found among themselves, so that it has no vote either.
    fn judge_excused(
        &self,
        part: usize,
        case: Case,
        baseline: Option<usize>,
        answers: &[Option<Answer>],
        standards: &Standards,
        outcome: &mut Outcome,
    ) {
        let sound = !outcome.status.fails();
        for entry in self.plan.known.matching(case, &outcome.id).collect::<Vec<_>>() {
            let engine = self.plan.known.entries[entry].engine;
            let passed = match &answers[engine] {
                None => continue,
                Some(Err(_)) => false,
                Some(Ok(printed)) => {
                    let name = self.plan.project.engine_name(engine);
                    let mut lineup = self.lineup(part, self.trusted(case, &outcome.id, answers), answers, standards);
                    let alone = lineup.sources.is_empty();
                    lineup.baseline = lineup.baseline.or(baseline);
                    lineup.sources.push(Source::new(name, printed.output.lines()));
                    let findings = lineup.compare(&self.plan.suites[part].normaliser);
                    let passed = !alone && findings.as_ref().is_ok_and(|findings| findings.differences.is_empty());
                    let mut own = findings.map(|findings| findings.differences).unwrap_or_default();
                    own.iter_mut().for_each(|difference| difference.sources.retain(|source| source == name));
                    own.retain(|difference| {
                        !difference.sources.is_empty() && !outcome.differences.contains(difference)
                    });
                    if !passed && (sound || !own.is_empty()) {
                        outcome.status = outcome.status.min(Status::Known);
                        outcome.add_differences(Status::Known, own);
                    }
                    passed && sound
                }
            };
            outcome.known.push(KnownMark { entry, passed });
        }
    }

    fn name_the_odd(&self, answers: &[Option<Answer>], outcome: &mut Outcome) {
        for (name, answer) in self.plan.project.engine_names().zip(answers) {
            let differs =
                outcome.differences.iter().any(|difference| difference.sources.iter().any(|source| source == name));
            if differs || outcome.errors.iter().any(|error| error.engine == name) {
                outcome.odd.push(name.into());
            }
            if differs {
                outcome
                    .stderr
                    .extend(answer.iter().flatten().filter_map(|printed| Some((name.into(), printed.stderr.clone()?))));
            }
        }
    }
}

impl Judge for Referee<'_> {
    type Verdict = Outcome;

    fn judge(&self, part: usize, case: Case, answers: &mut [Option<Answer>]) -> Result<Outcome> {
        let id = case.id();
        let standards = self.standards(part, case, &id)?;
        Ok(self.outcome(part, case, id, answers, &standards))
    }

    fn expects_fault(&self, case: Case, engine: usize) -> bool {
        let known = &self.plan.known;
        known
            .matching(case, &case.id())
            .map(|entry| &known.entries[entry])
            .any(|entry| entry.engine == engine && entry.error)
    }
}

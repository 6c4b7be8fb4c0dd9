//! Judges a case for `bless`, and makes a new record for it unless its old one still passes.

use foldhash::HashMap;

use crate::engine::Answer;
use crate::error::{Error, Result};
use crate::golden::store::GoldenFile;
use crate::golden::{Facts, record};
use crate::judge::expectations::{Expectations, RecordedLines};
use crate::judge::outcome::Outcome;
use crate::judge::referee::Referee;
use crate::output::transcript::Transcript;
use crate::plan::{Plan, SuiteId};
use crate::project::{ByEngine, EngineId};
use crate::suite::Case;
use crate::suite::case::Spelling;

pub struct Recorder<'a> {
    plan: &'a Plan<'a>,
    /// The records whose case is gone, by the hash of their input. A new case with that hash is the same one, renamed.
    orphans: HashMap<u64, (&'a GoldenFile, usize)>,
}

pub struct Recording {
    pub outcome: Outcome,
    pub new_record: Option<NewRecord<Transcript>>,
}

pub struct NewRecord<Lines> {
    /// Its case's number in the suite.
    pub number: u32,
    pub facts: Facts,
    pub engine: EngineId,
    pub lines: Lines,
    pub former: Option<FormerRecord>,
}

/// The record that a renamed case had under its old name.
pub struct FormerRecord {
    pub suite: String,
    pub name: String,
    /// Whether the engines still print what it has.
    pub passes: bool,
}

impl<'a> Recorder<'a> {
    /// Fails if the plan has a case that couldn't be recorded whatever the engines print.
    pub fn new(plan: &'a Plan<'a>, from: Option<EngineId>) -> Result<Self> {
        if from.is_none() {
            require_reference(plan)?;
        }
        require_trusted_engine(plan)?;
        let in_strays = plan.strays.iter().flat_map(|golden| (0..golden.len()).map(move |place| (golden, place)));
        let in_suites = plan.suites.iter().flat_map(|planned| {
            planned.golden.iter().flat_map(|golden| planned.orphaned.iter().map(move |&place| (golden, place)))
        });
        let by_hash =
            |(golden, place): (&'a GoldenFile, usize)| (golden.record(place).1.facts.input_hash, (golden, place));
        Ok(Self { plan, orphans: in_strays.chain(in_suites).map(by_hash).collect() })
    }

    pub fn record(&self, suite: SuiteId, case: Case, answers: &ByEngine<Answer>) -> Result<Recording> {
        let planned = self.plan.suite(suite);
        let referee = Referee::new(self.plan, suite, case, answers);
        let Expectations { expect, golden, .. } = referee.expectations()?;
        let outcome = referee.outcome(&Expectations { expect, ..Expectations::default() });
        // A record that passes stays, or under a tolerance it would creep a little with every `bless`.
        if outcome.status.fails()
            || !planned.writes_golden()
            || golden.is_some_and(|old| !old.record.facts.has_lost_rule(&planned.normaliser) && passes(&referee, old))
        {
            return Ok(Recording { outcome, new_record: None });
        }

        let engines = self.plan.project.reference_first(referee.trusted);
        let outputs: Vec<&Transcript> =
            engines.iter().filter_map(|&engine| Some(&referee.printed(engine)?.transcript)).collect();
        let input_hash = case.input_hash(Spelling::Composed)?;
        let (facts, lines) = if referee.trusted == case.entry.engines {
            record::of(&outputs, input_hash, &planned.normaliser)?
        } else {
            record::for_unseen_engines(&outputs, input_hash, &planned.normaliser)?
        };
        let is_new = planned.golden.as_ref().is_none_or(|golden| golden.find(case, &referee.id).is_none());
        let mut former = None;
        if let Some(&(golden, place)) = self.orphans.get(&input_hash).filter(|_| is_new) {
            let (name, record) = golden.record(place);
            let passes = passes(&referee, RecordedLines { record, lines: golden.lines_of(place)? });
            former = Some(FormerRecord { suite: golden.suite.clone(), name: name.into(), passes });
        }
        Ok(Recording {
            outcome,
            new_record: Some(NewRecord { number: case.number, facts, engine: engines[0], lines, former }),
        })
    }
}

fn passes(referee: &Referee, record: RecordedLines) -> bool {
    let expectations = Expectations { golden: Some(record), ..Expectations::default() };
    referee.compare(&expectations).is_ok_and(|result| result.differences.is_empty())
}

fn require_reference(plan: &Plan) -> Result<()> {
    let Some(reference) = plan.project.reference.filter(|&reference| !plan.live.contains(reference)) else {
        return Ok(());
    };
    let Some((_, case)) = plan.cases().find(|(_, case)| case.entry.engines.contains(reference)) else { return Ok(()) };
    let name = plan.project.engine_name(reference);
    Err(Error::new(format!("the reference engine `{name}` is left out, but {} is recorded from it", case.id())).help(
        format!("bless where `{name}` can run; `--from ENGINE` records a port's answers in place of the reference's"),
    ))
}

fn require_trusted_engine(plan: &Plan) -> Result<()> {
    if plan.known.entries.is_empty() {
        return Ok(());
    }
    for (_, case) in plan.cases() {
        let id = case.id();
        if case.entry.engines.and(plan.live).without(plan.known.excused(case, &id)).is_empty() {
            return Err(case.locate(Error::new(format!(
                "{id} can't be recorded: every selected engine is a known failure on it"
            ))));
        }
    }
    Ok(())
}

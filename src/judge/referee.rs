//! Lines up a case's sources, compares them, and says what the result is.

use std::io;

use super::bits::{self, BitsCoverage, BitsSource};
use super::expectations::Expectations;
use super::lineup::{Lineup, LineupResult};
use super::outcome::{Consensus, EngineError, HeldAgainst, KeywordInput, KnownMark, Outcome, Staleness, Status};
use crate::compare::files::SourceFiles;
use crate::compare::source::{EXPECT, GOLDEN};
use crate::engine::{Answer, Cause, Fault, Printed};
use crate::error::Result;
use crate::explain::difference::Difference;
use crate::normalise::{Normaliser, Reading};
use crate::output::transcript::Transcript;
use crate::plan::known::KnownSource;
use crate::plan::{Plan, PlannedSuite, SuiteId};
use crate::project::{ByEngine, EngineId, EngineSet};
use crate::suite::Case;

/// Judges one case.
pub struct Referee<'a> {
    plan: &'a Plan<'a>,
    planned: &'a PlannedSuite,
    case: Case<'a>,
    pub id: String,
    answers: &'a ByEngine<Answer>,
    /// The engines that were asked, and that no known failure excuses.
    pub trusted: EngineSet,
    /// False if a known failure says that `expect` is wrong.
    pub trusts_expect: bool,
}

impl<'a> Referee<'a> {
    pub fn new(plan: &'a Plan<'a>, suite: SuiteId, case: Case<'a>, answers: &'a ByEngine<Answer>) -> Self {
        let id = case.id();
        let trusted = answers.engines().without(plan.known.excused(case, &id));
        let trusts_expect = !plan.known.excuses_expect(case, &id);
        Self { plan, planned: plan.suite(suite), case, id, answers, trusted, trusts_expect }
    }

    /// The outcome that the gate gives.
    pub fn judge(self) -> Result<Outcome> {
        Ok(self.outcome(&self.expectations()?))
    }

    pub fn printed(&self, engine: EngineId) -> Option<&'a Printed> {
        self.answers.get(engine)?.as_ref().ok()
    }

    pub fn expectations(&self) -> Result<Expectations<'a>> {
        Expectations::of(self.plan.project, self.planned, self.case, &self.id, self.answers.engines())
    }

    /// Those of `engines` that printed, in order, then `expect`, then the golden.
    pub fn lineup<'s>(&'s self, engines: EngineSet, expectations: &'s Expectations) -> Lineup<'s> {
        let project = self.plan.project;
        let mut lineup = Lineup::of_equals(Vec::with_capacity(engines.len() + 2));
        for engine in engines.iter() {
            let Some(printed) = self.printed(engine) else { continue };
            if project.reference == Some(engine) {
                lineup.baseline = Some(lineup.sources.len());
            }
            lineup.sources.push(SourceFiles::of_engine(project.engine_name(engine), &printed.transcript));
        }
        let expect = expectations.expect.as_ref().filter(|_| self.trusts_expect);
        if expect.is_some() || expectations.golden.is_some() {
            lineup.baseline = Some(lineup.sources.len());
        }
        if let Some(lines) = expect {
            lineup.sources.push(SourceFiles::of_expect(lines));
        }
        if let Some(golden) = &expectations.golden {
            lineup.sources.push(golden.source(&self.planned.normaliser));
        }
        lineup
    }

    /// Compares the trusted engines with each other, and with `expectations`.
    pub fn compare(&self, expectations: &Expectations) -> io::Result<LineupResult> {
        let result = self.lineup(self.trusted, expectations).compare(&self.planned.normaliser)?;
        if result.differences.is_empty() {
            Ok(result)
        } else if self.match_format_1_record(expectations)? {
            self.compare_without_golden(expectations)
        } else if self.meet_expectations_on_own_maths(expectations)? {
            self.lineup(self.trusted, &Expectations::default()).compare(&self.planned.normaliser)
        } else {
            Ok(result)
        }
    }

    /// The golden and `expect` may hold the last bits of an engine's own maths library, which `--bits` has replaced.
    fn meet_expectations_on_own_maths(&self, expectations: &Expectations) -> io::Result<bool> {
        if expectations.golden.is_none() && expectations.expect.is_none() {
            return Ok(false);
        }
        let Some(answers) = bits::answers_on_own_maths(self.case, &self.bits_sources(self.trusted)) else {
            return Ok(false);
        };
        let referee = Referee { answers: &answers, id: self.id.clone(), trusted: answers.engines(), ..*self };
        Ok(referee.compare(expectations)?.differences.is_empty())
    }

    fn bits_sources(&self, engines: EngineSet) -> Vec<BitsSource<'a>> {
        engines.iter().filter_map(|engine| BitsSource::of(self.plan.project, engine, self.printed(engine)?)).collect()
    }

    /// Adds to `differences` those that only `--bits` sees. `None` unless `engines` ran on the shared maths library.
    pub fn compare_bits(
        &self,
        engines: EngineSet,
        differences: &mut Vec<Difference>,
    ) -> io::Result<Option<BitsCoverage>> {
        let project = self.plan.project;
        let sources = self.bits_sources(engines);
        if sources.is_empty() {
            return Ok(None);
        }
        let reference = project.reference.map(|engine| project.engine_name(engine));
        bits::compare(&sources, differences, reference, &self.planned.normaliser).map(Some)
    }

    fn add_bits(&self, outcome: &mut Outcome) {
        let in_lines = outcome.differences.len();
        match self.compare_bits(self.trusted, &mut outcome.differences) {
            Ok(coverage) => outcome.bits = coverage.map(Box::new),
            Err(error) => self.blame_trusted(&Cause::CouldNotCompare { text: error.to_string() }, outcome),
        }
        if outcome.differences.len() > in_lines {
            outcome.status = outcome.status.min(Status::Differ);
            outcome.consensus = None;
        }
    }

    fn compare_without_golden(&self, expectations: &Expectations) -> io::Result<LineupResult> {
        let mut lineup = self.lineup(self.trusted, expectations);
        lineup.sources.retain(|source| source.record.is_none());
        Lineup::of_equals(lineup.sources).compare(&self.planned.normaliser)
    }

    /// Whether the golden was recorded from outputs that were read in format 1's way, and the engines match it when
    /// theirs are read so too. Most such records match as they are, but rules may have left one that doesn't.
    fn match_format_1_record(&self, expectations: &Expectations) -> io::Result<bool> {
        let Some(golden) = &expectations.golden else { return Ok(false) };
        let printed = || self.trusted.iter().filter_map(|engine| self.printed(engine)).map(|one| &one.transcript);
        let was_one_text = printed().any(|transcript| !transcript.files.is_empty() || transcript.tmp.is_some());
        let had_json_lines = golden.record.facts.has_json_line_by_line(&self.planned.normaliser);
        if golden.record.has_files || !(was_one_text || had_json_lines) {
            return Ok(false);
        }
        let mut normaliser: Normaliser = self.planned.normaliser.clone();
        normaliser.reading = Reading::Format1;
        for transcript in printed() {
            let as_printed = Transcript::from(transcript.text_with_tmp_path()?);
            let sources = vec![SourceFiles::of_engine("the engine", &as_printed), golden.source(&normaliser)];
            if !Lineup::of_equals(sources).compare(&normaliser).is_ok_and(|result| result.differences.is_empty()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn outcome(&self, expectations: &Expectations) -> Outcome {
        let mut outcome = Outcome::passed(self.id.clone(), self.planned.id, self.case.entry.span.line);
        outcome.status = expectations.missing.unwrap_or(Status::Pass);
        outcome.stale = expectations.stale;
        outcome.number = self.plan.shard.map(|_| self.case.number);
        self.add_faults(&mut outcome);
        let baseline = self.compare_trusted(expectations, &mut outcome);
        self.add_bits(&mut outcome);
        self.compare_excused(baseline, expectations, &mut outcome);
        if outcome.status != Status::Pass {
            self.name_failed_engines(&mut outcome);
        }
        let is_held_against_a_record = expectations.golden.is_some() || expectations.expect.is_some();
        if outcome.status == Status::Error || (outcome.status == Status::Differ && is_held_against_a_record) {
            outcome.keyword_input = self.keyword_input();
        }
        outcome
    }

    fn add_faults(&self, outcome: &mut Outcome) {
        for (engine, answer) in self.answers.iter() {
            let Err(fault) = answer else { continue };
            let mut error = EngineError::new(self.plan.project.engine_name(engine), fault);
            let is_known_difference = fault.cause.is_wrong_refusal() && !self.trusted.contains(engine);
            if is_known_difference || self.plan.known.expects_fault(self.case, engine) {
                outcome.add_error(Status::Known, error);
                continue;
            }
            if !self.trusted.contains(engine) {
                error.note = Some("to allow that, add `error: true` to its known failure".into());
            }
            outcome.add_error(Status::Error, error);
        }
    }

    /// Gives the place, in the lineup, of the source that the others were held against.
    fn compare_trusted(&self, expectations: &Expectations, outcome: &mut Outcome) -> Option<usize> {
        let result = match self.compare(expectations) {
            Ok(result) => result,
            Err(error) => {
                outcome.status = Status::Error;
                self.blame_trusted(&Cause::CouldNotCompare { text: error.to_string() }, outcome);
                return None;
            }
        };
        if !result.has_text && !self.case.entry.allow_empty && self.case.entry.refused.is_none() {
            let cause = match result.normalised.iter().find(|lines| lines.dropped) {
                Some(lines) => Cause::AllDropped { rule: lines.by.to_string() },
                None => Cause::Blank,
            };
            self.blame_trusted(&cause, outcome);
        }
        let is_alone = self.answers.engines().len() == 1 && expectations.are_complete && expectations.golden.is_none();
        if let Some(file) = result.lone_file.filter(|_| is_alone && outcome.status == Status::Pass) {
            let text = format!("`expect` is only about stdout, and there is no golden or second engine for {file}");
            self.blame_trusted(&Cause::CouldNotCompare { text }, outcome);
        }
        outcome.lines = result.lines;
        outcome.normalised = result.normalised;
        if !result.differences.is_empty() {
            // The comparison stops reading once it has its answer.
            let first = self.trusted.iter().find_map(|engine| self.printed(engine));
            outcome.lines = first.and_then(|printed| printed.transcript.count_lines().ok()).unwrap_or(outcome.lines);
            outcome.unlisted_files = result.unlisted_files;
            if self.differs_only_by_rules(expectations) {
                outcome.stale = Some(Staleness::Rules);
                outcome.add_differences(Status::Stale, result.differences);
            } else {
                outcome.add_differences(Status::Differ, result.differences);
                outcome.consensus = self.consensus(outcome);
            }
        }
        Some(result.baseline)
    }

    /// Whether all but the golden agree, and that was recorded under rules which can't be made up for.
    fn differs_only_by_rules(&self, expectations: &Expectations) -> bool {
        expectations.golden.as_ref().is_some_and(|golden| !golden.record.facts.fits(&self.planned.normaliser))
            && self.compare_without_golden(expectations).is_ok_and(|result| result.differences.is_empty())
    }

    /// If the trusted engines differ from `expect` or the golden all together, and in nothing else.
    fn consensus(&self, outcome: &Outcome) -> Option<Consensus> {
        let mut against = HeldAgainst::Golden;
        for difference in &outcome.differences {
            let is_named = |engine| difference.sources.iter().any(|name| name == self.plan.project.engine_name(engine));
            match &*difference.against {
                EXPECT if difference.sources == [GOLDEN] => {}
                EXPECT if self.trusted.iter().all(is_named) => against = HeldAgainst::Expect,
                GOLDEN if self.trusted.iter().all(is_named) => {}
                _ => return None,
            }
        }
        (outcome.status == Status::Differ).then_some(Consensus { engines: self.trusted.len(), against })
    }

    fn blame_trusted(&self, cause: &Cause, outcome: &mut Outcome) {
        for engine in self.trusted.iter() {
            if let Some(printed) = self.printed(engine) {
                let fault = Fault::new(cause.clone(), printed.stderr.clone());
                outcome.add_error(Status::Error, EngineError::new(self.plan.project.engine_name(engine), &fault));
            }
        }
    }

    /// Compares each excused source with the trusted sources, on its own so that it can witness for none of them.
    /// `baseline` is the one that they found among themselves, so that it has no vote either.
    fn compare_excused(&self, baseline: Option<usize>, expectations: &Expectations, outcome: &mut Outcome) {
        let others_pass = !outcome.status.fails();
        for entry in self.plan.known.matching(self.case, &self.id) {
            let source = match self.plan.known.entries[entry].source {
                KnownSource::Expect => {
                    let Some(lines) = &expectations.expect else { continue };
                    SourceFiles::of_expect(lines)
                }
                KnownSource::Engine(engine) => {
                    let Some(answer) = self.answers.get(engine) else { continue };
                    let Ok(printed) = answer else {
                        outcome.known.push(KnownMark { entry, passed: false });
                        continue;
                    };
                    SourceFiles::of_engine(self.plan.project.engine_name(engine), &printed.transcript)
                }
            };
            let name = source.name;
            let mut lineup = self.lineup(self.trusted, expectations);
            let is_alone = lineup.sources.is_empty();
            lineup.baseline = lineup.baseline.or(baseline);
            lineup.sources.push(source);
            let differences = lineup.compare(&self.planned.normaliser).map(|result| result.differences);
            let agrees = !is_alone && differences.as_ref().is_ok_and(Vec::is_empty);
            let mut own = differences.unwrap_or_default();
            for difference in &mut own {
                difference.sources.retain(|source| source == name);
            }
            own.retain(|difference| !difference.sources.is_empty() && !outcome.differences.contains(difference));
            if !agrees && (others_pass || !own.is_empty()) {
                outcome.status = outcome.status.min(Status::Known);
                outcome.add_differences(Status::Known, own);
            }
            // On the shared maths library, a pass doesn't show that the failure is fixed on the engine's own.
            if !agrees || self.bits_sources(self.answers.engines()).is_empty() {
                outcome.known.push(KnownMark { entry, passed: agrees && others_pass });
            }
        }
    }

    fn name_failed_engines(&self, outcome: &mut Outcome) {
        for engine in self.answers.engines().iter() {
            let name = self.plan.project.engine_name(engine);
            let differs =
                outcome.differences.iter().flat_map(|difference| &difference.sources).any(|source| source == name);
            if differs || outcome.errors.iter().any(|error| error.engine == name) {
                outcome.failed_engines.push(name.into());
            }
            if differs && let Some(stderr) = self.printed(engine).and_then(|printed| printed.stderr.clone()) {
                outcome.stderr.push((name.into(), stderr));
            }
        }
    }

    /// An input such as `False`, if some engine gets it as JSON.
    fn keyword_input(&self) -> Option<KeywordInput> {
        let takes_json = |engine| self.plan.project.engine(engine).program().is_none();
        if !self.answers.engines().iter().any(takes_json) {
            return None;
        }
        let input = self.case.input();
        input
            .iter()
            .find_map(|(key, value)| Some(KeywordInput { key: (*key).into(), written: value.keyword()?.into() }))
    }
}

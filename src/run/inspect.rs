//! Looks into one case: its sources' lines side by side. Nothing found here changes an outcome.

use super::runner::Runner;
use crate::compare::files::{SourceFiles, parts};
use crate::compare::source::{EXPECT, GOLDEN};
use crate::engine::{Answer, Tracing};
use crate::error::Result;
use crate::explain::align::{AlignLimits, Alignment, align};
use crate::explain::difference::Difference;
use crate::explain::mark::Marked;
use crate::judge::expectations::Expectations;
use crate::judge::inspection::Inspection;
use crate::judge::outcome::Outcome;
use crate::judge::referee::Referee;
use crate::plan::known::KnownSource;
use crate::plan::{Plan, PlannedSuite, SuiteWork};
use crate::project::{ByEngine, EngineId, EngineSet};
use crate::schedule::{EngineTimes, Pool};
use crate::suite::Case;
use crate::text::printable;

/// A case that has been run and judged, with all that its engines printed.
pub(super) struct InspectedCase<'a> {
    pub plan: &'a Plan<'a>,
    pub planned: &'a PlannedSuite,
    pub case: Case<'a>,
    pub answers: ByEngine<Answer>,
    pub outcome: Outcome,
    pub times: EngineTimes,
}

impl<'a> InspectedCase<'a> {
    pub fn run(
        plan: &'a Plan,
        runner: &Runner,
        pool: &Pool,
        planned: &'a PlannedSuite,
        case: Case<'a>,
    ) -> Result<Self> {
        let engines = case.entry.engines.and(planned.engines);
        let work = SuiteWork { numbers: &[case.number], engines, ..planned.work() };
        let (answers, times) = runner.ask(pool, work, Tracing::Off)?;
        let outcome = Referee::new(plan, planned.id, case, &answers).judge()?;
        Ok(Self { plan, planned, case, answers, outcome, times })
    }

    fn referee(&self) -> Referee<'_> {
        Referee::new(self.plan, self.planned.id, self.case, &self.answers)
    }

    /// The engines that gave lines, the reference first.
    pub fn printers(&self) -> Vec<EngineId> {
        let printed = self.answers.iter().filter(|(_, answer)| answer.is_ok()).map(|(engine, _)| engine);
        self.plan.project.reference_first(printed.collect())
    }

    /// Those of them that could give a trace.
    pub fn able_to_trace(&self) -> EngineSet {
        let able = self.plan.project.engines_where(|config| config.can_trace(self.case.op()));
        able.and(self.printers().into_iter().collect())
    }

    /// Whether `engine` failed or differs, with a known failure or without.
    pub fn has_failed(&self, engine: EngineId) -> bool {
        let mut known_to_fail = self.outcome.known.iter().filter(|mark| !mark.passed);
        self.outcome.failed_engines.iter().any(|name| name == self.plan.project.engine_name(engine))
            || known_to_fail.any(|mark| self.plan.known.entries[mark.entry].source == KnownSource::Engine(engine))
    }

    /// Whether two engines' lines first differ in a number that isn't whole, as a maths library could make them.
    pub fn has_engines_differing_in_a_fraction(&self) -> bool {
        let printers = self.printers();
        let is_among = |difference: &Difference, engine| {
            difference.sources.iter().any(|name| name == self.plan.project.engine_name(engine))
        };
        self.outcome.differences.iter().filter(|difference| difference.is_in_a_fraction()).any(|difference| {
            let differing = printers.iter().filter(|&&engine| is_among(difference, engine)).count();
            (1..printers.len()).contains(&differing)
        })
    }

    /// Without `limits`, no lines are aligned.
    pub fn inspection(&self, limits: Option<AlignLimits>) -> Result<Inspection> {
        let project = self.plan.project;
        let referee = self.referee();
        let expectations = referee.expectations()?;
        let differences = &self.outcome.differences;
        let mut agreeing = Vec::new();
        for (name, is_there) in [(EXPECT, expectations.expect.is_some()), (GOLDEN, expectations.golden.is_some())] {
            if is_there && !differences.iter().flat_map(|difference| &difference.sources).any(|source| source == name) {
                agreeing.push(name);
            }
        }
        let sound = self.printers().into_iter().filter(|&engine| !self.has_failed(engine));
        agreeing.extend(sound.map(|engine| project.engine_name(engine)));
        let mut input = Vec::new();
        for (key, value) in self.case.input() {
            let mut field = format!("{key}=").into_bytes();
            value.write_json(&project.root, &mut field);
            input.push(Marked::none(&field).0.concat());
        }
        let mut refusals = Vec::new();
        for engine in self.printers() {
            let message = referee.printed(engine).and_then(|printed| printed.refusal.as_ref());
            refusals.extend(message.map(|message| printable(format!("{}: {message}", project.engine_name(engine)))));
        }
        let align = |difference| self.align(&referee, &expectations, difference, limits?);
        Ok(Inspection {
            op: printable(self.case.op()),
            input,
            agreeing: agreeing.into_iter().map(printable).collect(),
            refusals,
            alignments: differences.iter().map(align).collect(),
            is_traceable: self.able_to_trace().len() >= 2,
        })
    }

    /// The sources of the comparison, with `ends` among them even if a known failure excuses them.
    fn sources<'s>(
        &self,
        referee: &'s Referee,
        expectations: &'s Expectations,
        ends: [&str; 2],
    ) -> Vec<SourceFiles<'s>> {
        let excused_expect = expectations.expect.as_ref().filter(|_| !referee.trusts_expect && ends.contains(&EXPECT));
        let ends: EngineSet = ends.into_iter().filter_map(|name| self.plan.project.engine_named(name).ok()).collect();
        let mut sources = referee.lineup(referee.trusted.or(ends), expectations).sources;
        sources.extend(excused_expect.map(SourceFiles::of_expect));
        sources
    }

    fn align(
        &self,
        referee: &Referee,
        expectations: &Expectations,
        difference: &Difference,
        limits: AlignLimits,
    ) -> Option<Alignment> {
        let project = self.plan.project;
        let normaliser = &self.planned.normaliser;
        if !difference.is_in_lines() {
            return None;
        }
        let ends = [&*difference.against, &*difference.sources[0]];
        let all = parts(&self.sources(referee, expectations, ends), normaliser).ok()?;
        let part = all.parts.iter().find(|part| part.name.as_deref() == difference.file.as_deref())?;
        let mut sources = part.sources(normaliser, Some(ends)).ok()?;
        // The first that has them gives the exact values for a golden.
        let reference = project.reference.map(|engine| project.engine_name(engine));
        sources.sort_by_key(|source| Some(source.name) != reference);
        align(sources, difference, normaliser, limits).ok()
    }

    /// The number of the first line of `engine`'s stdout that differs from `other`'s.
    pub fn first_differing_line(&self, engine: EngineId, other: EngineId) -> Result<Option<u64>> {
        let referee = self.referee();
        let expectations = referee.expectations()?;
        let names = [engine, other].map(|engine| self.plan.project.engine_name(engine));
        let sources = self.sources(&referee, &expectations, names);
        let [own, other] = names.map(|name| sources.iter().position(|source| source.name == name).expect("it printed"));
        let comparison = parts(&sources, &self.planned.normaliser)?.parts[0].compare(&self.planned.normaliser)?;
        let in_lines = comparison.divergence(own, other).filter(|divergence| divergence.offset.is_none());
        Ok(in_lines.map(|divergence| divergence.excerpts[own].number))
    }
}

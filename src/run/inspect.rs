//! Looks into one case: its lines side by side, then its traces. Nothing found here changes an outcome.

use std::time::Instant;

use super::judge::{Referee, Standards};
use super::outcome::{Outcome, Summary, Time};
use super::plan::Plan;
use super::pool::{Part, Pool};
use super::tally::Tally;
use super::{Options, Report, trace};
use crate::compare::compare;
use crate::compare::source::{EXPECT, GOLDEN, Source};
use crate::engine::Answer;
use crate::engine::prepare::Built;
use crate::error::Result;
use crate::explain::align::mark::Marked;
use crate::explain::align::{Alignment, align};
use crate::explain::difference::Difference;
use crate::normalise::Normaliser;
use crate::project::EngineSet;
use crate::suite::Case;
use crate::text::printable;

/// What a case's outcome leaves out.
#[derive(Debug)]
pub struct Inspection {
    pub op: String,
    /// Each as `key=JSON`, printable.
    pub input: Vec<String>,
    /// The baseline, and the sources that agree with it.
    pub agreeing: Vec<String>,
    /// One for each of the outcome's differences; `None` if its lines can't be read to the end.
    pub alignments: Vec<Option<Alignment>>,
}

/// A case that has been run and judged, with all that its sources printed.
pub(super) struct Judged<'a> {
    pub plan: &'a Plan<'a>,
    pub case: Case<'a>,
    pub answers: Vec<Option<Answer>>,
    pub outcome: Outcome,
    standards: Standards<'a>,
    times: Vec<Time>,
}

/// The gate for `plan`'s one case, after which `report` also hears of its inspection and traces.
pub fn diff(plan: &Plan, options: Options, report: &mut dyn Report) -> Result<Summary> {
    let (_, case) = plan.only_case()?;
    plan.require_comparisons()?;
    let (built, started) = (plan.build(options.workshop)?, Instant::now());
    let pool = Pool::new(plan.project, built.engines()?, options.jobs);
    pool.check(&plan.parts())?;
    let judged = Judged::new(plan, &pool, 0, case)?;
    let mut tally = Tally::new(plan.header(&built)?, report);
    tally.push(judged.outcome.clone())?;
    let tracer = trace::Tracer::new(&built, &pool, &judged);
    let summary = tally.finish(pool.close(), judged.times.clone(), started.elapsed())?;
    report.inspection(&judged.outcome, &judged.inspect())?;
    report.traces(&judged.outcome, &tracer.trace(report.wants_plots()))?;
    report.finish(&summary)?;
    Ok(summary)
}

/// Runs again the cases of `outcomes` that could give traces to compare, and tells `report` what it finds.
///
/// The verdict has been given, so a case that can't be run again, or that now differs otherwise, is just left out.
pub(super) fn revisit(
    plan: &Plan,
    built: &Built,
    jobs: usize,
    outcomes: &[Outcome],
    report: &mut dyn Report,
) -> Result<()> {
    let engines = outcomes.iter().fold(EngineSet::default(), |all, outcome| all.or(plan.suites[outcome.suite].engines));
    let Ok(engines) = built.apart(engines) else { return Ok(()) };
    let pool = Pool::new(plan.project, engines, jobs);
    // Finding out that an op has no trace takes new processes, so it is done once.
    let mut untraced = Vec::new();
    for outcome in outcomes {
        let planned = &plan.suites[outcome.suite];
        let mut cases = planned.selected.iter().map(|&number| planned.suite.case(number));
        let case = cases.find(|case| case.id() == outcome.id).expect("an outcome is of a selected case");
        if pool.able_to_trace(case, case.entry.engines.and(planned.engines)).len() >= 2
            && let Ok(judged) = Judged::new(plan, &pool, outcome.suite, case)
            && judged.outcome.differences == outcome.differences
        {
            report.inspection(outcome, &judged.inspect())?;
            if !untraced.contains(&case.op()) {
                let traces = trace::Tracer::new(built, &pool, &judged).trace(true);
                untraced.extend((traces.pairs.is_empty() && traces.errors.is_empty()).then_some(case.op()));
                report.traces(outcome, &traces)?;
            }
        }
    }
    pool.close();
    Ok(())
}

impl<'a> Judged<'a> {
    fn new(plan: &'a Plan<'a>, pool: &Pool, part: usize, case: Case<'a>) -> Result<Self> {
        let engines = case.entry.engines.and(plan.suites[part].engines);
        let (answers, times) = pool.ask_timed(Part { suite: case.suite, numbers: &[case.number], engines }, false)?;
        let (referee, id) = (Referee::new(plan), case.id());
        let standards = referee.standards(part, case, &id)?;
        Ok(Self {
            plan,
            case,
            outcome: referee.outcome(part, case, id, &answers, &standards),
            answers,
            standards,
            times,
        })
    }

    /// The engines that gave lines, the reference first.
    pub fn printers(&self) -> Vec<usize> {
        let printed = (0..self.answers.len()).filter(|&engine| matches!(self.answers[engine], Some(Ok(_))));
        self.plan.project.reference_first(printed.collect())
    }

    pub fn is_odd(&self, engine: usize) -> bool {
        let mut failing = self.outcome.known.iter().filter(|mark| !mark.passed);
        self.outcome.odd.iter().any(|name| name == self.plan.project.engine_name(engine))
            || failing.any(|mark| self.plan.known.entries[mark.entry].engine == engine)
    }

    fn inspect(&self) -> Inspection {
        let project = self.plan.project;
        let standards = [(EXPECT, self.standards.expect.is_some()), (GOLDEN, self.standards.golden.is_some())];
        let differs = |name: &str| self.outcome.differences.iter().any(|one| one.sources.iter().any(|odd| odd == name));
        let standards = standards.into_iter().filter(|&(name, is_there)| is_there && !differs(name));
        let engines = self.printers().into_iter().filter(|&engine| !self.is_odd(engine));
        let agreeing = standards.map(|(name, _)| name).chain(engines.map(|engine| project.engine_name(engine)));
        let input = self.case.input().into_iter().map(|(key, value)| {
            let mut field = format!("{key}=").into_bytes();
            value.write_json(&project.root, &mut field);
            Marked::none(&field).0.concat()
        });
        Inspection {
            op: printable(self.case.op()),
            input: input.collect(),
            agreeing: agreeing.map(printable).collect(),
            alignments: self.outcome.differences.iter().map(|difference| self.align(difference)).collect(),
        }
    }

    /// The sources of the comparison, with `ends` among them even if a known failure excuses them.
    fn sources<'s>(&'s self, referee: &'s Referee, ends: [&str; 2]) -> Vec<Source<'s>> {
        let ends: EngineSet = ends.into_iter().filter_map(|name| self.plan.project.engine(name).ok()).collect();
        let engines = referee.trusted(self.case, &self.outcome.id, &self.answers).or(ends);
        referee.lineup(self.outcome.suite, engines, &self.answers, &self.standards).sources
    }

    fn normaliser(&self) -> &Normaliser {
        &self.plan.suites[self.outcome.suite].normaliser
    }

    fn align(&self, difference: &Difference) -> Option<Alignment> {
        let referee = Referee::new(self.plan);
        let mut sources = self.sources(&referee, [&difference.against, &difference.sources[0]]);
        // The first that has them gives the exact values for a golden.
        let reference = self.plan.project.reference().map(|engine| self.plan.project.engine_name(engine));
        sources.sort_by_key(|source| Some(source.name) != reference);
        align(sources, difference, self.normaliser()).ok()
    }

    /// The number of the first line of `engine` that differs from `other`'s.
    pub fn parting(&self, engine: usize, other: usize) -> Result<Option<u64>> {
        let (referee, names) = (Referee::new(self.plan), [engine, other].map(|at| self.plan.project.engine_name(at)));
        let mut sources = self.sources(&referee, names);
        let [own, other] = names.map(|name| sources.iter().position(|source| source.name == name).expect("it printed"));
        let comparison = compare(&mut sources, self.normaliser())?;
        Ok(comparison.divergence(own, other).map(|parting| parting.excerpts[own].number))
    }
}

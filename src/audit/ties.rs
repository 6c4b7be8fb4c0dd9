//! Finds the exact numbers that come nearest to being rounded the other way, and the drift that rounding hides.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;

use serde::Serialize;

use super::rerun::Auditor;
use super::result::{AuditResult, Failures};
use crate::compare::source::Source;
use crate::engine::{Answer, Tracing};
use crate::error::{Context, Result};
use crate::judge::outcome::{EngineError, Status};
use crate::judge::referee::{Expectations, Referee};
use crate::normalise::Normaliser;
use crate::normalise::exact::narrowest_window;
use crate::normalise::line::{Line, Mark};
use crate::normalise::token::ulps;
use crate::plan::SuiteId;
use crate::plan::{Plan, PlannedSuite};
use crate::project::ByEngine;
use crate::suite::Case;

const LISTED: usize = 10;

#[derive(Serialize)]
pub struct Ties {
    #[serde(flatten)]
    pub all: Census,
    pub suites: Vec<SuiteTies>,
}

#[derive(Serialize)]
pub struct SuiteTies {
    pub suite: String,
    #[serde(flatten)]
    pub census: Census,
}

/// What is known of some exact numbers. One that several engines print in the same place counts once.
#[derive(Clone, Default, Serialize)]
pub struct Census {
    pub numbers: u64,
    /// Those so near a tie that they are read as that tie.
    pub ties: u64,
    /// Those whose value isn't the same in every engine, though its rounded text is.
    pub drifting: u64,
    /// Cases that fail the gate. Their lines may not match up, so drift isn't measured there.
    pub differing_cases: u64,
    /// The ties, and the other numbers, that are nearest to a boundary.
    pub nearest_ties: Vec<Near>,
    pub nearest: Vec<Near>,
    /// The largest in ulps, leaving out numbers that are zero but for noise: there an ulp is next to nothing.
    pub largest_drift: Option<Drift>,
    /// The largest in size, of all numbers.
    pub widest_drift: Option<Drift>,
}

#[derive(Clone, Serialize)]
pub struct Near {
    pub case: Arc<str>,
    pub line: u64,
    pub engine: Arc<str>,
    pub value: f64,
    pub places: usize,
    /// From the nearest tie.
    pub distance: f64,
    /// From where its rounded text would change, which is just off the tie.
    pub margin: f64,
}

#[derive(Clone, Serialize)]
pub struct Drift {
    pub case: Arc<str>,
    pub line: u64,
    pub engines: [Arc<str>; 2],
    pub values: [f64; 2],
    pub ulps: u64,
    pub gap: f64,
}

/// An exact number as one engine printed it.
#[derive(Clone, Copy)]
struct Printing<'a> {
    engine: &'a Arc<str>,
    number: u64,
    line: &'a Line,
    mark: &'a Mark,
}

struct Counted {
    suite: SuiteId,
    case: Arc<str>,
    census: Census,
    errors: Vec<EngineError>,
}

pub fn audit(&Auditor { plan, runner }: &Auditor) -> Result<AuditResult<Ties>> {
    let names = plan.live.iter().map(|engine| (engine, plan.project.engine_name(engine).into())).collect();
    let empty = |planned: &PlannedSuite| SuiteTies { suite: planned.suite.name.to_string(), census: Census::default() };
    let mut suites: Vec<SuiteTies> = plan.suites.iter().map(empty).collect();
    let mut failures = Failures::default();
    let count = |suite, case: Case, answers: &mut ByEngine<Answer>| count_case(plan, &names, suite, case, answers);
    runner.run(runner.pool(), &plan.work(), Tracing::Off, count, |counted| {
        suites[counted.suite.place()].census.add(counted.census);
        for error in counted.errors {
            failures.add(Some(counted.case.to_string()), error);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    failures.add_all(runner.close(runner.pool()));
    let mut all = Census::default();
    for suite in &suites {
        all.add(suite.census.clone());
    }
    Ok(AuditResult::measured(Ties { all, suites }, failures))
}

fn count_case(
    plan: &Plan,
    names: &ByEngine<Arc<str>>,
    suite: SuiteId,
    case: Case,
    answers: &ByEngine<Answer>,
) -> Result<Counted> {
    let referee = Referee::new(plan, suite, case, answers);
    let outcome = referee.outcome(&Expectations::default());
    let id: Arc<str> = outcome.id.into();
    let mut errors = outcome.errors;
    errors.retain(|error| {
        !plan.project.engine_named(&error.engine).is_ok_and(|engine| plan.known.expects_fault(case, engine))
    });
    let source = |engine| Some((&names[engine], Source::new(&names[engine], referee.printed(engine)?.output.lines())));
    let mut sources: Vec<_> = referee.trusted.iter().filter_map(source).collect();
    let mut census = Census { differing_cases: (outcome.status == Status::Differ).into(), ..Census::default() };
    if errors.is_empty() {
        census.read(&id, &mut sources, &plan.suite(suite).normaliser).context(|| &id)?;
    }
    Ok(Counted { suite, case: id, census, errors })
}

impl Census {
    /// Counts one case's numbers, reading its engines' lines side by side.
    fn read(
        &mut self,
        case: &Arc<str>,
        sources: &mut [(&Arc<str>, Source)],
        normaliser: &Normaliser,
    ) -> io::Result<()> {
        loop {
            sources.iter_mut().try_for_each(|(_, source)| source.advance(normaliser, |_| {}).map(drop))?;
            if sources.iter().all(|(_, source)| source.line().is_none()) {
                return Ok(());
            }
            let mut printings = Vec::new();
            for (engine, source) in &*sources {
                let Some(line) = source.line() else { continue };
                printings.extend(line.marks.iter().map(|mark| Printing {
                    engine,
                    number: source.number(),
                    line,
                    mark,
                }));
            }
            printings.sort_by_key(Printing::place);
            printings.chunk_by(|one, next| one.place() == next.place()).for_each(|alike| self.count(case, alike));
        }
    }

    fn count(&mut self, case: &Arc<str>, alike: &[Printing]) {
        self.numbers += 1;
        let finite = || alike.iter().filter(|printing| printing.mark.value.is_finite());
        let measured = finite().map(|printing| (printing, printing.mark.tie_distance(printing.line)));
        let Some((nearest, distance)) =
            measured.min_by(|(_, one), (_, other)| one.to_boundary.total_cmp(&other.to_boundary))
        else {
            return;
        };
        let Mark { value, places, tie, .. } = *nearest.mark;
        self.ties += u64::from(tie.is_some());
        let near = Near {
            case: case.clone(),
            line: nearest.number,
            engine: nearest.engine.clone(),
            value,
            places,
            distance: distance.to_tie,
            margin: distance.to_boundary,
        };
        list(if tie.is_some() { &mut self.nearest_ties } else { &mut self.nearest }, near);

        let by_value = |one: &&Printing, other: &&Printing| one.mark.value.total_cmp(&other.mark.value);
        let ends = [finite().min_by(by_value), finite().max_by(by_value)].map(|end| end.unwrap_or(nearest));
        let values @ [low, high] = ends.map(|end| end.mark.value);
        if low < high && self.differing_cases == 0 {
            self.drifting += 1;
            let (line, engines) = (ends[0].number, ends.map(|end| end.engine.clone()));
            let drift = Drift { case: case.clone(), line, engines, values, ulps: ulps(low, high), gap: high - low };
            let is_zero = low.abs().max(high.abs()) < narrowest_window(places);
            self.weigh((!is_zero).then(|| drift.clone()), Some(drift));
        }
    }

    /// Of equals, the first stays.
    fn weigh(&mut self, largest: Option<Drift>, widest: Option<Drift>) {
        self.largest_drift = largest.into_iter().chain(self.largest_drift.take()).max_by_key(|drift| drift.ulps);
        self.widest_drift = widest.into_iter().chain(self.widest_drift.take()).max_by(|a, b| a.gap.total_cmp(&b.gap));
    }

    fn add(&mut self, later: Self) {
        self.numbers += later.numbers;
        self.ties += later.ties;
        self.drifting += later.drifting;
        self.differing_cases += later.differing_cases;
        later.nearest_ties.into_iter().for_each(|near| list(&mut self.nearest_ties, near));
        later.nearest.into_iter().for_each(|near| list(&mut self.nearest, near));
        self.weigh(later.largest_drift, later.widest_drift);
    }
}

fn list(nearest: &mut Vec<Near>, near: Near) {
    let at = nearest.partition_point(|listed| listed.margin <= near.margin);
    if at < LISTED {
        nearest.truncate(LISTED - 1);
        nearest.insert(at, near);
    }
}

impl<'a> Printing<'a> {
    /// Where it stands in its line, and how it reads there.
    fn place(&self) -> (usize, &'a [u8]) {
        (self.mark.span.start, &self.line.text[self.mark.span.clone()])
    }
}

//! Finds the exact numbers that come nearest to being rounded the other way, and the drift that rounding hides.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;

use serde::Serialize;

use super::rerun::Auditor;
use super::result::{AuditResult, EngineFailures};
use crate::compare::files::parts;
use crate::compare::source::Source;
use crate::engine::{Answer, Tracing};
use crate::error::{ErrorContext, Result};
use crate::judge::expectations::Expectations;
use crate::judge::outcome::{EngineError, Status};
use crate::judge::referee::Referee;
use crate::normalise::Normaliser;
use crate::normalise::exact::narrowest_window;
use crate::normalise::line::{Line, Mark};
use crate::normalise::token::ulps;
use crate::plan::{Plan, PlannedSuite, SuiteId};
use crate::project::{ByEngine, Project};
use crate::run::Stages;
use crate::suite::Case;

const LISTED: usize = 10;

#[derive(Serialize)]
pub struct TieFindings {
    #[serde(flatten)]
    pub all: TieStats,
    pub suites: Vec<SuiteTies>,
}

#[derive(Serialize)]
pub struct SuiteTies {
    pub suite: String,
    #[serde(flatten)]
    pub stats: TieStats,
}

/// What is known of some exact numbers. One that several engines print in the same place counts once.
#[derive(Clone, Default, Serialize)]
pub struct TieStats {
    pub numbers: u64,
    /// Those so near a tie that they are read as that tie.
    pub ties: u64,
    /// Those whose value isn't the same in every engine, though its rounded text is.
    pub drifting: u64,
    /// Cases that fail the gate. Their lines may not match up, so drift isn't measured there.
    pub differing_cases: u64,
    /// The ties, and the other numbers, that are nearest to a boundary.
    pub nearest_ties: Vec<NearTie>,
    pub nearest: Vec<NearTie>,
    /// The largest in ulps, leaving out numbers that are zero but for noise: there an ulp is next to nothing.
    pub largest_drift: Option<Drift>,
    /// The largest in size, of all numbers.
    pub widest_drift: Option<Drift>,
}

#[derive(Clone, Serialize)]
pub struct NearTie {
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
struct EngineNumber<'a> {
    engine: &'a Arc<str>,
    line_number: u64,
    line: &'a Line,
    mark: &'a Mark,
}

/// The lines that one engine printed for a case.
struct EngineLines<'a> {
    engine: &'a Arc<str>,
    source: Source<'a>,
}

struct CaseStats {
    suite: SuiteId,
    case: Arc<str>,
    stats: TieStats,
    errors: Vec<EngineError>,
}

pub fn audit(_project: &Project, stages: Stages) -> Result<AuditResult<TieFindings>> {
    let mut suites = Vec::new();
    let mut failures = EngineFailures::default();
    Auditor::for_each_stage(stages, |auditor| {
        suites.extend(count_stage(auditor, &mut failures)?);
        Ok(())
    })?;
    let mut all = TieStats::default();
    for suite in &suites {
        all.add(suite.stats.clone());
    }
    Ok(AuditResult::measured(TieFindings { all, suites }, failures))
}

fn count_stage(&Auditor { plan, runner }: &Auditor, failures: &mut EngineFailures) -> Result<Vec<SuiteTies>> {
    let names = plan.live.iter().map(|engine| (engine, plan.project.engine_name(engine).into())).collect();
    let empty =
        |planned: &PlannedSuite| SuiteTies { suite: planned.suite.name.to_string(), stats: TieStats::default() };
    let mut suites: Vec<SuiteTies> = plan.suites.iter().map(empty).collect();
    let count = |suite, case: Case, answers: &mut ByEngine<Answer>| count_case(plan, &names, suite, case, answers);
    runner.run(runner.pool(), &plan.work(), Tracing::Off, count, |counted| {
        suites[counted.suite.place()].stats.add(counted.stats);
        for error in counted.errors {
            failures.add(Some(counted.case.to_string()), error);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    failures.add_all(runner.close(runner.pool()));
    Ok(suites)
}

fn count_case(
    plan: &Plan,
    names: &ByEngine<Arc<str>>,
    suite: SuiteId,
    case: Case,
    answers: &ByEngine<Answer>,
) -> Result<CaseStats> {
    let referee = Referee::new(plan, suite, case, answers);
    let outcome = referee.outcome(&Expectations::default());
    let id: Arc<str> = outcome.id.into();
    let mut errors = outcome.errors;
    errors.retain(|error| {
        !plan.project.engine_named(&error.engine).is_ok_and(|engine| plan.known.expects_fault(case, engine))
    });
    let mut stats = TieStats { differing_cases: (outcome.status == Status::Differ).into(), ..TieStats::default() };
    if errors.is_empty() {
        let normaliser = &plan.suite(suite).normaliser;
        let printers: Vec<_> = referee.trusted.iter().filter(|&engine| referee.printed(engine).is_some()).collect();
        let nothing_else = Expectations::default();
        for part in parts(&referee.lineup(referee.trusted, &nothing_else).sources, normaliser)?.parts {
            let mut sources = part.sources(normaliser, None)?;
            if part.is_binary_file(normaliser, &mut sources)? {
                continue;
            }
            let engines = part.holders.iter().map(|holder| &names[printers[holder.place]]);
            let mut lines: Vec<_> =
                engines.zip(sources).map(|(engine, source)| EngineLines { engine, source }).collect();
            stats.read(&id, &mut lines, normaliser).context(|| &id)?;
        }
    }
    Ok(CaseStats { suite, case: id, stats, errors })
}

impl TieStats {
    /// Counts one case's numbers, reading its engines' lines side by side.
    fn read(&mut self, case: &Arc<str>, sources: &mut [EngineLines], normaliser: &Normaliser) -> io::Result<()> {
        loop {
            for lines in sources.iter_mut() {
                lines.source.advance(normaliser, |_| {})?;
            }
            if sources.iter().all(|lines| lines.source.line().is_none()) {
                return Ok(());
            }
            let mut numbers = Vec::new();
            for EngineLines { engine, source } in &*sources {
                let Some(line) = source.line() else { continue };
                for mark in &line.marks {
                    numbers.push(EngineNumber { engine, line_number: source.number(), line, mark });
                }
            }
            numbers.sort_by_key(EngineNumber::place);
            for alike in numbers.chunk_by(|one, next| one.place() == next.place()) {
                self.count(case, alike);
            }
        }
    }

    /// Counts one number. `alike` has it as each engine printed it.
    fn count(&mut self, case: &Arc<str>, alike: &[EngineNumber]) {
        self.numbers += 1;
        let finite = || alike.iter().filter(|number| number.mark.value.is_finite());
        let measured = finite().map(|number| (number, number.mark.tie_distance(number.line)));
        let Some((nearest, distance)) =
            measured.min_by(|(_, one), (_, other)| one.to_boundary.total_cmp(&other.to_boundary))
        else {
            return;
        };
        let Mark { value, places, tie, .. } = *nearest.mark;
        self.ties += u64::from(tie.is_some());
        let near = NearTie {
            case: case.clone(),
            line: nearest.line_number,
            engine: nearest.engine.clone(),
            value,
            places,
            distance: distance.to_tie,
            margin: distance.to_boundary,
        };
        if tie.is_some() {
            keep_if_near(&mut self.nearest_ties, near);
        } else {
            keep_if_near(&mut self.nearest, near);
        }

        let by_value = |one: &&EngineNumber, other: &&EngineNumber| one.mark.value.total_cmp(&other.mark.value);
        let lowest = finite().min_by(by_value).unwrap_or(nearest);
        let highest = finite().max_by(by_value).unwrap_or(nearest);
        let low = lowest.mark.value;
        let high = highest.mark.value;
        if low < high && self.differing_cases == 0 {
            self.drifting += 1;
            let drift = Drift {
                case: case.clone(),
                line: lowest.line_number,
                engines: [lowest.engine.clone(), highest.engine.clone()],
                values: [low, high],
                ulps: ulps(low, high),
                gap: high - low,
            };
            let is_zero = low.abs().max(high.abs()) < narrowest_window(places);
            if !is_zero {
                self.keep_if_largest(&drift);
            }
            self.keep_if_widest(&drift);
        }
    }

    fn keep_if_largest(&mut self, drift: &Drift) {
        if self.largest_drift.as_ref().is_none_or(|largest| drift.ulps > largest.ulps) {
            self.largest_drift = Some(drift.clone());
        }
    }

    fn keep_if_widest(&mut self, drift: &Drift) {
        if self.widest_drift.as_ref().is_none_or(|widest| drift.gap > widest.gap) {
            self.widest_drift = Some(drift.clone());
        }
    }

    fn add(&mut self, later: Self) {
        self.numbers += later.numbers;
        self.ties += later.ties;
        self.drifting += later.drifting;
        self.differing_cases += later.differing_cases;
        for near in later.nearest_ties {
            keep_if_near(&mut self.nearest_ties, near);
        }
        for near in later.nearest {
            keep_if_near(&mut self.nearest, near);
        }
        if let Some(drift) = &later.largest_drift {
            self.keep_if_largest(drift);
        }
        if let Some(drift) = &later.widest_drift {
            self.keep_if_widest(drift);
        }
    }
}

/// Keeps `nearest` sorted by margin, and no longer than [`LISTED`].
fn keep_if_near(nearest: &mut Vec<NearTie>, near: NearTie) {
    let at = nearest.partition_point(|listed| listed.margin <= near.margin);
    if at < LISTED {
        nearest.truncate(LISTED - 1);
        nearest.insert(at, near);
    }
}

impl<'a> EngineNumber<'a> {
    /// Where it stands in its line, and how it reads there.
    fn place(&self) -> (usize, &'a [u8]) {
        (self.mark.span.start, &self.line.text[self.mark.span.clone()])
    }
}

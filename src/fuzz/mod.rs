//! Makes new inputs for a suite, compares the live engines on them, and shrinks the first that parts them.
//!
//! Inputs depend on the seed alone and are judged in order, so the number of jobs changes no finding.

mod domain;
mod draw;
pub mod paste;
mod range;
pub mod save;
mod shape;
mod shrink;
mod trial;

use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::error::{Error, Exit, Result};
use crate::judge::outcome::{EngineError, NormalisedLines, Outcome};
use crate::plan::known::KnownFailures;
use crate::plan::{Goldens, Plan, RunRequest, SuiteId};
use crate::project::value::Fields;
use crate::project::{EngineSet, Project};
use crate::run::tally::add_normalised;
use crate::run::{Runner, RunnerOptions};
use crate::suite::Suite;
use crate::suite::load::{self, SuitePath};
use crate::suite::select::Filters;
use draw::InputGenerator;
use paste::NewCase;
use shape::{Input, Shape, Survey};
pub use trial::Kind;
use trial::{Bench, Seen, Verdict};

/// Batches start small, so that an early finding comes at once, and grow until their edges cost nothing.
const FIRST_BATCH: usize = 256;
const LARGEST_BATCH: usize = 16_384;
/// Large inputs come in smaller batches.
const BATCH_BYTES: usize = 16 << 20;
/// The most that an engine gets for each step of shrinking a hang. The result is checked under its real timeout.
const HANG_WHILE_SHRINKING: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Search {
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub engines: EngineSet,
    /// Engines that are fuzzed in spite of their known failures.
    pub insisted: EngineSet,
}

/// What a search came to.
#[derive(Default)]
pub struct Fuzzed {
    pub shapes: Vec<Explored>,
    /// Each op and engine that was left out for a known failure.
    pub known: Vec<(String, String)>,
    /// The ops of cases that were passed over for want of a second engine.
    pub lonely: Vec<String>,
    pub left_out: Vec<String>,
    pub excused: Vec<NormalisedLines>,
    /// Whether it ended for want of new inputs.
    pub exhausted: bool,
    pub finding: Option<Finding>,
    /// What engines did wrong after their last case.
    pub faults: Vec<EngineError>,
    pub elapsed: Duration,
}

/// One shape of input, and how it fared.
#[derive(Serialize)]
pub struct Explored {
    pub op: String,
    pub engines: Vec<String>,
    /// Each input's domain, in words.
    pub domains: indexmap::IndexMap<String, String>,
    #[serde(flatten)]
    pub counts: Counts,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub tried: u64,
    pub agreed: u64,
    pub refused: u64,
    pub blank: u64,
}

pub struct Finding {
    pub kind: Kind,
    pub op: String,
    pub case: NewCase,
    /// The input before it was shrunk.
    pub original: Fields,
    pub outcome: Outcome,
    /// Whether it happened again on engines that had just started.
    pub repeats: bool,
}

impl Fuzzed {
    pub fn counts(&self) -> Counts {
        let sum = |count: fn(&Counts) -> u64| self.shapes.iter().map(|shape| count(&shape.counts)).sum();
        Counts {
            tried: sum(|counts| counts.tried),
            agreed: sum(|counts| counts.agreed),
            refused: sum(|counts| counts.refused),
            blank: sum(|counts| counts.blank),
        }
    }

    /// Counts a verdict, and hands back a finding.
    fn count(&mut self, shape: usize, verdict: Verdict) -> Option<Box<Seen>> {
        let counts = &mut self.shapes[shape].counts;
        counts.tried += 1;
        match verdict {
            Verdict::Agreed(excused) => {
                counts.agreed += 1;
                add_normalised(&mut self.excused, &excused);
            }
            Verdict::Refused => counts.refused += 1,
            Verdict::Blank => counts.blank += 1,
            Verdict::Found(seen) => return Some(seen),
        }
        None
    }

    pub fn exit(&self) -> Result<Exit> {
        if self.finding.is_some() || !self.faults.is_empty() {
            return Ok(Exit::Fails);
        }
        if self.counts().agreed == 0 {
            return Err(Error::new("nothing was compared: on every input, the engines refused or printed nothing")
                .help("see that `parity run` passes, then narrow the domains with a `fuzz:` block in the suite"));
        }
        Ok(Exit::Holds)
    }
}

/// The suite called `name`.
pub fn find(project: &Project, name: &str) -> Result<SuitePath> {
    let mut suites = load::find(project)?;
    match suites.iter().position(|found| found.name == name) {
        Some(at) => Ok(suites.swap_remove(at)),
        None => {
            Err(Error::new(format!("there is no suite `{name}`"))
                .nearest(name, suites.iter().map(|found| &*found.name)))
        }
    }
}

/// Fuzzes the suite, and calls `advance` for each input that is judged.
pub fn fuzz(
    project: &Project,
    found: &SuitePath,
    search: Search,
    options: &RunnerOptions,
    advance: &dyn Fn(),
) -> Result<Fuzzed> {
    let mut plan =
        Plan::new(project, &RunRequest::new(Filters::new(&[&found.name]), search.engines, Goldens::LeaveOut))?;
    // A filter also selects the suites in a folder of that name.
    plan.suites.retain(|planned| *planned.suite.name == found.name);
    plan.suites[0].id = SuiteId::FIRST;
    let suite = &plan.suites[0].suite;
    let Survey { shapes, excused, lonely } = Survey::new(&plan, suite, search.insisted)?;
    plan.live = shapes.iter().fold(EngineSet::default(), |live, shape| live.or(shape.engines));
    plan.suites[0].engines = plan.live;
    let suite = &plan.suites[0].suite;
    plan.known = KnownFailures::default();
    let mut fuzzed = Fuzzed {
        shapes: shapes.iter().map(|shape| explored(project, suite, shape)).collect(),
        known: excused,
        lonely: lonely.into_iter().collect(),
        left_out: project.names_in(project.all_engines().without(search.engines)),
        ..Fuzzed::default()
    };

    let runner = Runner::for_plan(&plan, options)?;
    let started = Instant::now();
    let pool = runner.new_pool()?.stopping_at_breakdowns();
    let bare = Suite { entries: Vec::new(), defaults: Vec::new(), ..suite.clone() };
    let bench = Bench { plan: &plan, runner: &runner, pool: &pool, shapes: &shapes, bare: &bare, timeout: None };
    if let Some(seen) = seek(&bench, search, &mut fuzzed, advance)? {
        fuzzed.finding = Some(settle(&bench, *seen, search.seed)?);
    }
    fuzzed.faults = runner.close(&pool);
    fuzzed.elapsed = started.elapsed();
    Ok(fuzzed)
}

fn explored(project: &Project, suite: &Suite, shape: &Shape) -> Explored {
    let mut domains = indexmap::IndexMap::new();
    shape.domains.iter().for_each(|(key, domain)| domain.describe(key, &mut domains));
    Explored {
        op: suite.entries[shape.entry].op.to_string(),
        engines: project.names_in(shape.engines),
        domains,
        counts: Counts::default(),
    }
}

/// Tries inputs until one is a finding or a bound is reached. The next batch is drawn while the last one runs.
fn seek(bench: &Bench, search: Search, fuzzed: &mut Fuzzed, advance: &dyn Fn()) -> Result<Option<Box<Seen>>> {
    let (started, cases) = (Instant::now(), search.cases.unwrap_or(u64::MAX));
    let mut inputs = InputGenerator::new(bench.shapes, search.seed).take(cases as usize);
    let bytes = bench.shapes.iter().map(|shape| shape.bytes).max().unwrap_or(1);
    let largest = (BATCH_BYTES / bytes).clamp(1, LARGEST_BATCH);
    std::thread::scope(|scope| {
        let (send, batches) = mpsc::sync_channel(0);
        scope.spawn(move || {
            let sizes = std::iter::successors(Some(largest.min(FIRST_BATCH)), |size| Some(largest.min(4 * size)));
            for size in sizes {
                let batch: Vec<Input> = inputs.by_ref().take(size).collect();
                let is_last = batch.len() < size;
                if send.send(batch).is_err() || is_last {
                    break;
                }
            }
        });
        let (mut found, mut late) = (None, false);
        for batch in batches {
            bench.run(batch, |shape, verdict| {
                advance();
                found = fuzzed.count(shape, verdict);
                late = search.time.is_some_and(|time| started.elapsed() >= time);
                if found.is_some() || late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            if found.is_some() || late {
                return Ok(found);
            }
        }
        fuzzed.exhausted = fuzzed.counts().tried < cases;
        Ok(None)
    })
}

/// Shrinks what was `seen`, and checks that it doesn't depend on what the engines were asked before.
fn settle(bench: &Bench, seen: Seen, seed: u64) -> Result<Finding> {
    let (project, suite) = (bench.plan.project, &bench.plan.suites[0].suite);
    let (model, Seen { input: original, symptom, .. }) = (bench.shapes[seen.input.shape].entry, &seen);
    let entry = &suite.entries[model];
    let timeout = (symptom.kind == Kind::Hang).then(|| {
        let own = symptom.odd.iter().map(|engine| project.engine(engine).timeout);
        entry.timeout.or(own.max()).map_or(HANG_WHILE_SHRINKING, |own| own.min(HANG_WHILE_SHRINKING))
    });
    let shrunk = shrink::shrink(&Bench { timeout, ..*bench }, original.clone(), *symptom)?;

    let mut repeated = None;
    for input in [shrunk, original.clone()] {
        let pool = bench.runner.new_pool()?.stopping_at_breakdowns();
        Bench { pool: &pool, ..*bench }.run(vec![input], |_, verdict| {
            if let Verdict::Found(again) = verdict {
                repeated = Some(*again).filter(|again| again.symptom == *symptom);
            }
            ControlFlow::Continue(())
        })?;
        if repeated.is_some() {
            break;
        }
    }
    let (repeats, original) = (repeated.is_some(), original.fields.clone());
    let Seen { input, symptom, outcome } = repeated.unwrap_or(seen);
    let case = NewCase::new(project, suite, model, input.fields, seed)?;
    Ok(Finding { kind: symptom.kind, op: entry.op.to_string(), case, original, outcome, repeats })
}

//! Asks a case's engines for their traces, and chooses which to compare.

use super::cause::{self, NumbersCause};
use super::inspect::InspectedCase;
use super::runner::{Precision, Runner};
use crate::engine::Tracing;
use crate::error::Result;
use crate::explain::trace::plot::Plots;
use crate::explain::trace::rules::StepRules;
use crate::explain::trace::{self, PrintPosition, TraceComparison, TraceExtent};
use crate::judge::outcome::EngineError;
use crate::output::Output;
use crate::output::steps::has_steps;
use crate::plan::SuiteWork;
use crate::project::EngineId;

/// Whether the values of the fields that differ are kept, for a report to plot.
#[derive(Clone, Copy, PartialEq)]
pub enum Plotting {
    Off,
    On,
}

#[derive(Debug, Default)]
pub struct Traces {
    pub pairs: Vec<TracePair>,
    pub plots: Plots,
    /// The engines that have no trace to give.
    pub untraced: Vec<String>,
    /// Those that failed when asked for one.
    pub errors: Vec<EngineError>,
    /// Why the traces couldn't be had or read at all.
    pub trouble: Option<String>,
    /// Only `diff` looks for it, and only if a maths library could be the cause. An error is why it couldn't.
    pub cause: Option<Result<NumbersCause>>,
}

/// One engine's trace, beside that of the engine that it stays closest to.
#[derive(Debug)]
pub struct TracePair {
    /// The closest, and then the engine itself.
    pub engines: [String; 2],
    pub drift: TraceComparison,
    pub print: LinesAgreement,
}

impl TracePair {
    /// The places in the traces of the steps that a report points out.
    fn named_steps(&self) -> Vec<u64> {
        let TraceComparison { first, material, early_end, .. } = &self.drift;
        let mut steps: Vec<_> = first.iter().chain(material).map(|difference| &difference.at).collect();
        steps.extend(early_end);
        if let LinesAgreement::DiffersAt { printing, .. } = &self.print {
            let (PrintPosition::During(step) | PrintPosition::AfterLast(step)) = printing;
            steps.push(step);
        }
        steps.iter().map(|step| step.index).collect()
    }
}

/// Whether the printed lines of a pair differ.
#[derive(Debug)]
pub enum LinesAgreement {
    Agrees,
    DiffersAt {
        line: u64,
        printing: PrintPosition,
    },
    /// They do, but the trace doesn't show when they were printed.
    Differs,
}

/// Traces come from processes of their own, so that whatever goes wrong in one can't touch the verdict.
pub(super) fn compare_traces(runner: &Runner, inspected: &InspectedCase, plotting: Plotting) -> Traces {
    let mut tracer = Tracer { runner, inspected, plotting, traces: Traces::default() };
    if let Err(error) = tracer.compare_all() {
        tracer.traces.trouble = Some(error.message().into());
    }
    tracer.traces
}

/// [`compare_traces`], and then the cause of any difference that starts in last bits.
pub(super) fn explain_traces(runner: &Runner, inspected: &InspectedCase, plotting: Plotting) -> Traces {
    let mut traces = compare_traces(runner, inspected, plotting);
    let is_in_doubt = if traces.pairs.iter().any(|pair| pair.drift.first.is_some()) {
        traces.pairs.iter().any(|pair| pair.drift.starts_in_last_bits())
    } else {
        inspected.has_engines_differing_in_a_fraction()
    };
    if is_in_doubt && runner.precision == Precision::Printed {
        traces.cause = Some(cause::find(runner, inspected));
    }
    traces
}

struct Tracer<'a> {
    runner: &'a Runner<'a>,
    inspected: &'a InspectedCase<'a>,
    plotting: Plotting,
    traces: Traces,
}

struct EngineTrace {
    engine: EngineId,
    output: Output,
}

impl Tracer<'_> {
    fn name(&self, engine: EngineId) -> String {
        self.runner.project.engine_name(engine).into()
    }

    fn compare_all(&mut self) -> Result<()> {
        let all = self.ask()?;
        let (failed, sound): (Vec<_>, Vec<_>) = all.iter().partition(|trace| self.inspected.has_failed(trace.engine));
        if failed.is_empty() || sound.is_empty() {
            self.traces.pairs = self.pair_with_earlier(&Vec::from_iter(&all))?;
        } else {
            for trace in failed {
                self.traces.pairs.push(self.pair_with_closest(trace, &sound)?);
            }
            // Engines that print the same may still part in their state.
            let among_sound = self.pair_with_earlier(&sound)?;
            self.traces.pairs.extend(among_sound.into_iter().filter(|pair| pair.drift.material_step().is_some()));
        }
        if self.plotting == Plotting::On {
            self.traces.plots = self.plots(&all)?;
        }
        Ok(())
    }

    /// The first pair's engines come first, and so get the colours of their lines.
    fn plots(&self, all: &[EngineTrace]) -> Result<Plots> {
        let mut all = Vec::from_iter(all);
        let paired = Vec::from_iter(self.traces.pairs.iter().flat_map(|pair| &pair.engines));
        let place_of = |trace: &&EngineTrace| paired.iter().position(|name| **name == self.name(trace.engine));
        all.sort_by_key(|trace| place_of(trace).unwrap_or(paired.len()));
        let traces: Vec<_> =
            all.iter().map(|trace| (self.runner.project.engine_name(trace.engine), &trace.output)).collect();
        let comparisons: Vec<_> = self.traces.pairs.iter().map(|pair| &pair.drift).collect();
        let named_steps: Vec<u64> = self.traces.pairs.iter().flat_map(TracePair::named_steps).collect();
        Ok(Plots::new(&traces, &comparisons, &named_steps)?)
    }

    /// Holds each trace but the first against the closest of those before it.
    fn pair_with_earlier(&self, traces: &[&EngineTrace]) -> Result<Vec<TracePair>> {
        (1..traces.len()).map(|at| self.pair_with_closest(traces[at], &traces[..at])).collect()
    }

    fn pair_with_closest(&self, own: &EngineTrace, candidates: &[&EngineTrace]) -> Result<TracePair> {
        let mut drifts = Vec::new();
        for other in candidates.iter().rev() {
            let engines = [other.engine, own.engine].map(|engine| self.runner.project.engine_name(engine));
            let rules = StepRules { normaliser: &self.inspected.planned.normaliser, engines };
            drifts.push((other, TraceComparison::between([&other.output, &own.output], &rules, TraceExtent::Whole)?));
        }
        let (other, drift) =
            drifts.into_iter().max_by_key(|(_, drift)| drift.closeness()).expect("there is a candidate");
        let engines = [self.name(other.engine), self.name(own.engine)];
        let print = self.print(own, other.engine)?;
        Ok(TracePair { engines, drift, print })
    }

    /// One trace alone tells nothing, so it isn't asked for.
    fn ask(&mut self) -> Result<Vec<EngineTrace>> {
        let InspectedCase { planned, case, .. } = self.inspected;
        let printers = self.inspected.printers();
        let able = self.inspected.able_to_trace();
        if able.len() < 2 {
            let unable = printers.into_iter().filter(|&engine| !able.contains(engine));
            self.traces.untraced = unable.map(|engine| self.name(engine)).collect();
            return Ok(Vec::new());
        }
        let pool = self.runner.subprocess_pool(able)?;
        let work = SuiteWork { numbers: &[case.number], engines: able, ..planned.work() };
        let (mut answers, _) = self.runner.ask(&pool, work, Tracing::On)?;
        pool.close_sessions();
        let mut traces = Vec::new();
        for engine in printers {
            let name = self.name(engine);
            match answers.remove(engine) {
                Some(Ok(printed)) if has_steps(&printed.transcript.text)? => {
                    traces.push(EngineTrace { engine, output: printed.transcript.text });
                }
                Some(Err(fault)) => self.traces.errors.push(EngineError::new(&name, &fault)),
                _ => self.traces.untraced.push(name),
            }
        }
        Ok(traces)
    }

    /// Finds, in `own`, its first line that differs from `other`'s.
    fn print(&self, own: &EngineTrace, other: EngineId) -> Result<LinesAgreement> {
        let Some(line) = self.inspected.first_differing_line(own.engine, other)? else {
            return Ok(LinesAgreement::Agrees);
        };
        let plain = self.inspected.answers[own.engine].as_ref().expect("it printed");
        let printing = trace::print_position(&own.output, &plain.transcript.text, line)?;
        Ok(printing.map_or(LinesAgreement::Differs, |printing| LinesAgreement::DiffersAt { line, printing }))
    }
}

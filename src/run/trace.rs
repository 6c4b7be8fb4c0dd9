//! Asks a case's engines for their traces, and chooses which to compare.

use super::inspect::Judged;
use super::outcome::EngineError;
use super::pool::{Part, Pool};
use crate::engine::prepare::Built;
use crate::error::Result;
use crate::explain::trace::plot::Plots;
use crate::explain::trace::{self, PrintPosition, TraceComparison};
use crate::output::Output;
use crate::project::EngineSet;

#[derive(Debug, Default)]
pub struct Traces {
    pub pairs: Vec<TracePair>,
    /// The engines that have no trace to give.
    pub untraced: Vec<String>,
    /// Those that failed when asked for one.
    pub errors: Vec<EngineError>,
    /// Why the traces couldn't be had or read at all.
    pub trouble: Option<String>,
}

/// One engine's trace, beside that of the engine that it stays closest to.
#[derive(Debug)]
pub struct TracePair {
    /// The closest, and then the engine itself.
    pub engines: [String; 2],
    pub drift: TraceComparison,
    pub print: Print,
    pub plots: Plots,
}

/// Whether the printed lines of a pair differ.
#[derive(Debug)]
pub enum Print {
    Agrees,
    DiffersAt {
        line: u64,
        printing: PrintPosition,
    },
    /// They do, but the trace doesn't show when they were printed.
    Differs,
}

/// Traces come from processes of their own, so that whatever goes wrong in one can't touch the verdict.
pub(super) struct Tracer<'a> {
    built: &'a Built<'a>,
    judged: &'a Judged<'a>,
    /// It has no engines yet, and knows which `setup` has run.
    pool: Pool<'a>,
    able: EngineSet,
}

impl<'a> Tracer<'a> {
    pub fn new(built: &'a Built<'a>, pool: &Pool<'a>, judged: &'a Judged<'a>) -> Self {
        let able = pool.able_to_trace(judged.case, judged.printers().into_iter().collect());
        Self { built, judged, pool: pool.sequel(Vec::new()), able }
    }

    pub fn trace(&self, with_plots: bool) -> Traces {
        let mut traces = Traces::default();
        traces.trouble = self.fill(&mut traces, with_plots).err().map(|error| error.message().into());
        traces
    }

    fn name(&self, engine: usize) -> String {
        self.judged.plan.project.engine_name(engine).into()
    }

    fn fill(&self, traces: &mut Traces, with_plots: bool) -> Result<()> {
        let outputs = self.ask(traces)?;
        let (odd, sound): (Vec<_>, Vec<_>) = outputs.iter().partition(|(engine, _)| self.judged.is_odd(*engine));
        let all: Vec<_> = outputs.iter().collect();
        // With no odd engine to hold against the others, each is held against those before it.
        let matches: Vec<_> = match odd.is_empty() || sound.is_empty() {
            true => (1..all.len()).map(|at| (all[at], &all[..at])).collect(),
            false => odd.into_iter().map(|odd| (odd, &sound[..])).collect(),
        };
        for ((engine, output), candidates) in matches {
            let drifts =
                candidates.iter().rev().map(|other| Ok((other, TraceComparison::between([&other.1, output])?)));
            let drifts = drifts.collect::<Result<Vec<_>>>()?;
            let closest = drifts.into_iter().max_by_key(|(_, drift)| drift.closeness());
            let ((other, other_output), drift) = closest.expect("there is a candidate");
            traces.pairs.push(TracePair {
                engines: [self.name(*other), self.name(*engine)],
                print: self.print(*engine, output, *other)?,
                plots: if with_plots { Plots::new([other_output, output], &drift)? } else { Plots::default() },
                drift,
            });
        }
        Ok(())
    }

    /// Each engine that gives a trace, with it. One trace alone tells nothing, so it isn't asked for.
    fn ask(&self, traces: &mut Traces) -> Result<Vec<(usize, Output)>> {
        let (case, printers) = (self.judged.case, self.judged.printers());
        if self.able.len() < 2 {
            let unable = printers.into_iter().filter(|&engine| !self.able.contains(engine));
            traces.untraced = unable.map(|engine| self.name(engine)).collect();
            return Ok(Vec::new());
        }
        let pool = self.pool.sequel(self.built.apart(self.able)?);
        let answers = pool.ask(Part { suite: case.suite, numbers: &[case.number], engines: self.able }, true);
        pool.close();
        let (mut answers, mut outputs) = (answers?, Vec::new());
        for engine in printers {
            match answers[engine].take() {
                Some(Ok(printed)) if trace::has_steps(&printed.output)? => outputs.push((engine, printed.output)),
                Some(Err(fault)) => traces.errors.push(EngineError::new(&self.name(engine), &fault)),
                _ => traces.untraced.push(self.name(engine)),
            }
        }
        Ok(outputs)
    }

    /// Finds, in `engine`'s trace, its first line that differs from `other`'s.
    fn print(&self, engine: usize, traced: &Output, other: usize) -> Result<Print> {
        let Some(line) = self.judged.parting(engine, other)? else { return Ok(Print::Agrees) };
        let plain = self.judged.answers[engine].iter().flatten().next().expect("it printed");
        let printing = trace::print_position(traced, &plain.output, line)?;
        Ok(printing.map_or(Print::Differs, |printing| Print::DiffersAt { line, printing }))
    }
}

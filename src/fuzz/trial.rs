//! Runs new inputs as the cases of a suite.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::draw::Drawer;
use super::judge::{TrialResult, judge};
use super::shape::{FuzzInput, InputShape, ShapeId};
use crate::engine::{Answer, AskOptions, Tracing};
use crate::error::Result;
use crate::plan::{Plan, SuiteId, SuiteWork};
use crate::project::template::Template;
use crate::project::value::Fields;
use crate::project::{ByEngine, EngineSet};
use crate::run::Runner;
use crate::schedule::Pool;
use crate::suite::axis::Axis;
use crate::suite::{Case, Entry, ExitCodes, Op, Suite};

/// An example that takes less can't have included an engine's start.
const NO_START: Duration = Duration::from_millis(10);

#[derive(Clone, Copy)]
pub struct TrialRunner<'a> {
    /// It has one suite, and no known failures: they name written cases.
    pub plan: &'a Plan<'a>,
    pub runner: &'a Runner<'a>,
    pub pool: &'a Pool<'a>,
    pub shapes: &'a [InputShape],
    /// The suite without its cases and defaults.
    pub bare: &'a Suite,
    /// In place of the cases' own, if it is shorter.
    pub timeout: Option<Duration>,
    /// When the engines are stopped, whatever they are doing.
    pub deadline: Option<Instant>,
}

/// Where an input stands in the tables.
struct TableRow {
    shape: ShapeId,
    row: u32,
}

impl<'a> TrialRunner<'a> {
    pub fn shape(&self, shape: ShapeId) -> &'a InputShape {
        &self.shapes[shape.place()]
    }

    pub fn within(&self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..*self }
    }

    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// `None` if the deadline came first.
    pub fn run_one(&self, input: &FuzzInput) -> Result<Option<TrialResult>> {
        let mut only = None;
        self.run(vec![input.clone()], |result| {
            only = Some(result);
            ControlFlow::Continue(())
        })?;
        Ok(only)
    }

    /// As [`Self::run_one`], with the time that it took.
    pub fn run_timed(&self, input: &FuzzInput) -> Result<(Option<TrialResult>, Duration)> {
        let started = Instant::now();
        Ok((self.run_one(input)?, started.elapsed()))
    }

    /// How long the engines take for an example just now, once they have started.
    pub fn time_of_example(&self, shape: ShapeId) -> Result<Duration> {
        let example = FuzzInput { shape, fields: Drawer::new(Rng::with_seed(0)).example(self.shape(shape)) };
        let (result, first) = self.run_timed(&example)?;
        if result.is_none_or(|result| result.late_engines().is_some()) {
            return Ok(Duration::ZERO);
        }
        if first < NO_START || self.shape(shape).is_sent_as_text {
            return Ok(first);
        }
        Ok(self.run_timed(&example)?.1)
    }

    /// The longest that the gate would wait for one of `engines`.
    pub fn whole_timeout(&self, shape: &InputShape, engines: EngineSet) -> Duration {
        let of_engines = engines.iter().map(|engine| self.plan.project.engine(engine).timeout).max();
        self.plan.suites[0].suite.entries[shape.entry].timeout.or(of_engines).unwrap_or_default()
    }

    /// Hands `visit` each input's result, in order, until it breaks or the deadline comes.
    pub fn run(&self, inputs: Vec<FuzzInput>, mut visit: impl FnMut(TrialResult) -> ControlFlow<()>) -> Result<()> {
        let shapes: Vec<ShapeId> = inputs.iter().map(|input| input.shape).collect();
        let (suite, numbers) = self.suite_of(inputs);
        let work = |numbers| SuiteWork { id: SuiteId::FIRST, suite: &suite, numbers, engines: self.plan.live };
        self.pool.check(&[work(&numbers)])?;
        let mut shape_of = vec![ShapeId::at(0); numbers.len()];
        for (&number, &shape) in numbers.iter().zip(&shapes) {
            shape_of[number as usize] = shape;
        }
        // An error counts only if its input's turn comes, which it doesn't behind a breakdown.
        let judge_case = |_, case: Case, answers: &mut ByEngine<Answer>| {
            let shape = shape_of[case.number as usize];
            Ok(judge(self.plan, shape, self.shape(shape), case, answers))
        };

        let mut done = 0;
        let mut flow = ControlFlow::Continue(());
        while done < numbers.len() && flow.is_continue() && !self.is_late() {
            let rest = [work(&numbers[done..])];
            let receive = |result: Result<TrialResult>, _| {
                let result = result?;
                // The inputs behind a breakdown went unanswered, and are asked again.
                let broke_down = result.is_breakdown();
                flow = visit(result);
                done += 1;
                Ok(if broke_down { ControlFlow::Break(()) } else { flow })
            };
            let options = AskOptions::new(Tracing::Off);
            let ask = || self.runner.run_timed(self.pool, &rest, &options, judge_case, receive);
            match self.deadline {
                Some(deadline) => options.until(deadline, ask)?,
                None => ask()?,
            };
        }
        Ok(())
    }

    /// A suite with a table per shape, and the case numbers of `inputs` in their order.
    fn suite_of(&self, inputs: Vec<FuzzInput>) -> (Suite, Vec<u32>) {
        let mut tables: Vec<Vec<Fields>> = vec![Vec::new(); self.shapes.len()];
        let mut rows_of_inputs = Vec::with_capacity(inputs.len());
        for FuzzInput { shape, fields } in inputs {
            let table = &mut tables[shape.place()];
            rows_of_inputs.push(TableRow { shape, row: table.len() as u32 });
            table.push(fields);
        }
        let mut suite = self.bare.clone();
        let mut firsts = Vec::with_capacity(tables.len());
        for (shape, rows) in self.shapes.iter().zip(tables) {
            firsts.push(suite.len());
            if !rows.is_empty() {
                suite.entries.push(self.entry_of(shape, suite.len(), rows));
            }
        }
        let numbers = rows_of_inputs.iter().map(|at| firsts[at.shape.place()] + at.row).collect();
        (suite, numbers)
    }

    /// Engines that have just started. Even a linked one gets a process, which can be stopped if an input hangs it.
    pub fn new_pool(runner: &Runner<'a>, plan: &Plan) -> Result<Pool<'a>> {
        Ok(runner.subprocess_pool(plan.live)?.stopping_at_breakdowns())
    }

    fn entry_of(&self, shape: &InputShape, first: u32, rows: Vec<Fields>) -> Entry {
        let written = &self.plan.suites[0].suite.entries[shape.entry];
        let shorter = self.timeout.filter(|timeout| *timeout < self.whole_timeout(shape, shape.engines));
        Entry {
            name: Template::parse("fuzz"),
            span: written.span,
            op: Op::Fixed(shape.op.as_str().into()),
            engines: shape.engines,
            timeout: shorter.or(written.timeout),
            allow_empty: written.allow_empty,
            exit: if written.refused.is_some() { ExitCodes::SUCCESS } else { written.exit.clone() },
            refused: None,
            expect: None,
            input: Fields::new(),
            first,
            len: rows.len() as u32,
            axes: vec![Axis::Rows { numbers: (1..=rows.len() as u32).collect(), rows, file: None }],
        }
    }
}

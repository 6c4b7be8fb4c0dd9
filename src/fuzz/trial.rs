//! Runs new inputs as the cases of a suite, and says what came of each.

use std::ops::ControlFlow;
use std::time::Duration;

use serde::Serialize;

use super::shape::{FuzzInput, InputShape, ShapeId, fields_in};
use crate::engine::{Answer, FaultKind, Tracing};
use crate::error::{Error, Result};
use crate::judge::expectations::Expectations;
use crate::judge::normalised::NormalisedLines;
use crate::judge::outcome::Outcome;
use crate::judge::referee::Referee;
use crate::plan::{Plan, SuiteId, SuiteWork};
use crate::project::template::Template;
use crate::project::value::Fields;
use crate::project::{ByEngine, EngineId, EngineSet};
use crate::run::Runner;
use crate::schedule::Pool;
use crate::suite::axis::Axis;
use crate::suite::{Case, Entry, ExitCodes, Op, Suite};

/// A finding has the first of these that holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingKind {
    Hang,
    Crash,
    /// Some engines refuse the input, and others answer.
    Refusal,
    Difference,
}

/// What has to stay the same while an input shrinks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Symptom {
    pub kind: FindingKind,
    pub failed_engines: EngineSet,
}

impl Symptom {
    pub fn is_breakdown(self) -> bool {
        matches!(self.kind, FindingKind::Hang | FindingKind::Crash)
    }
}

pub struct FailedTrial {
    pub input: FuzzInput,
    pub symptom: Symptom,
    pub outcome: Outcome,
}

/// What came of running one input.
pub enum TrialResult {
    Agreed(Vec<NormalisedLines>),
    /// Every engine refused it.
    Refused,
    /// Every engine printed nothing, which the gate doesn't accept as a comparison either.
    Blank,
    Failed(Box<FailedTrial>),
}

#[derive(Clone, Copy)]
pub struct TrialRunner<'a> {
    /// It has one suite, and no known failures: they name written cases.
    pub plan: &'a Plan<'a>,
    pub runner: &'a Runner<'a>,
    pub pool: &'a Pool<'a>,
    pub shapes: &'a [InputShape],
    /// The suite without its cases and defaults.
    pub bare: &'a Suite,
    /// In place of the cases' own.
    pub timeout: Option<Duration>,
}

/// Where an input stands in the tables.
struct TableRow {
    shape: ShapeId,
    row: u32,
}

impl TrialRunner<'_> {
    pub fn shape(&self, shape: ShapeId) -> &InputShape {
        &self.shapes[shape.place()]
    }

    /// Hands `visit` each input's shape and result, in order, until it breaks.
    pub fn run(
        &self,
        inputs: Vec<FuzzInput>,
        mut visit: impl FnMut(ShapeId, TrialResult) -> ControlFlow<()>,
    ) -> Result<()> {
        let shapes: Vec<ShapeId> = inputs.iter().map(|input| input.shape).collect();
        let (suite, numbers) = self.suite_of(inputs);
        let work = |numbers| SuiteWork { id: SuiteId::FIRST, suite: &suite, numbers, engines: self.plan.live };
        self.pool.check(&[work(&numbers)])?;
        let mut shape_of = vec![ShapeId::at(0); numbers.len()];
        for (&number, &shape) in numbers.iter().zip(&shapes) {
            shape_of[number as usize] = shape;
        }
        // An error counts only if its input's turn comes, which it doesn't behind a breakdown.
        let judge = |_, case: Case, answers: &mut ByEngine<Answer>| {
            Ok(self.judge(shape_of[case.number as usize], case, answers))
        };

        let mut done = 0;
        let mut flow = ControlFlow::Continue(());
        while done < numbers.len() && flow.is_continue() {
            self.runner.run(self.pool, &[work(&numbers[done..])], Tracing::Off, judge, |result| {
                let result = result?;
                // The inputs behind a breakdown went unanswered, and are asked again.
                let broke_down = matches!(&result, TrialResult::Failed(failed) if failed.symptom.is_breakdown());
                flow = visit(shapes[done], result);
                done += 1;
                Ok(if broke_down { ControlFlow::Break(()) } else { flow })
            })?;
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

    fn entry_of(&self, shape: &InputShape, first: u32, rows: Vec<Fields>) -> Entry {
        let written = &self.plan.suites[0].suite.entries[shape.entry];
        // A linked engine that takes the whole process down leaves only the case's name, so that spells the input.
        let mut name = String::from("fuzz");
        for key in shape.domains.keys().filter(|key| !key.contains(['{', '}'])) {
            name += &format!(" {key}={{{key}}}");
        }
        Entry {
            name: Template::parse(&name),
            span: written.span,
            op: Op::Fixed(shape.op.as_str().into()),
            engines: shape.engines,
            timeout: self.timeout.or(written.timeout),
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

    fn judge(&self, shape: ShapeId, case: Case, answers: &ByEngine<Answer>) -> Result<TrialResult> {
        let project = self.plan.project;
        let engines = case.entry.engines;
        let fault = |engine: EngineId| answers.get(engine)?.as_ref().err();
        let engines_with = |kind| -> EngineSet {
            engines.iter().filter(|&engine| fault(engine).is_some_and(|fault| fault.kind() == kind)).collect()
        };
        if let Some((engine, fault)) = engines_with(FaultKind::Unavailable).iter().find_map(|at| Some((at, fault(at)?)))
        {
            let stderr = fault.stderr.as_deref().unwrap_or("");
            return Err(Error::new(format!("{} {}\n{stderr}", project.engine_name(engine), fault.cause)));
        }
        if engines_with(FaultKind::Refusal) == engines {
            return Ok(TrialResult::Refused);
        }
        let faults = [
            (FindingKind::Hang, FaultKind::Runaway),
            (FindingKind::Crash, FaultKind::Crash),
            (FindingKind::Refusal, FaultKind::Refusal),
        ];
        let mut symptoms =
            faults.into_iter().map(|(kind, fault)| Symptom { kind, failed_engines: engines_with(fault) });
        let of_fault = symptoms.find(|symptom| !symptom.failed_engines.is_empty());
        let normaliser = &self.plan.suites[0].normaliser;
        let referee = Referee::new(self.plan, SuiteId::FIRST, case, answers);
        let expectations = Expectations::default();
        if of_fault.is_none()
            && let Ok(lineup) = referee.lineup(engines, &expectations).compare(normaliser)
            && lineup.differences.is_empty()
        {
            let compared = lineup.has_text || case.entry.allow_empty;
            return Ok(if compared { TrialResult::Agreed(lineup.normalised) } else { TrialResult::Blank });
        }
        let outcome = referee.outcome(&expectations);
        let failed_engines =
            outcome.failed_engines.iter().map(|name| project.engine_named(name)).collect::<Result<_>>()?;
        let symptom = of_fault.unwrap_or(Symptom { kind: FindingKind::Difference, failed_engines });
        Ok(TrialResult::Failed(Box::new(FailedTrial {
            input: FuzzInput { shape, fields: fields_in(case) },
            symptom,
            outcome,
        })))
    }
}

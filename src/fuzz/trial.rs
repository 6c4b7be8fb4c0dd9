//! Runs new inputs as the cases of a suite, and says what came of each.

use std::ops::ControlFlow;
use std::time::Duration;

use serde::Serialize;

use super::shape::{Input, Shape, fields_in};
use crate::engine::{Answer, FaultKind, Tracing};
use crate::error::{Error, Result};
use crate::judge::outcome::{NormalisedLines, Outcome};
use crate::judge::referee::{Expectations, Referee};
use crate::plan::Plan;
use crate::plan::{SuiteId, SuiteWork};
use crate::project::template::Template;
use crate::project::value::Fields;
use crate::project::{ByEngine, EngineId, EngineSet};
use crate::run::Runner;
use crate::schedule::Pool;
use crate::suite::axis::Axis;
use crate::suite::{Case, Entry, Suite};

/// A finding has the first of these that holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Hang,
    Crash,
    /// Some engines refuse the input, and others answer.
    Refusal,
    Difference,
}

/// What has to stay the same while an input shrinks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Symptom {
    pub kind: Kind,
    pub odd: EngineSet,
}

impl Symptom {
    pub fn is_breakdown(self) -> bool {
        matches!(self.kind, Kind::Hang | Kind::Crash)
    }
}

pub struct Seen {
    pub input: Input,
    pub symptom: Symptom,
    pub outcome: Outcome,
}

pub enum Verdict {
    Agreed(Vec<NormalisedLines>),
    /// Every engine refused it.
    Refused,
    /// Every engine printed nothing, which the gate doesn't accept as a comparison either.
    Blank,
    Found(Box<Seen>),
}

#[derive(Clone, Copy)]
pub struct Bench<'a> {
    /// It has one suite, and no known failures: they name written cases.
    pub plan: &'a Plan<'a>,
    pub runner: &'a Runner<'a>,
    pub pool: &'a Pool<'a>,
    pub shapes: &'a [Shape],
    /// The suite without its cases and defaults.
    pub bare: &'a Suite,
    /// In place of the cases' own.
    pub timeout: Option<Duration>,
}

impl Bench<'_> {
    /// Hands `visit` each input's shape and verdict, in order, until it breaks.
    pub fn run(&self, inputs: Vec<Input>, mut visit: impl FnMut(usize, Verdict) -> ControlFlow<()>) -> Result<()> {
        let shapes: Vec<usize> = inputs.iter().map(|input| input.shape).collect();
        let (suite, numbers) = self.suite_of(inputs);
        let work = |numbers| SuiteWork { id: SuiteId::FIRST, suite: &suite, numbers, engines: self.plan.live };
        self.pool.check(&[work(&numbers)])?;
        let mut shape_of = vec![0; numbers.len()];
        for (&number, &shape) in numbers.iter().zip(&shapes) {
            shape_of[number as usize] = shape;
        }
        // An error counts only if its input's turn comes, which it doesn't behind a breakdown.
        let judge = |_, case: Case, answers: &mut ByEngine<Answer>| {
            Ok(self.verdict(shape_of[case.number as usize], case, answers))
        };

        let mut done = 0;
        let mut flow = ControlFlow::Continue(());
        while done < numbers.len() && flow.is_continue() {
            self.runner.run(self.pool, &[work(&numbers[done..])], Tracing::Off, judge, |verdict| {
                let verdict = verdict?;
                // The inputs behind a breakdown went unanswered, and are asked again.
                let broke_down = matches!(&verdict, Verdict::Found(seen) if seen.symptom.is_breakdown());
                flow = visit(shapes[done], verdict);
                done += 1;
                Ok(if broke_down { ControlFlow::Break(()) } else { flow })
            })?;
        }
        Ok(())
    }

    /// A suite with a table for each shape, and the case numbers of `inputs` in their order.
    fn suite_of(&self, inputs: Vec<Input>) -> (Suite, Vec<u32>) {
        let mut tables: Vec<Vec<Fields>> = vec![Vec::new(); self.shapes.len()];
        let mut places = Vec::with_capacity(inputs.len());
        for Input { shape, fields } in inputs {
            places.push((shape, tables[shape].len() as u32));
            tables[shape].push(fields);
        }
        let (mut suite, mut firsts) = (self.bare.clone(), Vec::with_capacity(tables.len()));
        for (shape, rows) in self.shapes.iter().zip(tables) {
            firsts.push(suite.len());
            if !rows.is_empty() {
                suite.entries.push(self.entry_of(shape, suite.len(), rows));
            }
        }
        (suite, places.into_iter().map(|(shape, row)| firsts[shape] + row).collect())
    }

    fn entry_of(&self, shape: &Shape, first: u32, rows: Vec<Fields>) -> Entry {
        let written = &self.plan.suites[0].suite.entries[shape.entry];
        // A linked engine that takes the whole process down leaves only the case's name, so that spells the input.
        let keys = shape.domains.keys().filter(|key| !key.contains(['{', '}']));
        let name = keys.fold(String::from("fuzz"), |name, key| format!("{name} {key}={{{key}}}"));
        Entry {
            name: Template::parse(&name),
            span: written.span,
            op: written.op.clone(),
            engines: shape.engines,
            timeout: self.timeout.or(written.timeout),
            allow_empty: written.allow_empty,
            exit: written.exit,
            expect: None,
            input: Fields::new(),
            first,
            len: rows.len() as u32,
            axes: vec![Axis::Rows(rows)],
        }
    }

    fn verdict(&self, shape: usize, case: Case, answers: &ByEngine<Answer>) -> Result<Verdict> {
        let project = self.plan.project;
        let engines = case.entry.engines;
        let fault = |engine: EngineId| answers.get(engine)?.as_ref().err();
        let failed = |kind| -> EngineSet {
            engines.iter().filter(|&engine| fault(engine).is_some_and(|fault| fault.kind() == kind)).collect()
        };
        if let Some((engine, fault)) = failed(FaultKind::Unavailable).iter().find_map(|at| Some((at, fault(at)?))) {
            let stderr = fault.stderr.as_deref().unwrap_or("");
            return Err(Error::new(format!("{} {}\n{stderr}", project.engine_name(engine), fault.cause)));
        }
        if failed(FaultKind::Refusal) == engines {
            return Ok(Verdict::Refused);
        }
        let faults =
            [(Kind::Hang, FaultKind::Runaway), (Kind::Crash, FaultKind::Crash), (Kind::Refusal, FaultKind::Refusal)];
        let mut symptoms = faults.into_iter().map(|(kind, fault)| Symptom { kind, odd: failed(fault) });
        let of_fault = symptoms.find(|symptom| !symptom.odd.is_empty());
        let normaliser = &self.plan.suites[0].normaliser;
        let referee = Referee::new(self.plan, SuiteId::FIRST, case, answers);
        let expectations = Expectations::default();
        if of_fault.is_none()
            && let Ok(findings) = referee.lineup(engines, &expectations).compare(normaliser)
            && findings.differences.is_empty()
        {
            let compared = findings.comparison.has_text || case.entry.allow_empty;
            return Ok(if compared { Verdict::Agreed(findings.normalised(normaliser)) } else { Verdict::Blank });
        }
        let outcome = referee.outcome(&expectations);
        let odd = outcome.failed_engines.iter().map(|name| project.engine_named(name)).collect::<Result<_>>()?;
        let symptom = of_fault.unwrap_or(Symptom { kind: Kind::Difference, odd });
        Ok(Verdict::Found(Box::new(Seen { input: Input { shape, fields: fields_in(case) }, symptom, outcome })))
    }
}

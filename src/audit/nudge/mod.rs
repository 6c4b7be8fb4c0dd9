//! Finds the smallest error in an engine's maths library that each suite would notice.

mod ladder;
mod preload;
mod survey;

use std::ops::ControlFlow;

use serde::Serialize;

use super::rerun::{Change, Recording, Replay, Work};
use super::{Audit, Bench, Failures};
use crate::engine::surroundings::Surroundings;
use crate::error::Result;
use crate::parallel;
use preload::Preload;

#[derive(Default, Serialize)]
pub struct Nudges {
    /// One for each suite and engine that calls a function.
    pub suites: Vec<Sensitivity>,
    /// Those that were within reach and call none.
    pub no_calls: Vec<NoCalls>,
    pub unreached: Vec<Unreached>,
}

#[derive(Serialize)]
pub struct Sensitivity {
    pub suite: String,
    pub engine: String,
    pub functions: Vec<&'static str>,
    /// Each nudge of one ulp.
    pub ulps: Vec<UlpNudge>,
    /// The relative error of least size that was detected, with its sign.
    pub smallest_error: Option<f64>,
    pub first_failure: Option<Detection>,
}

#[derive(Serialize)]
pub struct UlpNudge {
    pub nudge: &'static str,
    pub first_failure: Option<Detection>,
}

#[derive(Serialize)]
pub struct Detection {
    /// `None` if the engine failed before or after its cases.
    pub case: Option<String>,
    #[serde(flatten)]
    pub change: Change,
}

#[derive(Serialize)]
pub struct NoCalls {
    pub suite: String,
    pub engine: String,
}

#[derive(PartialEq, Serialize)]
pub struct Unreached {
    pub engine: String,
    /// Whether the nudge got hold of another part of it.
    pub partly: bool,
    pub reason: String,
}

/// One engine on one suite, and its answers with the maths left as it is.
struct Subject {
    work: Work,
    recording: Recording,
    functions: Vec<&'static str>,
}

struct Nudger<'a> {
    bench: &'a Bench<'a>,
    preload: Preload,
}

pub fn audit(bench: &Bench) -> Result<Audit<Nudges>> {
    let nudger = Nudger { bench, preload: Preload::new(bench.plan.project)? };
    let mut audit = Audit::measured(Nudges::default(), Failures::default());
    let mut engines = Vec::new();
    let probed = parallel::map(bench.plan.live.iter().collect(), bench.jobs, |engine| nudger.probe(engine));
    for (engine, unreached) in bench.plan.live.iter().zip(probed) {
        let unreached = unreached?;
        engines.extend(unreached.as_ref().is_none_or(|unreached| unreached.partly).then_some(engine));
        audit.found.unreached.extend(unreached);
    }
    for (suite, planned) in bench.plan.suites.iter().enumerate() {
        bench.pool.set_up(planned.part())?;
        let subjects = nudger.survey(suite, &engines, &mut audit)?;
        nudger.measure(&planned.suite.name, &subjects, &mut audit)?;
    }
    Ok(audit)
}

impl Nudger<'_> {
    fn plain(&self, engine: usize) -> &Surroundings {
        &self.bench.recipe(engine).surroundings
    }

    fn name(&self, engine: usize) -> String {
        self.bench.recipe(engine).name.into()
    }

    fn first_change(&self, subject: &Subject, surroundings: Surroundings) -> Result<Option<Detection>> {
        let mut first = None;
        let replay = Replay { work: &subject.work, surroundings, names: ["undisturbed", "nudged"] };
        let outside = self.bench.replay(&subject.recording, replay, |place, change| {
            first = Some(Detection { case: Some(self.bench.id(place)), change });
            ControlFlow::Break(())
        })?;
        Ok(first.or(outside.map(|error| Detection { case: None, change: Change::Error(error) })))
    }
}

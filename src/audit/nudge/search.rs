//! Tries ever larger nudges on one suite. It doesn't bisect, because a large error can hide where a small one shows.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};

use super::findings::{Detection, NudgeFindings, Sensitivity, UlpNudge};
use super::nudger::{NudgeTarget, Nudger};
use crate::audit::rerun::unmeasurable;
use crate::audit::result::AuditResult;
use crate::engine::maths::preload::{MathsChange, Nudge};
use crate::error::Result;
use crate::parallel;

const ONE_ULP: [NudgeSize; 4] = [
    NudgeSize::OneUlp { name: "up", up: 1.0, down: 0.0 },
    NudgeSize::OneUlp { name: "down", up: 0.0, down: 1.0 },
    NudgeSize::OneUlp { name: "10%", up: 0.05, down: 0.05 },
    NudgeSize::OneUlp { name: "50%", up: 0.25, down: 0.25 },
];
/// The powers of ten of the relative errors.
const SMALLEST: i32 = -15;
const LARGEST: i32 = -3;

#[derive(Clone, Copy)]
enum NudgeSize {
    /// Moves the share `up` of the results one ulp up, and the share `down` one down.
    OneUlp { name: &'static str, up: f64, down: f64 },
    /// Scales every result by 1 + `error`, whose power of ten is `power`.
    Relative { error: f64, power: i32 },
}

impl NudgeSize {
    /// `digit` times ten to `power`, in both signs.
    fn relative(digit: u8, power: i32) -> [Self; 2] {
        let size: f64 = format!("{digit}e{power}").parse().expect("a number");
        [size, -size].map(|error| Self::Relative { error, power })
    }

    fn nudge(self) -> Nudge {
        match self {
            Self::OneUlp { up, down, .. } => Nudge { up, down, error: 0.0 },
            Self::Relative { error, .. } => Nudge { error, ..Nudge::default() },
        }
    }
}

/// The search for the smallest nudge that one target detects.
struct NudgeSearch<'a> {
    target: &'a NudgeTarget,
    /// The least power that was detected so far.
    least_power: AtomicI32,
    /// Whether some run called no nudged function, and so showed nothing.
    had_no_calls: AtomicBool,
    sensitivity: Sensitivity,
}

/// One run of one target.
#[derive(Clone, Copy)]
struct NudgedRun {
    /// A place in the list of searches.
    search: usize,
    size: NudgeSize,
}

/// Tries each power of ten until one is detected, and then three times the one below that.
pub fn measure(
    nudger: &Nudger,
    suite: &str,
    targets: &[NudgeTarget],
    audit: &mut AuditResult<NudgeFindings>,
) -> Result<()> {
    let mut searches: Vec<NudgeSearch> = targets.iter().map(|target| NudgeSearch::new(nudger, suite, target)).collect();
    let relative = (SMALLEST..=LARGEST).flat_map(|power| NudgeSize::relative(1, power));
    let mut coarse = Vec::new();
    for size in ONE_ULP.into_iter().chain(relative) {
        for search in 0..searches.len() {
            coarse.push(NudgedRun { search, size });
        }
    }
    run_all(nudger, &mut searches, coarse)?;

    let mut fine = Vec::new();
    for (at, search) in searches.iter().enumerate() {
        let power = search.least_power.load(Ordering::Relaxed);
        if (SMALLEST + 1..=LARGEST).contains(&power) {
            for size in NudgeSize::relative(3, power - 1) {
                fine.push(NudgedRun { search: at, size });
            }
        }
    }
    run_all(nudger, &mut searches, fine)?;

    for search in searches {
        if search.had_no_calls.load(Ordering::Relaxed) {
            let message = format!("called no function in a later run of {suite}, so the nudge didn't take hold");
            audit.failures.add(None, unmeasurable(&search.sensitivity.engine, message));
        } else {
            audit.found.suites.push(search.sensitivity);
        }
    }
    Ok(())
}

fn run_all(nudger: &Nudger, searches: &mut [NudgeSearch], runs: Vec<NudgedRun>) -> Result<()> {
    let jobs = nudger.auditor.runner.jobs;
    let detections = parallel::map(runs.clone(), jobs, |run| searches[run.search].try_size(nudger, run.size));
    for (run, detection) in runs.into_iter().zip(detections) {
        searches[run.search].record(run.size, detection?);
    }
    Ok(())
}

impl<'a> NudgeSearch<'a> {
    fn new(nudger: &Nudger, suite: &str, target: &'a NudgeTarget) -> Self {
        let sensitivity = Sensitivity {
            suite: suite.into(),
            engine: nudger.name(target.work.engine),
            functions: target.functions.clone(),
            ulps: Vec::new(),
            smallest_error: None,
            first_failure: None,
        };
        Self { target, least_power: AtomicI32::new(i32::MAX), had_no_calls: AtomicBool::new(false), sensitivity }
    }

    /// Passes over an error whose power is above one already detected.
    fn try_size(&self, nudger: &Nudger, size: NudgeSize) -> Result<Option<Detection>> {
        if let NudgeSize::Relative { power, .. } = size
            && power > self.least_power.load(Ordering::Relaxed)
        {
            return Ok(None);
        }
        let (nudged, notes) = nudger.changed_env(self.target.work.engine, MathsChange::Nudge(size.nudge()))?;
        let detection = nudger.first_change(self.target, nudged)?;
        if detection.is_none() {
            if notes.called().is_empty() {
                self.had_no_calls.store(true, Ordering::Relaxed);
            }
        } else if let NudgeSize::Relative { power, .. } = size {
            self.least_power.fetch_min(power, Ordering::Relaxed);
        }
        Ok(detection)
    }

    fn record(&mut self, size: NudgeSize, detection: Option<Detection>) {
        let found = &mut self.sensitivity;
        match size {
            NudgeSize::OneUlp { name, .. } => found.ulps.push(UlpNudge { nudge: name, first_failure: detection }),
            NudgeSize::Relative { error, .. } => {
                let is_smallest = found.smallest_error.is_none_or(|smallest| error.abs() < smallest.abs());
                if detection.is_some() && is_smallest {
                    found.smallest_error = Some(error);
                    found.first_failure = detection;
                }
            }
        }
    }
}

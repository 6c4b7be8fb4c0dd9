//! Tries ever larger nudges on one suite. It climbs and doesn't bisect: a large error can hide where a small one shows.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};

use super::preload::Nudge;
use super::{Detection, Nudger, Nudges, Sensitivity, Subject, UlpNudge};
use crate::audit::rerun::unmeasurable;
use crate::audit::result::AuditResult;
use crate::error::Result;
use crate::parallel;

/// The nudges of one ulp: a name, the share of results moved up, and the share moved down.
const ULPS: [(&str, f64, f64); 4] = [("up", 1.0, 0.0), ("down", 0.0, 1.0), ("10%", 0.05, 0.05), ("50%", 0.25, 0.25)];
/// The powers of ten of the relative errors.
const SMALLEST: i32 = -15;
const LARGEST: i32 = -3;

#[derive(Clone, Copy)]
struct Rung {
    nudge: Nudge,
    /// For a relative error, its power of ten.
    power: Option<i32>,
}

/// One subject's way up the ladder.
struct Climb<'a> {
    subject: &'a Subject,
    /// The least power that was detected so far.
    least: AtomicI32,
    /// Whether some run called no nudged function, and so showed nothing.
    slipped: AtomicBool,
    /// In the order of the rungs.
    tried: Vec<(Nudge, Option<Detection>)>,
}

/// `digit` times ten to `power`, in both signs.
fn scaled(digit: u8, power: i32) -> [Rung; 2] {
    let size: f64 = format!("{digit}e{power}").parse().expect("a number");
    [size, -size].map(|error| Rung { nudge: Nudge { error, ..Nudge::default() }, power: Some(power) })
}

impl Nudger<'_> {
    /// Tries each power of ten until one is detected, and then three times the one below that.
    pub fn measure(&self, suite: &str, subjects: &[Subject], audit: &mut AuditResult<Nudges>) -> Result<()> {
        let start = |subject| Climb { subject, least: i32::MAX.into(), slipped: false.into(), tried: Vec::new() };
        let mut climbs: Vec<Climb> = subjects.iter().map(start).collect();
        let ulps = ULPS.map(|(_, up, down)| Rung { nudge: Nudge { up, down, error: 0.0 }, power: None });
        let rungs = ulps.into_iter().chain((SMALLEST..=LARGEST).flat_map(|power| scaled(1, power)));
        self.try_all(&mut climbs, rungs.flat_map(|rung| (0..subjects.len()).map(move |at| (at, rung))).collect())?;

        let least = climbs.iter().map(|climb| climb.least.load(Ordering::Relaxed)).enumerate();
        let between = least.filter(|(_, power)| (SMALLEST + 1..=LARGEST).contains(power));
        let finer = between.flat_map(|(at, power)| scaled(3, power - 1).map(|rung| (at, rung))).collect();
        self.try_all(&mut climbs, finer)?;

        for climb in climbs {
            let engine = self.name(climb.subject.work.engine);
            if climb.slipped.load(Ordering::Relaxed) {
                let message = format!("called no function in a later run of {suite}, so the nudge didn't take hold");
                audit.failures.add(None, unmeasurable(&engine, message));
            } else {
                audit.found.suites.push(climb.finish(suite, engine));
            }
        }
        Ok(())
    }

    /// Each task is a place in `climbs`, and a rung.
    fn try_all(&self, climbs: &mut [Climb], tasks: Vec<(usize, Rung)>) -> Result<()> {
        let detections =
            parallel::map(tasks.clone(), self.auditor.runner.jobs, |(at, rung)| self.try_rung(&climbs[at], rung));
        for ((at, rung), detection) in tasks.into_iter().zip(detections) {
            climbs[at].tried.push((rung.nudge, detection?));
        }
        Ok(())
    }

    /// Passes over a rung that is above one already detected.
    fn try_rung(&self, climb: &Climb, Rung { nudge, power }: Rung) -> Result<Option<Detection>> {
        if power.is_some_and(|power| power > climb.least.load(Ordering::Relaxed)) {
            return Ok(None);
        }
        let (nudged, notes) = self.preload.apply(self.plain(climb.subject.work.engine), nudge)?;
        let detection = self.first_change(climb.subject, nudged)?;
        match (&detection, power) {
            (Some(_), Some(power)) => _ = climb.least.fetch_min(power, Ordering::Relaxed),
            (None, _) if notes.called().is_empty() => climb.slipped.store(true, Ordering::Relaxed),
            _ => {}
        }
        Ok(detection)
    }
}

impl Climb<'_> {
    fn finish(self, suite: &str, engine: String) -> Sensitivity {
        let (mut tried, functions) = (self.tried.into_iter(), self.subject.functions.clone());
        let named = ULPS.iter().zip(tried.by_ref());
        let ulps = named.map(|(&(nudge, ..), (_, first_failure))| UlpNudge { nudge, first_failure }).collect();
        let detected = tried.filter_map(|(nudge, detection)| Some((nudge.error, detection?)));
        let smallest = detected.min_by(|(one, _), (other, _)| one.abs().total_cmp(&other.abs()));
        let (smallest_error, first_failure) = smallest.unzip();
        Sensitivity { suite: suite.into(), engine, functions, ulps, smallest_error, first_failure }
    }
}

//! Checks each engine against itself, changing one circumstance at a time.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::ControlFlow;

use serde::Serialize;

use super::rerun::Auditor;
use super::rerun::{Change, EngineWork, Place, RecordedAnswers, Replay};
use super::result::{AuditResult, Failures};
use crate::engine::command_env::CommandEnv;
use crate::engine::step;
use crate::error::Result;
use crate::judge::outcome::EngineError;
use crate::parallel;
use crate::plan::{SuiteId, SuiteWork};
use crate::platform::{files, locale};
use crate::process::cleanup::TempFolder;
use crate::project::EngineId;

/// One each side of Greenwich, both with summer time. The first needs no zone database.
const TIME_ZONES: [&str; 2] = ["PST8PDT", "Pacific/Chatham"];
/// It has a decimal comma, an alphabet of its own, and a dotless i.
const LOCALE: &str = "tr_TR.UTF-8";
/// How often a variation must change an answer before it is blamed, and not chance.
const ROUNDS: u8 = 4;
/// The cases that one process gets. Those of an `exec` engine share none, so they can be dealt out finely.
const STRETCH: usize = 10_000;
const EXEC_STRETCH: usize = 32;
const LISTED_CASES: usize = 10;

#[derive(Serialize)]
pub struct Repeat {
    pub time_zones: [&'static str; 2],
    pub locale: String,
    /// If not, only programs with locale data of their own saw the change.
    pub locale_installed: bool,
    pub engines: Vec<Checked>,
    /// One for each suite, engine and cause.
    pub findings: Vec<Finding>,
}

#[derive(Serialize)]
pub struct Checked {
    pub engine: String,
    pub cases: u64,
    /// Whether it failed, so that not all of them were checked.
    pub failed: bool,
    /// What wasn't varied, because the engine's `env` sets it.
    pub pinned: Vec<Cause>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The answer varies by itself.
    Nothing,
    Order,
    TimeZone,
    Locale,
}

#[derive(Serialize)]
pub struct Finding {
    pub suite: String,
    pub engine: String,
    pub depends_on: Cause,
    pub count: u64,
    /// The ids of the first few.
    pub cases: Vec<String>,
    /// What happened to the first.
    #[serde(flatten)]
    pub change: Change,
}

struct Variation {
    cause: Cause,
    /// What a difference calls its lines.
    name: String,
    env: Vec<(&'static str, OsString)>,
}

/// One run under a variation.
struct Varied {
    changed: Vec<(Place, Change)>,
    /// What the engine did wrong outside any case.
    outside: Option<EngineError>,
}

/// For each case that ever changed: by variation, how often it did, and how it did first.
type Changes = BTreeMap<Place, BTreeMap<usize, (u8, Change)>>;
/// By suite, engine and cause.
type Findings = BTreeMap<(SuiteId, EngineId, Cause), Finding>;

pub fn audit(auditor: &Auditor) -> Result<AuditResult<Repeat>> {
    let installed = installed_locale(&CommandEnv::of_project(auditor.plan.project));
    let (locale_installed, locale) = (installed.is_some(), installed.unwrap_or_else(|| LOCALE.into()));
    let stand_in = (!locale_installed).then(stand_in_locale).transpose()?;
    let variations = variations(&locale, stand_in.as_ref());
    let checked = |engine| Checked {
        engine: auditor.runner.spec(engine).config.name.clone(),
        cases: 0,
        failed: false,
        pinned: pinned(auditor, engine),
    };
    let mut engines: BTreeMap<EngineId, Checked> =
        auditor.plan.live.iter().map(|engine| (engine, checked(engine))).collect();
    let (mut findings, mut failures) = (Findings::new(), Failures::default());

    // As in the gate, a suite with a `setup` runs apart from the others.
    for stage in SuiteWork::stages(&auditor.plan.work()) {
        auditor.enter(stage[0].id)?;
        let works: Vec<EngineWork> =
            auditor.plan.live.iter().flat_map(|engine| stretches(auditor, stage, engine)).collect();
        for work in &works {
            let cases: usize = work.suites.iter().map(|(_, numbers)| numbers.len()).sum();
            engines.entry(work.engine).and_modify(|checked| checked.cases += cases as u64);
        }
        let jobs_each = auditor.runner.jobs.div_ceil(works.len().max(1));
        for checked in parallel::map(works, auditor.runner.jobs, |work| check(auditor, &work, &variations, jobs_each)) {
            let (found, failed) = checked?;
            found.into_iter().for_each(|(key, finding)| merge(&mut findings, key, finding));
            failures.merge(failed);
        }
    }
    for checked in engines.values_mut() {
        checked.failed = failures.0.iter().any(|failure| failure.error.engine == checked.engine);
    }
    let (engines, findings): (_, Vec<_>) = (engines.into_values().collect(), findings.into_values().collect());
    let fails = !findings.is_empty();
    Ok(AuditResult {
        found: Repeat { time_zones: TIME_ZONES, locale, locale_installed, engines, findings },
        failures,
        fails,
    })
}

/// [`LOCALE`] if the machine has it, or else any other that isn't English.
fn installed_locale(env: &CommandEnv) -> Option<String> {
    let listed = step::ask(env, "listing the locales", &["locale".into(), "-a".into()]).ok()?;
    let is_foreign = |name: &&str| name.contains('_') && !name.starts_with("en_") && !name.contains(' ');
    let foreign = listed.lines().filter(is_foreign).filter(|name| name.ends_with(".utf8") || name.ends_with(".UTF-8"));
    foreign.min_by_key(|name| name.split('.').next() != LOCALE.split('.').next()).map(Into::into)
}

/// A folder of locales in which [`LOCALE`] names the plain one. A program that couldn't load it would lose UTF-8 too.
fn stand_in_locale() -> Result<TempFolder> {
    let folder = TempFolder::new()?;
    files::link(locale::PLAIN_FOLDER.as_ref(), &folder.path().join(LOCALE))?;
    Ok(folder)
}

/// The plain rerun is last, so that an answer that follows the clock has changed there if it has anywhere.
fn variations(locale: &str, stand_in: Option<&TempFolder>) -> Vec<Variation> {
    let zone =
        |zone: &str| Variation { cause: Cause::TimeZone, name: format!("TZ={zone}"), env: vec![("TZ", zone.into())] };
    let mut env = Vec::from(["LANG", "LC_ALL"].map(|name| (name, locale.into())));
    env.extend(stand_in.map(|folder| ("LOCPATH", folder.path().into())));
    let mut variations = Vec::from(TIME_ZONES.map(zone));
    variations.extend([
        Variation { cause: Cause::Locale, name: format!("LC_ALL={locale}"), env },
        Variation { cause: Cause::Order, name: "reverse order".into(), env: Vec::new() },
        Variation { cause: Cause::Nothing, name: "a later run".into(), env: Vec::new() },
    ]);
    variations
}

fn pinned(auditor: &Auditor, engine: EngineId) -> Vec<Cause> {
    let sets = |names: &[&str]| names.iter().any(|name| auditor.runner.spec(engine).config.env.contains_key(*name));
    let causes = [(Cause::TimeZone, sets(&["TZ"])), (Cause::Locale, sets(&["LANG", "LC_ALL"]))];
    causes.into_iter().filter_map(|(cause, is_set)| is_set.then_some(cause)).collect()
}

/// Cuts an engine's cases into stretches. One may span suites, since a process in the gate does.
fn stretches(auditor: &Auditor, suites: &[SuiteWork], engine: EngineId) -> Vec<EngineWork> {
    let size = if auditor.runner.spec(engine).config.is_exec() { EXEC_STRETCH } else { STRETCH };
    let mut works = Vec::new();
    let mut room = 0;
    for suite in suites.iter().map(|work| work.id) {
        let mut numbers = &auditor.numbers(suite, engine, |case| auditor.plan.known.expects_fault(case, engine))[..];
        while !numbers.is_empty() {
            if room == 0 {
                works.push(EngineWork { engine, suites: Vec::new() });
                room = size;
            }
            let taken = numbers.split_off(..room.min(numbers.len())).expect("no more than there are");
            works.last_mut().expect("one has room").suites.push((suite, taken.into()));
            room -= taken.len();
        }
    }
    works
}

fn check(auditor: &Auditor, work: &EngineWork, variations: &[Variation], jobs: usize) -> Result<(Findings, Failures)> {
    let (spec, pinned) = (auditor.runner.spec(work.engine), pinned(auditor, work.engine));
    let variations: Vec<&Variation> =
        variations.iter().filter(|variation| !pinned.contains(&variation.cause)).collect();
    let (recording, mut failures) = auditor.record(work, spec.env.clone(), 1)?;
    if recording.is_empty() {
        return Ok((Findings::new(), failures));
    }
    let is_chance = |seen: &BTreeMap<usize, (u8, Change)>, rounds: u8| {
        seen.iter().any(|(&at, (times, _))| variations[at].cause == Cause::Nothing || *times < rounds)
    };
    let (mut changes, mut rounds) = (Changes::new(), 0);
    while rounds == 0 || rounds < ROUNDS && !changes.values().all(|seen| is_chance(seen, rounds)) {
        rounds += 1;
        let runs = parallel::map(variations.clone(), jobs, |variation| vary(auditor, work, &recording, variation));
        for (at, run) in runs.into_iter().enumerate() {
            let Varied { changed, outside } = run?;
            outside.into_iter().for_each(|error| failures.add(None, error));
            for (place, change) in changed {
                changes.entry(place).or_default().entry(at).or_insert((0, change)).0 += 1;
            }
        }
    }

    let mut findings = Findings::new();
    for (place, seen) in changes {
        let by_chance = is_chance(&seen, rounds);
        let cause = |at: usize| if by_chance { Cause::Nothing } else { variations[at].cause };
        let causes: BTreeMap<_, _> = seen.into_iter().map(|(at, (_, change))| (cause(at), change)).collect();
        for (depends_on, change) in causes {
            let (suite, engine) = (auditor.plan.suite(place.0).suite.name.to_string(), spec.config.name.clone());
            let finding = Finding { suite, engine, depends_on, count: 1, cases: vec![auditor.id(place)], change };
            merge(&mut findings, (place.0, work.engine, depends_on), finding);
        }
    }
    Ok((findings, failures))
}

fn vary(auditor: &Auditor, work: &EngineWork, recording: &RecordedAnswers, variation: &Variation) -> Result<Varied> {
    let mut env = auditor.runner.spec(work.engine).env.clone();
    variation.env.iter().for_each(|(name, value)| env.set(name, value));
    let reversed = (variation.cause == Cause::Order).then(|| work.reversed());
    let replay = Replay { work: reversed.as_ref().unwrap_or(work), env, names: ["the first run", &variation.name] };
    let mut changed = Vec::new();
    let outside = auditor.replay(recording, replay, |place, change| {
        changed.push((place, change));
        ControlFlow::Continue(())
    })?;
    let named =
        |error: EngineError| EngineError { message: format!("{} ({})", error.message, variation.name), ..error };
    Ok(Varied { changed, outside: outside.map(named) })
}

fn merge(findings: &mut Findings, key: (SuiteId, EngineId, Cause), later: Finding) {
    if let Some(first) = findings.get_mut(&key) {
        first.count += later.count;
        first.cases.extend(later.cases);
        first.cases.truncate(LISTED_CASES);
    } else {
        findings.insert(key, later);
    }
}

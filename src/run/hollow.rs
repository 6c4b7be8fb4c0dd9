//! Points out a pass that may prove nothing. Each of these can be meant, so none changes the verdict.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use indexmap::IndexMap;

use crate::engine::Answer;
use crate::notice;
use crate::plan::{Plan, PlannedSuite, SuiteId, is_slip_for};
use crate::project::value::Fields;
use crate::project::{ByEngine, EngineSet, Project};
use crate::suite::{Case, Entry, Suite};
use crate::text::counted;

/// Fewer cases may well have one answer.
const FEWEST_CASES: u32 = 3;
/// A usage message or a complaint about the input is shorter.
const MOST_BYTES: u64 = 8 << 10;
const QUOTED_CHARACTERS: usize = 60;

/// Names each of `engines` that is an earlier one under another name.
pub fn mention_twins(project: &Project, engines: EngineSet) {
    // A linked program tells its engines apart by name.
    let configs = Vec::from_iter(engines.iter().map(|engine| project.engine(engine)).filter(|one| !one.is_linked()));
    for (place, later) in configs.iter().enumerate() {
        if let Some(earlier) = configs[..place].iter().find(|earlier| earlier.is_started_like(later)) {
            let place = format!("{}:{}", project.document.name, later.span.line);
            notice::say(&format!(
                "`{}` runs the same program as `{}` ({place}), so that program is compared with itself",
                later.name, earlier.name
            ));
        }
    }
}

pub fn mention_in_suites(plan: &Plan) {
    for planned in &plan.suites {
        mention_own_records(plan, planned);
        mention_slips_for_defaults(plan, &planned.suite);
    }
}

/// Names a golden that a port has recorded, if the reference isn't there to confirm it.
fn mention_own_records(plan: &Plan, planned: &PlannedSuite) {
    let (Some(golden), Some(reference)) = (&planned.golden, plan.absent_reference(planned)) else { return };
    let ports = plan.project.names_in(planned.engines);
    let mut recorders = (0..golden.len()).map(|place| &*golden.record(place).1.origin.engine);
    if let Some(port) = recorders.find(|recorder| ports.iter().any(|port| port == recorder)) {
        notice::say(&format!(
            "{} has records from `{port}`, which don't show what the reference `{reference}` prints",
            golden.name
        ));
    }
}

/// Names an input that only one case has, in place of a default with a like name. Only an engine that is sent every
/// input leaves that in doubt.
fn mention_slips_for_defaults(plan: &Plan, suite: &Suite) {
    let with_commands = plan.project.engines_where(|engine| engine.program().is_some() || engine.library().is_some());
    if suite.defaults.is_empty() || plan.live.without(with_commands).is_empty() {
        return;
    }
    let has = |fields: &Fields, name: &str| fields.iter().any(|(key, _)| key == name);
    let mut only_entries: IndexMap<&str, Option<&Entry>> = IndexMap::new();
    for entry in &suite.entries {
        for (key, _) in &entry.input {
            only_entries.entry(key).and_modify(|only| *only = None).or_insert(Some(entry));
        }
    }
    for (key, entry) in only_entries {
        let is_numbered = key.ends_with(|last: char| last.is_ascii_digit());
        let Some(entry) = entry.filter(|_| !is_numbered && !has(&suite.defaults, key)) else { continue };
        let mut defaults = suite.defaults.iter().map(|(default, _)| default);
        if let Some(default) = defaults.find(|default| is_slip_for(key, default) && !has(&entry.input, default)) {
            let place = format!("{}:{}", suite.document.name, entry.span.line);
            notice::say(&format!("only the case at {place} has the input `{key}`; did you mean `{default}`?"));
        }
    }
}

/// Finds the suites whose cases all print the same, as when no engine reads its input.
pub struct SameAnswers(Vec<SuiteAnswers>);

#[derive(Default)]
struct SuiteAnswers {
    first: OnceLock<Vec<u8>>,
    cases: AtomicU32,
    is_cleared: AtomicBool,
}

impl SameAnswers {
    pub fn new(plan: &Plan) -> Self {
        Self(plan.suites.iter().map(|_| SuiteAnswers::default()).collect())
    }

    pub fn note(&self, suite: SuiteId, case: Case, answers: &ByEngine<Answer>) {
        let seen = &self.0[suite.place()];
        if seen.is_cleared.load(Ordering::Relaxed) || case.entry.refused.is_some() {
            return;
        }
        match unexpected_text(case, answers) {
            Some(text) if *seen.first.get_or_init(|| text.clone()) == text => {
                seen.cases.fetch_add(1, Ordering::Relaxed);
            }
            _ => seen.is_cleared.store(true, Ordering::Relaxed),
        }
    }

    /// For a stage in which no case failed.
    pub fn mention(self, plan: &Plan) {
        for (planned, seen) in plan.suites.iter().zip(self.0) {
            let cases = seen.cases.into_inner();
            let is_whole_suite = planned.work().numbers.len() == planned.suite.len() as usize;
            if !is_whole_suite || cases < FEWEST_CASES || seen.is_cleared.into_inner() {
                continue;
            }
            let text = seen.first.into_inner().unwrap_or_default();
            let start: String = String::from_utf8_lossy(text.trim_ascii()).chars().take(QUOTED_CHARACTERS).collect();
            notice::say(&format!(
                "all {} of {} print the same, `{start}`. Check that the engines read their inputs; if they do, \
                 give the cases an `expect`",
                counted(cases.into(), "case"),
                planned.suite.document.name
            ));
        }
    }
}

/// What the first engine printed, if it is short and the case doesn't say what to expect.
fn unexpected_text(case: Case, answers: &ByEngine<Answer>) -> Option<Vec<u8>> {
    let (_, answer) = answers.iter().next()?;
    let text = &answer.as_ref().ok()?.transcript.text;
    let is_expected = case.entry.expect.is_some() || case.entry.allow_empty;
    if is_expected || text.len() > MOST_BYTES {
        return None;
    }
    text.read(0..text.len()).ok()
}

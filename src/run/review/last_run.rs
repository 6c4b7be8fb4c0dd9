//! What the last run that failed found out about its failures, for `diff` to go on from.

use std::collections::BTreeSet;
use std::fs;

use serde::{Deserialize, Serialize};

use super::hints::hint_key;
use super::reruns::{Rerun, RerunResult};
use crate::judge::order::OrderFinding;
use crate::judge::outcome::Outcome;
use crate::project::Project;
use crate::run::failed;

const FILE: &str = "last-failed-run.json";
/// With more, `diff` may show a hint that the run didn't.
const MOST_DOUBTED_HINTS: usize = 65_536;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LastFailedRun {
    /// The failures that were looked into, and weren't seen to fail alone.
    suspects: Vec<RecordedSuspect>,
    /// The ids of those that were.
    failed_alone: Vec<String>,
    doubted_hints: BTreeSet<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct RecordedSuspect {
    id: String,
    /// The cases after which it fails, if they were found.
    after: Vec<String>,
}

impl LastFailedRun {
    /// `None` unless the case `id` has failed, and hasn't passed in a run since.
    pub fn if_failed(project: &Project, id: &str) -> Option<Self> {
        let read = || serde_json::from_slice(&fs::read(project.state.join(FILE)).ok()?).ok();
        failed::has(project, id).then(|| read().unwrap_or_default())
    }

    /// It is a convenience, so a project folder that can't be written to doesn't change the verdict.
    pub fn save(&self, project: &Project) {
        if let Ok(path) = project.state.prepare(FILE) {
            _ = fs::write(path, serde_json::to_vec(self).expect("plain data"));
        }
    }

    pub(super) fn note_rerun(&mut self, rerun: &Rerun) {
        if matches!(rerun.result, RerunResult::FailsAlone) {
            self.failed_alone.push(rerun.outcome.id.clone());
        } else {
            let dependence = rerun.finding().and_then(OrderFinding::dependence);
            let after = dependence.map(|dependence| dependence.after.clone()).unwrap_or_default();
            self.suspects.push(RecordedSuspect { id: rerun.outcome.id.clone(), after });
        }
    }

    pub(super) fn note_doubted_hint(&mut self, key: u64) {
        if self.doubted_hints.len() < MOST_DOUBTED_HINTS {
            self.doubted_hints.insert(key);
        }
    }

    pub fn has_failed_alone(&self, id: &str) -> bool {
        self.failed_alone.iter().any(|failed| failed == id)
    }

    pub fn may_depend_on_order(&self) -> bool {
        !self.suspects.is_empty()
    }

    /// The sequence that was found for the case `id`, or else those of the other cases.
    pub fn sequences(&self, id: &str) -> Vec<&[String]> {
        let found = || self.suspects.iter().filter(|suspect| !suspect.after.is_empty());
        match found().find(|suspect| suspect.id == id) {
            Some(own) => vec![&own.after],
            None => found().map(|suspect| &suspect.after[..]).collect(),
        }
    }

    pub fn drop_doubted_hints(&self, suite: &str, outcome: &mut Outcome) {
        for difference in &mut outcome.differences {
            if hint_key(suite, difference).is_some_and(|key| self.doubted_hints.contains(&key)) {
                difference.hint = None;
            }
        }
    }
}

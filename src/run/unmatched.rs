//! Finds the rules that matched nothing, and refuses a pass in which a pattern of `outputs` never matched a file.

use std::sync::Arc;

use indexmap::IndexSet;

use super::runner::Runner;
use super::summary::Summary;
use crate::engine::PatternUse;
use crate::error::{Error, Exit, Result};
use crate::judge::outcome::Status;
use crate::notice;
use crate::plan::Plan;
use crate::project::Project;
use crate::project::document::Span;
use crate::project::engine_config::ProgramConfig;
use crate::suite::load;

/// What has matched in the stages so far.
#[derive(Default)]
pub struct Matches {
    patterns: PatternUse,
    /// A rule of parity.yaml is in both if it matched in only some suites.
    matched_rules: IndexSet<Arc<str>>,
    unmatched_rules: IndexSet<Arc<str>>,
    /// How many suites have had all their cases selected.
    whole_suites: usize,
}

impl Matches {
    /// Call it once the stage's cases have run.
    pub fn note_stage(&mut self, plan: &Plan, runner: &Runner) {
        for engine in plan.live.iter() {
            self.patterns.add(&runner.spec(engine).pattern_use.lock().unwrap());
        }
        for planned in &plan.suites {
            let normaliser = &planned.normaliser;
            self.matched_rules.extend(normaliser.labels(normaliser.matched.get()));
            self.unmatched_rules.extend(normaliser.labels(normaliser.unmatched()));
            self.whole_suites += usize::from(planned.selected.len() == planned.suite.len() as usize);
        }
    }

    pub fn conclude(self, project: &Project, summary: &mut Summary) -> Result<()> {
        let has_compared_all = summary.cases() == summary.header.cases() && summary.counts[Status::Error as usize] == 0;
        if has_compared_all {
            summary.idle_rules = self.unmatched_rules.difference(&self.matched_rules).cloned().collect();
        }
        self.check_patterns(project, summary)
    }

    /// Only a run of everything can tell. A shard of one leaves it to `merge`, and any other run gets a notice.
    fn check_patterns(self, project: &Project, summary: &mut Summary) -> Result<()> {
        if summary.header.shard.is_some() {
            if self.selects_everything(project, summary)? {
                summary.header.output_patterns = self.patterns;
            }
            return Ok(());
        }
        let Some(pattern) = self.patterns.first_unmatched().filter(|_| summary.exit == Exit::Holds) else {
            return Ok(());
        };
        if !self.selects_everything(project, summary)? {
            notice::say(&format!("`{pattern}` matched no file in these cases"));
            return Ok(());
        }
        let mut programs = project.all_engines().iter().filter_map(|engine| project.engine(engine).program());
        let span = programs.find_map(|program| span_of(pattern, program)).expect("an engine has the pattern");
        Err(project.document.locate(span, error(pattern)))
    }

    fn selects_everything(&self, project: &Project, Summary { header, .. }: &Summary) -> Result<bool> {
        Ok(self.whole_suites == load::find(project)?.len()
            && header.left_out.is_empty()
            && header.overridden.is_empty())
    }
}

fn span_of(pattern: &str, program: &ProgramConfig) -> Option<Span> {
    if let Some(path) = program.prints_to.as_ref().filter(|path| path.value == pattern) {
        return Some(path.span);
    }
    let outputs = program.outputs.as_ref()?;
    outputs.settings().iter().flat_map(|texts| &texts.0).any(|text| text == pattern).then_some(outputs.span)
}

pub fn error(pattern: &str) -> Error {
    Error::new(format!("`{pattern}` matched no file in any case")).help("correct the pattern, or delete it")
}

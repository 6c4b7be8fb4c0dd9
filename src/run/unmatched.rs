//! Refuses a pass in which a pattern of `outputs` never matched a file.

use super::runner::Runner;
use super::summary::Summary;
use crate::engine::PatternUse;
use crate::error::{Error, Exit, Result};
use crate::notice;
use crate::plan::Plan;
use crate::project::document::Span;
use crate::project::engine_config::ProgramConfig;
use crate::suite::load;

/// Only a run of everything can tell. A shard of one leaves it to `merge`, and any other run gets a notice.
pub fn check(plan: &Plan, runner: &Runner, summary: &mut Summary) -> Result<()> {
    let mut patterns = PatternUse::default();
    for engine in plan.live.iter() {
        patterns.add(&runner.spec(engine).pattern_use.lock().unwrap());
    }
    if plan.shard.is_some() {
        if selects_everything(plan)? {
            summary.header.output_patterns = patterns;
        }
        return Ok(());
    }
    let Some(pattern) = patterns.first_unmatched().filter(|_| summary.exit == Exit::Holds) else { return Ok(()) };
    if !selects_everything(plan)? {
        notice::say(&format!("`{pattern}` matched no file in these cases"));
        return Ok(());
    }
    let project = plan.project;
    let mut programs = plan.live.iter().filter_map(|engine| project.engine(engine).program());
    let span = programs.find_map(|program| span_of(pattern, program)).expect("an engine has the pattern");
    Err(project.document.locate(span, error(pattern)))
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

fn selects_everything(plan: &Plan) -> Result<bool> {
    let has_every_suite = plan.suites.len() == load::find(plan.project)?.len();
    let has_every_case = plan.suites.iter().all(|planned| planned.selected.len() == planned.suite.len() as usize);
    let is_overridden = !plan.suites[0].suite.overrides.is_empty();
    Ok(has_every_suite && has_every_case && plan.left_out.is_empty() && !is_overridden)
}

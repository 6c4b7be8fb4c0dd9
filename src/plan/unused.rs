//! Exit 0 says that all that the user wrote was checked, so a setting that would have no effect is an error.

use super::inputs;
use super::planner::Plan;
use crate::error::{Error, Result};
use crate::notice;
use crate::project::document::Span;
use crate::project::engine_config::{EngineConfig, ProgramConfig};
use crate::suite::load;

pub fn require_everything_counts(plan: &Plan) -> Result<()> {
    let project = plan.project;
    for engine in plan.live.iter().map(|engine| project.engine(engine)) {
        if let Some(program) = engine.program() {
            require_real_ops(plan, engine, program)?;
        }
    }
    let exec_engines = project.engines_where(EngineConfig::is_exec);
    for suite in plan.suites.iter().map(|planned| &planned.suite) {
        inputs::check_suite(project, suite)?;
        if let Some(entry) =
            suite.entries.iter().find(|entry| entry.exit != 0 && entry.engines.and(exec_engines).is_empty())
        {
            return Err(suite.document.error(entry.span, "`exit` is for `exec` engines, and none runs this case"));
        }
    }
    require_every_engine_runs(plan)?;
    check_overrides(plan)
}

/// Only a run that reads every suite can tell.
fn require_every_engine_runs(plan: &Plan) -> Result<()> {
    let idle = plan.project.all_engines().without(plan.others.engines).without(plan.left_out);
    let Some(engine) = idle.iter().next().filter(|_| plan.others.unread.is_empty()) else { return Ok(()) };
    let config = plan.project.engine(engine);
    let error = plan.project.document.error(config.span, format!("no case runs on the engine `{}`", config.name));
    Err(error.help("add it to a suite's `engines`, or leave it out with `--without`"))
}

/// An op that is misspelt under `stdin` or `outputs` would leave the real one with none.
fn require_real_ops(plan: &Plan, engine: &EngineConfig, program: &ProgramConfig) -> Result<()> {
    let mut named: Vec<(&str, Vec<&str>, Span)> = Vec::new();
    named.extend(program.stdin.as_ref().map(|stdin| ("stdin", stdin.ops(), stdin.span)));
    named.extend(program.outputs.as_ref().map(|outputs| ("outputs", outputs.ops(), outputs.span)));
    named.extend(program.trace.as_ref().map(|trace| ("trace", trace.ops(), trace.span)));
    let commands = program.command.ops();
    for (key, ops, span) in named {
        let is_real = |op: &&str| if commands.is_empty() { is_any_cases_op(plan, op) } else { commands.contains(op) };
        if let Some(op) = ops.into_iter().find(|op| !is_real(op)) {
            let error =
                Error::new(format!("engine `{}` has `{key}` for the op `{op}`, which it never runs", engine.name));
            let real =
                if commands.is_empty() { plan.others.ops.iter().map(|op| &**op).collect() } else { commands.clone() };
            return Err(plan.project.document.locate(span, error.nearest(op, real)));
        }
    }
    Ok(())
}

fn is_any_cases_op(plan: &Plan, op: &str) -> bool {
    // A suite that doesn't load is for the run that selects it to report.
    let has_op = |found| {
        load::load(plan.project, found).ok().is_none_or(|suite| suite.entries.iter().any(|entry| &*entry.op == op))
    };
    plan.others.ops.contains(op) || plan.others.unread.iter().any(has_op)
}

fn check_overrides(plan: &Plan) -> Result<()> {
    for (key, _) in &plan.suites[0].suite.overrides {
        let mut entries = plan.suites.iter().flat_map(|planned| &planned.suite.entries);
        if !entries.any(|entry| inputs::reaches_an_engine(plan.project, entry, key)) {
            return Err(Error::new(format!("`--set {key}` reaches no engine: no command or `stdin` has `{{{key}}}`")));
        }
        // An engine may take inputs that no case gives, so this can't be an error.
        if !plan.cases().any(|(_, case)| case.has_input(key)) {
            notice::say(&format!("no selected case has an input `{key}`, so `--set` adds one"));
        }
    }
    Ok(())
}

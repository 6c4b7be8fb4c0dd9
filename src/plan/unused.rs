//! Exit 0 says that all that the user wrote was checked, so a setting that would have no effect is an error.

use std::sync::Arc;

use compact_str::CompactString;
use foldhash::HashSet;

use super::inputs;
use super::request::RunRequest;
use super::stage::Plan;
use crate::error::{Error, Result};
use crate::notice;
use crate::project::document::Span;
use crate::project::engine_config::{EngineConfig, ProgramConfig};
use crate::project::{EngineSet, Project};
use crate::suite::load::{self, SuitePath};
use crate::suite::{Entry, ExitCodes, Suite};

/// Checks the settings of one stage's suites.
pub fn require_suites_count(plan: &Plan) -> Result<()> {
    let exec_engines = plan.project.engines_where(EngineConfig::is_exec);
    let has_idle_exit =
        |entry: &&Entry| matches!(entry.exit, ExitCodes::All(1..)) && entry.engines.and(exec_engines).is_empty();
    for suite in plan.suites.iter().map(|planned| &planned.suite) {
        inputs::check_suite(plan.project, suite)?;
        if let Some(entry) = suite.entries.iter().find(has_idle_exit) {
            return Err(suite.document.error(entry.span, "`exit` is for `exec` engines, and none runs this case"));
        }
    }
    Ok(())
}

/// What the stages of a run have a use for, between them.
#[derive(Default)]
pub struct WholeRun {
    /// Of the suites that were read, selected or not.
    engines: EngineSet,
    ops: HashSet<Arc<str>>,
    live: EngineSet,
    /// The inputs of `--set` that reach an engine, and those that a selected case has of its own.
    reaching_overrides: HashSet<CompactString>,
    replacing_overrides: HashSet<CompactString>,
    pub has_trusted_pair: bool,
    is_checked: bool,
}

impl WholeRun {
    pub fn note_read(&mut self, suite: &Suite) {
        for entry in &suite.entries {
            self.engines = self.engines.or(entry.engines);
            self.ops.extend(entry.op.names().iter().cloned());
        }
    }

    pub fn note_planned(&mut self, plan: &Plan) {
        self.live = self.live.or(plan.live);
        self.has_trusted_pair = self.has_trusted_pair || plan.has_trusted_pair();
        for (key, _) in &plan.suites[0].suite.overrides {
            let mut entries = plan.suites.iter().flat_map(|planned| &planned.suite.entries);
            if entries.any(|entry| inputs::reaches_an_engine(plan.project, entry, key)) {
                self.reaching_overrides.insert(key.clone());
            }
            if plan.cases().any(|(_, case)| case.has_input(key)) {
                self.replacing_overrides.insert(key.clone());
            }
        }
    }

    pub fn require_everything_counts(
        &mut self,
        project: &Project,
        request: &RunRequest,
        unread: &[SuitePath],
    ) -> Result<()> {
        if std::mem::replace(&mut self.is_checked, true) {
            return Ok(());
        }
        for engine in self.live.iter().map(|engine| project.engine(engine)) {
            if let Some(program) = engine.program() {
                self.require_real_ops(project, engine, program, unread)?;
            }
        }
        // Only a run that reads every suite can tell.
        if unread.is_empty() {
            self.require_every_engine_runs(project, request)?;
        }
        self.check_overrides(request)
    }

    fn require_every_engine_runs(&self, project: &Project, request: &RunRequest) -> Result<()> {
        let Some(engine) = request.engines.without(self.engines).iter().next() else { return Ok(()) };
        let config = project.engine(engine);
        let error = project.document.error(config.span, format!("no case runs on the engine `{}`", config.name));
        Err(error.help("add it to a suite's `engines`, or leave it out with `--without`"))
    }

    /// An op that is misspelt under `stdin` or `outputs` would leave the real one with none.
    fn require_real_ops(
        &self,
        project: &Project,
        engine: &EngineConfig,
        program: &ProgramConfig,
        unread: &[SuitePath],
    ) -> Result<()> {
        let mut named: Vec<(&str, Vec<&str>, Span)> = Vec::new();
        named.extend(program.stdin.as_ref().map(|stdin| (program.stdin_kind.key(), stdin.ops(), stdin.span)));
        named.extend(program.outputs.as_ref().map(|outputs| ("outputs", outputs.ops(), outputs.span)));
        named.extend(program.trace.as_ref().map(|trace| ("trace", trace.ops(), trace.span)));
        let commands = program.command.ops();
        let is_any_cases_op =
            |op: &str| self.ops.contains(op) || unread.iter().any(|found| may_have_op(project, found, op));
        for (key, ops, span) in named {
            let is_real = |op: &&str| if commands.is_empty() { is_any_cases_op(op) } else { commands.contains(op) };
            if let Some(op) = ops.into_iter().find(|op| !is_real(op)) {
                let error =
                    Error::new(format!("engine `{}` has `{key}` for the op `{op}`, which it never runs", engine.name));
                let real =
                    if commands.is_empty() { self.ops.iter().map(|op| &**op).collect() } else { commands.clone() };
                return Err(project.document.locate(span, error.nearest(op, real)));
            }
        }
        Ok(())
    }

    fn check_overrides(&self, request: &RunRequest) -> Result<()> {
        for (key, _) in &request.overrides {
            if !self.reaching_overrides.contains(key) {
                return Err(Error::new(format!(
                    "`--set {key}` reaches no engine: no command or `stdin` has `{{{key}}}`"
                )));
            }
            // An engine may take inputs that no case gives, so this can't be an error.
            if !self.replacing_overrides.contains(key) {
                notice::say(&format!("no selected case has an input `{key}`, so `--set` adds one"));
            }
        }
        Ok(())
    }
}

/// A suite that doesn't load is for the run that selects it to report.
fn may_have_op(project: &Project, found: &SuitePath, op: &str) -> bool {
    let Ok(suite) = load::load(project, found) else { return true };
    suite.entries.iter().flat_map(|entry| entry.op.names()).any(|name| **name == *op)
}

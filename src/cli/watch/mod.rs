//! `run --watch`. Each round is a new process, so that a linked engine is rebuilt like any other.

mod changes;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use path_clean::PathClean;

use super::handover;
use super::invocation::Invocation;
use crate::error::{Exit, Result};
use crate::notice;
use crate::process::child::{Ending, run_other_parity};
use crate::project::Project;
use crate::project::engine_config::EngineConfig;
use crate::project::glob::{self, HiddenFiles};
use crate::report::screen;
use crate::run::failed;
use crate::suite::select::{self, Filters};
use changes::FileChanges;

pub struct Watch<'a> {
    pub invocation: &'a Invocation,
    pub reports: Vec<PathBuf>,
    pub filters: &'a [String],
    pub only_failed: bool,
}

impl Watch<'_> {
    pub fn run(&self, root: &Path) -> Result<Exit> {
        let mut changes = FileChanges::watch(root, &self.reports)?;
        loop {
            let round = self.invocation.project().and_then(|project| {
                changes.name_files(named_files(&project))?;
                self.round(&project)
            });
            if let Err(error) = round {
                screen::write_error(&error);
            }
            let changed = changes.wait_after_round();
            notice::say(&format!("{} changed", glob::relative(&changed, root).display()));
        }
    }

    /// Runs the earlier failures, and the rest only if they pass.
    fn round(&self, project: &Project) -> Result<Exit> {
        let mut arguments = handover::own_arguments();
        arguments.retain(|word| word != "--watch" && word != "--failed");
        if self.has_failed_cases(project) {
            let mut first = arguments.clone();
            first.insert(first.iter().position(|word| word == "--").unwrap_or(first.len()), "--failed".into());
            let exit = self.run_anew(project, &first)?;
            if exit != Exit::Holds || self.only_failed {
                return Ok(exit);
            }
        }
        self.run_anew(project, &arguments)
    }

    /// Cases that a `setup` writes don't count, since it may never write the same ones again.
    fn has_failed_cases(&self, project: &Project) -> bool {
        let failed = failed::ids(project);
        if failed.is_empty() {
            return false;
        }
        let selection = select::select(project, &Filters::new(self.filters).among(Some(failed)));
        selection.is_ok_and(|selection| selection.suites.iter().any(|selected| !selected.numbers.is_empty()))
    }

    fn run_anew(&self, project: &Project, arguments: &[OsString]) -> Result<Exit> {
        let linked = project.engines_where(EngineConfig::is_linked).and(self.invocation.engines(project)?);
        if let Some(engine) = linked.iter().next() {
            let build = self.invocation.runner_options(self.reports.clone()).build;
            return handover::to_linked_command(project, engine, &build, arguments);
        }
        let ending = run_other_parity(&duct::cmd(std::env::current_exe()?, arguments))?;
        Ok(if ending == Ending::SUCCESS { Exit::Holds } else { Exit::Fails })
    }
}

/// The engines' sources, and the files that their commands name.
fn named_files(project: &Project) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    for engine in project.all_engines().iter().map(|engine| project.engine(engine)) {
        for pattern in engine.sources.iter().chain(&engine.depends).flat_map(|patterns| &patterns.0) {
            files.extend(glob::files(&project.root, pattern, HiddenFiles::Skip).unwrap_or_default());
        }
        if engine.build.is_none() {
            let folder = project.root.join(engine.cwd.as_ref().map_or("", |cwd| cwd));
            let words = engine.commands().into_iter().flat_map(|command| &command.0);
            files.extend(words.map(|word| folder.join(word).clean()).filter(|path| path.is_file()));
        }
    }
    files
}

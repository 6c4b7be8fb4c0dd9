//! Describes a run for its reports, and for `merge` to tell whether shards belong together.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::runner::Runner;
use super::summary::{Header, SuiteHeader};
use crate::error::{ErrorContext, Result};
use crate::plan::{Orphans, Plan, PlannedSuite};
use crate::platform::files::FileStamp;
use crate::suite::case::Spelling;

pub fn describe(plan: &Plan, runner: &Runner) -> Result<Header> {
    let project = plan.project;
    let suite_header = |planned: &PlannedSuite| SuiteHeader {
        name: planned.suite.name.to_string(),
        file: planned.suite.document.name.to_string(),
        engines: project.names_in(planned.engines),
        frozen_golden: planned.golden.as_ref().filter(|_| !planned.writes_golden()).map(|golden| golden.name.clone()),
    };
    let ids =
        |Orphans { suite, names }: &Orphans| names.iter().map(|name| format!("{suite}/{name}")).collect::<Vec<_>>();
    Ok(Header {
        engines: project.names_in(plan.live),
        left_out: project.names_in(plan.left_out),
        overridden: plan.suites[0].suite.overrides.iter().map(|(key, _)| key.to_string()).collect(),
        suites: plan.suites.iter().map(suite_header).collect(),
        selected: plan.suites.iter().map(|planned| planned.selected.len() as u64).sum(),
        known_failures: plan.known.descriptions(),
        orphans: plan.orphans.iter().flat_map(ids).collect(),
        shard: plan.shard,
        plan: plan.shard.map(|_| fingerprint(plan, runner)).transpose()?,
        program_files: BTreeMap::new(),
    })
}

/// A hash of the suites, goldens and engines' sources, which is the same on any machine with the same checkout.
fn fingerprint(plan: &Plan, runner: &Runner) -> Result<String> {
    let project = plan.project;
    let mut hasher = blake3::Hasher::new();
    let suite_texts = plan.suites.iter().map(|planned| &*planned.suite.document.text);
    for text in [env!("CARGO_PKG_VERSION"), &project.document.text].into_iter().chain(suite_texts) {
        hasher.update(blake3::hash(text.as_bytes()).as_bytes());
    }
    for planned in &plan.suites {
        for case in planned.cases() {
            hasher.update(case.id().as_bytes()).update(&case.input_hash(Spelling::Composed)?.to_be_bytes());
            if let Some(lines) = case.expected(&project.root)? {
                lines.copy_to(&mut hasher)?;
            }
        }
        if let Some(golden) = &planned.golden {
            golden.copy_to(&mut hasher)?;
        }
    }
    for spec in plan.live.iter().map(|engine| runner.spec(engine)) {
        hasher.update(spec.config.name.as_bytes());
        for path in &spec.declared_files {
            let name = project.name_of(path);
            let content = content_hash(path).context(|| format!("can't read {name}"))?;
            hasher.update(format!("{name}\0{content}\0").as_bytes());
        }
    }
    Ok(hasher.finalize().to_hex()[..32].into())
}

fn content_hash(path: &Path) -> std::io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_hex()[..32].into())
}

/// The files that a shard's commands name, as they were before its cases. One that the cases leave alone is part of a
/// program. One that they write, such as a log, differs from shard to shard.
pub struct NamedFiles(Vec<(PathBuf, Option<FileStamp>)>);

impl NamedFiles {
    pub fn before_cases(plan: &Plan, runner: &Runner) -> Self {
        let mut files = Vec::new();
        // What a build writes may differ from machine to machine, so a built engine counts by its sources alone.
        let specs = plan.live.iter().map(|engine| runner.spec(engine));
        for spec in specs.filter(|spec| plan.shard.is_some() && spec.config.build.is_none()) {
            let commands = spec.config.commands();
            let words = commands.iter().flat_map(|command| &command.0).filter(|word| Path::new(word).is_relative());
            files.extend(spec.files_named_in(words).into_iter().map(|path| (path.clone(), FileStamp::at(&path))));
        }
        Self(files)
    }

    /// A hash of each that is still as it was, by name.
    pub fn left_alone(self, plan: &Plan) -> BTreeMap<String, String> {
        let unchanged = self.0.into_iter().filter(|(path, stamp)| FileStamp::at(path) == *stamp);
        unchanged.filter_map(|(path, _)| Some((plan.project.name_of(&path), content_hash(&path).ok()?))).collect()
    }
}

//! Describes a run for its reports, and for `merge` to tell whether shards belong together.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::runner::{Precision, Runner};
use super::summary::{Header, SuiteHeader};
use crate::engine::PatternUse;
use crate::error::{ErrorContext, Result};
use crate::plan::{Orphans, Plan, PlannedSuite};
use crate::platform::files::FileStamp;
use crate::project::{glob, tree};
use crate::suite::case::Spelling;
use crate::suite::line_ends::LineEnds;

/// Files that a program could import.
const SCRIPT_ENDINGS: [&str; 13] = ["py", "js", "mjs", "cjs", "ts", "rb", "lua", "pl", "pm", "php", "sh", "R", "wasm"];
/// Files that a build could read. It could also write them, so they count only if git tracks them.
const COMPILED_ENDINGS: [&str; 13] =
    ["c", "cc", "cpp", "h", "hpp", "rs", "swift", "go", "java", "kt", "cs", "zig", "hs"];

pub fn describe(plan: &Plan, runner: &Runner) -> Result<Header> {
    let project = plan.project;
    let suite_header = |planned: &PlannedSuite| SuiteHeader {
        name: planned.suite.name.to_string(),
        file: planned.suite.document.name.to_string(),
        engines: project.names_in(planned.engines),
        has_setup: planned.suite.setup.is_some(),
        absent_reference: plan.absent_reference(planned).map(String::from),
        frozen_golden: planned.golden.as_ref().filter(|_| !planned.writes_golden()).map(|golden| golden.name.clone()),
    };
    let ids =
        |Orphans { suite, names }: &Orphans| names.iter().map(|name| format!("{suite}/{name}")).collect::<Vec<_>>();
    Ok(Header {
        engines: project.names_in(plan.live),
        left_out: project.names_in(plan.left_out),
        overridden: plan.suites[0].suite.overrides.iter().map(|(key, _)| key.to_string()).collect(),
        bits: runner.precision == Precision::Bits,
        folder: tree::folder_in_checkout(&project.root),
        suites: plan.suites.iter().map(suite_header).collect(),
        selected: plan.suites.iter().map(|planned| planned.selected.len() as u64).sum(),
        share: plan.shard.map(|_| plan.work().iter().map(|work| work.numbers.len() as u64).sum()),
        known_failures: plan.known.descriptions(),
        orphans: plan.orphans.iter().flat_map(ids).collect(),
        shard: plan.shard,
        plan: plan.shard.map(|_| fingerprint(plan, runner)).transpose()?,
        program_files: BTreeMap::new(),
        output_patterns: PatternUse::default(),
    })
}

/// A hash of the suites, goldens and engines' sources, which is the same on any machine with the same checkout.
/// Line ends don't count, since git may have rewritten them.
fn fingerprint(plan: &Plan, runner: &Runner) -> Result<String> {
    let project = plan.project;
    let mut hasher = blake3::Hasher::new();
    let suite_texts = plan.suites.iter().map(|planned| &*planned.suite.document.text);
    for text in [env!("CARGO_PKG_VERSION"), &project.document.text].into_iter().chain(suite_texts) {
        hasher.update(text_hash(text.as_bytes())?.as_bytes());
    }
    for planned in &plan.suites {
        for case in planned.cases() {
            let input = case.input_hash_with(Spelling::Composed, LineEnds::Lf)?;
            hasher.update(case.id().as_bytes()).update(&input.to_be_bytes());
            if let Some(lines) = case.expected(&project.root)? {
                LineEnds::Lf.copy(lines.reader(), &mut hasher)?;
            }
        }
        if let Some(golden) = planned.golden.as_ref().and_then(|golden| golden.content()) {
            LineEnds::Lf.copy(golden.reader(), &mut hasher)?;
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

fn content_hash(path: &Path) -> io::Result<String> {
    text_hash(File::open(path)?)
}

fn text_hash(text: impl Read) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    LineEnds::Lf.copy(text, &mut hasher)?;
    Ok(hasher.finalize().to_hex()[..32].into())
}

/// The files that a shard's commands name and the code around them, as they were before its cases. One that the cases
/// leave alone is part of a program. One that they write, such as a log, differs from shard to shard.
pub struct NamedFiles(Vec<(PathBuf, Option<FileStamp>)>);

impl NamedFiles {
    pub fn before_cases(plan: &Plan, runner: &Runner) -> Self {
        if plan.shard.is_none() {
            return Self(Vec::new());
        }
        let mut files = BTreeSet::new();
        let mut folders = BTreeSet::from([plan.project.root.clone()]);
        for spec in plan.live.iter().map(|engine| runner.spec(engine)) {
            let commands = spec.config.commands();
            let words = commands.iter().flat_map(|command| &command.0).filter(|word| Path::new(word).is_relative());
            let named = spec.files_named_in(words);
            folders.insert(spec.env.folder.clone());
            folders.extend(named.iter().chain(&spec.declared_files).filter_map(|file| Some(file.parent()?.to_owned())));
            // What a build writes may differ from machine to machine.
            if spec.config.build.is_none() {
                files.extend(named);
            }
        }
        let has_build = plan.live.iter().any(|engine| plan.project.engine(engine).build.is_some());
        for folder in tree::outermost(folders) {
            if tree::is_in_repository(&folder) {
                let is_code = |file: &PathBuf| {
                    glob::has_ending(file, &SCRIPT_ENDINGS) || glob::has_ending(file, &COMPILED_ENDINGS)
                };
                files.extend(tree::tracked_files(&folder).into_iter().filter(is_code));
            } else if !has_build {
                let found = tree::unignored_files(vec![folder], &plan.project.own_folders());
                files.extend(found.into_iter().filter(|file| glob::has_ending(file, &SCRIPT_ENDINGS)));
            }
        }
        Self(files.into_iter().map(|path| (path.clone(), FileStamp::at(&path))).collect())
    }

    /// A hash of each that is still as it was, by name.
    pub fn left_alone(self, plan: &Plan) -> BTreeMap<String, String> {
        let unchanged = self.0.into_iter().filter(|(path, stamp)| FileStamp::at(path) == *stamp);
        unchanged.filter_map(|(path, _)| Some((plan.project.name_of(&path), content_hash(&path).ok()?))).collect()
    }
}

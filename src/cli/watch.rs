//! `run --watch`. Each round is a new process, so that a linked engine is rebuilt like any other.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use foldhash::HashMap;
use notify::{EventKind, RecursiveMode, Watcher};

use super::context::Context;
use super::handover;
use crate::error::{Context as _, Exit, Result};
use crate::project::{Project, glob, state};
use crate::report::screen;
use crate::run::failed;
use crate::suite::select::{self, Filters};

/// An editor's save is several events.
const QUIET: Duration = Duration::from_millis(60);
/// Folders that builds and package managers write to.
const GENERATED: [&str; 3] = ["target", "node_modules", "__pycache__"];
/// A file that changes during this many rounds in a row is taken for the run's own, such as an engine's log.
const ROUNDS_OF_ITS_OWN: u32 = 3;

pub fn watch(
    context: &Context,
    root: &Path,
    reports: &[PathBuf],
    filters: &[String],
    only_failed: bool,
) -> Result<Exit> {
    let (send, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let changes = event.into_iter().filter(|event| !matches!(event.kind, EventKind::Access(_)));
        changes.flat_map(|event| event.paths).for_each(|path| _ = send.send(path));
    })
    .context(|| "can't watch for changes")?;
    let mut watch =
        |folder: &Path, mode| watcher.watch(folder, mode).context(|| format!("can't watch {}", folder.display()));
    watch(root, RecursiveMode::Recursive)?;
    let mut changes = Changes {
        root,
        reports,
        events,
        named: BTreeSet::new(),
        seen: HashMap::default(),
        rewritten: HashMap::default(),
    };
    loop {
        let round = context.project().and_then(|project| {
            changes.named = named_files(&project);
            let outside: BTreeSet<&Path> =
                changes.named.iter().filter(|file| !file.starts_with(root)).filter_map(|file| file.parent()).collect();
            outside.into_iter().try_for_each(|folder| watch(folder, RecursiveMode::NonRecursive))?;
            round(context, &project, filters, only_failed)
        });
        round.unwrap_or_else(|error| super::print(&error));
        let changed = changes.during_the_round();
        screen::notice("watching for changes; Ctrl-C stops");
        let changed = changed.unwrap_or_else(|| changes.next());
        screen::notice(&format!("{} changed", glob::relative(&changed, root).display()));
    }
}

/// The engines' sources, and the files that their commands name.
fn named_files(project: &Project) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    for engine in project.config.engines.values() {
        let patterns = engine.sources.iter().chain(&engine.depends).flat_map(|patterns| &patterns.0);
        files.extend(patterns.flat_map(|pattern| glob::files(&project.root, pattern).unwrap_or_default()));
        let folder = project.root.join(engine.cwd.as_ref().map_or("", |cwd| cwd));
        let words = engine.commands().filter(|_| engine.build.is_none()).flat_map(|command| &command.0);
        files.extend(words.map(|word| path_clean::clean(folder.join(word))).filter(|path| path.is_file()));
    }
    files
}

/// Runs the earlier failures, and the rest only if they pass.
fn round(context: &Context, project: &Project, filters: &[String], only_failed: bool) -> Result<Exit> {
    let arguments: Vec<OsString> =
        handover::own_arguments().into_iter().filter(|word| word != "--watch" && word != "--failed").collect();
    let only = Some(failed::ids(project)).filter(|ids| !ids.is_empty());
    if only.is_some() && select::select(project, &Filters { only, ..Filters::new(filters) }).is_ok() {
        let mut first = arguments.clone();
        first.insert(first.iter().position(|word| word == "--").unwrap_or(first.len()), "--failed".into());
        let exit = run_anew(context, project, &first)?;
        if exit != Exit::Holds || only_failed {
            return Ok(exit);
        }
    }
    run_anew(context, project, &arguments)
}

fn run_anew(context: &Context, project: &Project, arguments: &[OsString]) -> Result<Exit> {
    match project.linked().and(context.engines(project)?).iter().next() {
        Some(engine) => handover::hand_over(context, project, engine, arguments),
        None => {
            let status = handover::run_to_end(&duct::cmd(std::env::current_exe()?, arguments))?;
            Ok(if status.success() { Exit::Holds } else { Exit::Fails })
        }
    }
}

struct Changes<'a> {
    root: &'a Path,
    reports: &'a [PathBuf],
    events: Receiver<PathBuf>,
    /// Files that always count, wherever they are.
    named: BTreeSet<PathBuf>,
    /// The content of each file that has had an event, so that writing the same bytes again starts no round.
    seen: HashMap<PathBuf, Option<blake3::Hash>>,
    /// In how many rounds in a row each file changed while the round ran.
    rewritten: HashMap<PathBuf, u32>,
}

impl Changes<'_> {
    /// A change made while the last round ran, which that round may have missed.
    fn during_the_round(&mut self) -> Option<PathBuf> {
        let changed = self.gather(QUIET);
        let rounds = |path: &PathBuf| self.rewritten.get(path).map_or(1, |rounds| rounds + 1);
        self.rewritten = changed.iter().map(|path| (path.clone(), rounds(path))).collect();
        changed.into_iter().find(|path| {
            let is_yaml = path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
            is_yaml || self.named.contains(path) || self.rewritten[path] < ROUNDS_OF_ITS_OWN
        })
    }

    fn next(&mut self) -> PathBuf {
        loop {
            if let Some(path) = self.gather(Duration::MAX).into_iter().next() {
                return path;
            }
        }
    }

    /// The files that have changed, once events have stopped coming.
    fn gather(&mut self, mut patience: Duration) -> Vec<PathBuf> {
        let mut paths = BTreeSet::new();
        while let Ok(path) = self.events.recv_timeout(patience) {
            if self.counts(&path) && paths.insert(path) {
                patience = QUIET;
            }
        }
        // Files that arrive with a new folder have no events of their own.
        let within =
            |path: PathBuf| if path.is_dir() { glob::files(&path, "**").unwrap_or_default() } else { vec![path] };
        let mut files: Vec<PathBuf> = paths.into_iter().flat_map(within).filter(|path| self.counts(path)).collect();
        files.retain(|path| {
            let content = state::content_hash(path).ok();
            self.seen.insert(path.clone(), content) != Some(content)
        });
        // The first is named to the user, and an editor's temporary file is gone by now.
        files.sort_by_cached_key(|path| !path.exists());
        files
    }

    fn counts(&self, path: &Path) -> bool {
        let is_generated = |part: &OsStr| {
            part.to_str().is_some_and(|name| name.starts_with('.') || name.ends_with('~') || GENERATED.contains(&name))
        };
        let inside = path.strip_prefix(self.root).unwrap_or(Path::new(path.file_name().unwrap_or_default()));
        let is_report = self.reports.iter().any(|report| path_clean::clean(report) == path);
        self.named.contains(path) || !(is_report || path == self.root || inside.iter().any(is_generated))
    }
}

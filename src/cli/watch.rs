//! `run --watch`. Each round is a new process, so that a linked engine is rebuilt like any other.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use foldhash::HashMap;
use notify::{EventKind, RecursiveMode, Watcher};

use super::context::Context;
use super::handover;
use crate::error::{Context as _, Exit, Result};
use crate::project::{Project, glob};
use crate::report::screen;
use crate::run::failed;
use crate::suite::select::{self, Filters};

/// An editor's save is several events.
const QUIET: Duration = Duration::from_millis(80);
/// Folders that builds and package managers write to.
const GENERATED: [&str; 3] = ["target", "node_modules", "__pycache__"];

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
    watcher.watch(root, RecursiveMode::Recursive).context(|| format!("can't watch {}", root.display()))?;
    let mut changes = Changes { root, reports, events, seen: HashMap::default(), rewritten: HashMap::default() };
    loop {
        let round = context.project().and_then(|project| {
            for folder in outside_folders(&project) {
                watcher
                    .watch(&folder, RecursiveMode::NonRecursive)
                    .context(|| format!("can't watch {}", folder.display()))?;
            }
            round(context, &project, filters, only_failed)
        });
        round.unwrap_or_else(|error| super::print(&error));
        screen::notice("watching for changes; Ctrl-C stops");
        screen::notice(&format!("{} changed", glob::relative(&changes.next(), root).display()));
    }
}

/// The folders outside the project that hold engines' sources, or files that their commands name.
fn outside_folders(project: &Project) -> std::collections::BTreeSet<PathBuf> {
    let patterns = project.config.engines.values().flat_map(|engine| {
        let listed = engine.sources.iter().chain(&engine.depends).flat_map(|patterns| &patterns.0);
        listed.chain(engine.commands().flat_map(|command| &command.0).filter(|word| word.starts_with("../")))
    });
    let files = patterns.flat_map(|pattern| glob::files(&project.root, pattern).unwrap_or_default());
    files.filter(|file| !file.starts_with(&project.root)).filter_map(|file| Some(file.parent()?.to_owned())).collect()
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
    /// The content of each file that has had an event, so that writing the same bytes again starts no round.
    seen: HashMap<PathBuf, Option<blake3::Hash>>,
    /// In how many rounds in a row each file changed while the round ran.
    rewritten: HashMap<PathBuf, u32>,
}

impl Changes<'_> {
    /// Waits for a change that calls for another round.
    fn next(&mut self) -> PathBuf {
        // A file that changes during round after round is the run's own, such as an engine's log.
        let during = self.gather(Duration::ZERO);
        self.rewritten =
            during.iter().map(|path| (path.clone(), self.rewritten.get(path).map_or(1, |rounds| rounds + 1))).collect();
        let mut changed = during.into_iter().find(|path| self.rewritten[path] < 3);
        while changed.is_none() {
            changed = self.gather(Duration::MAX).into_iter().next();
        }
        changed.expect("the loop has ended")
    }

    /// The files that have changed, once events have stopped coming.
    fn gather(&mut self, patience: Duration) -> Vec<PathBuf> {
        let mut paths = std::collections::BTreeSet::new();
        let mut patience = patience.max(QUIET);
        while let Ok(path) = self.events.recv_timeout(patience) {
            if self.counts(&path) && paths.insert(path) {
                patience = QUIET;
            }
        }
        let hash = |path: &Path| {
            std::fs::File::open(path).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize())).ok()
        };
        paths
            .into_iter()
            .filter(|path| {
                let now = hash(path);
                self.seen.insert(path.clone(), now) != Some(now)
            })
            .collect()
    }

    fn counts(&self, path: &Path) -> bool {
        let is_generated = |part: &std::ffi::OsStr| {
            part.to_str().is_some_and(|name| name.starts_with('.') || name.ends_with('~') || GENERATED.contains(&name))
        };
        let inside = path.strip_prefix(self.root).unwrap_or(Path::new(path.file_name().unwrap_or_default()));
        !inside.iter().any(is_generated)
            && !self.reports.iter().any(|report| path_clean::clean(report) == path)
            && !path.is_dir()
    }
}

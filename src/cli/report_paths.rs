//! Refuses a report's path at which there is something that parity reads.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::invocation::Invocation;
use crate::engine::spec::EngineSpec;
use crate::error::{Error, Result};
use crate::platform::files::is_same_file;
use crate::platform::paths::RealPath;
use crate::project::{CONFIG_FILE, GOLDEN_FOLDER, Project, SUITES_FOLDER, glob};

/// What stands within the first bytes of each kind of report.
const REPORT_MARKS: [&str; 3] = ["\"exit\":", "<testsuites", "<!doctype html>"];
const MARK_BYTES: u64 = 80;

/// Call it before any of `reports` is opened.
pub fn refuse_inputs(invocation: &Invocation, reports: &[PathBuf]) -> Result<()> {
    // The project may not load, and its files count all the same.
    let root = invocation.root();
    for (place, report) in reports.iter().enumerate() {
        if reports[..place].contains(report) && !report.starts_with("/dev") {
            return Err(refusal(report, "the path of another report"));
        }
        if let Some(what) = root.as_ref().and_then(|root| input_at(root, &without_links(report))) {
            return Err(refusal(report, what));
        }
    }
    Ok(())
}

/// Refuses any of `reports` that is one of the `inputs` on the command line.
pub fn refuse_arguments(reports: &[PathBuf], inputs: &[PathBuf]) -> Result<()> {
    match reports.iter().find(|report| inputs.iter().any(|input| is_same(report, input))) {
        Some(report) => Err(refusal(report, "a file that this command reads")),
        None => Ok(()),
    }
}

pub fn refusal(report: &Path, what: &str) -> Error {
    Error::new(format!("can't write a report to {}, which is {what}", report.display())).help("choose another path")
}

fn input_at(root: &Path, path: &Path) -> Option<&'static str> {
    let is_in = |folder: &str| path.starts_with(without_links(&root.join(folder)));
    if is_same(path, &root.join(CONFIG_FILE)) {
        return Some("the project's settings");
    }
    if is_in(GOLDEN_FOLDER) && glob::has_ending(path, &["txt"]) {
        return Some("the place of a golden");
    }
    if is_in(SUITES_FOLDER) && glob::has_ending(path, &["yaml", "yml"]) {
        return Some("the place of a suite");
    }
    if !holds_other_than_a_report(path) {
        return None;
    }
    if is_in(SUITES_FOLDER) || is_read_by_a_suite(root, path) {
        return Some("a file of the suites");
    }
    is_read_by_an_engine(root, path).then_some("a file of an engine")
}

fn holds_other_than_a_report(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(MARK_BYTES).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start).to_lowercase();
    !start.is_empty() && !REPORT_MARKS.iter().any(|mark| start.contains(mark))
}

/// Whether a suite has a path or a glob that leads to it. Suites are read as words, since they may not load.
fn is_read_by_a_suite(root: &Path, path: &Path) -> bool {
    let suites = glob::files(&root.join(SUITES_FOLDER), "**/*.{yaml,yml}", glob::HiddenFiles::Skip);
    suites.unwrap_or_default().iter().any(|suite| {
        let folder = suite.parent().expect("a file has a folder");
        let text = fs::read_to_string(suite).unwrap_or_default();
        let words = text.split(|c: char| c.is_whitespace() || ",'\"[]{}".contains(c));
        let patterns = words.filter(|word| word.starts_with("../"));
        let mut files = patterns.flat_map(|pattern| glob::files(folder, pattern, glob::HiddenFiles::Skip)).flatten();
        is_same(suite, path) || files.any(|file| is_same(&file, path))
    })
}

fn is_read_by_an_engine(root: &Path, path: &Path) -> bool {
    let Ok(project) = Project::find(root) else { return false };
    let mut specs = project.all_engines().iter().flat_map(|engine| EngineSpec::new(&project, engine));
    specs.any(|spec| {
        let steps = spec.config.build.iter().flat_map(|build| &build.commands);
        let named = spec.files_named_in(steps.chain(spec.config.commands()).flat_map(|command| &command.0));
        spec.declared_files.iter().chain(&named).any(|file| is_same(file, path))
    })
}

fn is_same(one: &Path, other: &Path) -> bool {
    one.is_file() && is_same_file(one, other)
}

/// `path` needn't exist.
fn without_links(path: &Path) -> PathBuf {
    match (path.real_path(), path.parent(), path.file_name()) {
        (Ok(real), _, _) => real,
        (Err(_), Some(folder), Some(name)) => without_links(folder).join(name),
        _ => path.to_owned(),
    }
}

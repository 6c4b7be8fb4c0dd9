//! An `exec` engine: an unchanged program, run once a case.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::finite::{self, Patience};
use super::program::{self, Program, path_of};
use super::recipe::Recipe;
use super::{Answer, Call, Engine, Fault, FaultKind, Printed, Session};
use crate::error::Result;
use crate::limits;
use crate::output::{Output, Spool};
use crate::project::command::{ByOp, Words, fill_text, with_variables};
use crate::project::document::At;
use crate::project::glob;
use crate::project::state::stamp;
use crate::project::template::Template;
use crate::suite::Case;

/// Files outside `{tmp}` are shared by every case and engine, so programs that write them take turns.
static SHARED_FILES: Mutex<()> = Mutex::new(());

pub struct Exec {
    program: Program,
    trace: Option<At<ByOp<Words>>>,
    outputs: At<Vec<Template>>,
}

/// An `outputs` pattern, filled in for one case.
struct Pattern {
    folder: PathBuf,
    glob: String,
    shared: bool,
}

impl Exec {
    pub fn new(recipe: &Recipe, program: Program) -> Result<Self> {
        let trace = recipe.config.trace.as_ref().map(|trace| program::words(recipe, trace)).transpose()?;
        let span = recipe.config.outputs.as_ref().map_or(program.command.span, |outputs| outputs.span);
        let patterns = recipe.config.outputs.iter().flat_map(|outputs| &outputs.0);
        let value = patterns
            .map(|text| with_variables(text))
            .collect::<Result<_>>()
            .map_err(|error| recipe.locate(span, error))?;
        Ok(Self { program, trace, outputs: At { value, span } })
    }

    fn patterns(&self, case: Case, tmp: &Path) -> Result<Vec<Pattern>> {
        let folder = &self.program.surroundings.folder;
        let pattern = |template| {
            let glob = fill_text(template, folder, self.program.placeholders(case, tmp))?;
            Ok(match glob.strip_prefix(&*tmp.to_string_lossy()) {
                Some(inside) => {
                    Pattern { folder: tmp.into(), glob: inside.trim_start_matches('/').into(), shared: false }
                }
                None => Pattern { folder: folder.clone(), glob, shared: true },
            })
        };
        self.outputs
            .iter()
            .map(pattern)
            .collect::<Result<_>>()
            .map_err(|error| self.program.locate(self.outputs.span, case, error))
    }

    fn run(&self, case: Case, call: &Call) -> Answer {
        let trace = self.trace.as_ref().filter(|_| call.trace && self.can_trace(case));
        let in_trace = trace.and_then(|trace| trace.get(case.op())).into_iter().flat_map(Words::names);
        let tmp = self.program.tmp_for(case.op(), self.outputs.iter().flat_map(Template::names).chain(in_trace))?;
        let tmp = path_of(tmp.as_ref());
        let arguments = self.program.arguments("exec", trace.unwrap_or(&self.program.command), case, tmp)?;
        let (stdin, patterns) = (self.program.stdin(case, tmp)?, self.patterns(case, tmp)?);

        let _turn = patterns.iter().any(|pattern| pattern.shared).then(|| SHARED_FILES.lock());
        let mut left_over = Vec::new();
        for Pattern { folder, glob, .. } in patterns.iter().filter(|pattern| pattern.shared) {
            left_over.extend(glob::files(folder, glob)?.iter().map(|path| stamp(path)));
        }
        if !left_over.is_empty() {
            // File times are coarse, and a file that is written again must get a new one.
            std::thread::sleep(Duration::from_millis(12));
        }

        let command = self.program.surroundings.command(&arguments)?;
        let patience = Patience { total: self.program.timeout(case), silence: Duration::MAX };
        let finished = finite::run_whole(&command, stdin.as_ref().map(String::as_bytes), patience, call)?
            .ended_with(case.entry.exit)?;
        let printed = finished.stdout.len();
        let output = match patterns.is_empty() {
            true => finished.stdout,
            false => with_files(&finished.stdout, &patterns, |path| !left_over.contains(&stamp(path)))?,
        };
        // A pattern that is mistyped would otherwise leave only stdout to compare, and pass.
        let could_write = |pattern: &&Pattern| pattern.shared || self.program.uses_tmp(case.op());
        let needs_a_file = case.entry.exit == 0 && !case.entry.allow_empty && !call.trace;
        if let Some(pattern) = patterns.iter().find(could_write).filter(|_| needs_a_file && output.len() == printed) {
            let message =
                format!("wrote no file that matches `{}`; if that is right, set `allow_empty: true`", pattern.glob);
            return Err(Fault::new(FaultKind::Refusal, message).with_stderr(finished.stderr));
        }
        Ok(Printed { output, stderr: finished.stderr })
    }
}

/// `stdout`, then each file that the program wrote under a line with its name.
fn with_files(
    stdout: &Output,
    patterns: &[Pattern],
    is_new: impl Fn(&Path) -> bool,
) -> std::result::Result<Output, Box<Fault>> {
    let mut spool = Spool::default();
    stdout.copy_to(&mut spool)?;
    for Pattern { folder, glob, .. } in patterns {
        let files: Vec<PathBuf> = glob::files(folder, glob)?.into_iter().filter(|path| is_new(path)).collect();
        if files.is_empty() && !glob::has_wildcard(glob) {
            return Err(Fault::new(FaultKind::Refusal, format!("didn't write `{glob}`")));
        }
        for path in files {
            let mut file = File::open(&path)?;
            if spool.len() + file.metadata()?.len() > limits::OUTPUT_BYTES {
                return Err(Fault::flood("output"));
            }
            writeln!(spool, "==> {} <==", glob::relative(&path, folder).display())?;
            io::copy(&mut file, &mut spool)?;
        }
    }
    Ok(spool.finish()?)
}

impl Engine for Exec {
    fn can_trace(&self, case: Case) -> bool {
        self.trace.as_ref().is_some_and(|trace| trace.get(case.op()).is_some())
    }

    fn has_templates(&self) -> bool {
        true
    }

    fn check(&self, case: Case) -> Result<()> {
        let tmp = path_of(None);
        self.program.arguments("exec", &self.program.command, case, tmp)?;
        self.program.stdin(case, tmp)?;
        self.patterns(case, tmp).map(drop)
    }

    fn session(self: Arc<Self>) -> Box<dyn Session> {
        Box::new(self)
    }
}

impl Session for Arc<Exec> {
    /// One case a call lets the scheduler give up, or stop, between any two.
    fn answer(&mut self, cases: &[Case], call: &Call, take: &mut dyn FnMut(Answer)) {
        take(self.run(cases[0], call));
    }
}

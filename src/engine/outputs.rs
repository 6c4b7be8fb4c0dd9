//! The files that an `exec` engine writes, which are compared after its stdout.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::fault::{Cause, Fault, Stream};
use super::output_search::SharedPattern;
use super::pattern_use::PatternUse;
use super::program::{Program, path_of};
use super::set_aside::SetAside;
use super::spec::EngineSpec;
use crate::error::{Error, Result};
use crate::limits;
use crate::output::{Output, Spool};
use crate::process::cleanup::TempFolder;
use crate::project::CONFIG_FILE;
use crate::project::by_op::ByOp;
use crate::project::document::{At, Span};
use crate::project::glob::{self, HiddenFiles};
use crate::project::state::StateFolder;
use crate::project::template::Template;
use crate::project::words::{fill_text, with_variables};
use crate::project::yaml::Texts;
use crate::suite::Case;

/// An engine's `outputs`.
pub struct OutputFiles {
    templates: ByOp<Vec<OutputTemplate>>,
    span: Span,
    pattern_use: Arc<Mutex<PatternUse>>,
    root: PathBuf,
    state: StateFolder,
    /// No pattern matches anything in these.
    protected: Arc<[PathBuf]>,
}

/// One of `outputs`.
struct OutputTemplate {
    written: Arc<str>,
    template: Template,
}

/// One of `outputs`, filled in for a case.
pub struct OutputPattern {
    written: Arc<str>,
    folder: PathBuf,
    glob: String,
    /// Outside `{tmp}`, every case and engine has the same files.
    is_shared: bool,
    protected: Arc<[PathBuf]>,
}

/// Where one case's files go. None is there yet.
pub struct CaseFiles {
    patterns: Vec<OutputPattern>,
    set_aside: Option<SetAside>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FilesNeeded {
    OnePerPattern,
    None,
}

impl OutputFiles {
    pub fn new(spec: &EngineSpec, written: Option<&At<ByOp<Texts>>>, program: &Program) -> Result<Self> {
        let project = spec.project;
        let mut protected = project.own_folders().to_vec();
        protected.extend([CONFIG_FILE, ".git"].map(|name| project.root.join(name)));
        let mut outputs = Self {
            templates: ByOp::All(Vec::new()),
            span: Span::default(),
            pattern_use: spec.pattern_use.clone(),
            root: project.root.clone(),
            state: project.state.clone(),
            protected: protected.into(),
        };
        if let Some(written) = written {
            outputs.span = written.span;
            outputs.templates = written.try_map(parse).map_err(|error| spec.locate(written.span, error))?;
            outputs.require_tmp(program).map_err(|error| spec.locate(written.span, error))?;
        }
        Ok(outputs)
    }

    /// Patterns under `{tmp}` apply to the ops whose command is told of it. There has to be one.
    fn require_tmp(&self, program: &Program) -> Result<()> {
        let is_under_tmp = |templates: &[OutputTemplate]| templates.iter().any(OutputTemplate::is_under_tmp);
        // An op that it has no command for is another error.
        let is_told =
            |op: &str| program.uses_tmp(&program.command, op) || (!op.is_empty() && program.command.get(op).is_none());
        let is_ever_told = match &self.templates {
            ByOp::Each(ops) => ops.iter().all(|(op, templates)| !is_under_tmp(templates) || is_told(op)),
            ByOp::All(templates) => {
                let in_stdin = program.stdin.iter().flat_map(|stdin| stdin.ops());
                !is_under_tmp(templates) || program.command.ops().into_iter().chain(in_stdin).chain([""]).any(is_told)
            }
        };
        if is_ever_told {
            return Ok(());
        }
        Err(Error::new("`outputs` looks in `{tmp}`, but the program is never told where that is")
            .help("pass `{tmp}` in its command, or name the files where it writes them"))
    }

    pub fn patterns(&self, program: &Program, case: Case, tmp: Option<&TempFolder>) -> Result<Vec<OutputPattern>> {
        let mut patterns = Vec::new();
        for output in self.templates.get(case.op()).into_iter().flatten() {
            if tmp.is_none() && output.is_under_tmp() {
                continue;
            }
            let tmp = path_of(tmp);
            let glob = fill_text(&output.template, &program.env.folder, program.placeholders(case, tmp));
            let glob = glob.map_err(|error| program.locate(self.span, case, error))?;
            let written = output.written.clone();
            let protected = self.protected.clone();
            patterns.push(match Path::new(&glob).strip_prefix(tmp).ok().and_then(Path::to_str) {
                Some("") => {
                    OutputPattern { written, folder: tmp.into(), glob: "**".into(), is_shared: false, protected }
                }
                Some(inside) => {
                    OutputPattern { written, folder: tmp.into(), glob: inside.into(), is_shared: false, protected }
                }
                None => OutputPattern { written, folder: program.env.folder.clone(), glob, is_shared: true, protected },
            });
        }
        Ok(patterns)
    }

    /// Makes room for the files of `case`. If any is outside `{tmp}`, no other case runs until the result is dropped.
    pub fn prepare(&self, program: &Program, case: Case, tmp: Option<&TempFolder>) -> Result<CaseFiles> {
        let patterns = self.patterns(program, case, tmp)?;
        let shared: Vec<SharedPattern> = patterns.iter().filter_map(OutputPattern::shared).collect();
        if shared.is_empty() {
            return Ok(CaseFiles { patterns, set_aside: None });
        }
        Ok(CaseFiles { patterns, set_aside: Some(SetAside::new(&self.root, &self.state, shared)?) })
    }

    /// Notes which patterns match, now that the program has ended.
    pub fn note_matches(&self, files: &CaseFiles) {
        for pattern in &files.patterns {
            if !self.pattern_use.lock().unwrap().has_matched(&pattern.written) {
                let has_matched = pattern.files().is_ok_and(|files| !files.is_empty());
                self.pattern_use.lock().unwrap().note(&pattern.written, has_matched);
            }
        }
    }
}

fn parse(Texts(patterns): &Texts) -> Result<Vec<OutputTemplate>> {
    if patterns.is_empty() || patterns.iter().any(String::is_empty) {
        return Err(Error::new("`outputs` is empty").help("name the files, or delete the key"));
    }
    patterns.iter().map(|pattern| OutputTemplate::parse(pattern)).collect()
}

impl OutputTemplate {
    fn parse(written: &str) -> Result<Self> {
        Ok(Self { written: written.into(), template: with_variables(written)? })
    }

    fn is_under_tmp(&self) -> bool {
        self.template.names().any(|name| name == "tmp")
    }
}

impl OutputPattern {
    fn shared(&self) -> Option<SharedPattern> {
        self.is_shared.then(|| SharedPattern {
            folder: self.folder.clone(),
            glob: self.glob.clone(),
            protected: self.protected.clone(),
        })
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let mut files = glob::files(&self.folder, &self.glob, HiddenFiles::Include)?;
        if self.is_shared {
            files.retain(|file| !self.protected.iter().any(|protected| file.starts_with(protected)));
        }
        Ok(files)
    }
}

impl CaseFiles {
    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// `stdout`, then each file under a line with its name.
    pub fn append_to(
        &self,
        stdout: Output,
        needed: FilesNeeded,
        case: Case,
    ) -> std::result::Result<Output, Box<Fault>> {
        if self.is_empty() {
            return Ok(stdout);
        }
        let mut has_text = stdout.has_text()?;
        let mut all = Spool::default();
        stdout.copy_to(&mut all)?;
        for pattern in &self.patterns {
            let files = pattern.files()?;
            // A pattern that is mistyped would otherwise leave only the rest to compare, and pass.
            if files.is_empty() && needed == FilesNeeded::OnePerPattern {
                return Err(Cause::MissingOutput { pattern: pattern.glob.clone() }.into());
            }
            for path in files {
                let content = Output::from_path(&path)?;
                if all.len() + content.len() > limits::OUTPUT_BYTES {
                    return Err(Cause::Flooded { stream: Stream::Output }.into());
                }
                has_text = has_text || content.has_text()?;
                append(&glob::relative(&path, &pattern.folder), &content, &mut all)?;
            }
        }
        if !has_text && !case.entry.allow_empty {
            return Err(Cause::Blank.into());
        }
        Ok(all.finish()?)
    }

    /// A program may have failed because a file that it reads matches `outputs`.
    pub fn explain(&self, mut fault: Box<Fault>) -> Box<Fault> {
        if let Some(first) = self.set_aside.as_ref().and_then(|set_aside| set_aside.files.first()) {
            let name = first.file_name().unwrap_or_default().display();
            fault.note = Some(format!("files that match `outputs`, such as {name}, were out of its way while it ran"));
        }
        fault
    }
}

fn append(name: &Path, content: &Output, all: &mut Spool) -> io::Result<()> {
    writeln!(all, "==> {} <==", name.display())?;
    content.copy_to(all)
}

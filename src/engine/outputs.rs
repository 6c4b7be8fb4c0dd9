//! The files that an `exec` engine writes: its `outputs`, and the one that `prints_to` puts in the place of its stdout.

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
use crate::output::Output;
use crate::output::transcript::{self, Transcript, TranscriptWriter};
use crate::process::cleanup::TempFolder;
use crate::project::CONFIG_FILE;
use crate::project::by_op::ByOp;
use crate::project::document::{At, Span};
use crate::project::engine_config::ProgramConfig;
use crate::project::glob::{self, HiddenFiles};
use crate::project::letter_case;
use crate::project::state::StateFolder;
use crate::project::template::Template;
use crate::project::words::{fill_text, with_variables};
use crate::project::yaml::Texts;
use crate::suite::Case;

/// An engine's `outputs`.
pub struct OutputFiles {
    templates: ByOp<Vec<OutputTemplate>>,
    prints_to: Option<OutputTemplate>,
    pattern_use: Arc<Mutex<PatternUse>>,
    root: PathBuf,
    state: StateFolder,
    /// No pattern matches anything in these.
    protected: Arc<[PathBuf]>,
}

/// One of `outputs`, or `prints_to`.
#[derive(Clone)]
struct OutputTemplate {
    written: Arc<str>,
    template: Template,
    span: Span,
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
    prints_to: Option<OutputPattern>,
    set_aside: Option<SetAside>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FilesNeeded {
    OnePerPattern,
    None,
}

impl OutputFiles {
    pub fn new(spec: &EngineSpec, config: &ProgramConfig, program: &Program) -> Result<Self> {
        let project = spec.project;
        let mut protected = project.own_folders().to_vec();
        protected.extend([CONFIG_FILE, ".git"].map(|name| project.root.join(name)));
        let mut outputs = Self {
            templates: ByOp::All(Vec::new()),
            prints_to: None,
            pattern_use: spec.pattern_use.clone(),
            root: project.root.clone(),
            state: project.state.clone(),
            protected: protected.into(),
        };
        if let Some(At { value, span }) = &config.outputs {
            let locate = |error| spec.locate(*span, error);
            outputs.templates = value.try_map(|texts| parse(texts, *span)).map_err(locate)?;
            require_tmp("outputs", &outputs.templates, program).map_err(locate)?;
        }
        if let Some(At { value, span }) = &config.prints_to {
            let locate = |error| spec.locate(*span, error);
            let template = OutputTemplate::parse(value, *span).map_err(locate)?;
            require_tmp("prints_to", &ByOp::All(vec![template.clone()]), program).map_err(locate)?;
            outputs.prints_to = Some(template);
        }
        Ok(outputs)
    }

    /// The patterns of `case`, with nothing moved out of their way yet.
    pub fn of_case(&self, program: &Program, case: Case, tmp: Option<&TempFolder>) -> Result<CaseFiles> {
        let applies = |output: &&OutputTemplate| tmp.is_some() || !output.is_under_tmp();
        let fill = |output| self.fill(output, program, case, path_of(tmp));
        let templates = self.templates.get(case.op()).into_iter().flatten();
        Ok(CaseFiles {
            patterns: templates.filter(applies).map(fill).collect::<Result<_>>()?,
            prints_to: self.prints_to.as_ref().filter(applies).map(fill).transpose()?,
            set_aside: None,
        })
    }

    fn fill(&self, output: &OutputTemplate, program: &Program, case: Case, tmp: &Path) -> Result<OutputPattern> {
        let glob = fill_text(&output.template, &program.env.folder, program.placeholders(case, tmp));
        let glob = glob.map_err(|error| program.locate(output.span, case, error))?;
        let written = output.written.clone();
        let protected = self.protected.clone();
        Ok(match Path::new(&glob).strip_prefix(tmp).ok().and_then(Path::to_str) {
            Some("") => OutputPattern { written, folder: tmp.into(), glob: "**".into(), is_shared: false, protected },
            Some(inside) => {
                OutputPattern { written, folder: tmp.into(), glob: inside.into(), is_shared: false, protected }
            }
            None => OutputPattern { written, folder: program.env.folder.clone(), glob, is_shared: true, protected },
        })
    }

    /// Makes room for the files of `case`. If any is outside `{tmp}`, no other case runs until the result is dropped.
    pub fn prepare(&self, program: &Program, case: Case, tmp: Option<&TempFolder>) -> Result<CaseFiles> {
        let mut files = self.of_case(program, case, tmp)?;
        let patterns = files.patterns.iter().chain(&files.prints_to);
        let shared: Vec<SharedPattern> = patterns.filter_map(OutputPattern::shared).collect();
        if !shared.is_empty() {
            files.set_aside = Some(SetAside::new(&self.root, &self.state, shared)?);
        }
        Ok(files)
    }

    /// Notes which patterns match, now that the program has ended.
    pub fn note_matches(&self, files: &CaseFiles) {
        for pattern in files.patterns.iter().chain(&files.prints_to) {
            if !self.pattern_use.lock().unwrap().has_matched(&pattern.written) {
                let has_matched = pattern.files().is_ok_and(|files| !files.is_empty());
                self.pattern_use.lock().unwrap().note(&pattern.written, has_matched);
            }
        }
    }
}

/// Patterns under `{tmp}` apply to the ops whose command is told of it. There has to be one.
fn require_tmp(key: &str, templates: &ByOp<Vec<OutputTemplate>>, program: &Program) -> Result<()> {
    let is_under_tmp = |templates: &[OutputTemplate]| templates.iter().any(OutputTemplate::is_under_tmp);
    // An op that it has no command for is another error.
    let is_told =
        |op: &str| program.uses_tmp(&program.command, op) || (!op.is_empty() && program.command.get(op).is_none());
    let is_ever_told = match templates {
        ByOp::Each(ops) => ops.iter().all(|(op, templates)| !is_under_tmp(templates) || is_told(op)),
        ByOp::All(templates) => {
            let in_stdin = program.stdin.iter().flat_map(|stdin| stdin.ops());
            !is_under_tmp(templates) || program.command.ops().into_iter().chain(in_stdin).chain([""]).any(is_told)
        }
    };
    if is_ever_told {
        return Ok(());
    }
    Err(Error::new(format!("`{key}` looks in `{{tmp}}`, but the program is never told where that is"))
        .help("pass `{tmp}` in its command, or name the files where it writes them"))
}

fn parse(Texts(patterns): &Texts, span: Span) -> Result<Vec<OutputTemplate>> {
    if patterns.is_empty() || patterns.iter().any(String::is_empty) {
        return Err(Error::new("`outputs` is empty").help("name the files, or delete the key"));
    }
    patterns.iter().map(|pattern| OutputTemplate::parse(pattern, span)).collect()
}

impl OutputTemplate {
    fn parse(written: &str, span: Span) -> Result<Self> {
        Ok(Self { written: written.into(), template: with_variables(written)?, span })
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

    /// For `prints_to`.
    fn one_file(&self, needed: FilesNeeded) -> std::result::Result<Option<PathBuf>, Box<Fault>> {
        match &self.files()?[..] {
            [] if needed == FilesNeeded::None => Ok(None),
            [] => Err(Cause::MissingOutput { pattern: self.glob.clone() }.into()),
            [only] => Ok(Some(only.clone())),
            files => Err(Cause::PrintedToSeveral { pattern: self.glob.clone(), files: files.len() }.into()),
        }
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let mut files = glob::files(&self.folder, &self.glob, HiddenFiles::Include)?;
        // A name without wildcards is looked up by the disk, which may ignore its letter case.
        let (spelt_out, _) = glob::split(&self.folder, &self.glob);
        files.retain(|file| *file != spelt_out || letter_case::is_as_on_disk(file));
        if self.is_shared {
            files.retain(|file| !self.protected.iter().any(|protected| file.starts_with(protected)));
        }
        Ok(files)
    }
}

impl CaseFiles {
    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty() && self.prints_to.is_none()
    }

    /// What the program printed and wrote. Wherever it has the path of `tmp`, that reads as `{tmp}`.
    pub fn transcript(
        &self,
        stdout: Output,
        tmp: Option<&TempFolder>,
        needed: FilesNeeded,
        case: Case,
    ) -> std::result::Result<Transcript, Box<Fault>> {
        if self.is_empty() && tmp.is_none() {
            return Ok(stdout.into());
        }
        let printed_to = self.prints_to.as_ref().map(|pattern| pattern.one_file(needed)).transpose()?.flatten();
        let stdout = match &printed_to {
            Some(path) => read_within_limit(path, 0)?,
            None if self.prints_to.is_some() => Output::Memory(Vec::new()),
            None => stdout,
        };
        let mut has_text = stdout.has_text()?;
        let mut all = TranscriptWriter::with_tmp(tmp.and_then(|tmp| tmp.path().to_str()));
        all.add(&stdout)?;
        for pattern in &self.patterns {
            let files = pattern.files()?;
            // A pattern that is mistyped would otherwise leave only the rest to compare, and pass.
            if files.is_empty() && needed == FilesNeeded::OnePerPattern {
                return Err(Cause::MissingOutput { pattern: pattern.glob.clone() }.into());
            }
            for path in files.iter().filter(|&path| Some(path) != printed_to.as_ref()) {
                let content = read_within_limit(path, all.len())?;
                has_text = has_text || content.has_text()?;
                all.start_file(&transcript::file_name(&glob::relative(path, &pattern.folder)))?;
                all.add(&content)?;
            }
        }
        if !has_text && !self.patterns.is_empty() && !case.entry.allow_empty {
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

/// `so_far` bytes of the case's output have been read already.
fn read_within_limit(path: &Path, so_far: u64) -> std::result::Result<Output, Box<Fault>> {
    let content = Output::from_path(path)?;
    if so_far + content.len() > limits::OUTPUT_BYTES {
        return Err(Cause::Flooded { stream: Stream::Output }.into());
    }
    Ok(content)
}

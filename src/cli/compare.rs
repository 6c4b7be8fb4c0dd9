use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use owo_colors::OwoColorize;
use serde::Deserialize;

use crate::compare::files::{FileInFolder, SourceBody, SourceFiles};
use crate::compare::part::{Content, rewriting_by_engine};
use crate::error::{Error, ErrorContext, Exit, Result};
use crate::judge::lineup::{Lineup, LineupResult};
use crate::normalise::Normaliser;
use crate::output::{Output, Spool, transcript};
use crate::platform::paths::RealPath;
use crate::project::document::Document;
use crate::project::glob::{self, HiddenFiles};
use crate::project::{rules, yaml};
use crate::report::screen::{self, BAD, GOOD};
use crate::report::{difference, normalised};
use crate::text::counted;
use crate::{limits, parallel};

/// Compare saved outputs or folders, with no project
#[derive(Args)]
#[command(after_help = "Examples:
  parity compare swift.txt node.txt
  parity compare out/swift out/node
  parity compare --rules parity.yaml <(./engine-a) <(./engine-b)")]
pub struct CompareArgs {
    /// Two or more files, or folders; each is compared with the largest group that agrees
    #[arg(value_name = "PATH", num_args = 2..=limits::ENGINES, required = true)]
    paths: Vec<PathBuf>,
    /// A YAML file with a `compare:` block, such as parity.yaml or a suite
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
}

#[derive(Deserialize)]
struct RulesFile {
    compare: rules::Compare,
}

/// One of the paths, ready to be read.
enum SavedOutput {
    File,
    Pipe,
    /// What came from a pipe, since it has to be read more than once.
    Spooled(Output),
    Folder(Vec<FileInFolder>),
}

impl CompareArgs {
    pub fn execute(self) -> Result<Exit> {
        let normaliser = match &self.rules {
            Some(path) => {
                let document = Document::read(path, &path.display().to_string(), limits::YAML_BYTES)?;
                Normaliser::new(&[(&yaml::parse::<RulesFile>(&document)?.compare, &document)])?
            }
            None => Normaliser::new(&[])?,
        };
        let found =
            parallel::map(self.paths.iter().collect(), limits::ENGINES, |path| SavedOutput::at(path, &normaliser));
        let outputs: Vec<SavedOutput> = found.into_iter().collect::<Result<_>>()?;
        let noun = self.noun_for_all(&outputs)?;
        let names: Vec<String> = self.paths.iter().map(|path| path.display().to_string()).collect();
        let mut sources = Vec::new();
        for ((path, name), output) in self.paths.iter().zip(&names).zip(&outputs) {
            // A rule's `engines` calls `out/python.txt` `python`.
            let engine = path.file_stem().and_then(|stem| stem.to_str()).unwrap_or(name);
            sources.push(SourceFiles { name, engine, record: None, body: output.body(path) });
        }
        let mut lineup = Lineup::of_equals(sources);
        lineup.threads = parallel::cores();
        let result = lineup.compare(&normaliser).map_err(Error::new)?;
        Ok(write(&mut screen::styled(), &result, &normaliser, names.len(), noun)?)
    }

    fn noun_for_all(&self, outputs: &[SavedOutput]) -> Result<&'static str> {
        let folder = outputs.iter().position(|output| matches!(output, SavedOutput::Folder(_)));
        let file = outputs.iter().position(|output| !matches!(output, SavedOutput::Folder(_)));
        match (folder, file) {
            (Some(folder), Some(file)) => {
                let folder = self.paths[folder].display();
                let file = self.paths[file].display();
                Err(Error::new(format!("{folder} is a folder, and {file} is not"))
                    .help("give only files, or only folders"))
            }
            (Some(_), None) => Ok("folder"),
            (None, _) => Ok("file"),
        }
    }
}

impl SavedOutput {
    fn at(path: &Path, normaliser: &Normaliser) -> Result<Self> {
        let reading = || format!("can't read {}", path.display());
        let metadata = path.metadata().context(reading)?;
        if metadata.is_dir() {
            return files_in(&path.real_path()?).map(Self::Folder);
        }
        if metadata.is_file() {
            return Ok(Self::File);
        }
        if rewriting_by_engine(normaliser).is_empty() {
            return Ok(Self::Pipe);
        }
        let mut spool = Spool::default();
        io::copy(&mut File::open(path).context(reading)?, &mut spool)?;
        Ok(Self::Spooled(spool.finish()?))
    }

    fn body<'a>(&'a self, path: &'a Path) -> SourceBody<'a> {
        match self {
            Self::File => SourceBody::Saved(Content::File(path)),
            Self::Pipe => SourceBody::Saved(Content::Pipe(path)),
            Self::Spooled(output) => SourceBody::Saved(Content::Stored(output, 0..output.len())),
            Self::Folder(files) => SourceBody::Folder(files),
        }
    }
}

fn files_in(folder: &Path) -> Result<Vec<FileInFolder>> {
    let mut files = Vec::new();
    for path in glob::files(folder, "**", HiddenFiles::Include)? {
        let inside = path.strip_prefix(folder).expect("it was found there");
        files.push(FileInFolder { name: transcript::file_name(inside).into(), path });
    }
    Ok(files)
}

/// There were `count` of what `noun` names.
fn write(
    out: &mut dyn Write,
    result: &LineupResult,
    normaliser: &Normaliser,
    count: usize,
    noun: &str,
) -> io::Result<Exit> {
    let differences = &result.differences;
    difference::write_all(out, differences, result.unlisted_files, |out, at| difference::write(out, &differences[at]))?;
    let holds = differences.is_empty() && result.has_text;
    let needed = if holds { &result.normalised[..] } else { &[] };
    if let Some(table) = normalised::field_table(needed) {
        table.write(out)?;
        writeln!(out)?;
    }
    for note in normalised::notes(needed, &Vec::from_iter(normaliser.labels(normaliser.unmatched()))) {
        writeln!(out, "{note}")?;
    }
    if holds {
        let of_files = if result.files > 0 { format!(" of {}", counted(result.files, "file")) } else { String::new() };
        let lines = counted(result.lines, "line");
        writeln!(out, "{} {}{of_files}, {lines}", "Parity holds:".style(GOOD), counted(count as u64, noun))?;
    } else {
        let why = if differences.is_empty() { "hold nothing to compare" } else { "differ" };
        writeln!(out, "{} the {noun}s {why}", "Parity fails:".style(BAD))?;
    }
    out.flush()?;
    Ok(if holds { Exit::Holds } else { Exit::Fails })
}

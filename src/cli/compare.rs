use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use owo_colors::OwoColorize;
use serde::Deserialize;

use crate::compare::source::Source;
use crate::error::{Error, ErrorContext, Exit, Result};
use crate::judge::lineup::{Lineup, LineupResult};
use crate::limits;
use crate::normalise::Normaliser;
use crate::output::Lines;
use crate::project::document::Document;
use crate::project::{rules, yaml};
use crate::report::screen::{self, BAD, GOOD};
use crate::report::{failure, summary};
use crate::text::{counted, printable};

/// Compare saved outputs, with no project
#[derive(Args)]
#[command(after_help = "Examples:
  parity compare swift.txt node.txt
  parity compare --rules parity.yaml <(./engine-a) <(./engine-b)")]
pub struct CompareArgs {
    /// Two or more; each is compared with the largest group that agrees
    #[arg(value_name = "FILE", num_args = 2..=limits::ENGINES, required = true)]
    files: Vec<PathBuf>,
    /// A YAML file with a `compare:` block, such as parity.yaml or a suite
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
}

#[derive(Deserialize)]
struct RulesFile {
    compare: rules::Compare,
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
        let names: Vec<String> = self.files.iter().map(|path| path.display().to_string()).collect();
        let mut sources = Vec::new();
        for (path, name) in self.files.iter().zip(&names) {
            let file = File::open(path).context(|| format!("can't read {name}"))?;
            sources.push(Source::new(name, Lines::from_reader(file)));
        }
        let result = Lineup::of_equals(sources).compare(&normaliser).map_err(Error::new)?;
        Ok(write(&mut screen::styled(), &result, &normaliser, names.len())?)
    }
}

fn write(out: &mut dyn Write, result: &LineupResult, normaliser: &Normaliser, files: usize) -> std::io::Result<Exit> {
    for difference in &result.differences {
        failure::write_difference(out, difference)?;
    }
    let holds = result.differences.is_empty() && result.comparison.has_text;
    if holds {
        for normalised in result.normalised(normaliser) {
            writeln!(out, "{}", printable(summary::normalised_line(&normalised)))?;
        }
        writeln!(
            out,
            "{} {}, {}",
            "Parity holds:".style(GOOD),
            counted(files as u64, "file"),
            counted(result.comparison.lines, "line")
        )?;
    } else {
        let why = if result.differences.is_empty() { "the files hold nothing to compare" } else { "the files differ" };
        writeln!(out, "{} {why}", "Parity fails:".style(BAD))?;
    }
    out.flush()?;
    Ok(if holds { Exit::Holds } else { Exit::Fails })
}

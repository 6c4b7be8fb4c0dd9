//! What `parity fuzz` found: for people, and as JSON.

mod json;
mod progress;
mod search;
mod text;

use std::io::Write;
use std::path::Path;

use super::command::Flags;
use super::json::JsonFile;
use super::next_step::{self, NextStep};
use super::screen;
use crate::error::{Error, Exit, Result};
use crate::fuzz::{FuzzFinding, FuzzRequest, FuzzSummary};
use crate::project::Project;
use crate::suite::load::SuitePath;
use crate::text::printable;
use json::{FuzzJson, SearchJson};
use progress::SearchProgress;
use search::FinishedSearch;

pub struct FuzzReport {
    suite: String,
    seed: u64,
    flags: Flags,
    json: JsonFile,
    /// `None` until the search has ended, and for good if the call was handed over.
    ended: Option<FinishedSearch>,
}

impl FuzzReport {
    pub fn new(suite: &str, seed: u64, flags: Flags, json: Option<&Path>) -> Result<Self> {
        Ok(Self { suite: suite.into(), seed, flags, json: JsonFile::create(json)?, ended: None })
    }

    /// Prints the seed first, so that it survives an interrupt.
    pub fn start(&self, request: FuzzRequest) -> Result<SearchProgress> {
        let mut out = screen::styled();
        writeln!(out, "Fuzzing {} with --seed {}\n", printable(&self.suite), self.seed)?;
        out.flush()?;
        Ok(SearchProgress::new(request))
    }

    pub fn show(
        &mut self,
        fuzzed: FuzzSummary,
        project: &Project,
        found: &SuitePath,
        saved: Option<Result<u32>>,
    ) -> Result<()> {
        let ended = FinishedSearch { fuzzed, root: project.root.clone(), file: project.name_of(&found.path), saved };
        let mut out = screen::styled();
        text::write(&mut out, &ended)?;
        if let Some(finding) = &ended.fuzzed.finding {
            next_step::write(&mut out, "", &self.next_steps(&ended, finding))?;
        }
        self.ended = Some(ended);
        Ok(out.flush()?)
    }

    /// Writes the JSON, and hands `exit` back.
    pub fn finish(mut self, exit: Result<Exit>) -> Result<Exit> {
        if self.ended.is_some() || exit.is_err() {
            let report = FuzzJson {
                suite: &self.suite,
                seed: self.seed,
                error: exit.as_ref().err().map(Error::to_string),
                search: self.ended.as_ref().map(SearchJson::new),
            };
            self.json.write(*exit.as_ref().unwrap_or(&Exit::NoVerdict), report)?;
        }
        exit
    }

    /// What to do about `finding`. There is nothing to add to the error of a failed `--save`.
    fn next_steps(&self, search: &FinishedSearch, finding: &FuzzFinding) -> Vec<NextStep> {
        if !finding.repeats {
            let command = self.flags.command("audit repeat", &[&self.suite]);
            return vec![NextStep::run("to find out what the engine depends on, run", command)];
        }
        match &search.saved {
            Some(Ok(_)) => vec![next_step::explain_case(&format!("{}/{}", self.suite, finding.case.name), &self.flags)],
            Some(Err(_)) => Vec::new(),
            None => {
                let flags = self
                    .flags
                    .with_option("--seed", &self.seed.to_string())
                    .with_option("--cases", &search.fuzzed.counts().tried.to_string())
                    .with_switch("--save");
                let sentence = format!("paste the case into {}, or run", search.file);
                vec![NextStep::run(&sentence, flags.command("fuzz", &[&self.suite]))]
            }
        }
    }
}

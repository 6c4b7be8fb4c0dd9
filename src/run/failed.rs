//! The cases that have failed and not passed since, for `--failed`.
//!
//! Each line of the file is the engines that were running, a tab, and the id. A line goes only when its case
//! passes with none of those engines left out. `--bits` stands among the engines if the run had it, and counts as one.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};

use foldhash::HashSet;

use super::report::Report;
use super::summary::{Header, Summary};
use crate::error::Result;
use crate::judge::outcome::Outcome;
use crate::project::Project;
use crate::replace::Replacement;
use crate::suite::select::hash;

const FILE: &str = "failed";
const BITS: &str = "--bits";

fn lines(project: &Project) -> impl Iterator<Item = String> {
    File::open(project.state.join(FILE))
        .into_iter()
        .flat_map(|file| BufReader::new(file).lines().map_while(|line| line.ok()))
}

fn engines_and_id(line: &str) -> (&str, &str) {
    line.split_once('\t').unwrap_or_default()
}

pub fn ids(project: &Project) -> HashSet<String> {
    lines(project).map(|line| engines_and_id(&line).1.into()).collect()
}

pub fn has(project: &Project, id: &str) -> bool {
    lines(project).any(|line| engines_and_id(&line).1 == id)
}

/// Keeps the list up to date. It holds sorted hashes in place of text, since a million cases can fail at once.
pub struct FailedList<'a> {
    project: &'a Project,
    header: Header,
    /// Of each earlier line, and of its id.
    earlier: Vec<u64>,
    /// Of the earlier ids that have now passed.
    passed: Vec<u64>,
    /// Failures are appended as they come, so that an interrupted run loses none.
    log: Option<File>,
}

impl<'a> FailedList<'a> {
    pub fn new(project: &'a Project) -> Self {
        let mut earlier: Vec<u64> =
            lines(project).flat_map(|line| [hash(&line), hash(engines_and_id(&line).1)]).collect();
        earlier.sort_unstable();
        Self { project, header: Header::default(), earlier, passed: Vec::new(), log: None }
    }

    fn is_earlier(&self, text: &str) -> bool {
        !self.earlier.is_empty() && self.earlier.binary_search(&hash(text)).is_ok()
    }

    fn drop_passed(&mut self) -> Result<()> {
        self.passed.sort_unstable();
        let header = &self.header;
        let is_left_out = |name: &str| (name == BITS && !header.bits) || header.left_out.iter().any(|one| one == name);
        let stays = |line: &String| {
            let (engines, id) = engines_and_id(line);
            self.passed.binary_search(&hash(id)).is_err() || engines.split(',').any(is_left_out)
        };
        let mut file = Replacement::start(&self.project.state.join(FILE))?;
        for line in lines(self.project).filter(stays) {
            writeln!(file.out, "{line}")?;
        }
        Ok(file.commit()?)
    }

    fn append(&mut self, line: String) -> Result<()> {
        let log = match &mut self.log {
            Some(log) => log,
            None => self.log.insert(self.project.state.open(FILE)?),
        };
        Ok(log.write_all((line + "\n").as_bytes())?)
    }
}

/// The list is a convenience, so a project folder that can't be written to doesn't change the verdict.
impl Report for FailedList<'_> {
    fn start(&mut self, header: &Header) {
        self.header = header.clone();
    }

    fn progress(&mut self, outcome: &Outcome) {
        if outcome.status.fails() {
            let mut engines: Vec<&str> = self.header.suite_of(outcome).engines.iter().map(String::as_str).collect();
            engines.extend(self.header.bits.then_some(BITS));
            let line = format!("{}\t{}", engines.join(","), outcome.id);
            if !self.is_earlier(&line) {
                _ = self.append(line);
            }
        } else if self.is_earlier(&outcome.id) {
            self.passed.push(hash(&outcome.id));
        }
    }

    fn lists_passed_cases(&self) -> bool {
        false
    }

    fn case(&mut self, _outcome: &Outcome) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, _summary: &Summary) -> Result<()> {
        if !self.passed.is_empty() {
            _ = self.drop_passed();
        }
        Ok(())
    }
}

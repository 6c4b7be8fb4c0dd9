//! The cases that have failed and not passed since, for `--failed`.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;

use foldhash::HashSet;

use super::Report;
use super::outcome::{Header, Outcome, Summary};
use crate::error::Result;
use crate::project::Project;

const FILE: &str = "failed";

/// Each id, with the engines that were running when it failed.
type Failures = BTreeMap<String, Vec<String>>;

fn read(project: &Project) -> Failures {
    let text = fs::read_to_string(project.state(FILE)).unwrap_or_default();
    let entry = |(engines, id): (&str, &str)| (id.into(), engines.split(',').map(Into::into).collect());
    text.lines().filter_map(|line| line.split_once('\t')).map(entry).collect()
}

pub fn ids(project: &Project) -> HashSet<String> {
    read(project).into_keys().collect()
}

/// Keeps the list up to date. A case leaves it only by passing on every engine that it failed with.
pub struct Keeper<'a> {
    project: &'a Project,
    header: Header,
    earlier: Failures,
    cleared: Vec<String>,
    /// Failures are appended as they come, so that an interrupted run loses none.
    log: Option<fs::File>,
}

impl<'a> Keeper<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, header: Header::default(), earlier: read(project), cleared: Vec::new(), log: None }
    }

    fn clear(&self) -> Result<()> {
        let mut failures = read(self.project);
        self.cleared.iter().for_each(|id| _ = failures.remove(id));
        let mut draft = tempfile::NamedTempFile::new_in(self.project.state(""))?;
        draft.write_all(failures.iter().map(|(id, engines)| line(id, engines)).collect::<String>().as_bytes())?;
        draft.persist(self.project.state(FILE)).map_err(|failure| failure.error)?;
        Ok(())
    }
}

fn line(id: &str, engines: &[String]) -> String {
    format!("{}\t{id}\n", engines.join(","))
}

/// The list is a convenience, so a project folder that can't be written to doesn't change the verdict.
impl Report for Keeper<'_> {
    fn start(&mut self, header: &Header) {
        self.header = header.clone();
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        let (running, earlier) = (&self.header.suites[outcome.suite].engines, self.earlier.get(&outcome.id));
        let left_out = || earlier.into_iter().flatten().filter(|engine| self.header.left_out.contains(engine));
        if !outcome.status.fails() {
            self.cleared.extend((earlier.is_some() && left_out().next().is_none()).then(|| outcome.id.clone()));
        } else if earlier.is_none_or(|engines| running.iter().any(|engine| !engines.contains(engine))) {
            let engines: Vec<String> = running.iter().chain(left_out()).cloned().collect();
            self.log = self.log.take().or_else(|| self.project.state_file(FILE).ok());
            _ = self.log.as_mut().map(|log| log.write_all(line(&outcome.id, &engines).as_bytes()));
        }
        Ok(())
    }

    fn finish(&mut self, _summary: &Summary) -> Result<()> {
        if !self.cleared.is_empty() {
            _ = self.clear();
        }
        Ok(())
    }
}

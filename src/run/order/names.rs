//! How `--after` names earlier cases: by id, or as `FIRST..LAST` for cases that follow each other in one suite.

use std::cell::OnceCell;

use crate::error::{Error, Result};
use crate::project::Project;
use crate::suite::load::{self, SuiteOutline, SuitePath};
use crate::suite::{Case, Suite};

const RANGE_MARK: &str = "..";
const SHORTEST_RANGE: usize = 4;

pub fn of(cases: &[Case]) -> Vec<String> {
    let follows = |one: &Case, next: &Case| one.suite.name == next.suite.name && one.number + 1 == next.number;
    let mut names = Vec::new();
    for run in cases.chunk_by(follows) {
        if run.len() >= SHORTEST_RANGE {
            names.push(format!("{}{RANGE_MARK}{}", run[0].id(), run[run.len() - 1].id()));
        } else {
            names.extend(run.iter().map(Case::id));
        }
    }
    names
}

/// The suites whose cases can share a process with those of one suite. Each is read when it is first needed.
pub struct SharingSuites<'a> {
    project: &'a Project,
    own: &'a Suite,
    /// By name, with `own` among them.
    all: Vec<(SuitePath, OnceCell<Result<Suite>>)>,
}

impl<'a> SharingSuites<'a> {
    pub fn new(project: &'a Project, own: &'a Suite) -> Result<Self> {
        let all = load::find(project)?.into_iter().map(|found| (found, OnceCell::new())).collect();
        Ok(Self { project, own, all })
    }

    /// What a run of every suite has before `case`, the latest first.
    pub fn before<'s>(&'s self, case: Case<'s>) -> impl Iterator<Item = Case<'s>> {
        let places = (0..self.all.len()).rev().filter(|&place| *self.all[place].0.name < *self.own.name);
        let suites = places.filter_map(|place| self.suite(place).ok()).filter(|suite| !suite.manual);
        let in_others = suites.flat_map(|suite| (0..suite.len()).rev().map(|number| suite.case(number)));
        (0..case.number).rev().map(|number| self.own.case(number)).chain(in_others)
    }

    pub fn cases_named(&self, names: &[String]) -> Result<Vec<Case<'_>>> {
        let mut cases = Vec::new();
        for name in names {
            cases.extend(self.case_or_range(name).map_err(|error| error.about(format!("`--after {name}`")))?);
        }
        Ok(cases)
    }

    /// A name that is exactly a case's id is never a range.
    fn case_or_range(&self, name: &str) -> Result<Vec<Case<'_>>> {
        let no_case = match self.case(name) {
            Ok(case) => return Ok(vec![case]),
            Err(error) => error,
        };
        let marks = (0..name.len()).filter(|&at| name.get(at..).is_some_and(|rest| rest.starts_with(RANGE_MARK)));
        for at in marks {
            let (Ok(first), Ok(last)) = (self.case(&name[..at]), self.case(&name[at + RANGE_MARK.len()..])) else {
                continue;
            };
            if first.suite.name != last.suite.name || first.number > last.number {
                return Err(Error::new("a range goes from one case to a later one of the same suite"));
            }
            return Ok((first.number..=last.number).map(|number| first.suite.case(number)).collect());
        }
        Err(no_case)
    }

    fn case(&self, id: &str) -> Result<Case<'_>> {
        let mut near_ids = Vec::new();
        for place in (0..self.all.len()).filter(|&place| id.starts_with(&format!("{}/", self.all[place].0.name))) {
            let suite = self.suite(place)?;
            if let Some(case) = suite.cases().find(|case| case.id() == id) {
                return Ok(case);
            }
            near_ids.extend(suite.ids_to_suggest());
        }
        Err(Error::new("no case has this id").nearest(id, near_ids.iter().map(String::as_str)))
    }

    fn suite(&self, place: usize) -> Result<&Suite> {
        let (found, suite) = &self.all[place];
        if *found.name == *self.own.name {
            return Ok(self.own);
        }
        suite.get_or_init(|| self.read(found)).as_ref().map_err(Error::clone)
    }

    fn read(&self, found: &SuitePath) -> Result<Suite> {
        let outline = SuiteOutline::read(self.project, found)?;
        if self.own.setup.is_some() || outline.suite.setup.is_some() {
            return Err(Error::new("a suite with a `setup` shares no process with another suite"));
        }
        let mut suite = outline.into_suite(self.project)?;
        if !self.own.overrides.is_empty() {
            suite.overrides = self.own.overrides.clone();
            suite.fill_ops()?;
        }
        Ok(suite)
    }
}

//! The cases, the engines and the goldens of one stage of a run.

use super::known::KnownFailures;
use super::request::RunRequest;
use super::shard::{Dealer, Shard};
use super::work::{SuiteId, SuiteWork};
use crate::error::{Error, Result};
use crate::golden::store::GoldenFile;
use crate::normalise::Normaliser;
use crate::project::document::Document;
use crate::project::rules::Compare;
use crate::project::{EngineSet, Project};
use crate::suite::select::SelectedSuite;
use crate::suite::{Case, Suite};

/// One stage: every suite that has no `setup`, or one suite that has.
pub struct Plan<'a> {
    pub project: &'a Project,
    /// The suites that have a selected case.
    pub suites: Vec<PlannedSuite>,
    /// The engines that run any case.
    pub live: EngineSet,
    /// The engines that the command line left out.
    pub left_out: EngineSet,
    pub known: KnownFailures,
    /// The goldens whose suite is gone. The first stage has them all.
    pub strays: Vec<GoldenFile>,
    pub orphans: Vec<Orphans>,
    pub shard: Option<Shard>,
}

pub struct PlannedSuite {
    pub id: SuiteId,
    pub suite: Suite,
    /// The numbers of the selected cases.
    pub selected: Vec<u32>,
    /// Those of them that are in this shard, if the run is sharded.
    share: Option<Vec<u32>>,
    pub engines: EngineSet,
    pub normaliser: Normaliser,
    /// `None` if the run leaves goldens out.
    pub golden: Option<GoldenFile>,
    /// The places of its records whose case is gone.
    pub orphaned: Vec<usize>,
}

/// The selected records of one golden whose cases are gone.
pub struct Orphans {
    pub suite: String,
    pub names: Vec<String>,
}

impl Plan<'_> {
    pub fn suite(&self, id: SuiteId) -> &PlannedSuite {
        &self.suites[id.place()]
    }

    /// Every selected case, in all shards.
    pub fn cases(&self) -> impl Iterator<Item = (&PlannedSuite, Case<'_>)> {
        self.suites.iter().flat_map(|planned| planned.cases().map(move |case| (planned, case)))
    }

    /// What this run, or this shard of it, asks of the engines.
    pub fn work(&self) -> Vec<SuiteWork<'_>> {
        self.suites.iter().map(PlannedSuite::work).collect()
    }

    /// The plan's one case, for a command that takes a single id.
    pub fn only_case(&self) -> Result<(&PlannedSuite, Case<'_>)> {
        let mut cases = self.cases();
        let first = cases.next().expect("a selection is never empty");
        if cases.next().is_some() {
            return Err(more_than_one_case(first.1));
        }
        Ok(first)
    }

    pub fn has_setup(&self) -> bool {
        self.suites.iter().any(|planned| planned.suite.setup.is_some())
    }

    /// The reference's name, if the suite runs it and the command line left it out.
    pub fn absent_reference(&self, planned: &PlannedSuite) -> Option<&str> {
        let reference = self.project.reference.filter(|&reference| self.left_out.contains(reference))?;
        let runs_it = planned.suite.entries.iter().any(|entry| entry.engines.contains(reference));
        runs_it.then(|| self.project.engine_name(reference))
    }

    /// Refuses a case that could pass without having been compared with anything.
    pub fn require_comparisons(&self) -> Result<()> {
        let Some((planned, case)) = self.cases().find(|&(planned, case)| self.sources(planned, case) < 2) else {
            return Ok(());
        };
        let error = Error::new(format!("{} runs on one engine, and has nothing to be compared with", case.id()));
        if !case.suite.overrides.is_empty() {
            return Err(case.locate(error.help("`--set` leaves out goldens and `expect`, so select two engines")));
        }
        let help = "select a second engine, give the case an `expect`, or record a golden with";
        Err(case.locate(match self.absent_reference(planned) {
            Some(reference) => error.help(format!("{help} `parity bless` where `{reference}` can run")),
            None => error.help(help).parity_command("bless"),
        }))
    }

    /// Whether any case has two sources that no known failure excuses.
    pub(super) fn has_trusted_pair(&self) -> bool {
        self.cases().any(|(planned, case)| {
            let id = case.id();
            let excused_engines = self.known.excused(case, &id).and(self.live).len();
            let excused = excused_engines + usize::from(self.known.excuses_expect(case, &id));
            self.sources(planned, case) - excused >= 2
        })
    }

    fn sources(&self, planned: &PlannedSuite, case: Case) -> usize {
        let has_expectation = case.entry.expect.is_some() || case.entry.refused.is_some();
        let others = usize::from(has_expectation) + usize::from(planned.has_golden_for(case));
        case.entry.engines.and(self.live).len() + others
    }
}

impl PlannedSuite {
    pub(super) fn new(project: &Project, id: SuiteId, selected: SelectedSuite, request: &RunRequest) -> Result<Self> {
        let SelectedSuite { mut suite, numbers } = selected;
        if !request.overrides.is_empty() {
            suite.overrides = request.overrides.clone();
            for entry in &mut suite.entries {
                entry.expect = None;
                entry.refused = None;
            }
            suite.fill_ops()?;
        }
        let mut engines = EngineSet::default();
        for case in numbers.iter().map(|&number| suite.case(number)) {
            let live = case.entry.engines.and(request.engines);
            if live.is_empty() {
                let error = Error::new(format!("none of the engines that {} names is selected", case.id()));
                return Err(case.locate(error.help("select one of them, or name the suites to run")));
            }
            engines = engines.or(live);
            case.expected(&project.root)?;
            case.refusal_pattern()?;
        }
        let normaliser = normaliser_for(project, &suite)?;
        let golden = if request.reads_goldens() { Some(GoldenFile::load(project, &suite.name)?) } else { None };
        let orphaned = golden.as_ref().map(|golden| golden.orphaned(&suite)).unwrap_or_default();
        Ok(Self { id, suite, selected: numbers, share: None, engines, normaliser, golden, orphaned })
    }

    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.selected.iter().map(|&number| self.suite.case(number))
    }

    pub fn work(&self) -> SuiteWork<'_> {
        let numbers = self.share.as_ref().unwrap_or(&self.selected);
        SuiteWork { id: self.id, suite: &self.suite, numbers, engines: self.engines }
    }

    pub(super) fn deal(&mut self, shard: Shard, dealer: &mut Dealer) {
        self.share = Some(self.cases().filter(|&case| dealer.deals_to(shard, case)).map(|case| case.number).collect());
    }

    pub fn writes_golden(&self) -> bool {
        self.suite.golden != Some(false)
    }

    /// Whether a case with no record fails.
    pub fn needs_records(&self) -> bool {
        self.golden.as_ref().is_some_and(|golden| self.suite.golden.unwrap_or(golden.exists()))
    }

    /// Whether `case` is compared with a record, or fails for want of one.
    fn has_golden_for(&self, case: Case) -> bool {
        self.needs_records() || self.golden.as_ref().is_some_and(|golden| golden.find(case, &case.id()).is_some())
    }
}

pub fn more_than_one_case(first: Case) -> Error {
    Error::new("that names more than one case").help(format!("give one id, such as `{}`", first.id()))
}

fn normaliser_for(project: &Project, suite: &Suite) -> Result<Normaliser> {
    let of_project = with_each_runtime(project, &project.compare, &project.document)?;
    let of_suite = with_each_runtime(project, &suite.compare, &suite.document)?;
    Normaliser::new(&[(&of_project, &project.document), (&of_suite, &suite.document)])
}

/// `block`, with `web@node` and the others wherever a rule names `web`. An unknown engine is an error.
fn with_each_runtime(project: &Project, block: &Compare, document: &Document) -> Result<Compare> {
    let mut block = block.clone();
    for rule in &mut block.rules {
        let mut names = Vec::new();
        for name in &rule.engines {
            let engines = project.engines_named(name).map_err(|error| document.locate(rule.span, error))?;
            names.extend(project.names_in(engines));
        }
        rule.value.engines = names;
    }
    Ok(block)
}

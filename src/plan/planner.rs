//! Picks the cases, the engines and the goldens of a run.

use std::sync::Arc;

use foldhash::HashSet;

use super::known::KnownFailures;
use super::request::RunRequest;
use super::shard::Shard;
use super::work::{SuiteId, SuiteWork};
use crate::error::{Error, Result};
use crate::golden::store::{self, GoldenFile};
use crate::normalise::Normaliser;
use crate::parallel;
use crate::project::{EngineSet, Project};
use crate::suite::load::SuitePath;
use crate::suite::select::{self, Filters, SelectedSuite};
use crate::suite::{Case, Suite};

pub struct Plan<'a> {
    pub project: &'a Project,
    /// The suites that have a selected case.
    pub suites: Vec<PlannedSuite>,
    /// The engines that run any case.
    pub live: EngineSet,
    /// The engines that the command line left out.
    pub left_out: EngineSet,
    pub known: KnownFailures,
    /// The goldens whose suite is gone.
    pub strays: Vec<GoldenFile>,
    pub orphans: Vec<Orphans>,
    pub shard: Option<Shard>,
    pub(super) others: OtherSuites,
}

/// What is known of all the project's suites, selected or not.
pub(super) struct OtherSuites {
    /// Of the suites that were read.
    pub engines: EngineSet,
    pub ops: HashSet<Arc<str>>,
    pub unread: Vec<SuitePath>,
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

impl<'a> Plan<'a> {
    pub fn new(project: &'a Project, request: &RunRequest) -> Result<Self> {
        let selection = select::select(project, &request.filters)?;
        let known = if request.overrides.is_empty() {
            KnownFailures::new(project, &selection)?
        } else {
            KnownFailures::default()
        };
        let mut strays = Vec::new();
        if request.reads_goldens() {
            let read = selection.suites.iter().map(|selected| &*selected.suite.name);
            let names: Vec<&str> = read.chain(selection.unread.iter().map(|found| &*found.name)).collect();
            for name in store::strays(project, &names)?.into_iter().filter(|name| selection.filters.reach(name)) {
                strays.push(GoldenFile::load(project, &name)?);
            }
        }
        let mut others =
            OtherSuites { engines: EngineSet::default(), ops: HashSet::default(), unread: selection.unread };
        for entry in selection.suites.iter().flat_map(|selected| &selected.suite.entries) {
            others.engines = others.engines.or(entry.engines);
            others.ops.insert(entry.op.clone());
        }

        let chosen = selection.suites.into_iter().filter(|selected| !selected.numbers.is_empty()).enumerate();
        let plan_suite = |(place, selected)| PlannedSuite::new(project, SuiteId::at(place), selected, request);
        let mut suites =
            parallel::map(chosen.collect(), parallel::cores(), plan_suite).into_iter().collect::<Result<Vec<_>>>()?;
        if let Some(shard) = request.shard {
            deal(&mut suites, shard);
        }
        Ok(Self {
            project,
            live: suites.iter().fold(EngineSet::default(), |live, planned| live.or(planned.engines)),
            left_out: project.all_engines().without(request.engines),
            orphans: selected_orphans(&strays, &suites, &selection.filters),
            shard: request.shard,
            suites,
            known,
            strays,
            others,
        })
    }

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
            return Err(
                Error::new("that names more than one case").help(format!("give one id, such as `{}`", first.1.id()))
            );
        }
        Ok(first)
    }

    /// Refuses a run that could pass without having compared anything.
    pub fn require_comparisons(&self) -> Result<()> {
        let sources = |planned: &PlannedSuite, case: Case, excused: EngineSet| {
            let others = usize::from(case.entry.expect.is_some()) + usize::from(planned.has_golden_for(case));
            case.entry.engines.and(self.live).without(excused).len() + others
        };
        let nobody = EngineSet::default();
        if let Some((_, case)) = self.cases().find(|&(planned, case)| sources(planned, case, nobody) < 2) {
            let error = Error::new(format!("{} runs on one engine, and has nothing to be compared with", case.id()));
            let help = "select a second engine, give the case an `expect`, or record a golden with";
            return Err(case.locate(error.help(help).command("parity bless")));
        }
        if self.cases().all(|(planned, case)| sources(planned, case, self.known.excused(case, &case.id())) < 2) {
            return Err(Error::new("known failures leave no case with two sources to compare")
                .help("to record a golden, run")
                .command("parity bless"));
        }
        Ok(())
    }
}

impl PlannedSuite {
    fn new(project: &Project, id: SuiteId, selected: SelectedSuite, request: &RunRequest) -> Result<Self> {
        let SelectedSuite { mut suite, numbers } = selected;
        if !request.overrides.is_empty() {
            suite.overrides = request.overrides.clone();
            for entry in &mut suite.entries {
                entry.expect = None;
            }
        }
        let mut engines = EngineSet::default();
        for case in numbers.iter().map(|&number| suite.case(number)) {
            let live = case.entry.engines.and(request.engines);
            if live.is_empty() {
                let error = Error::new(format!("none of the engines that {} names is selected", case.id()));
                return Err(case.locate(error.help("select one of them, or name the suites to run")));
            }
            engines = engines.or(live);
            // A suite's `setup` may be what writes the expected files.
            if suite.setup.is_none() {
                case.expected(&project.root)?;
            }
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

/// Cases are dealt out in turn, so that every shard gets its share of each suite.
fn deal(suites: &mut [PlannedSuite], shard: Shard) {
    let mut positions = 0..;
    for planned in suites {
        let dealt = planned.selected.iter().zip(&mut positions).filter(|(_, position)| shard.has(*position));
        planned.share = Some(dealt.map(|(number, _)| *number).collect());
    }
}

fn selected_orphans(strays: &[GoldenFile], suites: &[PlannedSuite], filters: &Filters) -> Vec<Orphans> {
    let of_strays = strays.iter().map(|golden| (golden, Vec::from_iter(0..golden.len())));
    let of_suites = suites.iter().filter_map(|planned| Some((planned.golden.as_ref()?, planned.orphaned.clone())));
    let mut orphans = Vec::new();
    for (golden, places) in of_strays.chain(of_suites) {
        let mut names: Vec<String> = places.into_iter().map(|place| golden.record(place).0.into()).collect();
        names.retain(|name| filters.cover(&format!("{}/{name}", golden.suite)));
        if !names.is_empty() {
            orphans.push(Orphans { suite: golden.suite.clone(), names });
        }
    }
    orphans
}

fn normaliser_for(project: &Project, suite: &Suite) -> Result<Normaliser> {
    let blocks = [(&project.compare, &project.document), (&suite.compare, &suite.document)];
    for (block, document) in blocks {
        for rule in &block.rules {
            for name in &rule.engines {
                project.engine_named(name).map_err(|error| document.locate(rule.span, error))?;
            }
        }
    }
    Normaliser::new(&blocks)
}

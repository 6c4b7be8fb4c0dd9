//! Plans a run, one stage after another.
//!
//! A `setup` may change what other suites read, and may write its own suite's cases. So the suites without one are the
//! first stage. Each other suite is a stage of its own, which is planned once its `setup` has run.

use std::collections::VecDeque;

use super::known::KnownFailures;
use super::request::RunRequest;
use super::shard::Dealer;
use super::stage::{Orphans, Plan, PlannedSuite};
use super::unused::WholeRun;
use super::work::SuiteId;
use crate::error::{Error, Result};
use crate::golden::store::{self, GoldenFile};
use crate::parallel;
use crate::project::{EngineSet, Project};
use crate::suite::Suite;
use crate::suite::select::{self, Filters, SelectedSuite, Selection};

pub struct Planner<'a> {
    project: &'a Project,
    request: RunRequest,
    /// Its suites are taken out as they are read.
    selection: Selection,
    /// The suites with a selected case that are in no plan yet. Those with a `setup` come last.
    chosen: VecDeque<SelectedSuite>,
    pub known: KnownFailures,
    strays: Vec<GoldenFile>,
    dealer: Dealer,
    whole: WholeRun,
}

impl<'a> Planner<'a> {
    pub fn new(project: &'a Project, request: RunRequest) -> Result<Self> {
        let selection = select::select(project, &request.filters)?;
        let known = if request.overrides.is_empty() {
            KnownFailures::new(project, &selection)?
        } else {
            KnownFailures::default()
        };
        let strays = if request.reads_goldens() { strays(project, &selection)? } else { Vec::new() };
        let whole = WholeRun::default();
        let mut planner = Self {
            project,
            request,
            selection,
            chosen: VecDeque::new(),
            known,
            strays,
            dealer: Dealer::default(),
            whole,
        };
        planner.take_selected()?;
        planner.chosen.make_contiguous().sort_by_key(|selected| selected.suite.setup.is_some());
        Ok(planner)
    }

    /// Plans the next stage. `set_up` is to run a suite's `setup`, and is told which engines the suite needs.
    pub fn next_stage(&mut self, mut set_up: impl FnMut(&Suite, EngineSet) -> Result<()>) -> Result<Option<Plan<'a>>> {
        let without_setup = self.chosen.iter().take_while(|selected| selected.suite.setup.is_none()).count();
        if without_setup > 0 {
            return self.plan(without_setup).map(Some);
        }
        while let Some(outline) = self.selection.waiting.front() {
            if self.chosen.front().is_some_and(|next| next.suite.name < outline.suite.name) {
                break;
            }
            set_up(&outline.suite, outline.all_engines().and(self.request.engines))?;
            self.selection.read_next_waiting(self.project)?;
            let earlier = self.chosen.len();
            self.take_selected()?;
            if self.chosen.len() > earlier {
                self.chosen.rotate_right(1);
                return self.plan(1).map(Some);
            }
        }
        let Some(next) = self.chosen.front() else { return Ok(None) };
        let engines = next.cases().fold(EngineSet::default(), |engines, case| engines.or(case.entry.engines));
        set_up(&next.suite, engines.and(self.request.engines))?;
        self.plan(1).map(Some)
    }

    /// The engines that the command line leaves.
    pub fn engines(&self) -> EngineSet {
        self.request.engines
    }

    /// Whether every stage has been planned.
    pub fn is_done(&self) -> bool {
        self.chosen.is_empty() && self.selection.waiting.is_empty()
    }

    /// Whether a stage that isn't planned yet is sure to have a selected case.
    pub fn has_more_cases(&self) -> bool {
        !self.chosen.is_empty()
    }

    /// Refuses a run that could pass without having compared anything. It can tell only once it [`Self::is_done`].
    pub fn require_comparison(&self) -> Result<()> {
        if self.is_done() && !self.whole.has_trusted_pair {
            return Err(Error::new("known failures leave no case with two sources to compare")
                .help("to record a golden, run")
                .parity_command("bless"));
        }
        Ok(())
    }

    /// Refuses a setting that no stage has a use for. It can tell only once it [`Self::is_done`].
    pub fn require_everything_counts(&mut self) -> Result<()> {
        if !self.is_done() {
            return Ok(());
        }
        self.whole.require_everything_counts(self.project, &self.request, &self.selection.unread)
    }

    fn take_selected(&mut self) -> Result<()> {
        self.known.count_cases(&self.selection)?;
        for selected in self.selection.suites.drain(..) {
            self.whole.note_read(&selected.suite);
            if !selected.numbers.is_empty() {
                self.chosen.push_back(selected);
            }
        }
        Ok(())
    }

    /// Makes a stage of the first `count` chosen suites.
    fn plan(&mut self, count: usize) -> Result<Plan<'a>> {
        let project = self.project;
        let request = &self.request;
        let chosen = self.chosen.drain(..count).enumerate().collect();
        let plan_suite = |(place, selected)| PlannedSuite::new(project, SuiteId::at(place), selected, request);
        let mut suites =
            parallel::map(chosen, parallel::cores(), plan_suite).into_iter().collect::<Result<Vec<_>>>()?;
        if let Some(shard) = request.shard {
            suites.iter_mut().for_each(|planned| planned.deal(shard, &mut self.dealer));
        }
        let strays = std::mem::take(&mut self.strays);
        let plan = Plan {
            project,
            live: suites.iter().fold(EngineSet::default(), |live, planned| live.or(planned.engines)),
            left_out: project.all_engines().without(request.engines),
            orphans: selected_orphans(&strays, &suites, &self.selection.filters),
            shard: request.shard,
            known: self.known.clone(),
            suites,
            strays,
        };
        self.whole.note_planned(&plan);
        Ok(plan)
    }
}

/// The goldens that the filters reach, and whose suite is gone.
fn strays(project: &Project, selection: &Selection) -> Result<Vec<GoldenFile>> {
    let mut names: Vec<&str> = selection.suites.iter().map(|selected| &*selected.suite.name).collect();
    names.extend(selection.waiting.iter().map(|outline| &*outline.suite.name));
    names.extend(selection.unread.iter().map(|found| &*found.name));
    let reached = store::strays(project, &names)?.into_iter().filter(|name| selection.filters.reach(name));
    reached.map(|name| GoldenFile::load(project, &name)).collect()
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

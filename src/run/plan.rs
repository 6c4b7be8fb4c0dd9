//! Works out what a run will do, and finds all that can end it with no verdict before any case runs.

use super::known::Known;
use super::outcome::{Header, SuiteFile};
use super::pool::Part;
use super::shard::{self, Shard};
use crate::engine::prepare::{Built, Workshop};
use crate::error::{Error, Result};
use crate::golden::{Golden, store};
use crate::normalise::Normaliser;
use crate::parallel;
use crate::project::value::Fields;
use crate::project::{EngineSet, Project};
use crate::suite::select::{self, Filters, Selected};
use crate::suite::{Case, Suite};

/// What a command asks for.
pub struct Wish {
    pub filters: Filters,
    /// The engines that `--engine` and `--without` leave.
    pub engines: EngineSet,
    /// Inputs from `--set`. With any, goldens, `expect` and known failures no longer apply.
    pub set: Fields,
    pub shard: Option<Shard>,
    /// Whether to read the goldens.
    pub goldens: bool,
}

pub struct Plan<'a> {
    pub project: &'a Project,
    /// The suites that have a selected case.
    pub suites: Vec<PlannedSuite>,
    /// The engines that run any case.
    pub live: EngineSet,
    pub known: Known,
    pub orphans: Vec<Orphans>,
    allowed: EngineSet,
    shard: Option<Shard>,
}

pub struct PlannedSuite {
    pub suite: Suite,
    /// The numbers of the selected cases.
    pub selected: Vec<u32>,
    /// Those of them that are in this shard, if the run is sharded.
    share: Option<Vec<u32>>,
    pub engines: EngineSet,
    pub normaliser: Normaliser,
    pub golden: Option<Golden>,
    /// Whether each case must have a record.
    pub needs_record: bool,
}

/// Records of one golden whose cases are gone.
pub struct Orphans {
    pub suite: String,
    pub names: Vec<String>,
}

impl Wish {
    /// Just the cases that `filters` name, on `engines`, with no goldens.
    pub fn new(filters: Filters, engines: EngineSet) -> Self {
        Self { filters, engines, set: Fields::new(), shard: None, goldens: false }
    }
}

impl<'a> Plan<'a> {
    pub fn new(project: &'a Project, wish: &Wish) -> Result<Self> {
        let selection = select::select(project, &wish.filters)?;
        let known = if wish.set.is_empty() { Known::new(project, &selection)? } else { Known::default() };
        let with_goldens = wish.goldens && wish.set.is_empty();
        let mut orphans = Vec::new();
        if with_goldens {
            let read = selection.suites.iter().map(|selected| &*selected.suite.name);
            let all: Vec<&str> = read.chain(selection.unread.iter().map(String::as_str)).collect();
            for suite in store::strays(project, &all)?.into_iter().filter(|suite| wish.filters.reach(suite)) {
                orphans.extend(
                    store::load(project, &suite)?.and_then(|golden| orphans_in(&suite, &golden, &[], &wish.filters)),
                );
            }
        }
        let chosen = selection.suites.into_iter().filter(|selected| !selected.numbers.is_empty()).collect();
        let mut suites = Vec::new();
        for planned in parallel::map(chosen, parallel::cores(), |selected| {
            PlannedSuite::new(project, selected, wish, with_goldens)
        }) {
            let (planned, own_orphans) = planned?;
            suites.push(planned);
            orphans.extend(own_orphans);
        }
        if let Some(shard) = wish.shard {
            let mut positions = 0..;
            for planned in &mut suites {
                let dealt = planned.selected.iter().zip(&mut positions).filter(|(_, position)| shard.has(*position));
                planned.share = Some(dealt.map(|(number, _)| *number).collect());
            }
        }
        let live = suites.iter().fold(EngineSet::default(), |live, planned| live.or(planned.engines));
        Ok(Self { project, suites, live, known, orphans, allowed: wish.engines, shard: wish.shard })
    }

    /// Every selected case, in all shards.
    pub fn cases(&self) -> impl Iterator<Item = (&PlannedSuite, Case<'_>)> {
        self.suites
            .iter()
            .flat_map(|planned| planned.selected.iter().map(move |&number| (planned, planned.suite.case(number))))
    }

    /// The plan's one case, for a command that takes a single id.
    pub fn only_case(&self) -> Result<(&PlannedSuite, Case<'_>)> {
        match self.cases().take(2).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [(_, first), ..] => {
                Err(Error::new("that names more than one case").help(format!("give one id, such as `{}`", first.id())))
            }
            [] => unreachable!("a selection is never empty"),
        }
    }

    /// Refuses a run that could pass without having compared anything.
    pub fn require_comparisons(&self) -> Result<()> {
        let sources = |planned: &PlannedSuite, case: Case, excused: EngineSet| {
            let others = usize::from(case.entry.expect.is_some()) + usize::from(planned.needs_record);
            case.entry.engines.and(self.live).without(excused).len() + others
        };
        if let Some((_, case)) = self.cases().find(|&(planned, case)| sources(planned, case, EngineSet::default()) < 2)
        {
            let error = Error::new(format!("{} runs on one engine, and has nothing to be compared with", case.id()));
            return Err(case.locate(
                error.help("select a second engine, give the case an `expect`, or record a golden with `parity bless`"),
            ));
        }
        let excused = |case: Case| self.known.excused(case, &case.id());
        if self.cases().all(|(planned, case)| sources(planned, case, excused(case)) < 2) {
            return Err(Error::new("known failures leave no case with two sources to compare")
                .help("record a golden with `parity bless`"));
        }
        Ok(())
    }

    pub fn build(&self, workshop: Workshop<'a>) -> Result<Built<'a>> {
        // An engine may take inputs that no case gives, so this can't be an error.
        for (key, _) in &self.suites[0].suite.overrides {
            if !self.cases().any(|(_, case)| case.has_input(key)) {
                (workshop.notice)(&format!("no selected case has an input `{key}`, so `--set` adds one"));
            }
        }
        Built::new(self.project, self.live, workshop)
    }

    /// The work for the pool: one part for each of [`Self::suites`].
    pub fn parts(&self) -> Vec<Part<'_>> {
        self.suites.iter().map(PlannedSuite::part).collect()
    }

    pub fn header(&self, built: &Built) -> Result<Header> {
        let names = |engines| self.project.names_in(engines);
        let file = |PlannedSuite { suite, engines, .. }: &PlannedSuite| SuiteFile {
            name: suite.name.to_string(),
            file: suite.document.name.to_string(),
            engines: names(*engines),
        };
        let ids = |orphans: &Orphans| {
            orphans.names.iter().map(|name| format!("{}/{name}", orphans.suite)).collect::<Vec<_>>()
        };
        Ok(Header {
            engines: names(self.live),
            left_out: names(EngineSet::all(self.project).without(self.allowed)),
            suites: self.suites.iter().map(file).collect(),
            selected: self.suites.iter().map(|planned| planned.selected.len() as u64).sum(),
            known_failures: self.known.entries.iter().map(|entry| entry.about.clone()).collect(),
            orphans: self.orphans.iter().flat_map(ids).collect(),
            shard: self.shard,
            plan: self.shard.map(|_| shard::fingerprint(self, built)).transpose()?,
        })
    }
}

impl PlannedSuite {
    pub fn part(&self) -> Part<'_> {
        Part { suite: &self.suite, numbers: self.share.as_ref().unwrap_or(&self.selected), engines: self.engines }
    }

    fn new(project: &Project, selected: Selected, wish: &Wish, with_goldens: bool) -> Result<(Self, Option<Orphans>)> {
        let Selected { mut suite, numbers } = selected;
        if !wish.set.is_empty() {
            suite.overrides = wish.set.clone();
            suite.entries.iter_mut().for_each(|entry| entry.expect = None);
        }
        let mut engines = EngineSet::default();
        for case in numbers.iter().map(|&number| suite.case(number)) {
            let live = case.entry.engines.and(wish.engines);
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
        let normaliser =
            Normaliser::new(&[(&project.config.compare, &project.document), (&suite.compare, &suite.document)])?;
        let golden = if with_goldens { store::load(project, &suite.name)? } else { None };
        let orphans = golden
            .as_ref()
            .and_then(|golden| orphans_in(&suite.name, golden, &recorded(&suite, golden), &wish.filters));
        let needs_record = with_goldens && (golden.is_some() || suite.golden == Some(true));
        Ok((Self { suite, selected: numbers, share: None, engines, normaliser, golden, needs_record }, orphans))
    }
}

/// For each record, whether the suite still has its case.
fn recorded(suite: &Suite, golden: &Golden) -> Vec<bool> {
    let mut has_case = vec![false; golden.records.len()];
    for case in suite.cases() {
        if let Some(record) = golden.records.get_index_of(case.name_in(&case.id())) {
            has_case[record] = true;
        }
    }
    has_case
}

fn orphans_in(suite: &str, golden: &Golden, has_case: &[bool], filters: &Filters) -> Option<Orphans> {
    let gone = golden.records.keys().enumerate().filter(|(record, _)| has_case.get(*record) != Some(&true));
    let names: Vec<String> =
        gone.map(|(_, name)| name.to_string()).filter(|name| filters.cover(&format!("{suite}/{name}"))).collect();
    (!names.is_empty()).then(|| Orphans { suite: suite.into(), names })
}

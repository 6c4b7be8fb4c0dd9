//! Decides what a free worker does next. It has no threads and no clock of its own.
//!
//! The cases of all suites form one sequence. Each engine has a lane along it, and a worker claims the next stretch of
//! the lane that is furthest behind. A case is judged once every lane has passed it.
//!
//! A claim that turns out slow loses its remaining cases to idle workers.

use std::ops::Range;
use std::time::Duration;

use super::lane::{Lane, Slot, bytes_in};
use super::progress::Unstarted;
use crate::engine::Pace;
use crate::output::Overflow;
use crate::project::{EngineId, EngineSet};

/// How long a claim should take: long enough to amortise a round trip, short enough to share the work out.
const CLAIM_TIME: Duration = Duration::from_millis(30);
const MOST_IN_A_CLAIM: usize = 4096;
/// How many cases a lane may run ahead of the judging.
pub const LEAD: usize = 32_768;

/// One suite's part of the sequence.
#[derive(Clone, Copy)]
pub struct Section {
    pub cases: usize,
    pub engines: EngineSet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LaneId(usize);

/// Cases that follow each other in one section.
#[derive(Clone, Debug)]
pub struct Stretch {
    /// The section's place.
    pub section: usize,
    /// The cases' places in the section.
    pub cases: Range<usize>,
    /// The first one's place in the whole sequence.
    pub position: usize,
}

pub struct Claim {
    pub engine: EngineId,
    pub stretch: Stretch,
    pub unstarted: Unstarted,
    lane: LaneId,
    /// Where the unclaimed cases ended from which it was taken.
    source_end: usize,
}

pub enum Task {
    Ask(Claim),
    Judge(Stretch, Vec<(EngineId, Vec<Slot>)>),
}

pub struct Scheduler {
    sections: Vec<Section>,
    /// Where each section ends in the sequence.
    ends: Vec<usize>,
    lanes: Vec<Lane>,
    /// Cases before this have been handed out for judging.
    judged: usize,
    workers: usize,
}

impl Scheduler {
    pub fn new(sections: Vec<Section>, workers: usize) -> Self {
        let mut ends = Vec::with_capacity(sections.len());
        let mut engines = EngineSet::default();
        for section in &sections {
            ends.push(ends.last().unwrap_or(&0) + section.cases);
            engines = engines.or(section.engines);
        }
        let cases = ends.last().copied().unwrap_or(0);
        Self {
            sections,
            ends,
            lanes: engines.iter().map(|engine| Lane::new(engine, cases)).collect(),
            judged: 0,
            workers,
        }
    }

    /// How many tasks could ever run at once.
    pub fn most_tasks(&self) -> usize {
        self.len() * self.lanes.len()
    }

    pub fn is_finished(&self) -> bool {
        self.judged == self.len()
    }

    /// `None` if there is nothing to do until a claim is finished, or time has passed. `now` counts from any moment.
    pub fn next_task(&mut self, now: Duration, pace_of: impl Fn(EngineId) -> Pace) -> Option<Task> {
        if let Some(task) = self.next_to_judge() {
            return Some(task);
        }
        self.take_back_slow_cases(now, &pace_of);
        self.next_to_ask(now, pace_of).map(Task::Ask)
    }

    /// Takes a slot for each case of `claim` that wasn't taken back, and the time that they took.
    pub fn finish(&mut self, claim: Claim, mut slots: Vec<Slot>, took: Duration) {
        let lane = &mut self.lanes[claim.lane.0];
        let place = lane.running.iter().position(|running| running.positions.start == claim.stretch.position);
        slots.truncate(lane.running.swap_remove(place.expect("it is running")).positions.len());
        let mut sources = lane.unclaimed.iter_mut().filter(|_| slots.len() == claim.stretch.cases.len());
        if let Some(source) = sources.find(|source| source.positions.end == claim.source_end) {
            let asked = slots.iter().flatten().count();
            let filling = CLAIM_TIME.div_duration_f64(took) * asked as f64;
            source.measured_section = Some(claim.stretch.section);
            source.claim_size = (filling as usize).clamp(1, (8 * slots.len()).min(MOST_IN_A_CLAIM));
        }
        lane.held_bytes += bytes_in(&slots);
        lane.ahead.insert(claim.stretch.position, slots);
        while let Some(slots) = lane.ahead.remove(&(self.judged + lane.ready.len())) {
            lane.ready.extend(slots);
        }
    }

    /// The lanes that have work, which an idle worker could do with one more session.
    pub fn lanes_short_of_sessions(&self) -> Vec<LaneId> {
        (0..self.lanes.len()).map(LaneId).filter(|lane| self.has_work(&self.lanes[lane.0])).collect()
    }

    /// Whether some claim has cases that could be taken back.
    pub fn has_unstarted_cases(&self) -> bool {
        self.lanes.iter().flat_map(|lane| &lane.running).any(|claim| claim.unstarted.count() > 0)
    }

    /// A busy engine gets another session only once workers have idled for as long as that costs.
    pub fn note_idle(&mut self, lanes: &[LaneId], time: Duration, pace_of: impl Fn(EngineId) -> Pace) {
        for lane in lanes {
            let lane = &mut self.lanes[lane.0];
            if pace_of(lane.engine) != Pace::Unknown {
                lane.wanted_for += time;
            }
        }
    }

    fn len(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// From `position` on, at most `count` cases and no further than the end of its section.
    fn stretch(&self, position: usize, count: usize) -> Stretch {
        let section = self.ends.partition_point(|&end| end <= position);
        let cases = self.sections[section].cases;
        let start = position + cases - self.ends[section];
        Stretch { section, cases: start..cases.min(start + count), position }
    }

    fn next_to_judge(&mut self) -> Option<Task> {
        let ready = self.lanes.iter().map(|lane| lane.ready.len()).min()?;
        if ready == 0 {
            return None;
        }
        let stretch = self.stretch(self.judged, ready.min(MOST_IN_A_CLAIM));
        self.judged += stretch.cases.len();
        let mut by_engine = Vec::with_capacity(self.lanes.len());
        for lane in &mut self.lanes {
            let slots: Vec<Slot> = lane.ready.drain(..stretch.cases.len()).collect();
            lane.held_bytes -= bytes_in(&slots);
            by_engine.push((lane.engine, slots));
        }
        Some(Task::Judge(stretch, by_engine))
    }

    /// Cases that were taken back get room beyond the answers that have overtaken them, and the case that the judging
    /// waits for always has room.
    fn has_work(&self, lane: &Lane) -> bool {
        let Some(next) = lane.next() else { return false };
        let is_behind_answers = lane.ahead.last_key_value().is_some_and(|(&answered, _)| next < answered);
        let budget = if is_behind_answers { 2 * Overflow::BUDGET } else { Overflow::BUDGET };
        next == self.judged || (next - self.judged < LEAD && lane.held_bytes < budget)
    }

    /// The cases that are taken back may be as slow, so their lane may then use every worker.
    fn take_back_slow_cases(&mut self, now: Duration, pace_of: impl Fn(EngineId) -> Pace) {
        if self.lanes.iter().any(|lane| self.has_work(lane) && lane.has_free_session()) {
            return;
        }
        let idle_workers = self.workers.saturating_sub(self.lanes.iter().map(|lane| lane.running.len()).sum());
        for lane in &mut self.lanes {
            if let Pace::StartsIn(start_time) = pace_of(lane.engine)
                && lane.take_back_slow_cases(start_time, idle_workers, now)
            {
                lane.allowed_sessions = self.workers;
            }
        }
    }

    fn next_to_ask(&mut self, now: Duration, pace_of: impl Fn(EngineId) -> Pace) -> Option<Claim> {
        let can_start = |lane: &Lane| lane.has_free_session() || lane.has_earned_a_session(pace_of(lane.engine));
        let open = self.lanes.iter().enumerate().filter(|(_, lane)| self.has_work(lane) && can_start(lane));
        let (place, lane) = open.min_by_key(|(_, lane)| (!lane.has_free_session(), lane.next()))?;
        let source = lane.unclaimed[0].positions.clone();
        let stretch = self.stretch(source.start, self.claim_size(lane, pace_of(lane.engine)).min(source.len()));
        let lane = &mut self.lanes[place];
        let unstarted = lane.claim(stretch.cases.len(), now);
        Some(Claim { engine: lane.engine, stretch, unstarted, lane: LaneId(place), source_end: source.end })
    }

    fn claim_size(&self, lane: &Lane, pace: Pace) -> usize {
        let source = &lane.unclaimed[0];
        let rest = self.stretch(source.positions.start, source.positions.len());
        if !self.sections[rest.section].engines.contains(lane.engine) {
            return LEAD;
        }
        match pace {
            Pace::Batches(cases) => cases,
            _ if source.measured_section != Some(rest.section) => 1,
            // Claims shrink toward a suite's end, so that one worker isn't left with all of its slow cases.
            _ => source.claim_size.min(rest.cases.len().div_ceil(self.workers.min(4))),
        }
    }
}

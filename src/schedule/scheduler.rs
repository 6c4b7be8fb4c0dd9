//! Decides what a free worker does next. It has no threads and no clock of its own.
//!
//! The cases of all suites form one sequence. Each engine has a lane along it, and a worker claims the next stretch of
//! the lane that is furthest behind. A case is judged once every lane has passed it.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::time::Duration;

use crate::engine::{Answer, Pace, Printed};
use crate::output::Overflow;
use crate::project::{EngineId, EngineSet};

/// How long a claim should take: long enough to amortise a round trip, short enough to share the work out.
const CLAIM_TIME: Duration = Duration::from_millis(30);
const MOST_IN_A_CLAIM: usize = 4096;
/// How many cases a lane may run ahead of the judging.
pub const LEAD: usize = 32_768;
/// What a new session costs, in times its start: under a JIT compiler it is slow long after it is ready.
const WARM_UP: u32 = 6;

/// An engine's answer to a case, or `None` if the case doesn't run on it.
pub type Slot = Option<Answer>;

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
    lane: LaneId,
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

struct Lane {
    engine: EngineId,
    /// The first case that isn't claimed.
    next: usize,
    /// Answers from `judged` on, without a gap.
    ready: VecDeque<Slot>,
    /// The finished claims beyond the first gap, by position.
    ahead: BTreeMap<usize, Vec<Slot>>,
    held_bytes: u64,
    /// The section that it last answered in, and how many cases of that fill a claim.
    measured_section: Option<usize>,
    claim_size: usize,
    busy_sessions: usize,
    allowed_sessions: usize,
    /// How long workers have idled for want of one more session.
    wanted_for: Duration,
}

impl Scheduler {
    pub fn new(sections: Vec<Section>, workers: usize) -> Self {
        let mut ends = Vec::with_capacity(sections.len());
        let mut engines = EngineSet::default();
        for section in &sections {
            ends.push(ends.last().unwrap_or(&0) + section.cases);
            engines = engines.or(section.engines);
        }
        Self { sections, ends, lanes: engines.iter().map(Lane::new).collect(), judged: 0, workers }
    }

    /// How many tasks could ever run at once.
    pub fn most_tasks(&self) -> usize {
        self.len() * self.lanes.len()
    }

    pub fn is_finished(&self) -> bool {
        self.judged == self.len()
    }

    /// `None` if there is nothing to do until a claim is finished, or more idle time is noted.
    pub fn next_task(&mut self, pace_of: impl Fn(EngineId) -> Pace) -> Option<Task> {
        self.next_to_judge().or_else(|| self.next_to_ask(pace_of).map(Task::Ask))
    }

    /// Takes a slot for each case of `claim`, and the time that they took.
    pub fn finish(&mut self, claim: Claim, slots: Vec<Slot>, took: Duration) {
        let lane = &mut self.lanes[claim.lane.0];
        let asked = slots.iter().flatten().count();
        let filling = CLAIM_TIME.div_duration_f64(took) * asked as f64;
        lane.measured_section = Some(claim.stretch.section);
        lane.claim_size = (filling as usize).clamp(1, (8 * slots.len()).min(MOST_IN_A_CLAIM));
        lane.busy_sessions -= 1;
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

    fn has_work(&self, lane: &Lane) -> bool {
        lane.next < self.len() && lane.next - self.judged < LEAD && lane.held_bytes < Overflow::BUDGET
    }

    fn next_to_ask(&mut self, pace_of: impl Fn(EngineId) -> Pace) -> Option<Claim> {
        let can_start = |lane: &Lane| lane.has_free_session() || lane.has_earned_a_session(pace_of(lane.engine));
        let open = self.lanes.iter().enumerate().filter(|(_, lane)| self.has_work(lane) && can_start(lane));
        let (place, lane) = open.min_by_key(|(_, lane)| (!lane.has_free_session(), lane.next))?;
        let stretch = self.stretch(lane.next, self.claim_size(lane, pace_of(lane.engine)));

        let lane = &mut self.lanes[place];
        if !lane.has_free_session() {
            lane.allowed_sessions += 1;
            lane.wanted_for = Duration::ZERO;
        }
        lane.next += stretch.cases.len();
        lane.busy_sessions += 1;
        Some(Claim { engine: lane.engine, stretch, lane: LaneId(place) })
    }

    fn claim_size(&self, lane: &Lane, pace: Pace) -> usize {
        let rest = self.stretch(lane.next, self.len());
        if !self.sections[rest.section].engines.contains(lane.engine) {
            return LEAD;
        }
        match pace {
            Pace::Batches(cases) => cases,
            _ if lane.measured_section != Some(rest.section) => 1,
            // Claims shrink toward a suite's end, so that one worker isn't left with all of its slow cases.
            _ => lane.claim_size.min(rest.cases.len().div_ceil(self.workers.min(4))),
        }
    }
}

impl Lane {
    fn new(engine: EngineId) -> Self {
        Self {
            engine,
            next: 0,
            ready: VecDeque::new(),
            ahead: BTreeMap::new(),
            held_bytes: 0,
            measured_section: None,
            claim_size: 1,
            busy_sessions: 0,
            allowed_sessions: 1,
            wanted_for: Duration::ZERO,
        }
    }

    fn has_free_session(&self) -> bool {
        self.busy_sessions < self.allowed_sessions
    }

    fn has_earned_a_session(&self, pace: Pace) -> bool {
        match pace {
            Pace::StartsIn(time) => self.wanted_for >= time * WARM_UP,
            Pace::Unknown => false,
            Pace::Batches(_) => true,
        }
    }
}

fn bytes_in(slots: &[Slot]) -> u64 {
    slots.iter().flatten().flatten().map(Printed::bytes).sum()
}

//! Keeps every core busy, in bounded memory, and delivers verdicts in order.
//!
//! The cases of all parts form one sequence. Each engine has a lane along it, and workers claim the next
//! stretch of the lane that is furthest behind. A case is judged once every lane has passed it.

use std::collections::{BTreeMap, VecDeque};
use std::ops::{ControlFlow, Range};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use super::pool::{Judge, Part, Pool};
use crate::engine::{Answer, Call};
use crate::error::Result;
use crate::output::Overflow;
use crate::project::EngineSet;
use crate::suite::Case;

/// How long a claim should take: long enough to amortise a round trip, short enough to share the work out.
const CLAIM_TIME: Duration = Duration::from_millis(30);
const MOST_IN_A_CLAIM: usize = 4096;
/// How many cases a lane may run ahead of the judging.
const LEAD: usize = 32_768;
/// What a new copy of an engine costs, in times its start: under a JIT compiler it is slow long after it is ready.
const WARM_UP: u32 = 6;

pub struct Schedule<'a, J> {
    pool: &'a Pool<'a>,
    parts: &'a [Part<'a>],
    /// The number, for the judge, of `parts[0]`.
    first_part: usize,
    /// Where each part ends in the sequence.
    ends: Vec<usize>,
    /// The engines that have a lane.
    engines: EngineSet,
    call: &'a Call,
    judge: &'a J,
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    lanes: Vec<Lane>,
    /// Cases before this have been handed to the judge.
    judged: usize,
    times: BTreeMap<(usize, usize), Duration>,
}

#[derive(Default)]
struct Lane {
    engine: usize,
    /// The first case that isn't claimed.
    next: usize,
    /// Answers from `judged` on, without a gap, and the finished claims beyond the first gap.
    ready: VecDeque<Option<Answer>>,
    ahead: BTreeMap<usize, Vec<Option<Answer>>>,
    held_bytes: u64,
    /// The part that it last answered in, and how many of its cases fill a claim.
    grain: (usize, usize),
    busy: usize,
    /// How many sessions it may use beyond the first, and how long workers have idled for want of one more.
    extra: usize,
    wanted_for: Duration,
}

enum Task {
    Ask {
        lane: usize,
        engine: usize,
        cases: Range<usize>,
    },
    /// The answers are by lane.
    Judge {
        cases: Range<usize>,
        answers: Vec<Vec<Option<Answer>>>,
    },
}

type Verdicts<T> = (usize, Result<Vec<T>>);

impl<'a, J: Judge> Schedule<'a, J> {
    pub fn new(pool: &'a Pool, parts: &'a [Part], first_part: usize, call: &'a Call, judge: &'a J) -> Self {
        let ends =
            parts.iter().scan(0, |end, part| Some(*end + part.numbers.len()).inspect(|sum| *end = *sum)).collect();
        let engines = parts.iter().fold(parts[0].engines, |all, part| all.or(part.engines));
        let lanes = engines.iter().map(|engine| Lane { engine, grain: (0, 1), ..Lane::default() }).collect();
        let state = Mutex::new(State { lanes, judged: 0, times: BTreeMap::new() });
        Self { pool, parts, first_part, ends, engines, call, judge, state, changed: Condvar::new() }
    }

    /// Gives the time spent by part and engine.
    pub fn run(
        self,
        sink: &mut impl FnMut(J::Verdict) -> Result<ControlFlow<()>>,
    ) -> Result<BTreeMap<(usize, usize), Duration>> {
        let workers = self.pool.jobs.min(self.len() * self.pool.members.len());
        let (send, receive) = mpsc::sync_channel(workers);
        std::thread::scope(|scope| {
            for send in vec![send; workers] {
                scope.spawn(|| self.work(send));
            }
            let mut stop = StopOnDrop(Some(&self));
            let (mut early, mut next) = (BTreeMap::new(), 0);
            for (start, verdicts) in receive {
                early.insert(start, verdicts);
                while let Some(verdicts) = early.remove(&next) {
                    for verdict in verdicts? {
                        next += 1;
                        if sink(verdict)?.is_break() {
                            return Ok(());
                        }
                    }
                }
            }
            stop.0 = None;
            Result::Ok(())
        })?;
        Ok(self.state.into_inner().unwrap().times)
    }

    fn len(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    fn part_at(&self, position: usize) -> usize {
        self.ends.partition_point(|&end| end <= position)
    }

    /// The part that holds `positions`, and its cases there.
    fn cases(&self, positions: Range<usize>) -> (usize, impl Iterator<Item = Case<'a>> + Clone) {
        let part = self.part_at(positions.start);
        let Part { suite, numbers, .. } = self.parts[part];
        let start = positions.start + numbers.len() - self.ends[part];
        (part, numbers[start..start + positions.len()].iter().map(move |&number| suite.case(number)))
    }

    fn work(&self, send: SyncSender<Verdicts<J::Verdict>>) {
        // Were a worker to panic, the others would wait for its answers for ever.
        let mut stop = StopOnDrop(Some(self));
        while let Some(task) = self.claim() {
            match task {
                Task::Ask { lane, engine, cases } => self.ask(lane, engine, cases),
                Task::Judge { cases, answers } => _ = send.send((cases.start, self.judge(cases, answers))),
            }
        }
        stop.0 = None;
    }

    fn claim(&self) -> Option<Task> {
        let mut state = self.state.lock().unwrap();
        while state.judged < self.len() && !self.call.is_stopped() {
            if let Some(task) = self.claim_judging(&mut state).or_else(|| self.claim_asking(&mut state)) {
                self.changed.notify_all();
                return Some(task);
            }
            // Another copy of a busy engine is started only once workers have idled for as long as that costs.
            let starved: Vec<usize> =
                (0..state.lanes.len()).filter(|&lane| self.has_room(&state.lanes[lane], state.judged)).collect();
            let idle = Instant::now();
            let patience = if starved.is_empty() { Duration::MAX } else { Duration::from_millis(5) };
            state = self.changed.wait_timeout(state, patience).unwrap().0;
            for lane in starved {
                let lane = &mut state.lanes[lane];
                if self.pool.member(lane.engine).engine.start_time().is_some() {
                    lane.wanted_for += idle.elapsed();
                }
            }
        }
        None
    }

    fn claim_judging(&self, state: &mut State) -> Option<Task> {
        let start = state.judged;
        let ready = state.lanes.iter().map(|lane| lane.ready.len()).min()?;
        let count = ready.min(MOST_IN_A_CLAIM).min(self.ends[self.part_at(start)] - start);
        (count > 0).then_some(())?;
        state.judged += count;
        let take = |lane: &mut Lane| {
            let answers: Vec<_> = lane.ready.drain(..count).collect();
            lane.held_bytes -= bytes_in(&answers);
            answers
        };
        Some(Task::Judge { cases: start..start + count, answers: state.lanes.iter_mut().map(take).collect() })
    }

    fn has_room(&self, lane: &Lane, judged: usize) -> bool {
        lane.next < self.len() && lane.next - judged < LEAD && lane.held_bytes < Overflow::BUDGET
    }

    fn claim_asking(&self, state: &mut State) -> Option<Task> {
        let judged = state.judged;
        let has_session = |lane: &Lane| {
            lane.busy <= lane.extra
                || self
                    .pool
                    .member(lane.engine)
                    .engine
                    .start_time()
                    .is_some_and(|cost| lane.wanted_for >= cost * WARM_UP)
        };
        let open =
            state.lanes.iter_mut().enumerate().filter(|(_, lane)| self.has_room(lane, judged) && has_session(lane));
        let (number, lane) = open.min_by_key(|(_, lane)| (lane.busy > lane.extra, lane.next))?;
        if lane.busy > lane.extra {
            (lane.extra, lane.wanted_for) = (lane.extra + 1, Duration::ZERO);
        }
        let (start, part) = (lane.next, self.part_at(lane.next));
        let left = self.ends[part] - start;
        let count = match self.pool.member(lane.engine).engine.cases_a_call() {
            _ if !self.parts[part].engines.contains(lane.engine) => LEAD,
            Some(count) => count,
            None if lane.grain.0 != part => 1,
            // Claims shrink toward a suite's end, so that one worker isn't left with all of its slow cases.
            None => lane.grain.1.min(left.div_ceil(self.pool.jobs.min(4))),
        };
        lane.next += count.min(left);
        lane.busy += 1;
        Some(Task::Ask { lane: number, engine: lane.engine, cases: start..lane.next })
    }

    fn ask(&self, lane: usize, engine: usize, positions: Range<usize>) {
        let started = Instant::now();
        let (part, cases) = self.cases(positions.clone());
        let is_asked = |case: &Case| self.parts[part].engines.and(case.entry.engines).contains(engine);
        let asked: Vec<Case> = cases.clone().filter(is_asked).collect();
        let mut answers = self
            .pool
            .member(engine)
            .answer(&asked, self.call, |case| self.judge.expects_fault(case, engine))
            .into_iter();
        let answers: Vec<_> = cases.map(|case| is_asked(&case).then(|| answers.next())?).collect();
        let (bytes, time) = (bytes_in(&answers), started.elapsed());

        let state = &mut *self.state.lock().unwrap();
        *state.times.entry((part, engine)).or_default() += time;
        let lane = &mut state.lanes[lane];
        let filling = CLAIM_TIME.div_duration_f64(time) * asked.len() as f64;
        lane.grain = (part, (filling as usize).clamp(1, (8 * positions.len()).min(MOST_IN_A_CLAIM)));
        lane.busy -= 1;
        lane.held_bytes += bytes;
        lane.ahead.insert(positions.start, answers);
        while let Some(answers) = lane.ahead.remove(&(state.judged + lane.ready.len())) {
            lane.ready.extend(answers);
        }
        self.changed.notify_all();
    }

    fn judge(&self, positions: Range<usize>, by_lane: Vec<Vec<Option<Answer>>>) -> Result<Vec<J::Verdict>> {
        let mut by_lane: Vec<_> = self.engines.iter().zip(by_lane.into_iter().map(Vec::into_iter)).collect();
        let mut answers: Vec<Option<Answer>> = self.pool.members.iter().map(|_| None).collect();
        let mut verdicts = Vec::with_capacity(positions.len());
        let (part, cases) = self.cases(positions);
        for case in cases {
            for (engine, lane) in &mut by_lane {
                answers[*engine] = lane.next().expect("an answer for each case");
            }
            verdicts.push(self.judge.judge(self.first_part + part, case, &mut answers)?);
        }
        Ok(verdicts)
    }
}

fn bytes_in(answers: &[Option<Answer>]) -> u64 {
    answers.iter().flatten().flatten().map(|printed| printed.output.len()).sum()
}

/// Stops the schedule unless it is emptied first.
struct StopOnDrop<'s, 'a, J>(Option<&'s Schedule<'a, J>>);

impl<J> Drop for StopOnDrop<'_, '_, J> {
    fn drop(&mut self) {
        if let Some(schedule) = self.0 {
            schedule.call.stop();
            drop(schedule.state.lock());
            schedule.changed.notify_all();
        }
    }
}

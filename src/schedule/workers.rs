//! The threads of a run. There is one worker per job, and each does whatever the scheduler gives it next.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use super::case_times::CaseTimes;
use super::lane::Slot;
use super::pool::{Pool, Replies};
use super::scheduler::{Claim, Scheduler, Section, Stretch, Task};
use crate::engine::{Answer, AskOptions, Timing};
use crate::error::Result;
use crate::plan::{SuiteId, SuiteWork};
use crate::project::{ByEngine, EngineId};
use crate::suite::Case;

/// How often an idle worker looks again while some engine is short of sessions, or some claim could turn out slow.
const IDLE_TICK: Duration = Duration::from_millis(5);

/// The time that each engine spent on each suite, added up over its sessions.
pub type EngineTimes = BTreeMap<(SuiteId, EngineId), Duration>;

/// The results for a stretch of cases.
struct JudgedStretch<T> {
    position: usize,
    results: Result<Vec<T>>,
}

/// Puts `work` to the engines of `pool`.
///
/// `judge` makes a result of each case's answers, on whichever thread is free. `receive` gets the results in order on
/// this thread, each with the engines' time on its case if `options` asks for that. If it breaks, `options` is cancelled.
pub fn run<T: Send>(
    pool: &Pool,
    work: &[SuiteWork],
    options: &AskOptions,
    judge: &(impl Fn(SuiteId, Case, &mut ByEngine<Answer>) -> Result<T> + Sync),
    receive: &mut impl FnMut(T, Duration) -> Result<ControlFlow<()>>,
) -> Result<EngineTimes> {
    let sections = work.iter().map(|work| Section { cases: work.numbers.len(), engines: work.engines }).collect();
    let scheduler = Scheduler::new(sections, pool.jobs);
    let count = pool.jobs.min(scheduler.most_tasks());
    let workers = Workers {
        pool,
        work,
        options,
        scheduler: Mutex::new(scheduler),
        started: Instant::now(),
        changed: Condvar::new(),
        times: Mutex::default(),
        case_times: Mutex::default(),
    };
    let (sender, judged) = mpsc::sync_channel(count);
    std::thread::scope(|scope| {
        for sender in vec![sender; count] {
            scope.spawn(|| workers.work(judge, sender));
        }
        let _on_panic = CancelOnPanic(&workers);
        let flow = deliver_in_order(judged, &mut |result| receive(result, workers.next_case_time()));
        if !matches!(flow, Ok(ControlFlow::Continue(()))) {
            workers.cancel();
        }
        flow.map(|_| ())
    })?;
    Ok(workers.times.into_inner().unwrap())
}

fn deliver_in_order<T>(
    judged: Receiver<JudgedStretch<T>>,
    receive: &mut impl FnMut(T) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    let mut early = BTreeMap::new();
    let mut next = 0;
    for JudgedStretch { position, results } in judged {
        early.insert(position, results);
        while let Some(results) = early.remove(&next) {
            for result in results? {
                next += 1;
                if receive(result)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
    }
    Ok(ControlFlow::Continue(()))
}

struct Workers<'a> {
    pool: &'a Pool<'a>,
    work: &'a [SuiteWork<'a>],
    options: &'a AskOptions,
    scheduler: Mutex<Scheduler>,
    started: Instant,
    changed: Condvar,
    times: Mutex<EngineTimes>,
    case_times: Mutex<CaseTimes>,
}

impl<'a> Workers<'a> {
    fn work<T>(
        &self,
        judge: &impl Fn(SuiteId, Case, &mut ByEngine<Answer>) -> Result<T>,
        judged: SyncSender<JudgedStretch<T>>,
    ) {
        let _on_panic = CancelOnPanic(self);
        while let Some(task) = self.wait_for_task() {
            match task {
                Task::Ask(claim) => self.ask(claim),
                Task::Judge(stretch, slots) => {
                    let results = self.judge(&stretch, slots, judge);
                    // Nobody listens once the run has been cancelled.
                    _ = judged.send(JudgedStretch { position: stretch.position, results });
                }
            }
        }
    }

    /// `None` once the run is over.
    fn wait_for_task(&self) -> Option<Task> {
        let pace_of = |engine| self.pool.pace(engine);
        let mut scheduler = self.scheduler.lock().unwrap();
        while !scheduler.is_finished() && !self.options.is_cancelled() {
            if let Some(task) = scheduler.next_task(self.started.elapsed(), pace_of) {
                self.changed.notify_all();
                return Some(task);
            }
            let short = scheduler.lanes_short_of_sessions();
            let idle_since = Instant::now();
            let limit = if short.is_empty() && !scheduler.has_unstarted_cases() { Duration::MAX } else { IDLE_TICK };
            scheduler = self.changed.wait_timeout(scheduler, limit).unwrap().0;
            scheduler.note_idle(&short, idle_since.elapsed(), pace_of);
        }
        None
    }

    fn part_of(&self, stretch: &Stretch) -> SuiteWork<'a> {
        let work = self.work[stretch.section];
        SuiteWork { numbers: &work.numbers[stretch.cases.clone()], ..work }
    }

    fn ask(&self, claim: Claim) {
        let started = Instant::now();
        let engine = claim.engine;
        let work = self.part_of(&claim.stretch);
        let asked: Vec<Case> = work.cases().filter(|case| work.asks(engine, *case)).collect();
        // The claim's count includes the cases that aren't for this engine. Its first case is started already.
        let mut places = work.cases().enumerate().filter(|(_, case)| work.asks(engine, *case)).map(|(place, _)| place);
        let mut last_started = 0;
        let mut start_next = || {
            let place = places.next().expect("a place for each case that is asked");
            claim.unstarted.start(place - std::mem::replace(&mut last_started, place))
        };
        let Replies { answers, times } = self.pool.ask(engine, &asked, self.options, &mut start_next);
        drop(places);
        let mut answers = answers.into_iter();
        let slots: Vec<Slot> =
            work.cases().map(|case| if work.asks(engine, case) { answers.next() } else { None }).collect();
        let took = started.elapsed();

        self.note_case_times(claim.stretch.position, &slots, times);
        *self.times.lock().unwrap().entry((work.id, engine)).or_default() += took;
        self.scheduler.lock().unwrap().finish(claim, slots, took);
        self.changed.notify_all();
    }

    /// `slots` start at `position`, and `times` are those of the slots that have an answer.
    fn note_case_times(&self, position: usize, slots: &[Slot], times: Vec<Duration>) {
        let answered = (position..).zip(slots).filter(|(_, slot)| slot.is_some());
        let mut case_times = self.case_times.lock().unwrap();
        for (time, (position, _)) in times.into_iter().zip(answered) {
            case_times.add(position, time);
        }
    }

    fn next_case_time(&self) -> Duration {
        match self.options.timing {
            Timing::Off => Duration::ZERO,
            Timing::EachCase => self.case_times.lock().unwrap().take_next(),
        }
    }

    fn judge<T>(
        &self,
        stretch: &Stretch,
        slots: Vec<(EngineId, Vec<Slot>)>,
        judge: &impl Fn(SuiteId, Case, &mut ByEngine<Answer>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let work = self.part_of(stretch);
        let mut lanes: Vec<_> = slots.into_iter().map(|(engine, slots)| (engine, slots.into_iter())).collect();
        let mut answers = ByEngine::default();
        let mut results = Vec::with_capacity(work.numbers.len());
        for case in work.cases() {
            answers.clear();
            for (engine, slots) in &mut lanes {
                if let Some(answer) = slots.next().expect("a slot for each case") {
                    answers.insert(*engine, answer);
                }
            }
            results.push(judge(work.id, case, &mut answers)?);
        }
        Ok(results)
    }

    fn cancel(&self) {
        self.options.cancel();
        // A worker holds this from its check until it waits, and so can't miss the call.
        drop(self.scheduler.lock());
        self.changed.notify_all();
    }
}

/// Were a thread to panic, the others would wait for it for ever.
struct CancelOnPanic<'w, 'a>(&'w Workers<'a>);

impl Drop for CancelOnPanic<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.cancel();
        }
    }
}

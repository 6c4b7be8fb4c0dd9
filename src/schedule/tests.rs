//! The scheduler on fake engines, with a clock that moves only when every worker is waiting.

use std::collections::BTreeMap;
use std::time::Duration;

use super::lane::Slot;
use super::scheduler::{Claim, LEAD, Scheduler, Section, Task};
use crate::engine::{Pace, Printed};
use crate::output::{Output, Overflow};
use crate::project::{EngineId, EngineSet};

const MILLISECOND: Duration = Duration::from_millis(1);
const SLOW_CASE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
struct FakeEngine {
    per_case: Duration,
    pace: Pace,
    /// Each answer is the case's position, padded to this length.
    bytes: usize,
    /// From which position on, so many cases take [`SLOW_CASE`].
    slow: (usize, usize),
}

impl FakeEngine {
    fn time_for(&self, position: usize) -> Duration {
        let (first, count) = self.slow;
        if (first..first + count).contains(&position) { SLOW_CASE } else { self.per_case }
    }
}

struct Work {
    claim: Claim,
    since: Duration,
    /// How many of its cases have been started, and when the last of those ends.
    started: usize,
    until: Duration,
}

impl Work {
    /// Says whether it has ended by `now`.
    fn go_on(&mut self, engine: &FakeEngine, now: Duration) -> bool {
        while self.until <= now {
            if !self.claim.unstarted.start(1) {
                return true;
            }
            self.until += engine.time_for(self.claim.stretch.position + self.started);
            self.started += 1;
        }
        false
    }

    /// When it ends if nothing is taken back.
    fn end(&self, engine: &FakeEngine) -> Duration {
        let next = self.claim.stretch.position + self.started;
        self.until
            + (next..next + self.claim.unstarted.count()).map(|position| engine.time_for(position)).sum::<Duration>()
    }
}

fn engine(per_case: Duration) -> FakeEngine {
    FakeEngine { per_case, pace: Pace::StartsIn(Duration::ZERO), bytes: 8, slow: (0, 0) }
}

#[derive(Default)]
struct Trial {
    took: Duration,
    /// For each engine, the size of each claim that it was asked.
    claims: BTreeMap<EngineId, Vec<usize>>,
    most_sessions: BTreeMap<EngineId, usize>,
    /// For each judged case, the engines that had answered it.
    judged: Vec<EngineSet>,
    /// The most cases that were claimed and not judged.
    most_ahead: usize,
}

fn simulate(engines: &[FakeEngine], sections: &[Section], workers: usize) -> Trial {
    let pace_of = |engine: EngineId| engines[engine.place()].pace;
    let mut scheduler = Scheduler::new(sections.to_vec(), workers);
    let mut trial = Trial::default();
    let mut running: Vec<Work> = Vec::new();
    while !scheduler.is_finished() {
        let task = if running.len() < workers { scheduler.next_task(trial.took, pace_of) } else { None };
        match task {
            Some(Task::Judge(stretch, slots)) => {
                assert_eq!(stretch.position, trial.judged.len());
                for offset in 0..stretch.cases.len() {
                    let answered = slots.iter().filter(|(_, slots)| is_for(&slots[offset], stretch.position + offset));
                    trial.judged.push(answered.map(|(engine, _)| *engine).collect());
                }
            }
            Some(Task::Ask(claim)) => {
                let cases = claim.stretch.cases.len();
                let mut cost = Duration::ZERO;
                if sections[claim.stretch.section].engines.contains(claim.engine) {
                    cost = engines[claim.engine.place()].time_for(claim.stretch.position);
                    trial.claims.entry(claim.engine).or_default().push(cases);
                    trial.most_ahead = trial.most_ahead.max(claim.stretch.position + cases - trial.judged.len());
                } else {
                    claim.unstarted.start(cases - 1);
                }
                let sessions = 1 + running.iter().filter(|other| other.claim.engine == claim.engine).count();
                let most = trial.most_sessions.entry(claim.engine).or_default();
                *most = sessions.max(*most);
                running.push(Work { claim, since: trial.took, started: 1, until: trial.took + cost });
            }
            None => {
                let next_end = running
                    .iter()
                    .map(|work| work.end(&engines[work.claim.engine.place()]))
                    .min()
                    .expect("nothing runs, and nothing can start");
                let step = (next_end - trial.took).min(5 * MILLISECOND);
                let idle_workers = (workers - running.len()) as u32;
                scheduler.note_idle(&scheduler.lanes_short_of_sessions(), step * idle_workers, pace_of);
                trial.took += step;
                for Work { claim, since, .. } in
                    running.extract_if(.., |work| work.go_on(&engines[work.claim.engine.place()], trial.took))
                {
                    let slots = answer(&engines[claim.engine.place()], &claim, sections);
                    scheduler.finish(claim, slots, trial.took - since);
                }
            }
        }
    }
    trial
}

fn answer(engine: &FakeEngine, claim: &Claim, sections: &[Section]) -> Vec<Slot> {
    let is_asked = sections[claim.stretch.section].engines.contains(claim.engine);
    let slot = |offset: usize| {
        let mut bytes = (claim.stretch.position + offset).to_le_bytes().to_vec();
        bytes.resize(engine.bytes, 0);
        is_asked.then(|| Ok(Printed::new(Output::Memory(bytes).into(), None)))
    };
    (0..claim.stretch.cases.len()).map(slot).collect()
}

/// Whether the slot has an answer. Any that it has must be the one for `position`.
fn is_for(slot: &Slot, position: usize) -> bool {
    let Some(answer) = slot else { return false };
    assert_eq!(answer.as_ref().unwrap().transcript.text.read(0..8).unwrap(), position.to_le_bytes());
    true
}

fn set(places: &[usize]) -> EngineSet {
    places.iter().copied().map(EngineId::at).collect()
}

#[test]
fn every_case_is_judged_once_in_order_with_the_answers_of_its_own_engines() {
    let engines = [engine(MILLISECOND), engine(MILLISECOND / 50), engine(7 * MILLISECOND)];
    let sections = [(700, set(&[0, 1, 2])), (0, set(&[0])), (1, set(&[2])), (9000, set(&[0, 1]))];
    let wanted: Vec<EngineSet> = sections.iter().flat_map(|&(cases, engines)| vec![engines; cases]).collect();
    for workers in [1, 2, 3, 16] {
        assert_eq!(
            simulate(&engines, &sections.map(|(cases, engines)| Section { cases, engines }), workers).judged,
            wanted
        );
    }
}

#[test]
fn every_worker_stays_busy_when_one_engine_is_much_slower() {
    let trial = simulate(
        &[engine(10 * MILLISECOND), engine(MILLISECOND / 10)],
        &[Section { cases: 4000, engines: set(&[0, 1]) }],
        4,
    );
    let ideal = (10 * MILLISECOND + MILLISECOND / 10) * 4000 / 4;
    assert!(trial.took < ideal.mul_f64(1.02), "{:?}", trial.took);
}

#[test]
fn claims_start_at_one_case_and_grow_to_thirty_milliseconds() {
    let trial = simulate(&[engine(MILLISECOND / 10)], &[Section { cases: 10_000, engines: set(&[0]) }], 1);
    let claims = &trial.claims[&EngineId::at(0)];
    assert_eq!(claims[..3], [1, 8, 64]);
    assert!((299..=300).contains(&claims[3]), "{claims:?}");
}

#[test]
fn a_slow_starter_gets_a_second_session_only_when_that_pays() {
    let slow_starter = FakeEngine { pace: Pace::StartsIn(100 * MILLISECOND), ..engine(MILLISECOND) };
    let sessions =
        |cases| simulate(&[slow_starter], &[Section { cases, engines: set(&[0]) }], 2).most_sessions[&EngineId::at(0)];
    assert_eq!(sessions(500), 1);
    assert_eq!(sessions(5000), 2);
}

#[test]
fn an_engine_that_is_still_starting_gets_no_second_session() {
    let starting = FakeEngine { pace: Pace::Unknown, ..engine(1000 * MILLISECOND) };
    assert_eq!(
        simulate(&[starting], &[Section { cases: 9, engines: set(&[0]) }], 4).most_sessions[&EngineId::at(0)],
        1
    );
}

#[test]
fn a_filter_gets_whole_batches_within_each_suite() {
    let filter = FakeEngine { pace: Pace::Batches(1000), ..engine(MILLISECOND) };
    let sections = [2500, 10].map(|cases| Section { cases, engines: set(&[0]) });
    assert_eq!(simulate(&[filter], &sections, 2).claims[&EngineId::at(0)], [1000, 1000, 500, 10]);
}

#[test]
fn a_fast_engine_runs_only_so_far_ahead_of_a_slow_one() {
    let slow = FakeEngine { pace: Pace::Unknown, ..engine(MILLISECOND / 10) };
    let section = |cases| [Section { cases, engines: set(&[0, 1]) }];
    assert!(simulate(&[slow, engine(MILLISECOND / 1000)], &section(4 * LEAD), 2).most_ahead < LEAD + LEAD / 4);

    let bytes = 64 << 10;
    let large = FakeEngine { bytes, ..engine(MILLISECOND) };
    let stalled = FakeEngine { per_case: 100 * MILLISECOND, ..slow };
    let held = simulate(&[stalled, large], &section(2000), 2).most_ahead * bytes;
    assert!(held < 2 * Overflow::BUDGET as usize, "{held}");
}

#[test]
fn slow_cases_amid_fast_ones_are_shared_among_all_workers() {
    let section = [Section { cases: 6040, engines: set(&[0]) }];
    for (start, bytes) in [(0, 8), (40, 8), (40, 8 << 10)] {
        let pace = Pace::StartsIn(start * MILLISECOND);
        let trial = simulate(&[FakeEngine { pace, bytes, slow: (3000, 40), ..engine(MILLISECOND / 200) }], &section, 8);
        assert_eq!(trial.judged.len(), 6040);
        assert!(trial.took < (SLOW_CASE * 40 / 8).mul_f64(1.15), "{:?}", trial.took);
    }
}

#[test]
fn a_slow_case_costs_an_engine_its_session_only_if_a_new_one_is_cheaper_than_waiting() {
    let slow_starter =
        FakeEngine { pace: Pace::StartsIn(500 * MILLISECOND), slow: (3000, 4), ..engine(MILLISECOND / 200) };
    let trial = simulate(&[slow_starter], &[Section { cases: 6000, engines: set(&[0]) }], 2);
    assert_eq!(trial.claims[&EngineId::at(0)].iter().sum::<usize>(), 6000);
}

//! A `batch` engine: an unchanged filter that reads one line and prints one line per case.
//!
//! When a process fails, its cases are halved until the one that fails on its own is found. So a case's result doesn't
//! depend on which others it was sent with.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indexmap::IndexMap;

use super::capture::{Capture, CaseProgress, Collector, WaitFor};
use super::fault::{Cause, Fault};
use super::interface::{Answer, AnswerStream, AskOptions, Engine, Pace, Printed, Session};
use super::program::{Program, path_of};
use crate::error::{Error, Result};
use crate::output::{Output, Overflow, Spool};
use crate::platform::processes::TerminalAccess;
use crate::process::piped::Stdin;
use crate::suite::Case;

/// Enough to make a virtual machine's start negligible, and few enough to share a large suite among the cores.
const CASES_PER_PROCESS: usize = 32_768;
/// Once a filter has timed out, several cases together get this long, and four times the longest run that passed.
const LEAST_WAIT: Duration = Duration::from_secs(1);
/// A filter that takes longer with no case at all hangs.
const LONGEST_START: Duration = Duration::from_secs(3);

pub struct Batch(pub Program);

impl Engine for Batch {
    fn check(&self, cases: &mut dyn Iterator<Item = Case>) -> Result<()> {
        let Self(program) = self;
        let stdin = program.stdin.as_ref().expect("a batch engine has `stdin`");
        for case in cases {
            stdin.require("stdin", case.op()).map_err(|error| program.locate(stdin.span, case, error))?;
            program.arguments("batch", &program.command, case, path_of(None))?;
            if program.stdin_text(case, path_of(None))?.is_some_and(|line| line[..line.len() - 1].contains('\n')) {
                let error = Error::new("the input holds a newline, but a `batch` filter reads one line per case");
                return Err(program.locate(stdin.span, case, error.help("use `exec` for this suite")));
            }
        }
        Ok(())
    }

    fn session(self: Arc<Self>) -> Box<dyn Session> {
        Box::new(self)
    }

    fn pace(&self) -> Pace {
        Pace::Batches(CASES_PER_PROCESS)
    }
}

impl Session for Arc<Batch> {
    fn ask<'a>(&'a mut self, cases: &'a [Case<'a>], options: &'a AskOptions) -> AnswerStream<'a> {
        let program = &self.0;
        let mut by_command: IndexMap<_, CommandCases, foldhash::fast::RandomState> = IndexMap::default();
        let mut places = Vec::with_capacity(cases.len());
        for case in cases {
            let entry = by_command.entry(program.arguments("batch", &program.command, *case, path_of(None)).ok());
            places.push(entry.index());
            entry.or_default().cases.push(*case);
        }
        let mut halving = Halving::new(program, options);
        Box::new(places.into_iter().map(move |place| by_command[place].next_answer(&mut halving)))
    }

    /// A filter may hold its answers back, so the cases get equal shares.
    fn correct_times(&self, waits: &mut [Duration]) {
        let share = waits.iter().sum::<Duration>().checked_div(waits.len() as u32);
        waits.fill(share.unwrap_or_default());
    }
}

/// Cases that share a command, and so can share a process.
#[derive(Default)]
struct CommandCases<'a> {
    cases: Vec<Case<'a>>,
    answered: usize,
    ready: VecDeque<Answer>,
}

impl CommandCases<'_> {
    fn next_answer(&mut self, halving: &mut Halving) -> Answer {
        if self.ready.is_empty() {
            self.ready = halving.answers_up_to_first_fault(&self.cases[self.answered..]).into();
            self.answered += self.ready.len();
        }
        self.ready.pop_front().expect("at least one case was answered")
    }
}

struct Halving<'a> {
    program: &'a Program,
    options: &'a AskOptions,
    overflow: Overflow,
    /// The most cases that are worth giving one process now.
    most_cases: usize,
    /// How long the filter takes with no case at all. It is measured once a process has timed out.
    start_time: Option<Duration>,
    /// Of the processes that passed.
    longest_run: Duration,
    all_runs: Duration,
}

impl<'a> Halving<'a> {
    fn new(program: &'a Program, options: &'a AskOptions) -> Self {
        Self {
            program,
            options,
            overflow: Overflow::default(),
            most_cases: usize::MAX,
            start_time: None,
            longest_run: Duration::ZERO,
            all_runs: Duration::ZERO,
        }
    }

    /// The answers to `cases`, as far as the first that fails on its own.
    fn answers_up_to_first_fault(&mut self, cases: &[Case]) -> Vec<Answer> {
        let mut fault_together = None;
        if cases.len() <= self.most_cases {
            match self.run(cases) {
                Ok(answers) => return answers,
                Err(fault) if cases.len() == 1 || fault.cause == Cause::Cancelled => {
                    // The next case is likelier than most to fail too.
                    self.most_cases = 1;
                    return vec![Err(fault)];
                }
                Err(fault) => fault_together = Some(fault),
            }
        }
        let earlier_runs = self.all_runs;
        let mut answers = Vec::with_capacity(cases.len());
        for half in <[_; 2]>::from(cases.split_at(cases.len() / 2)) {
            answers.extend(self.answers_up_to_first_fault(half));
            if answers.last().is_some_and(Answer::is_err) {
                return answers;
            }
        }
        match fault_together {
            Some(fault) if !self.was_only_slow(&fault, cases, self.all_runs - earlier_runs) => {
                let cause = Cause::FailedTogether { cases: cases.len() as u64, cause: Box::new(fault.cause) };
                cases.iter().map(|_| Err(Fault::new(cause.clone(), fault.stderr.clone()))).collect()
            }
            _ => answers,
        }
    }

    /// A filter that holds its output back is silent for as long as all its cases take. One that timed out on cases
    /// that it then answered in a fraction of that time had hung.
    fn was_only_slow(&self, fault: &Fault, cases: &[Case], halves_took: Duration) -> bool {
        let Cause::TimedOut { limit } = fault.cause else { return false };
        limit < self.timeout(cases) || 4 * halves_took > limit
    }

    fn timeout(&self, cases: &[Case]) -> Duration {
        cases.iter().map(|case| self.program.timeout(*case)).min().unwrap_or_default()
    }

    /// Runs one process, and learns from it how many cases the next should get.
    fn run(&mut self, cases: &[Case]) -> std::result::Result<Vec<Answer>, Box<Fault>> {
        let limit = match self.start_time {
            None => self.timeout(cases),
            Some(start) if cases.len() == 1 => self.timeout(cases) + 2 * start,
            Some(start) => self.timeout(cases).min(LEAST_WAIT + 4 * self.longest_run) + 2 * start,
        };
        let started = Instant::now();
        let mut result = self.run_within(cases[0], cases, limit);
        let took = started.elapsed();
        match &mut result {
            Ok(_) => {
                self.longest_run = self.longest_run.max(took);
                self.all_runs += took;
                if 2 * took < limit {
                    self.most_cases = self.most_cases.max(2 * cases.len() + 1);
                }
            }
            Err(fault) if matches!(fault.cause, Cause::TimedOut { .. }) && cases.len() == 1 => {
                fault.cause = Cause::TimedOut { limit: self.timeout(cases) };
            }
            Err(fault) if matches!(fault.cause, Cause::TimedOut { .. }) => {
                self.most_cases = cases.len().div_ceil(2);
                if self.start_time.is_none() {
                    self.start_time = Some(self.measure_start(cases[0]));
                }
            }
            Err(_) => {}
        }
        result
    }

    /// Halving makes many processes of one, and their starts must not count against the cases.
    fn measure_start(&mut self, model: Case) -> Duration {
        let started = Instant::now();
        match self.run_within(model, &[], LONGEST_START) {
            Err(fault) if matches!(fault.cause, Cause::TimedOut { .. }) => Duration::ZERO,
            _ => started.elapsed(),
        }
    }

    /// Runs the command of `model` for `cases`.
    fn run_within(
        &mut self,
        model: Case,
        cases: &[Case],
        timeout: Duration,
    ) -> std::result::Result<Vec<Answer>, Box<Fault>> {
        let program = self.program;
        let tmp = program.make_tmp(&program.command, model.op())?;
        let tmp = path_of(tmp.as_ref());
        let mut stdin = String::new();
        for case in cases {
            stdin += &program.stdin_text(*case, tmp)?.unwrap_or_default();
        }
        let arguments = program.arguments("batch", &program.command, model, tmp)?;
        let stdin = Stdin::Bytes(stdin.into());
        let command = program.env.command_reading(&arguments, &stdin)?;
        let mut lines = LinePerCase::new(cases.len(), &mut self.overflow);
        let capture =
            Capture { timeout, wait_for: WaitFor::Stdout, terminal: TerminalAccess::Kept, options: self.options };
        let stderr = capture.run(&command, stdin, &mut lines)?.require_code(0)?.stderr;
        let lines = lines.finish().map_err(|cause| Fault::new(cause, stderr.clone()))?;
        Ok(lines.into_iter().map(|output| Ok(Printed::new(output.into(), stderr.clone()))).collect())
    }
}

/// Cuts a filter's output into its cases' lines.
struct LinePerCase<'a> {
    cases: usize,
    lines: Vec<Output>,
    unfinished: Spool,
    overflow: &'a mut Overflow,
}

impl<'a> LinePerCase<'a> {
    fn new(cases: usize, overflow: &'a mut Overflow) -> Self {
        Self { cases, lines: Vec::with_capacity(cases), unfinished: Spool::default(), overflow }
    }

    /// The last line gets a newline if it has none, since which case comes last is chance.
    fn finish(mut self) -> std::result::Result<Vec<Output>, Cause> {
        if self.unfinished.len() > 0 {
            self.collect(b"\n")?;
        }
        if self.lines.len() < self.cases { Err(self.miscount()) } else { Ok(self.lines) }
    }

    fn miscount(&self) -> Cause {
        Cause::Miscounted { lines: self.lines.len() as u64, cases: self.cases as u64 }
    }
}

impl Collector for LinePerCase<'_> {
    fn collect(&mut self, bytes: &[u8]) -> std::result::Result<CaseProgress, Cause> {
        let mut start = 0;
        for newline in memchr::memchr_iter(b'\n', bytes) {
            self.unfinished.collect(&bytes[start..=newline])?;
            let mut line = std::mem::take(&mut self.unfinished).finish()?;
            self.overflow.admit(&mut line)?;
            self.lines.push(line);
            start = newline + 1;
        }
        if self.lines.len() > self.cases {
            return Err(self.miscount());
        }
        self.unfinished.collect(&bytes[start..])?;
        Ok(if start > 0 { CaseProgress::NextCase } else { CaseProgress::SameCase })
    }
}

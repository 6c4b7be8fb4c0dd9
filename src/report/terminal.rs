//! The report for people: progress while it runs, then the failures, grouped, and the summary.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressStyle};

use super::failure::{self, Flags, clip};
use super::screen::WIDTH;
use super::summary;
use crate::engine::Cause;
use crate::error::{Error, Result};
use crate::judge::outcome::{Outcome, Status};
use crate::run::Report;
use crate::run::summary::{Header, Summary};
use crate::text::{counted, grouped, printable};

const IN_FULL: usize = 3;
const GROUPS_NAMED: usize = 10;
const LOG_EVERY: Duration = Duration::from_secs(10);

pub struct Terminal<W> {
    out: W,
    flags: Flags,
    progress: Progress,
    groups: IndexMap<Likeness, Group>,
    /// Failures that are like none of `groups`, once there are enough of those.
    others: u64,
}

/// What like failures share: the status, the odd engines, and the hint's kind or the error without its numbers.
type Likeness = (Status, Vec<String>, String);

struct Group {
    first: Vec<Outcome>,
    count: u64,
    /// An engine that was given up, and how many of these cases it therefore never ran.
    given_up: Option<(String, u64)>,
}

enum Progress {
    Silent,
    Wanted,
    Bar { bar: ProgressBar, failed: u64 },
    Log { done: u64, all: u64, failed: u64, last: Instant },
}

impl<W: Write> Terminal<W> {
    pub fn new(out: W, flags: Flags) -> Self {
        Self { out, flags, progress: Progress::Silent, groups: IndexMap::new(), others: 0 }
    }

    /// Also shows progress on stderr.
    pub fn with_progress(mut self) -> Self {
        self.progress = Progress::Wanted;
        self
    }

    fn write_failures(&mut self, header: &Header) -> io::Result<()> {
        let spare = IN_FULL.saturating_sub(self.groups.len());
        let out = &mut self.out;
        for (at, Group { first, count, given_up }) in self.groups.values().enumerate() {
            if at >= IN_FULL {
                let like = if *count > 1 { format!(" and {} like it", grouped(count - 1)) } else { String::new() };
                let line = format!(
                    "{} {}{like}: {}",
                    first[0].status.name().to_uppercase(),
                    printable(&first[0].id),
                    failure::headline(&first[0], header)
                );
                writeln!(out, "{}", clip(&line, 0, 2 * WIDTH))?;
                continue;
            }
            // Another difference is worth seeing; the same error or stale golden again is not.
            let shown = if at == 0 && first[0].status == Status::Differ { first.len().min(1 + spare) } else { 1 };
            for (index, outcome) in first[..shown].iter().enumerate() {
                write!(out, "{}", if index > 0 { "\n" } else { "" })?;
                failure::write_case(out, outcome, header, &self.flags)?;
            }
            if *count > shown as u64 {
                let ids: Vec<String> = first[shown..].iter().map(|outcome| printable(&outcome.id)).collect();
                let more = if *count > first.len() as u64 { ", …" } else { "" };
                let line = format!("  and {} more like it: {}{more}", grouped(count - shown as u64), ids.join(", "));
                writeln!(out, "{}", clip(&line, 0, WIDTH))?;
            }
            if let Some((engine, cases)) = given_up {
                writeln!(out, "  {engine} was given up, and never ran {} of them", grouped(*cases))?;
            }
            writeln!(out)?;
        }
        if self.others > 0 {
            writeln!(out, "and {} of other kinds", counted(self.others, "failure"))?;
        }
        write!(out, "{}", if self.groups.len() > IN_FULL { "\n" } else { "" })
    }
}

fn likeness(outcome: &Outcome) -> Likeness {
    let cause = match (outcome.errors.first(), outcome.differences.first()) {
        (Some(error), _) => {
            // Skipped cases belong with the failures that led to that.
            let cause = if let Cause::Skipped { last, .. } = &error.cause { last } else { &error.cause };
            cause.to_string().chars().filter(|c| !c.is_ascii_digit()).take(60).collect()
        }
        (None, Some(difference)) => difference.hint.as_ref().map(|hint| hint.kind.to_string()).unwrap_or_default(),
        (None, None) => String::new(),
    };
    // Each suite has its own `bless` to run, and each known failure its own line to delete.
    let own = if outcome.status > Status::Differ { outcome.suite.place().to_string() } else { String::new() };
    (outcome.status, outcome.failed_engines.clone(), cause + &own)
}

impl<W: Write> Report for Terminal<W> {
    fn start(&mut self, header: &Header) {
        match &mut self.progress {
            Progress::Silent => {}
            Progress::Wanted => self.progress = Progress::new(header.cases()),
            Progress::Bar { bar, .. } => bar.set_length(header.cases()),
            Progress::Log { all, .. } => *all = header.cases(),
        }
    }

    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        self.progress.advance(outcome.status.fails());
        if outcome.status.fails() {
            let (likeness, has_room) = (likeness(outcome), self.groups.len() < GROUPS_NAMED);
            if has_room || self.groups.contains_key(&likeness) {
                let group =
                    self.groups.entry(likeness).or_insert(Group { first: Vec::new(), count: 0, given_up: None });
                group.count += 1;
                if let Some(error) = outcome.errors.iter().find(|error| matches!(error.cause, Cause::Skipped { .. })) {
                    group.given_up.get_or_insert_with(|| (error.engine.clone(), 0)).1 += 1;
                }
                group.first.extend((group.first.len() < 2 * IN_FULL).then(|| outcome.clone()));
            } else {
                self.others += 1;
            }
        }
        Ok(())
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        self.progress.end();
        self.write_failures(&summary.header)?;
        summary::write(&mut self.out, summary, &self.flags)?;
        Ok(self.out.flush()?)
    }

    fn abort(&mut self, _error: &Error) -> Result<()> {
        self.progress.end();
        Ok(())
    }
}

impl<W> Drop for Terminal<W> {
    fn drop(&mut self) {
        self.progress.end();
    }
}

impl Progress {
    fn new(cases: u64) -> Self {
        if !io::stderr().is_terminal() {
            return Self::Log { done: 0, all: cases, failed: 0, last: Instant::now() };
        }
        let style = ProgressStyle::with_template("{bar:30} {human_pos}/{human_len} cases, {elapsed}{msg}")
            .expect("a valid template");
        let bar = ProgressBar::new(cases).with_style(style);
        bar.enable_steady_tick(Duration::from_millis(200));
        Self::Bar { bar, failed: 0 }
    }

    fn advance(&mut self, fails: bool) {
        match self {
            Self::Bar { bar, failed } => {
                bar.inc(1);
                if fails {
                    *failed += 1;
                    bar.set_message(format!(", {} failed", grouped(*failed)));
                }
            }
            Self::Log { done, all, failed, last } => {
                *done += 1;
                *failed += u64::from(fails);
                if last.elapsed() > LOG_EVERY {
                    crate::notice::say(&format!(
                        "{} of {}, {} failed",
                        grouped(*done),
                        counted(*all, "case"),
                        grouped(*failed)
                    ));
                    *last = Instant::now();
                }
            }
            Self::Silent | Self::Wanted => {}
        }
    }

    fn end(&mut self) {
        if let Self::Bar { bar, .. } = std::mem::replace(self, Self::Silent) {
            bar.finish_and_clear();
        }
    }
}

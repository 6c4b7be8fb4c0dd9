//! How far a run has come, on stderr: a bar on a terminal, and now and then a line in a log.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::judge::outcome::Status;
use crate::notice;
use crate::text::{counted, grouped};

const LOG_EVERY: Duration = Duration::from_secs(10);

/// The bar goes when this is dropped.
pub struct Progress {
    cases: u64,
    done: u64,
    failed: u64,
    display: ProgressDisplay,
}

enum ProgressDisplay {
    Bar(ProgressBar),
    Log { last_line: Instant },
}

impl Progress {
    pub fn start(cases: u64) -> Self {
        let display = if io::stderr().is_terminal() {
            let template = "{bar:30} {human_pos}/{human_len} cases, {elapsed}{msg}";
            let style = ProgressStyle::with_template(template).expect("a valid template");
            let bar = ProgressBar::new(cases).with_style(style);
            bar.enable_steady_tick(Duration::from_millis(200));
            ProgressDisplay::Bar(bar)
        } else {
            ProgressDisplay::Log { last_line: Instant::now() }
        };
        Self { cases, done: 0, failed: 0, display }
    }

    /// A `setup` has written more cases.
    pub fn grow_to(&mut self, cases: u64) {
        self.cases = cases;
        if let ProgressDisplay::Bar(bar) = &self.display {
            bar.set_length(cases);
        }
    }

    pub fn advance(&mut self, status: Status) {
        self.done += 1;
        self.failed += u64::from(status.fails());
        match &mut self.display {
            ProgressDisplay::Bar(bar) => {
                bar.inc(1);
                if status.fails() {
                    bar.set_message(format!(", {} failed", grouped(self.failed)));
                }
            }
            ProgressDisplay::Log { last_line } => {
                if last_line.elapsed() > LOG_EVERY {
                    let cases = counted(self.cases, "case");
                    notice::say(&format!("{} of {cases}, {} failed", grouped(self.done), grouped(self.failed)));
                    *last_line = Instant::now();
                }
            }
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let ProgressDisplay::Bar(bar) = &self.display {
            bar.finish_and_clear();
        }
    }
}

//! How far a search has come, on stderr: a counter on a terminal, and now and then a line in a log.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::fuzz::{FuzzRequest, SearchEvent};
use crate::notice;
use crate::text::{counted, grouped, printable};

/// The time until the first line of a log. Each later line waits twice as long, up to the longest.
const FIRST_PAUSE: Duration = Duration::from_secs(4);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// The counter goes when this is dropped.
pub struct SearchProgress {
    /// It keeps the count, and only shows on a terminal.
    bar: ProgressBar,
    /// Such as ` of 10s`.
    limit: String,
    time: Option<Duration>,
    /// Whether the counter says what the search is busy with, in place of the limit.
    is_busy: Cell<bool>,
    /// `None` on a terminal.
    next_line: Cell<Option<Duration>>,
    /// When the engines were ready.
    started: Cell<Option<Instant>>,
}

impl SearchProgress {
    pub fn new(request: FuzzRequest) -> Self {
        let of_time = request.time.map(|time| format!(" of {}", humantime::format_duration(time)));
        let of_cases = request.cases.map(|cases| format!(", up to {}", grouped(cases)));
        let limit = of_time.or(of_cases).unwrap_or_default();
        let style = ProgressStyle::with_template("{human_pos} inputs, {elapsed}{msg}").expect("a valid template");
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        let next_line = Cell::new((!io::stderr().is_terminal()).then_some(FIRST_PAUSE));
        Self { bar, limit, time: request.time, is_busy: Cell::default(), next_line, started: Cell::default() }
    }

    pub fn show(&self, event: SearchEvent) {
        match event {
            SearchEvent::Judged => self.advance(),
            SearchEvent::Shrinking => self.show_task("shrinking"),
            SearchEvent::Waiting { engines, timeout } => {
                let timeout = humantime::format_duration(timeout);
                let task = format!("waiting up to {timeout} for {}, to confirm a hang", engines.join(", "));
                self.show_task(&task);
                if self.next_line.get().is_some() {
                    notice::say(&task);
                }
            }
        }
    }

    fn show_task(&self, task: &str) {
        self.is_busy.set(true);
        self.bar.set_message(format!(", {}", printable(task)));
    }

    fn advance(&self) {
        if self.is_busy.replace(false) {
            self.bar.set_message(self.limit.clone());
        }
        let started = self.started.get().unwrap_or_else(|| self.start());
        self.bar.inc(1);
        let Some(due) = self.next_line.get() else { return };
        let elapsed = started.elapsed();
        if elapsed >= due && self.time.is_none_or(|time| elapsed <= time) {
            notice::say(&format!("{}, {}s{}", counted(self.bar.position(), "input"), elapsed.as_secs(), self.limit));
            self.next_line.set(Some(elapsed + elapsed.min(LONGEST_PAUSE)));
        }
    }

    /// Not before the first answer, since builds have the terminal until then.
    fn start(&self) -> Instant {
        let now = Instant::now();
        self.started.set(Some(now));
        self.bar.reset_elapsed();
        self.bar.set_message(self.limit.clone());
        self.bar.enable_steady_tick(Duration::from_millis(200));
        now
    }
}

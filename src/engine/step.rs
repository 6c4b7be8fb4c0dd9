//! Runs a command that belongs to no case: a step of a build or a setup, or a question to a tool.

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::sync::LazyLock;
use std::time::Duration;

use regex::bytes::Regex;
use tempfile::NamedTempFile;

use super::capture::{Capture, WaitFor};
use super::command_env::CommandEnv;
use super::fault::Cause;
use super::interface::AskOptions;
use crate::error::{Error, ErrorContext, Result};
use crate::output::{Lines, Spool};
use crate::platform::processes::TerminalAccess;
use crate::process::child::{Child, Ending};
use crate::process::piped::Stdin;
use crate::process::stopwatch::{Stopwatch, TICK};
use crate::project::Project;

/// A build may be slow, but one that prints nothing for this long is waiting for something that won't come.
const SILENCE_LIMIT: Duration = Duration::from_secs(3600);
/// How much of an answer to a question is read.
const ANSWER_BYTES: u64 = 16 << 10;
/// An excerpt of a log has this many lines about errors, and then this many of its last.
const ERROR_LINES: usize = 40;
const LAST_LINES: usize = 20;
/// Lines after an error that are taken to belong to it.
const LINES_PER_ERROR: usize = 4;
const LINE_BYTES: usize = 400;

/// Runs `arguments`, and gives what it printed on stdout and stderr. `what` names it if it fails.
pub fn ask(env: &CommandEnv, what: &str, arguments: &[String]) -> Result<String> {
    let failed = |how: &dyn std::fmt::Display, printed: &str| {
        Error::new(format!("{what} failed: `{}` {how}\n{printed}", arguments[0]))
    };
    let command = env.command(arguments)?.stderr_to_stdout();
    let capture = Capture {
        timeout: SILENCE_LIMIT,
        wait_for: WaitFor::Stdout,
        terminal: TerminalAccess::Removed,
        options: &AskOptions::default(),
    };
    let mut stdout = Spool::default();
    let finished = capture.run(&command, Stdin::Nothing, &mut stdout).map_err(|fault| failed(&fault.cause, ""))?;
    let stdout = stdout.finish()?;
    let printed = String::from_utf8_lossy(&stdout.read(0..stdout.len().min(ANSWER_BYTES))?).into_owned();
    if finished.ending == Ending::SUCCESS { Ok(printed) } else { Err(failed(&finished.ending, &printed)) }
}

/// A step of a build or a setup. It prints into a file, so that a service which it starts can go on printing.
pub struct Step<'a> {
    pub project: &'a Project,
    pub env: &'a CommandEnv,
    /// Names it if it fails, as in "the build".
    pub what: &'a str,
    /// The name under which its log is kept if it fails.
    pub log_name: &'a str,
}

impl Step<'_> {
    /// What the step has started lives until the result is dropped.
    pub fn run(&self, arguments: &[String]) -> Result<Child> {
        let kept_log = self.project.state.prepare(&format!("logs/{}.log", self.log_name.replace('/', "-")))?;
        let folder = kept_log.parent().expect("a log is in a folder");
        let log = tempfile::Builder::new().append(true).tempfile_in(folder).context(|| "can't start a log")?;
        let command = self.env.command(arguments)?.stderr_to_stdout().stdin_null();
        let child = Child::start(&command.stdout_file(log.as_file().try_clone()?), TerminalAccess::Removed, None)
            .context(|| format!("{} failed: `{}` couldn't be run", self.what, arguments[0]))?;
        let how = match wait_unless_silent(&child, log.as_file())? {
            Some(Ending::SUCCESS) => return Ok(child),
            Some(ending) => ending.to_string(),
            None => Cause::TimedOut { limit: SILENCE_LIMIT }.to_string(),
        };
        drop(child);
        Err(self.failure(&format!("{} failed: `{}` {how}", self.what, arguments[0]), log, &kept_log)?)
    }

    fn failure(&self, title: &str, log: NamedTempFile, kept_log: &std::path::Path) -> Result<Error> {
        static PROMPT: LazyLock<Regex> = LazyLock::new(|| pattern("(?i)/dev/tty|terminal|passphrase|password"));
        let LogExcerpt { text, is_whole } = LogExcerpt::of(log.reopen()?)?;
        let mut error = Error::new(format!("{title}\n{text}"));
        if PROMPT.is_match(text.as_bytes()) {
            error =
                error.help("a step has no terminal, so it can't ask for a password; use an agent such as ssh-agent");
        }
        if !is_whole && log.persist(kept_log).is_ok() {
            error = error.more_help(format!("the whole log is in {}", kept_log.display()));
        }
        Ok(error)
    }
}

/// `None` if `log` stopped growing for too long.
fn wait_unless_silent(child: &Child, log: &File) -> io::Result<Option<Ending>> {
    let mut silence = Stopwatch::start();
    let mut size = 0;
    while silence.elapsed() < SILENCE_LIMIT {
        if let Some(ending) = child.wait(TICK)? {
            return Ok(Some(ending));
        }
        let new_size = log.metadata()?.len();
        if new_size != size {
            size = new_size;
            silence = Stopwatch::start();
        }
    }
    Ok(None)
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// A short log whole. Of a long one, the first errors and the last lines.
struct LogExcerpt {
    text: String,
    is_whole: bool,
}

impl LogExcerpt {
    fn of(log: File) -> io::Result<Self> {
        static ERROR: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"(?i)(^|[\s:\]])(error|fatal|panic)[\s:\[]|undefined (reference|symbol)|^e: |\*\*\*")
        });
        static WARNING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(warning|note)[:\[]"));
        let mut errors = Vec::new();
        let mut recent = VecDeque::new();
        let mut owed = 0;
        let mut lines = Lines::from_reader(log);
        while let Ok(Some(_)) = lines.next() {
            let line = lines.last().trim_ascii_end();
            let numbered = (lines.number(), String::from_utf8_lossy(&line[..line.len().min(LINE_BYTES)]).into_owned());
            if ERROR.is_match(line) && !WARNING.is_match(line) {
                owed = 1 + LINES_PER_ERROR;
            }
            if owed > 0 && errors.len() < ERROR_LINES {
                owed -= 1;
                errors.push(numbered.clone());
            }
            recent.push_back(numbered);
            if recent.len() > ERROR_LINES + LAST_LINES {
                recent.pop_front();
            }
        }
        let is_whole = recent.len() as u64 == lines.number();
        if !is_whole {
            recent.drain(..ERROR_LINES);
        }
        let mut text = String::new();
        let mut last_shown = 0;
        let first_recent = recent.front().map_or(0, |(number, _)| *number);
        for (number, line) in errors.into_iter().filter(|(number, _)| *number < first_recent).chain(recent) {
            if number > last_shown + 1 {
                text += "…\n";
            }
            text += &line;
            text.push('\n');
            last_shown = number;
        }
        Ok(Self { text, is_whole })
    }
}

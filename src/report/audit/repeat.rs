//! `audit repeat` in words.

use std::io::{self, Write};

use owo_colors::OwoColorize;

use super::{AuditReport, row, say, write_change};
use crate::audit::repeat::{CheckedEngine, Factor, RepeatFindings, UnstableCases};
use crate::report::failure::Flags;
use crate::report::screen::{self, BAD, GOOD, STRONG};
use crate::report::summary::write_table;
use crate::text::{counted, grouped, printable};

const CAUSES: [Factor; 4] = [Factor::Nothing, Factor::Order, Factor::TimeZone, Factor::Locale];

impl AuditReport for RepeatFindings {
    const NAME: &str = "repeat";

    fn write(&self, out: &mut dyn Write, whole: bool, flags: &Flags) -> io::Result<()> {
        self.findings.iter().try_for_each(|finding| write_finding(out, finding, flags))?;
        let mut rows = vec![row(&["engine", "cases", "again", "reverse order", "time zone", "locale"])];
        rows.extend(self.engines.iter().map(|checked| self.table_row(checked)));
        write_table(out, &rows)?;
        writeln!(out)?;
        say(out, format!("The time zones were {}, and the locale {}.", self.time_zones.join(" and "), self.locale))?;
        if !self.locale_installed {
            say(
                out,
                "It isn't installed, so it reached only engines with locale data of their own, such as Node and Java.",
            )?;
        }
        if self.engines.iter().any(|checked| !checked.pinned.is_empty()) {
            say(out, "What an engine's `env` sets is pinned, and wasn't varied.")?;
        }
        match self.findings.len() as u64 {
            0 if whole => writeln!(out, "{}", "Every engine repeats itself.".style(GOOD)),
            0 => Ok(()),
            count => writeln!(out, "{} {}", "Not every engine repeats itself:".style(BAD), counted(count, "finding")),
        }
    }
}

impl RepeatFindings {
    fn table_row(&self, CheckedEngine { engine, cases, failed, pinned }: &CheckedEngine) -> Vec<String> {
        let cell = |cause: Factor| {
            let own = self.findings.iter().filter(|finding| finding.engine == *engine && finding.depends_on == cause);
            match own.map(|finding| finding.count).sum() {
                _ if pinned.contains(&cause) => "pinned".into(),
                0 if *failed => "?".into(),
                0 => "same".into(),
                count => format!("{} changed", grouped(count)),
            }
        };
        [printable(engine), grouped(*cases)].into_iter().chain(CAUSES.map(cell)).collect()
    }
}

fn write_finding(out: &mut dyn Write, finding: &UnstableCases, flags: &Flags) -> io::Result<()> {
    let UnstableCases { engine, depends_on, count, cases, change, .. } = finding;
    let cause = match depends_on {
        Factor::Nothing => "is nondeterministic: its answer changes with nothing else changed",
        Factor::Order => "depends on the order: earlier cases change its answer",
        Factor::TimeZone => "depends on the time zone",
        Factor::Locale => "depends on the locale",
    };
    writeln!(out, "{} {}", "CHANGED".style(BAD), printable(&cases[0]).style(STRONG))?;
    screen::wrapped(out, "  ", "    ", &printable(format!("{engine} {cause}")))?;
    write_change(out, change)?;
    if *count > 1 {
        let (more, rest) = (counted(count - 1, "more case"), if *count > cases.len() as u64 { ", …" } else { "" });
        screen::wrapped(out, "  ", "    ", &printable(format!("and {more}: {}{rest}", cases[1..].join(", "))))?;
    }
    // The earlier case that matters may be in any suite.
    let filter = if matches!(depends_on, Factor::Order) { "" } else { &cases[0] };
    writeln!(out, "  next: mend it, then {}\n", flags.command("audit repeat", filter))
}

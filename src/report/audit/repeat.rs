//! `audit repeat` in words.

use std::io::{self, Write};

use owo_colors::OwoColorize;

use super::findings::{AuditReport, Coverage};
use super::phrases::say;
use crate::audit::repeat::{CheckedEngine, Factor, RepeatFindings, UnstableCases};
use crate::audit::rerun::AnswerChange;
use crate::report::command::Flags;
use crate::report::screen::{self, BAD, GOOD, STRONG};
use crate::report::table::ReportTable;
use crate::report::{failure, next_step};
use crate::text::{counted, grouped, printable};

const FACTORS: [Factor; 4] = [Factor::Nothing, Factor::Order, Factor::TimeZone, Factor::Locale];

impl AuditReport for RepeatFindings {
    const NAME: &str = "repeat";

    fn write(&self, out: &mut dyn Write, coverage: Coverage, flags: &Flags) -> io::Result<()> {
        for finding in &self.findings {
            write_finding(out, finding, flags)?;
        }
        let mut table = ReportTable::new(["engine", "cases", "again", "reverse order", "time zone", "locale"]);
        for checked in &self.engines {
            let mut row = vec![checked.engine.clone(), grouped(checked.cases)];
            row.extend(FACTORS.map(|cause| self.cell(checked, cause)));
            table.add_plain_row(row);
        }
        table.write(out)?;
        writeln!(out)?;
        say(out, format!("The time zones were {}, and the locale {}.", self.time_zones.join(" and "), self.locale))?;
        if !self.locale_installed {
            say(
                out,
                "That locale isn't installed, so it reached only engines with locale data of their own, such as Node and Java.",
            )?;
        }
        if self.engines.iter().any(|checked| !checked.pinned.is_empty()) {
            say(out, "What an engine's `env` sets is pinned, and wasn't varied.")?;
        }
        match self.findings.len() as u64 {
            0 if coverage == Coverage::Whole => {
                writeln!(out, "{}", "Every engine printed the same each time.".style(GOOD))
            }
            0 => Ok(()),
            count => writeln!(
                out,
                "{} {}",
                "Not every engine printed the same each time:".style(BAD),
                counted(count, "finding")
            ),
        }
    }
}

impl RepeatFindings {
    fn cell(&self, checked: &CheckedEngine, cause: Factor) -> String {
        let own = self.findings.iter().filter(|found| found.engine == checked.engine && found.depends_on == cause);
        let changed: u64 = own.map(|found| found.count).sum();
        if checked.pinned.contains(&cause) {
            "pinned".into()
        } else if changed > 0 {
            format!("{} changed", grouped(changed))
        } else if checked.failed {
            "?".into()
        } else {
            "same".into()
        }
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
    match change {
        AnswerChange::Difference(difference) => crate::report::difference::write(out, difference)?,
        AnswerChange::Error(error) => failure::write_error(out, error)?,
    }
    if *count > 1 {
        let more = counted(count - 1, "more case");
        let rest = if *count > cases.len() as u64 { ", …" } else { "" };
        screen::wrapped(out, "  ", "    ", &printable(format!("and {more}: {}{rest}", cases[1..].join(", "))))?;
    }
    // The earlier case that matters may be in any suite.
    let filter = if *depends_on == Factor::Order { None } else { Some(cases[0].as_str()) };
    let command = flags.command("audit repeat", filter.as_slice());
    next_step::write(out, "  ", &[next_step::fix_and_run(engine, command)])?;
    writeln!(out)
}

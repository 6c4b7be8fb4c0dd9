//! `audit repeat` in words.

use std::collections::BTreeSet;
use std::io::{self, Write};

use owo_colors::OwoColorize;

use super::findings::{AuditReport, Coverage};
use super::phrases::say;
use crate::audit::repeat::{CheckedEngine, Factor, LocaleSource, RepeatFindings, UnstableCases, UnvariedReason};
use crate::audit::rerun::AnswerChange;
use crate::report::command::Flags;
use crate::report::screen::{self, BAD, GOOD, STRONG};
use crate::report::table::ReportTable;
use crate::report::{failure, next_step};
use crate::text::{counted, grouped, printable};

impl AuditReport for RepeatFindings {
    const NAME: &str = "repeat";

    fn write(&self, out: &mut dyn Write, coverage: Coverage, flags: &Flags) -> io::Result<()> {
        for finding in &self.findings {
            write_finding(out, finding, flags)?;
        }
        let mut table = ReportTable::new([
            "engine",
            "cases",
            "again",
            "reverse order",
            "time zone",
            "locale",
            "twice",
            "variables",
        ]);
        for checked in &self.engines {
            let mut row = vec![checked.engine.clone(), grouped(checked.cases)];
            row.extend(Factor::ALL.map(|cause| self.cell(checked, cause)));
            table.add_plain_row(row);
        }
        table.write(out)?;
        writeln!(out)?;
        for note in self.notes() {
            say(out, note)?;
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
        match checked.not_varied.get(&cause) {
            _ if changed > 0 => format!("{} changed", grouped(changed)),
            Some(UnvariedReason::Pinned) => "pinned".into(),
            _ if checked.failed || checked.cases == 0 => "?".into(),
            Some(_) => "not varied".into(),
            None => "same".into(),
        }
    }

    /// What was varied, and what couldn't be.
    fn notes(&self) -> Vec<String> {
        let zones = self.time_zones.join(" and ");
        let locales: Vec<&str> = self.locales.iter().map(|locale| &*locale.name).collect();
        let mut notes = vec![format!("The time zones were {zones}, and the locales {}.", locales.join(" and "))];
        if !self.kept_variables.is_empty() {
            notes.push("Of your shell's variables, those that choose programs, such as PATH, were kept.".into());
        }
        for CheckedEngine { engine, needed_variables, .. } in &self.engines {
            if !needed_variables.is_empty() {
                let names = Vec::from_iter(needed_variables.iter().cloned()).join(", ");
                notes.push(format!("{engine} answers no case without {names}, so another value wasn't tried."));
            }
        }
        let reasons: BTreeSet<_> = self.engines.iter().flat_map(|checked| checked.not_varied.values()).collect();
        notes.extend(reasons.into_iter().map(|&reason| self.reason_note(reason)));
        notes
    }

    fn reason_note(&self, reason: UnvariedReason) -> String {
        match reason {
            UnvariedReason::Pinned => "What an engine's `env` sets is pinned, and wasn't varied.".into(),
            UnvariedReason::OneCase => "The order wasn't varied where no process had two cases.".into(),
            UnvariedReason::Foundation => {
                "Swift's Foundation ignores LC_ALL, so parity couldn't vary its locale. Only the kit passes that \
                 variable on, and only on a Mac."
                    .into()
            }
            UnvariedReason::SystemSettings => {
                "Some engines may ignore TZ or LC_ALL, and follow this machine's own settings, which parity couldn't \
                 vary. Run this audit on Linux too."
                    .into()
            }
            UnvariedReason::MissingLocale => {
                let missing = self.locales.iter().filter(|locale| locale.source == LocaleSource::Missing);
                let names: Vec<&str> = missing.map(|locale| &*locale.name).collect();
                format!(
                    "The C library doesn't have {}, and `localedef` couldn't compile that. So the change reached only \
                     engines with locale data of their own, such as Node and Java. On Debian, install `locales`.",
                    names.join(" or ")
                )
            }
            UnvariedReason::OtherBrowser => {
                "A browser that your own command opens may not get the time zone, locale or variables.".into()
            }
            UnvariedReason::NoVariables => {
                "Variables weren't varied where an engine gets no others from your shell.".into()
            }
        }
    }
}

fn write_finding(out: &mut dyn Write, finding: &UnstableCases, flags: &Flags) -> io::Result<()> {
    let UnstableCases { engine, depends_on, variables, count, cases, change, .. } = finding;
    let cause = match depends_on {
        Factor::Nothing => "is nondeterministic: its answer changes with nothing else changed",
        Factor::Order => "depends on the order: earlier cases change its answer",
        Factor::TimeZone => "depends on the time zone",
        Factor::Locale => "depends on the locale",
        Factor::Twice => "keeps state, such as a cache: its answer changes when each case runs twice in a row",
        Factor::Variable => &format!(
            "depends on the {} {} of your shell; if it should, give it a value in the engine's `env`",
            if variables.len() == 1 { "variable" } else { "variables" },
            variables.join(" and ")
        ),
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
    let filter = match depends_on {
        // The earlier case that matters may be in any suite.
        Factor::Order => None,
        Factor::Twice => Some(finding.suite.as_str()),
        _ => Some(cases[0].as_str()),
    };
    let command = flags.command("audit repeat", filter.as_slice());
    next_step::write(out, "  ", &[next_step::fix_and_run(engine, command)])?;
    writeln!(out)
}

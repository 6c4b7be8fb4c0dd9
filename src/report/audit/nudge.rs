//! `audit nudge` in words.

use std::io::{self, Write};

use super::{AuditReport, gather, row, say};
use crate::audit::nudge::{Detection, NudgeFindings, Sensitivity, UnreachedEngine};
use crate::audit::rerun::AnswerChange;
use crate::report::failure::{self, Flags};
use crate::report::screen;
use crate::report::summary::write_table;
use crate::text::printable;

const LEGEND: &str = "A nudge of one ulp moves every result up, every result down, or 10% or 50% of them either way. \
                      The smallest error is the least e, from 1e-15 to 1e-3, at which results scaled by 1 + e \
                      fail a case.";

impl AuditReport for NudgeFindings {
    const NAME: &str = "nudge";

    fn write(&self, out: &mut dyn Write, whole: bool, _flags: &Flags) -> io::Result<()> {
        if whole && self.suites.is_empty() && self.no_calls.is_empty() && self.unreached.is_empty() {
            return say(out, "Nothing was nudged: every selected case is a known failure.");
        }
        if let Some(first) = self.suites.first() {
            let ulps = first.ulps.iter().map(|ulp| ulp.nudge).collect();
            let mut rows = vec![row(&[vec!["suite", "engine"], ulps, vec!["smallest error"]].concat())];
            rows.extend(self.suites.iter().map(table_row));
            write_table(out, &rows)?;
            writeln!(out)?;
            screen::wrapped(out, "", "", LEGEND)?;
            writeln!(out)?;
        }
        for suite in self.suites.chunk_by(|one, next| one.suite == next.suite) {
            write_suite(out, suite)?;
        }
        let quiet = self.no_calls.iter().map(|quiet| (&*quiet.engine, &*quiet.suite));
        for (suites, engines) in gather(gather(quiet).into_iter().map(|(engine, suites)| (suites, engine))) {
            say(out, format!("None of the ten functions is called in {suites} by {engines}."))?;
        }
        for UnreachedEngine { engine, partly, reason } in &self.unreached {
            say(out, format!("{}{engine} can't be reached: {reason}", if *partly { "Part of " } else { "" }))?;
        }
        Ok(())
    }
}

fn table_row(found: &Sensitivity) -> Vec<String> {
    let ulps = found.ulps.iter().map(|ulp| if ulp.first_failure.is_some() { "fails" } else { "passes" });
    let smallest = found.smallest_error.map_or("none".into(), |error| format!("{error:+e}"));
    row(&[&*found.suite, &found.engine].into_iter().chain(ulps).chain([&*smallest]).collect::<Vec<_>>())
}

/// Engines of which the same is true share a line.
fn write_suite(out: &mut dyn Write, suite: &[Sensitivity]) -> io::Result<()> {
    say(out, &suite[0].suite)?;
    let calls = suite.iter().map(|found| (format!("calls {}", found.functions.join(", ")), &*found.engine));
    let failures = suite.iter().flat_map(|found| first_failures(found).map(|text| (text, &*found.engine)));
    for (text, engines) in gather(calls.chain(failures)) {
        screen::wrapped(out, "  ", "    ", &printable(format!("{text} ({engines})")))?;
    }
    Ok(())
}

fn first_failures(found: &Sensitivity) -> impl Iterator<Item = String> {
    let ulp = found.ulps.iter().find_map(|ulp| Some(("one ulp".into(), ulp.first_failure.as_ref()?)));
    let scaled = found.smallest_error.map(|error| format!("{error:+e}")).zip(found.first_failure.as_ref());
    ulp.into_iter().chain(scaled).map(|(nudge, Detection { case, change })| {
        let case = case.as_deref().unwrap_or("outside any case");
        match change {
            AnswerChange::Difference(difference) => format!("{nudge} first fails {case}, line {}", difference.line),
            AnswerChange::Error(error) => format!("{nudge} first fails {case}: {}", failure::error_line(error)),
        }
    })
}

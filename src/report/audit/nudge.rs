//! `audit nudge` in words.

use std::io::{self, Write};

use super::findings::{AuditReport, Coverage};
use super::phrases::{NameLists, say};
use crate::audit::nudge::{Detection, NudgeFindings, Sensitivity};
use crate::audit::rerun::AnswerChange;
use crate::engine::maths::UnreachedEngine;
use crate::report::command::Flags;
use crate::report::table::ReportTable;
use crate::report::{failure, screen};
use crate::text::printable;

const LEGEND: &str = "An ulp is the step from one double to the next. A nudge of one ulp moves every result up, every result down, or 10% or 50% of them either way. \
                      The smallest error is the least e, from 1e-15 to 1e-3, at which results scaled by 1 + e \
                      fail a case. It is `none` if no such error is detected. The calls include those \
                      that an engine makes while it starts.";

impl AuditReport for NudgeFindings {
    const NAME: &str = "nudge";

    fn write(&self, out: &mut dyn Write, coverage: Coverage, _flags: &Flags) -> io::Result<()> {
        let is_empty = self.suites.is_empty() && self.no_calls.is_empty() && self.unreached.is_empty();
        if is_empty && coverage == Coverage::Whole {
            return say(out, "Nothing was nudged: every selected case is a known failure.");
        }
        if let Some(first) = self.suites.first() {
            let mut heading = vec!["suite", "engine"];
            heading.extend(first.ulps.iter().map(|ulp| ulp.nudge));
            heading.push("smallest error");
            let mut table = ReportTable::new(heading);
            for found in &self.suites {
                table.add_plain_row(table_row(found));
            }
            table.write(out)?;
            writeln!(out)?;
            screen::wrapped(out, "", "", LEGEND)?;
            writeln!(out)?;
        }
        for suite in self.suites.chunk_by(|one, next| one.suite == next.suite) {
            write_suite(out, suite)?;
        }
        self.write_without_calls(out)?;
        for UnreachedEngine { engine, partly, reason } in &self.unreached {
            let part = if *partly { "Part of " } else { "" };
            say(out, format!("{part}{engine} can't be reached, so it wasn't nudged: {reason}"))?;
        }
        Ok(())
    }
}

impl NudgeFindings {
    /// Engines that call nothing in the same suites share a sentence.
    fn write_without_calls(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut suites_by_engine = NameLists::new();
        for quiet in &self.no_calls {
            suites_by_engine.add(quiet.engine.as_str(), &quiet.suite);
        }
        let mut engines_by_suites = NameLists::new();
        for (engine, suites) in suites_by_engine.joined() {
            engines_by_suites.add(suites, engine);
        }
        for (suites, engines) in engines_by_suites.joined() {
            say(out, format!("No call to the maths library was seen in {suites} from {engines}."))?;
        }
        if !self.no_calls.is_empty() {
            say(out, "A function that a program computes with code of its own can't be seen, or nudged.")?;
        }
        Ok(())
    }
}

fn table_row(found: &Sensitivity) -> Vec<String> {
    let mut row = vec![found.suite.to_string(), found.engine.to_string()];
    for ulp in &found.ulps {
        let result = if ulp.first_failure.is_some() { "fails" } else { "passes" };
        row.push(result.into());
    }
    row.push(found.smallest_error.map_or("none".into(), |error| format!("{error:+e}")));
    row
}

/// Engines of which the same is true share a line.
fn write_suite(out: &mut dyn Write, suite: &[Sensitivity]) -> io::Result<()> {
    say(out, &suite[0].suite)?;
    let mut lines = NameLists::new();
    for found in suite {
        lines.add(format!("calls {}", found.functions.join(", ")), &found.engine);
    }
    for found in suite {
        if let Some(detection) = found.ulps.iter().find_map(|ulp| ulp.first_failure.as_ref()) {
            lines.add(detection_line("one ulp", detection), &found.engine);
        }
        if let Some(error) = found.smallest_error
            && let Some(detection) = &found.first_failure
        {
            lines.add(detection_line(&format!("{error:+e}"), detection), &found.engine);
        }
    }
    for (text, engines) in lines.joined() {
        screen::wrapped(out, "  ", "    ", &printable(format!("{text} ({engines})")))?;
    }
    Ok(())
}

fn detection_line(nudge: &str, Detection { case, change }: &Detection) -> String {
    let case = case.as_deref().unwrap_or("outside any case");
    match change {
        AnswerChange::Difference(difference) => format!("{nudge} first fails {case}, line {}", difference.line),
        AnswerChange::Error(error) => format!("{nudge} first fails {case}: {}", failure::error_line(error)),
    }
}

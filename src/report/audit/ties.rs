//! `audit ties` in words.

use std::io::{self, Write};

use super::findings::{AuditReport, Coverage};
use super::phrases::say;
use crate::audit::ties::{Drift, NearTie, SuiteTies, TieFindings, TieStats};
use crate::report::command::Flags;
use crate::report::next_step::{self, NextStep};
use crate::report::screen;
use crate::report::table::ReportTable;
use crate::text::{counted, grouped};

const SHOWN: usize = 5;
const LEGEND: &str = "A tie lies halfway between two roundings. Distance is to the nearest tie, and margin to where \
                      parity's rounding would change. Drift is a gap between engines that rounding hides.";

impl AuditReport for TieFindings {
    const NAME: &str = "ties";

    fn write(&self, out: &mut dyn Write, coverage: Coverage, flags: &Flags) -> io::Result<()> {
        let all = &self.all;
        if all.numbers == 0 {
            let text = "No exact number was printed. Text that an engine has rounded can't show how near a tie it was: \
                        print `{VALUE:.PLACES}`, or print every digit under a `round` rule.";
            return if coverage == Coverage::Whole { say(out, text) } else { Ok(()) };
        }
        let mut table = ReportTable::new(["suite", "numbers", "ties", "next nearest", "drifting", "most ulps"]);
        for suite in self.suites.iter().filter(|suite| suite.stats.numbers > 0) {
            table.add_plain_row(suite_row(suite));
        }
        table.write(out)?;
        write_nearest(out, "On a tie, and rounded to even:", &all.nearest_ties)?;
        write_nearest(out, "Nearest to a tie without being one:", &all.nearest)?;

        writeln!(out)?;
        screen::wrapped(out, "", "", LEGEND)?;
        writeln!(out)?;
        if let Some(largest) = &all.largest_drift {
            let opening = format!("The largest drift that rounding hid is {}", counted(largest.ulps, "ulp"));
            write_drift(out, &opening, largest)?;
        }
        let is_wider = |widest: &&Drift| all.largest_drift.as_ref().is_none_or(|largest| widest.gap > largest.gap);
        if let Some(widest) = all.widest_drift.as_ref().filter(is_wider) {
            write_drift(out, &format!("The largest drift in size is {}", size(widest.gap)), widest)?;
        }
        if all.differing_cases > 0 {
            let cases = counted(all.differing_cases, "case");
            say(out, format!("Drift wasn't measured in {cases} on which the engines differ."))?;
            next_step::write(out, "  ", &[NextStep::run("to see where they differ, run", flags.command("run", &[]))])?;
        }
        let numbers = counted(all.numbers, "exact number");
        let ties = grouped(all.ties);
        let drifting = grouped(all.drifting);
        say(out, format!("{numbers}: {ties} on a tie, {drifting} with drift between engines"))
    }
}

fn suite_row(SuiteTies { suite, stats }: &SuiteTies) -> Vec<String> {
    let TieStats { numbers, ties, drifting, nearest, largest_drift, .. } = stats;
    let nearest = nearest.first().map_or("-".into(), |near| size(near.distance));
    let ulps = largest_drift.as_ref().map_or("-".into(), |drift| grouped(drift.ulps));
    vec![suite.to_string(), grouped(*numbers), grouped(*ties), nearest, grouped(*drifting), ulps]
}

fn write_nearest(out: &mut dyn Write, title: &str, nearest: &[NearTie]) -> io::Result<()> {
    if nearest.is_empty() {
        return Ok(());
    }
    let mut table = ReportTable::new(["case", "line", "number", "distance", "margin"]);
    for NearTie { case, line, value, places, distance, margin, .. } in nearest.iter().take(SHOWN) {
        let number = format!("{{{value:?}:.{places}}}");
        table.add_plain_row([case.to_string(), line.to_string(), number, size(*distance), size(*margin)]);
    }
    writeln!(out, "\n{title}")?;
    table.write(out)
}

/// A size with two digits, such as `3.8e-5`.
fn size(value: f64) -> String {
    if value == 0.0 { "0".into() } else { format!("{value:.1e}") }
}

fn write_drift(out: &mut dyn Write, opening: &str, drift: &Drift) -> io::Result<()> {
    let Drift { case, line, engines: [one, other], values: [low, high], .. } = drift;
    say(out, format!("{opening}, in {case}, line {line}: {one} has {low:?} and {other} {high:?}."))
}

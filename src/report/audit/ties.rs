//! `audit ties` in words.

use std::io::{self, Write};

use super::{AuditReport, row, say, size};
use crate::audit::ties::{Drift, NearTie, SuiteTies, TieFindings, TieStats};
use crate::report::failure::Flags;
use crate::report::summary::write_table;
use crate::text::{counted, grouped};

const SHOWN: usize = 5;

impl AuditReport for TieFindings {
    const NAME: &str = "ties";

    fn write(&self, out: &mut dyn Write, whole: bool, flags: &Flags) -> io::Result<()> {
        let all = &self.all;
        if all.numbers == 0 {
            let text = "No exact number was printed. Text that an engine has rounded can't show how near a tie it was: \
                        print `{VALUE:.PLACES}`, or print every digit under a `round` rule.";
            return if whole { say(out, text) } else { Ok(()) };
        }
        let mut rows = vec![row(&["suite", "numbers", "ties", "next nearest", "drifting", "most ulps"])];
        rows.extend(self.suites.iter().filter(|suite| suite.stats.numbers > 0).map(suite_row));
        write_table(out, &rows)?;
        write_nearest(out, "On a tie, and rounded to even:", &all.nearest_ties)?;
        write_nearest(out, "Nearest to a tie without being one:", &all.nearest)?;

        writeln!(out)?;
        if let Some(largest) = &all.largest_drift {
            write_drift(
                out,
                &format!("The largest drift that rounding hid is {}", counted(largest.ulps, "ulp")),
                largest,
            )?;
        }
        let is_wider = |widest: &&Drift| all.largest_drift.as_ref().is_none_or(|largest| widest.gap > largest.gap);
        if let Some(widest) = all.widest_drift.as_ref().filter(is_wider) {
            write_drift(out, &format!("The largest drift in size is {}", size(widest.gap)), widest)?;
        }
        if all.differing_cases > 0 {
            let cases = counted(all.differing_cases, "case");
            say(out, format!("Drift wasn't measured in {cases} on which the engines differ."))?;
            writeln!(out, "  next: {}", flags.command("run", ""))?;
        }
        let (numbers, ties, drifting) =
            (counted(all.numbers, "exact number"), grouped(all.ties), grouped(all.drifting));
        say(out, format!("{numbers}: {ties} on a tie, {drifting} with drift between engines"))
    }
}

fn suite_row(SuiteTies { suite, stats }: &SuiteTies) -> Vec<String> {
    let TieStats { numbers, ties, drifting, nearest, largest_drift, .. } = stats;
    let nearest = nearest.first().map_or("-".into(), |near| size(near.distance));
    let ulps = largest_drift.as_ref().map_or("-".into(), |drift| grouped(drift.ulps));
    row(&[suite, &grouped(*numbers), &grouped(*ties), &nearest, &grouped(*drifting), &ulps])
}

fn write_nearest(out: &mut dyn Write, title: &str, nearest: &[NearTie]) -> io::Result<()> {
    if nearest.is_empty() {
        return Ok(());
    }
    let near_row = |NearTie { case, line, value, places, distance, margin, .. }: &NearTie| {
        row(&[case, &line.to_string(), &format!("{{{value:?}:.{places}}}"), &size(*distance), &size(*margin)])
    };
    let mut rows = vec![row(&["case", "line", "number", "distance", "margin"])];
    rows.extend(nearest.iter().take(SHOWN).map(near_row));
    writeln!(out, "\n{title}")?;
    write_table(out, &rows)
}

fn write_drift(out: &mut dyn Write, opening: &str, drift: &Drift) -> io::Result<()> {
    let Drift { case, line, engines: [one, other], values: [low, high], .. } = drift;
    say(out, format!("{opening}, in {case}, line {line}: {one} has {low:?} and {other} {high:?}."))
}

//! `audit libm` in words.

use std::io::{self, Write};

use super::findings::{AuditReport, Coverage};
use super::phrases::{NameLists, say};
use crate::audit::libm::{LibmFindings, PairComparison, ResultGaps, UnansweredEngine};
use crate::report::command::Flags;
use crate::report::table::ReportTable;
use crate::text::counted;

/// More pairs than this go on in a table below.
const COLUMNS: usize = 3;

impl AuditReport for LibmFindings {
    const NAME: &str = "libm";

    fn write(&self, out: &mut dyn Write, _coverage: Coverage, _flags: &Flags) -> io::Result<()> {
        let by_function: Vec<&[PairComparison]> =
            self.pairs.chunk_by(|one, next| one.function == next.function).collect();
        let columns = by_function.first().copied().unwrap_or_default();
        for (at, pairs) in columns.chunks(COLUMNS).enumerate() {
            let mut heading = vec!["function".to_owned()];
            heading.extend(pairs.iter().map(|pair| pair.engines.join(" / ")));
            let mut table = ReportTable::new(heading);
            for all in &by_function {
                let mut row = vec![all[0].function.to_owned()];
                row.extend(all.iter().skip(at * COLUMNS).take(COLUMNS).map(|pair| self.cell(pair)));
                table.add_plain_row(row);
            }
            table.write(out)?;
            writeln!(out)?;
        }
        let mut unanswered = NameLists::new();
        for UnansweredEngine { engine, reason } in &self.unanswered {
            unanswered.add(reason, engine);
        }
        for (reason, engines) in unanswered.joined() {
            say(out, format!("Skipped {engines}: {reason}"))?;
        }
        if self.pairs.is_empty() {
            return say(
                out,
                "Nothing was compared: that takes two engines that are linked, or that `serve` through a kit.",
            );
        }
        let inputs = counted(self.count as u64, "input");
        let seed = self.seed;
        say(
            out,
            format!("The share of results that differ, and the largest gap, over {inputs} per function (seed {seed})."),
        )?;
        if self.pairs.iter().any(|pair| !pair.asked) {
            say(out, "A dash is for a function that an engine's language or kit lacks.")?;
        }
        say(out, "These are the languages' standard functions. Any that a port computes for itself aren't measured.")
    }
}

impl LibmFindings {
    fn cell(&self, PairComparison { gaps, share, asked, .. }: &PairComparison) -> String {
        let ResultGaps { compared, differing, one_nan, largest_ulps, .. } = *gaps;
        let percent = 100.0 * share.unwrap_or_default();
        let gap = if one_nan > 0 { "NaN".into() } else { counted(largest_ulps, "ulp") };
        if !asked {
            "-".into()
        } else if compared < self.count as u64 {
            "failed".into()
        } else if differing == 0 {
            "same".into()
        } else if percent < 0.01 {
            format!("<0.01%, {gap}")
        } else {
            format!("{percent:.2}%, {gap}")
        }
    }
}

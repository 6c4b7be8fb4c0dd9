//! `audit libm` in words.

use std::io::{self, Write};

use super::{AuditReport, gather, row, say};
use crate::audit::libm::{LibmFindings, PairComparison, ResultGaps, UnansweredEngine};
use crate::report::failure::Flags;
use crate::report::summary::write_table;
use crate::text::{counted, printable};

/// More pairs than this go on in a table below.
const COLUMNS: usize = 3;

impl AuditReport for LibmFindings {
    const NAME: &str = "libm";

    fn write(&self, out: &mut dyn Write, _whole: bool, _flags: &Flags) -> io::Result<()> {
        let by_function: Vec<&[PairComparison]> =
            self.pairs.chunk_by(|one, next| one.function == next.function).collect();
        for (table, pairs) in by_function.first().into_iter().flat_map(|pairs| pairs.chunks(COLUMNS)).enumerate() {
            let mut rows = vec![row(&["function"])];
            rows[0].extend(pairs.iter().map(|pair| printable(pair.engines.join(" / "))));
            for all in &by_function {
                let cells = all.iter().skip(table * COLUMNS).take(COLUMNS).map(|pair| self.cell(pair));
                rows.push([all[0].function.into()].into_iter().chain(cells).collect());
            }
            write_table(out, &rows)?;
            writeln!(out)?;
        }
        for (reason, engines) in
            gather(self.unanswered.iter().map(|UnansweredEngine { engine, reason }| (reason, &**engine)))
        {
            say(out, format!("No answer to `parity.libm` from {engines}: {reason}"))?;
        }
        if self.pairs.is_empty() {
            return say(out, "Nothing was compared: that takes two engines that are linked, or served by a kit.");
        }
        let inputs = counted(self.count as u64, "input");
        say(
            out,
            format!(
                "The share of results that differ, and the largest gap, over {inputs} a function (seed {}).",
                self.seed
            ),
        )
    }
}

impl LibmFindings {
    fn cell(&self, PairComparison { gaps, share, .. }: &PairComparison) -> String {
        let ResultGaps { compared, differing, one_nan, largest_ulps, .. } = *gaps;
        let percent = 100.0 * share.unwrap_or_default();
        let gap = if one_nan > 0 { "NaN".into() } else { counted(largest_ulps, "ulp") };
        match differing {
            _ if compared < self.count as u64 => "failed".into(),
            0 => "same".into(),
            _ if percent < 0.01 => format!("<0.01%, {gap}"),
            _ => format!("{percent:.2}%, {gap}"),
        }
    }
}

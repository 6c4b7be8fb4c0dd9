//! What the normalisations did, in words: a table of fields with their worst gaps, and a line for each of the others.

use std::sync::Arc;

use super::table::ReportTable;
use crate::judge::normalised::{FieldGap, NormalisedLines};
use crate::text::{counted, printable, short_number};

const MOST_ROWS: usize = 60;

/// `None` if no tolerance was needed in any field.
pub fn field_table(normalised: &[NormalisedLines]) -> Option<ReportTable> {
    let gaps: Vec<&FieldGap> = normalised.iter().flat_map(|one| &one.fields).collect();
    if gaps.is_empty() {
        return None;
    }
    let mut table = ReportTable::new(["field", "worst gap", "bound", "where"]).with_words_from(2);
    let mut by_size = gaps.clone();
    by_size.sort_by(|one, other| other.gap.total_cmp(&one.gap));
    by_size.truncate(MOST_ROWS);
    for gap in gaps.iter().filter(|gap| by_size.iter().any(|shown| std::ptr::eq(*shown, **gap))) {
        table.add_plain_row([&gap.field, &short_number(gap.gap), &*gap.bound, &place(gap)]);
    }
    if gaps.len() > MOST_ROWS {
        let more = counted((gaps.len() - MOST_ROWS) as u64, "more field");
        table.add_plain_row(["…", "", "", &format!("{more} with smaller gaps")]);
    }
    Some(table)
}

/// `sky/1999, moon.csv, line 12`.
fn place(FieldGap { case, file, line, path, .. }: &FieldGap) -> String {
    let in_output = path.clone().unwrap_or_else(|| format!("line {line}"));
    let parts = [case.as_deref(), file.as_deref(), Some(&in_output)];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// What [`field_table`] doesn't tell, in printable lines.
pub fn notes(normalised: &[NormalisedLines], idle_rules: &[Arc<str>]) -> Vec<String> {
    let mut notes: Vec<String> = normalised.iter().filter(|one| !one.is_told_by_fields()).map(line).collect();
    notes.extend(idle_rules.iter().map(|rule| printable(format!("this rule matched nothing: {rule}"))));
    notes
}

/// It is printable.
pub fn line(NormalisedLines { by, lines, dropped, whole_files, worst_gap, .. }: &NormalisedLines) -> String {
    let count = counted(*lines, if *whole_files { "file" } else { "line" });
    let verb = if *dropped { "dropped by" } else { "matched only by" };
    let gap = worst_gap.map(|gap| format!("; worst gap {}", short_number(gap))).unwrap_or_default();
    printable(format!("{count} {verb} {by}{gap}"))
}

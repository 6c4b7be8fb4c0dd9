//! The fields that differ at one step of two traces, as a table.

use std::io::{self, Write};

use owo_colors::{OwoColorize, Style};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::compare::common_prefix;
use crate::explain::gap::Gap;
use crate::explain::trace::{Field, StateDifference};
use crate::report::screen::{FAINT, WIDTH, clip};
use crate::text::{grouped, printable};

/// How much a table may hold.
#[derive(Clone, Copy)]
pub struct FieldRoom {
    fields: usize,
    name_width: usize,
    value_width: usize,
}

impl FieldRoom {
    /// Its values are wide enough for any double in its shortest digits.
    pub const TERMINAL: Self = Self { fields: 6, name_width: 16, value_width: 24 };
    pub const PAGE: Self = Self { fields: 1000, name_width: 1000, value_width: 200 };
}

#[derive(Serialize)]
pub struct FieldTable {
    /// The first is the heading.
    rows: Vec<FieldRow>,
}

/// Every text is printable.
#[derive(Default, Serialize)]
struct FieldRow {
    name: String,
    expected: String,
    actual: String,
    gap: String,
    /// What stands in for `gap` where that doesn't fit.
    #[serde(skip)]
    short_gap: Option<String>,
    #[serde(skip)]
    style: Style,
}

impl FieldTable {
    pub fn new(
        StateDifference { before, fields, .. }: &StateDifference,
        engines: &[String; 2],
        room: FieldRoom,
    ) -> Self {
        let [expected, actual] = engines.each_ref().map(|name| clip(&printable(name), 0, room.value_width));
        let mut rows =
            vec![FieldRow { name: "field".into(), expected, actual, gap: "gap".into(), short_gap: None, style: FAINT }];
        for field in fields.iter().take(room.fields) {
            let from = first_shown_byte(field, room.value_width);
            let mut row = FieldRow::of_values(&printable(&field.name), &field.values, from, room);
            row.gap = field.gap.to_string();
            if let Gap::Wide { distance, .. } = field.gap {
                row.short_gap = Some(format!("{distance:?}"));
            }
            rows.push(row);
            if let Some(step) = before {
                let earlier = FieldRow::of_values(&format!("  step {step}"), &field.before, from, room);
                rows.push(FieldRow { style: FAINT, ..earlier });
            }
        }
        if fields.len() > room.fields {
            let name = format!("and {} more", grouped((fields.len() - room.fields) as u64));
            rows.push(FieldRow { name, ..FieldRow::default() });
        }
        Self { rows }
    }

    /// Cells are set left, so that two values line up digit by digit.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let name_width = self.column_width(|row| &row.name);
        let expected_width = self.column_width(|row| &row.expected);
        let actual_width = self.column_width(|row| &row.actual);
        let room = WIDTH - 4 - name_width - expected_width - actual_width;
        for row in &self.rows {
            // A field's name must not start a line of the log with `::`.
            let name = if row.name.starts_with("::") { row.name.replacen("::", ":.", 1) } else { row.name.clone() };
            let gap = match &row.short_gap {
                Some(short_gap) if row.gap.width() > room => short_gap,
                _ => &row.gap,
            };
            let mut line = String::from("    ");
            line += &padded(&name, name_width);
            line += &padded(&row.expected, expected_width);
            line += &padded(&row.actual, actual_width);
            line += &clip(gap, 0, room);
            writeln!(out, "{}", line.trim_end().style(row.style))?;
        }
        Ok(())
    }

    /// With the space that follows the column.
    fn column_width(&self, cell: fn(&FieldRow) -> &String) -> usize {
        self.rows.iter().map(|row| cell(row).width()).max().unwrap_or(0) + 2
    }
}

impl FieldRow {
    fn of_values(name: &str, [expected, actual]: &[Option<Vec<u8>>; 2], from: usize, room: FieldRoom) -> Self {
        Self {
            name: clip(name, 0, room.name_width),
            expected: value_cell(expected.as_deref(), from, room.value_width),
            actual: value_cell(actual.as_deref(), from, room.value_width),
            ..Self::default()
        }
    }
}

/// Long values are shown from a little before the place at which they differ.
fn first_shown_byte(field: &Field, width: usize) -> usize {
    match &field.values {
        [Some(one), Some(other)] if one.len().max(other.len()) > width => {
            common_prefix(one, other).saturating_sub(width / 2)
        }
        _ => 0,
    }
}

/// A value from byte `from` on, as far as it fits.
fn value_cell(value: Option<&[u8]>, from: usize, width: usize) -> String {
    let Some(value) = value else { return "(no such field)".into() };
    let skip = printable(&value[..from.min(value.len())]).chars().count();
    clip(&printable(value), skip, width)
}

fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width - text.width()))
}

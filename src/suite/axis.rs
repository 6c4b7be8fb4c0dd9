//! The lists, ranges, tables and files that make one entry many cases.

use std::borrow::Cow;
use std::path::PathBuf;

use bigdecimal::ToPrimitive;
use compact_str::{CompactString, ToCompactString};
use jiff::ToSpan;
use jiff::civil::Date;

use super::range::WrittenRange;
use crate::project::rules::decimal;
use crate::project::value::{Fields, Value};

#[derive(Clone, Debug)]
pub enum Axis {
    List(CompactString, Vec<Value>),
    /// `from` and `step` are in units of the last place, so that steps are exact.
    Numbers {
        key: CompactString,
        from: i128,
        step: i128,
        places: usize,
        len: u64,
    },
    Dates {
        key: CompactString,
        from: Date,
        step: i64,
        len: u64,
    },
    Rows {
        rows: Vec<Fields>,
        /// Each row's number in its table, from 1. `where` leaves gaps.
        numbers: Vec<u32>,
        file: Option<PathBuf>,
    },
    Files(Vec<Fields>),
}

impl Axis {
    pub fn range(key: &str, range: &WrittenRange) -> Result<Self, String> {
        let step = range.step.as_deref().unwrap_or("1");
        let key = key.into();
        if let (Some(from), Some(to)) = (date(&range.from), date(&range.to)) {
            let step: i64 = step.parse().map_err(|_| format!("the step `{step}` is no whole number of days"))?;
            let len = count((to - from).get_days().into(), step.into())?;
            return Ok(Self::Dates { key, from, step, len });
        }
        let read =
            |text: &str| decimal(text).ok_or(format!("`{text}` is neither a number nor a date such as 2028-01-31"));
        let from = read(&range.from)?;
        let to = read(&range.to)?;
        let step = read(step)?;
        let places = from.fractional_digit_count().max(step.fractional_digit_count()).max(0);
        let finest = places.max(to.fractional_digit_count());
        let units = |number: &bigdecimal::BigDecimal, places| {
            let units = number.with_scale(places).into_bigint_and_scale().0.to_i128();
            units
                .filter(|units| units.unsigned_abs() < 10_u128.pow(36))
                .ok_or("a range's numbers can have 36 digits at most")
        };
        let len = count(units(&to, finest)? - units(&from, finest)?, units(&step, finest)?)?;
        Ok(Self::Numbers {
            key,
            from: units(&from, places)?,
            step: units(&step, places)?,
            places: places as usize,
            len,
        })
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::List(_, values) => values.len() as u64,
            Self::Numbers { len, .. } | Self::Dates { len, .. } => *len,
            Self::Rows { rows, .. } | Self::Files(rows) => rows.len() as u64,
        }
    }

    /// `None` unless it is a table.
    pub fn row_number(&self, at: u32) -> Option<u32> {
        match self {
            Self::Rows { numbers, .. } => Some(numbers[at as usize]),
            _ => None,
        }
    }

    /// Whether it gives the input `key` to every case. The rows of a JSON table may differ in their keys.
    pub fn always_gives(&self, key: &str) -> bool {
        match self {
            Self::Rows { rows, .. } => rows.iter().all(|row| row.iter().any(|(column, _)| column == key)),
            _ => self.keys().any(|own| own == key),
        }
    }

    /// The inputs that it gives its first case.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let mut keys = Vec::new();
        self.inputs(0, |key, _| keys.push(key));
        keys.into_iter()
    }

    /// Hands each input of position `at` to `take`.
    pub fn inputs<'a>(&'a self, at: u32, mut take: impl FnMut(&'a str, Cow<'a, Value>)) {
        match self {
            Self::List(key, values) => take(key, Cow::Borrowed(&values[at as usize])),
            Self::Numbers { key, from, step, places, .. } => {
                take(key, Cow::Owned(Value::Number(decimal_text(from + step * i128::from(at), *places))));
            }
            Self::Dates { key, from, step, .. } => {
                take(key, Cow::Owned(Value::Text((*from + (step * i64::from(at)).days()).to_compact_string())));
            }
            Self::Rows { rows, .. } | Self::Files(rows) => {
                for (key, value) in &rows[at as usize] {
                    take(key, Cow::Borrowed(value));
                }
            }
        }
    }
}

/// Only `YYYY-MM-DD`: jiff also reads `20280131`, which here is a number.
pub fn date(text: &str) -> Option<Date> {
    if text.len() == 10 && text.as_bytes()[4] == b'-' { text.parse().ok() } else { None }
}

fn count(distance: i128, step: i128) -> Result<u64, String> {
    if step == 0 {
        return Err("a range's step can't be zero".into());
    }
    if distance != 0 && (distance < 0) != (step < 0) {
        return Err("the range is empty: its step leads away from `to`".into());
    }
    Ok(u64::try_from(distance / step + 1).unwrap_or(u64::MAX))
}

/// `units` of the last of `places` decimal places, written out.
pub fn decimal_text(units: i128, places: usize) -> CompactString {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(units.unsigned_abs());
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(places));
    let mut text = CompactString::const_new(if units < 0 { "-" } else { "" });
    text.push_str(if whole.is_empty() { "0" } else { whole });
    if places > 0 {
        text.push('.');
        text.extend(std::iter::repeat_n('0', places - fraction.len()));
        text.push_str(fraction);
    }
    text
}

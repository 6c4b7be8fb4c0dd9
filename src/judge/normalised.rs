//! What the normalisations did, as plain data that adds up over files and cases.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use crate::compare::{Comparison, MOST_FIELDS};
use crate::normalise::Normaliser;
use crate::normalise::rule::CompiledRule;
use crate::normalise::set::Normalisation;
use crate::project::rules::Action;

/// Lines that matched only by one normalisation, or that a rule dropped.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NormalisedLines {
    pub by: Arc<str>,
    pub lines: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dropped: bool,
    /// Whether `lines` counts whole files.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole_files: bool,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "optional_exact_float")]
    pub worst_gap: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<FieldGap>,
}

/// The widest gap that a tolerance let through in one field, and where it was.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FieldGap {
    pub field: String,
    /// In the unit of the first bound.
    #[serde(deserialize_with = "exact_float")]
    pub gap: f64,
    pub bound: Arc<str>,
    /// Only totals have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<Arc<str>>,
    pub line: u64,
    /// For a JSON value, its path with the places in lists.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

impl NormalisedLines {
    pub(super) fn of(comparison: &Comparison, file: Option<&Arc<str>>, normaliser: &Normaliser) -> Vec<Self> {
        let mut all = Vec::new();
        for count in comparison.counts.iter().filter(|count| count.lines > 0) {
            let rule = normaliser.rule(count.normalisation);
            let mut fields = Vec::new();
            if let Some(Action::Tolerance(tolerance)) = rule.map(|rule| &rule.action) {
                for (field, worst) in count.worst_gaps.iter().filter(|(field, _)| !field.is_empty()) {
                    fields.push(FieldGap {
                        field: field.to_string(),
                        gap: worst.size,
                        bound: tolerance.to_string().into(),
                        case: None,
                        file: file.cloned(),
                        line: worst.line,
                        path: worst.path.as_deref().map(Into::into),
                    });
                }
            }
            all.push(Self {
                by: normaliser.label(count.normalisation),
                lines: count.lines,
                dropped: rule.is_some_and(CompiledRule::drops_lines),
                whole_files: false,
                worst_gap: count.worst_gap(),
                fields,
            });
        }
        all
    }

    pub(super) fn dropped_file(rule: Normalisation, normaliser: &Normaliser) -> Self {
        let by = normaliser.label(rule);
        Self { by, lines: 1, dropped: true, whole_files: true, worst_gap: None, fields: Vec::new() }
    }

    /// Whether its worst gap is that of one of its `fields`.
    pub fn is_told_by_fields(&self) -> bool {
        self.fields.iter().any(|field| Some(field.gap) == self.worst_gap)
    }
}

pub fn add(totals: &mut Vec<NormalisedLines>, more: &[NormalisedLines]) {
    add_from(totals, more, None);
}

/// Adds what one case needed to a run's `totals`.
pub fn add_case(totals: &mut Vec<NormalisedLines>, of_case: &[NormalisedLines], id: &str) {
    add_from(totals, of_case, Some(id));
}

fn add_from(totals: &mut Vec<NormalisedLines>, more: &[NormalisedLines], case: Option<&str>) {
    for counted in more {
        let place = totals.iter().position(|total| total.by == counted.by).unwrap_or_else(|| {
            totals.push(NormalisedLines { lines: 0, fields: Vec::new(), by: counted.by.clone(), ..*counted });
            totals.len() - 1
        });
        let total = &mut totals[place];
        total.lines += counted.lines;
        total.worst_gap = total.worst_gap.into_iter().chain(counted.worst_gap).reduce(f64::max);
        for gap in &counted.fields {
            let placed = || FieldGap { case: case.map(Into::into), ..gap.clone() };
            match total.fields.iter().position(|known| known.field == gap.field) {
                Some(known) if total.fields[known].gap < gap.gap => total.fields[known] = placed(),
                None if total.fields.len() < MOST_FIELDS => total.fields.push(placed()),
                _ => {}
            }
        }
    }
}

/// serde_json's own reading of a float may be off by its last bit.
fn optional_exact_float<'de, D: Deserializer<'de>>(json: D) -> Result<Option<f64>, D::Error> {
    Ok(Box::<RawValue>::deserialize(json)?.get().parse().ok())
}

/// JSON has `null` for a gap that no double can hold.
fn exact_float<'de, D: Deserializer<'de>>(json: D) -> Result<f64, D::Error> {
    Ok(optional_exact_float(json)?.unwrap_or(f64::INFINITY))
}

//! Where an input lies outside the examples.

use serde::Serialize;

use super::domain::{FieldDomains, InferredDomain, InputDomain, ListDomain};
use super::range::day;
use super::scalars::ScalarDomain;
use crate::project::value::{Fields, Value};
use crate::suite::axis::date;

/// The way in which a value leaves the examples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Departure {
    Zero,
    /// Above zero, and further from it than any example.
    Larger,
    /// Below zero, where no example is.
    Negative,
    /// Further below zero than any example.
    Lower,
    /// Nearer to zero than any example.
    Smaller,
    /// Between the examples, with more places.
    Finer,
    Earlier,
    Later,
    Longer,
    Shorter,
    Characters,
}

/// One part of an input that lies outside the examples.
#[derive(Clone, Copy)]
pub struct Excursion<'a, 'v> {
    pub domain: &'a InferredDomain,
    pub value: &'v Value,
    pub departure: Departure,
    /// It grows with the distance from the examples, as a count of steps or items would.
    pub size: f64,
}

pub fn excursions<'a, 'v>(domains: &'a FieldDomains, fields: &'v Fields) -> Vec<Excursion<'a, 'v>> {
    let mut found = Vec::new();
    for (key, value) in fields {
        add_excursions(&domains[key], value, &mut found);
    }
    found
}

fn add_excursions<'a, 'v>(domain: &'a InputDomain, value: &'v Value, found: &mut Vec<Excursion<'a, 'v>>) {
    let InputDomain::Inferred(domain) = domain else { return };
    if domain.written.contains(value) {
        return;
    }
    found.extend(own_excursion(domain, value));
    for (domain, part) in domain.parts_of(value) {
        add_excursions(domain, part, found);
    }
}

/// How `value` itself leaves the examples, whatever its parts do.
pub fn own_excursion<'a, 'v>(domain: &'a InferredDomain, value: &'v Value) -> Option<Excursion<'a, 'v>> {
    let excursion = |departure, size| Some(Excursion { domain, value, departure, size });
    if let Some(scalars) = domain.scalars_of(value) {
        if scalars.range.contains(value) || domain.written.contains(value) {
            return None;
        }
        let (departure, size) = scalar_departure(scalars, value);
        return excursion(departure, size);
    }
    let of_length = |length: usize, longest: usize| {
        if length > longest { excursion(Departure::Longer, length as f64) } else { excursion(Departure::Shorter, 1.0) }
    };
    match (value, &domain.texts, &domain.lists) {
        (Value::Text(text), Some(texts), _) => {
            let length = text.chars().count();
            if !text.chars().all(|letter| texts.has_letter(letter)) {
                return excursion(Departure::Characters, 1.0);
            }
            if texts.is_usual_length(length) { None } else { of_length(length, texts.lengths.longest()) }
        }
        (Value::List(items), _, Some(ListDomain::Free(free))) if !free.lengths.usual.contains(&items.len()) => {
            of_length(items.len(), free.lengths.longest())
        }
        _ => None,
    }
}

fn scalar_departure(scalars: &ScalarDomain, value: &Value) -> (Departure, f64) {
    let [low, high] = scalars.range.ends().map(|end| quantity(&end));
    let is_between_ends = scalars.is_between_ends(value);
    let value = quantity(value);
    if scalars.range.is_of_dates() {
        return if value < low { (Departure::Earlier, low - value) } else { (Departure::Later, value - high) };
    }
    if value == 0.0 {
        (Departure::Zero, 1.0)
    } else if is_between_ends {
        (Departure::Finer, value.abs().recip())
    } else if value >= high.max(0.0) {
        (Departure::Larger, value)
    } else if value <= low.min(0.0) {
        (if low < 0.0 { Departure::Lower } else { Departure::Negative }, -value)
    } else {
        (Departure::Smaller, value.abs().recip())
    }
}

/// A number, or a date as a count of days. Anything else is zero.
pub fn quantity(value: &Value) -> f64 {
    match value {
        Value::Number(text) => text.parse().unwrap_or(0.0),
        Value::Text(text) => date(text).map_or(0.0, |date| day(date) as f64),
        _ => 0.0,
    }
}

impl Excursion<'_, '_> {
    /// The size of the examples that reach furthest in its direction.
    pub fn usual_size(&self) -> f64 {
        let domain = self.domain;
        match (self.departure, self.value, &domain.lists) {
            (Departure::Larger | Departure::Negative | Departure::Lower, ..) => {
                let ends = domain.numbers.iter().flat_map(|numbers| numbers.range.ends());
                ends.map(|end| quantity(&end).abs()).fold(1.0, f64::max)
            }
            (Departure::Longer, Value::List(_), Some(ListDomain::Free(free))) => free.lengths.longest() as f64,
            (Departure::Longer, ..) => domain.texts.as_ref().map_or(1.0, |texts| texts.lengths.longest() as f64),
            _ => 1.0,
        }
    }

    /// Whether an honest engine could need much more time for it than for the examples.
    pub fn may_be_costly(&self) -> bool {
        self.departure == Departure::Smaller || self.size > self.usual_size() + 1.0
    }
}

//! Writes the `fuzz:` block that would keep the search away from a finding outside the examples.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::domain::{InferredDomain, InputDomain, ListDomain};
use super::outside::{Departure, Excursion, excursions};
use super::overrides::{BoundKind, BoundUse};
use super::paste::{braced, flow, scalar};
use super::scalars::ScalarLimit;
use super::shape::InputShape;
use crate::project::value::{Fields, Value};
use crate::suite::Suite;
use crate::suite::fuzz::{DomainOverride, FuzzBounds, LengthBounds, characters_text};

/// A longer block has a line per input.
const ONE_LINE: usize = 100;

#[derive(Serialize)]
pub struct OutsideExamples {
    pub inputs: Vec<OutsideInput>,
    /// The suite's whole `fuzz:` block, with these inputs bounded too.
    pub rule_out: String,
    /// Whether the suite has a block already, which this one replaces.
    pub replaces_block: bool,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct OutsideInput {
    /// Its key in a `fuzz:` block.
    pub name: String,
    pub departure: Departure,
}

type NewBlock<'a> = IndexMap<&'a str, DomainOverride>;

impl OutsideExamples {
    /// `None` if `input` lies within the examples, or within the bounds that the suite gives in their place.
    pub(super) fn of(suite: &Suite, uses: &BTreeSet<BoundUse>, shape: &InputShape, input: &Fields) -> Option<Self> {
        let mut block: NewBlock = suite.fuzz.iter().map(|(key, given)| (key.as_str(), given.value.clone())).collect();
        let domains: Vec<&InferredDomain> = shape.domains.values().flat_map(InputDomain::inferred_parts).collect();
        let mut inputs = IndexSet::new();
        for excursion in excursions(&shape.domains, input) {
            let name = &excursion.domain.name;
            // The same fault would be found next in the list's other places.
            for domain in domains.iter().filter(|domain| without_places(&domain.name) == without_places(name)) {
                add_bound(Excursion { domain, ..excursion }, block.entry(&domain.name).or_default());
            }
            inputs.insert(OutsideInput { name: name.clone(), departure: excursion.departure });
        }
        if inputs.is_empty() {
            return None;
        }
        drop_replaced_bounds(&mut block, uses);
        let pair = |(key, given): (&&str, &DomainOverride)| Some(format!("{}: {}", scalar(key), yaml(given)?));
        let pairs: Vec<String> = block.iter().filter_map(pair).collect();
        let mut rule_out = format!("fuzz: {}", braced(&pairs));
        if rule_out.len() > ONE_LINE {
            rule_out = format!("fuzz:\n  {}", pairs.join("\n  "));
        }
        Some(Self { inputs: inputs.into_iter().collect(), rule_out, replaces_block: !suite.fuzz.is_empty() })
    }
}

/// What `at[0]` and `at[1]` have in common.
fn without_places(name: &str) -> Vec<&str> {
    let mut parts = name.split('[');
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()))).collect()
}

/// Adds to `bound` what keeps the input from leaving the examples in this way.
fn add_bound(Excursion { domain, value, departure, .. }: Excursion, bound: &mut DomainOverride) {
    if let Some(scalars) = domain.scalars_of(value) {
        if scalars.limit == ScalarLimit::Steps {
            return;
        }
        let [from, to] = scalars.range.end_texts().map(Some);
        let needs_step = departure == Departure::Finer || bound.range.as_ref().is_some_and(|old| old.step.is_some());
        let step = needs_step.then(|| scalars.range.step_text());
        match (FuzzBounds { from, to, step }).check() {
            Ok(range) => bound.range = Some(range),
            Err(_) => bound.values = Some(domain.written.iter().cloned().collect()),
        }
        return;
    }
    match (value, departure, &domain.texts, &domain.lists) {
        (Value::Text(_), Departure::Characters, Some(texts), _) => bound.characters = Some(texts.alphabet.clone()),
        (Value::Text(_), Departure::Longer | Departure::Shorter, Some(texts), _) => {
            bound.length = Some(texts.lengths.closed());
        }
        (Value::List(_), _, _, Some(ListDomain::Free(free))) => bound.length = Some(free.lengths.closed()),
        _ => {}
    }
}

/// A bound is an error if each of its inputs has one under a more exact key.
fn drop_replaced_bounds(block: &mut NewBlock, uses: &BTreeSet<BoundUse>) {
    let is_replaced = |used: &&BoundUse| {
        let exact = block.get(used.input.as_str()).filter(|_| used.input != used.key);
        exact.is_some_and(|exact| exact.values.is_some() || used.kind.is_in(exact))
    };
    let (replaced, needed): (Vec<&BoundUse>, Vec<&BoundUse>) = uses.iter().partition(is_replaced);
    for BoundUse { key, kind, .. } in replaced {
        if needed.iter().any(|other| other.key == *key && other.kind == *kind) {
            continue;
        }
        let given = &mut block[key.as_str()];
        match kind {
            BoundKind::Values => given.values = None,
            BoundKind::Range => given.range = None,
            BoundKind::Length => given.length = None,
            BoundKind::Characters => given.characters = None,
        }
    }
}

/// `None` if it bounds nothing.
fn yaml(given: &DomainOverride) -> Option<String> {
    if let Some(values) = &given.values {
        return Some(flow(&Value::List(values.clone())));
    }
    let mut pairs = Vec::new();
    if let Some(FuzzBounds { from, to, step }) = &given.range {
        pairs.extend(from.iter().map(|from| format!("from: {from}")));
        pairs.extend(to.iter().map(|to| format!("to: {to}")));
        pairs.extend(step.iter().map(|step| format!("step: {step}")));
    }
    if let Some(LengthBounds { from, to }) = given.length {
        let to = to.map(|to| format!(", to: {to}")).unwrap_or_default();
        pairs.push(format!("length: {{ from: {from}{to} }}"));
    }
    if let Some(characters) = &given.characters {
        pairs.push(format!("characters: {}", scalar(&characters_text(characters))));
    }
    (!pairs.is_empty()).then(|| braced(&pairs))
}

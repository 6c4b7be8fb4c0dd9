//! Writes the `fuzz:` block that would keep the search away from a finding outside the examples.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::outside::{Departure, excursions};
use super::paste::{braced, flow, scalar};
use super::shape::InputShape;
use crate::project::value::{Fields, Value};
use crate::suite::Suite;
use crate::suite::fuzz::{DomainOverride, FuzzBounds, characters_text};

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

impl OutsideExamples {
    /// `None` if `input` lies within the examples, or within the bounds that the suite gives in their place.
    pub(super) fn of(suite: &Suite, shape: &InputShape, input: &Fields) -> Option<Self> {
        let mut block: IndexMap<&str, DomainOverride> =
            suite.fuzz.iter().map(|(key, given)| (key.as_str(), given.value.clone())).collect();
        let mut inputs = IndexSet::new();
        for excursion in excursions(&shape.domains, input) {
            let name = &excursion.domain.name;
            excursion.rule_out(block.entry(name).or_default());
            inputs.insert(OutsideInput { name: name.clone(), departure: excursion.departure });
        }
        if inputs.is_empty() {
            return None;
        }
        let pairs: Vec<String> = block.iter().map(|(key, given)| format!("{}: {}", scalar(key), yaml(given))).collect();
        let mut rule_out = format!("fuzz: {}", braced(&pairs));
        if rule_out.len() > ONE_LINE {
            rule_out = format!("fuzz:\n  {}", pairs.join("\n  "));
        }
        Some(Self { inputs: inputs.into_iter().collect(), rule_out, replaces_block: !suite.fuzz.is_empty() })
    }
}

fn yaml(given: &DomainOverride) -> String {
    if let Some(values) = &given.values {
        return flow(&Value::List(values.clone()));
    }
    let mut pairs = Vec::new();
    if let Some(FuzzBounds { from, to, step }) = &given.range {
        pairs.push(format!("from: {from}, to: {to}"));
        pairs.extend(step.iter().map(|step| format!("step: {step}")));
    }
    if let Some(lengths) = &given.length {
        pairs.push(format!("length: {{ from: {}, to: {} }}", lengths.start(), lengths.end()));
    }
    if let Some(characters) = &given.characters {
        pairs.push(format!("characters: {}", scalar(&characters_text(characters))));
    }
    braced(&pairs)
}

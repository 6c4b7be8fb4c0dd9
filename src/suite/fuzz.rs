//! What a suite's `fuzz:` block may say.

use compact_str::CompactString;
use schemars::json_schema;
use serde::Deserialize;

use super::axis::Axis;
use super::range::WrittenRange;
use crate::error::Result;
use crate::project::document::{At, Document};
use crate::project::value::Value;
use crate::project::yaml::{Node, Pairs, schema};

/// The block as it is written.
pub type FuzzBlock = Pairs<At<Node<Vec<Value>, FuzzBounds>>>;

/// Each input's domain, where the one inferred from the cases won't do. Dots in a key lead into maps.
pub type DomainOverrides = Vec<(CompactString, At<DomainOverride>)>;

#[derive(Clone, Debug)]
pub enum DomainOverride {
    Values(Vec<Value>),
    Range(FuzzBounds),
}

/// Numbers or dates. Both ends are included.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FuzzBounds {
    #[serde(alias = "min")]
    pub from: String,
    #[serde(alias = "max")]
    pub to: String,
    pub step: Option<String>,
}

pub fn read(Pairs(block): FuzzBlock, document: &Document) -> Result<DomainOverrides> {
    let mut overrides = Vec::new();
    for (key, At { value, span }) in block {
        let value = check(&key, value).map_err(|why| document.error(span, why))?;
        overrides.push((key, At { value, span }));
    }
    Ok(overrides)
}

fn check(key: &str, written: Node<Vec<Value>, FuzzBounds>) -> std::result::Result<DomainOverride, String> {
    match written {
        Node::Map(bounds) => {
            let FuzzBounds { from, to, step } = bounds.clone();
            Axis::range(key, &WrittenRange { from, to, step })?;
            Ok(DomainOverride::Range(bounds))
        }
        Node::List(values) if !values.is_empty() => Ok(DomainOverride::Values(values)),
        _ => Err(format!("`{key}` needs a list of at least one value, or a range with `from` and `to`")),
    }
}

schema!(FuzzBlock, "Fuzz", |_| {
    let end = json_schema!({ "type": ["string", "number"] });
    let step =
        json_schema!({ "type": "string", "description": "Without it, any value in between. For dates it is in days." });
    let range = |low: &str, high: &str| {
        json_schema!({
            "type": "object",
            "properties": { low: end, high: end, "step": step },
            "required": [low, high],
            "additionalProperties": false
        })
    };
    let list = json_schema!({ "type": "array", "minItems": 1 });
    json_schema!({ "type": "object", "additionalProperties": { "anyOf": [list, range("from", "to"), range("min", "max")] } })
});

//! What a suite's `fuzz:` block may say.

use compact_str::CompactString;
use schemars::json_schema;
use serde::Deserialize;

use super::axis::Axis;
use super::file::Range;
use crate::error::Result;
use crate::project::document::{At, Document};
use crate::project::value::Value;
use crate::project::yaml::{Node, Pairs, schema};

/// The block as it is written.
pub type Block = Pairs<At<Node<Vec<Value>, Bounds>>>;

/// Each input's domain, where the one inferred from the cases won't do. Dots in a key lead into maps.
pub type Overrides = Vec<(CompactString, At<Override>)>;

#[derive(Clone, Debug)]
pub enum Override {
    Values(Vec<Value>),
    Range(Bounds),
}

/// Numbers or dates. Both ends are included.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    #[serde(alias = "min")]
    pub from: String,
    #[serde(alias = "max")]
    pub to: String,
    pub step: Option<String>,
}

pub fn read(Pairs(block): Block, document: &Document) -> Result<Overrides> {
    let read_one = |(key, At { value, span }): (CompactString, At<_>)| {
        let value = check(&key, value).map_err(|why| document.error(span, why))?;
        Ok((key, At { value, span }))
    };
    block.into_iter().map(read_one).collect()
}

fn check(key: &str, written: Node<Vec<Value>, Bounds>) -> std::result::Result<Override, String> {
    match written {
        Node::Map(bounds) => {
            let Bounds { from, to, step } = bounds.clone();
            Axis::range(key, &Range { from, to, step }).map(|_| Override::Range(bounds))
        }
        Node::List(values) if !values.is_empty() => Ok(Override::Values(values)),
        _ => Err(format!("`{key}` needs a list of at least one value, or a range with `from` and `to`")),
    }
}

schema!(Block, "Fuzz", |_| {
    let end = json_schema!({ "type": ["string", "number"] });
    let step =
        json_schema!({ "type": "number", "description": "Without it, any value in between. For dates it is in days." });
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

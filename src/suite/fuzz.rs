//! What a suite's `fuzz:` block may say.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use compact_str::CompactString;
use schemars::json_schema;
use serde::Deserialize;

use super::axis::Axis;
use super::range::WrittenRange;
use crate::error::Result;
use crate::limits;
use crate::project::document::{At, Document};
use crate::project::value::Value;
use crate::project::yaml::{Node, Pairs, present, schema};
use crate::text::grouped;

/// The block as it is written.
pub type FuzzBlock = Pairs<At<Node<Vec<Value>, WrittenOverride>>>;

/// Each input's hard bounds. Dots in a key lead into maps, and brackets into lists.
pub type DomainOverrides = Vec<(CompactString, At<DomainOverride>)>;

/// It has `values`, or at least one of the others.
#[derive(Clone, Debug, Default)]
pub struct DomainOverride {
    pub values: Option<Vec<Value>>,
    pub range: Option<FuzzBounds>,
    pub length: Option<RangeInclusive<usize>>,
    /// In order, and no two alike.
    pub characters: Option<Vec<char>>,
}

/// Numbers or dates. Both ends are included.
#[derive(Clone, Debug)]
pub struct FuzzBounds {
    pub from: String,
    pub to: String,
    pub step: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenOverride {
    #[serde(default, alias = "min", deserialize_with = "present")]
    from: Option<String>,
    #[serde(default, alias = "max", deserialize_with = "present")]
    to: Option<String>,
    step: Option<String>,
    #[serde(default, deserialize_with = "present")]
    length: Option<Node<Vec<Value>, WrittenLengths>>,
    #[serde(default, deserialize_with = "present")]
    characters: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenLengths {
    #[serde(alias = "min")]
    from: String,
    #[serde(alias = "max")]
    to: String,
}

/// The error says why what is written can't be used.
type Checked<T> = std::result::Result<T, String>;

pub fn read(Pairs(block): FuzzBlock, document: &Document) -> Result<DomainOverrides> {
    let mut overrides = Vec::new();
    for (key, At { value, span }) in block {
        let value = check(&key, value).map_err(|why| document.error(span, why))?;
        overrides.push((key, At { value, span }));
    }
    Ok(overrides)
}

fn check(key: &str, written: Node<Vec<Value>, WrittenOverride>) -> Checked<DomainOverride> {
    let given = match written {
        Node::List(values) if !values.is_empty() => {
            return Ok(DomainOverride { values: Some(values), ..DomainOverride::default() });
        }
        Node::Map(WrittenOverride { from, to, step, length, characters }) => DomainOverride {
            values: None,
            range: read_range(from, to, step)?,
            length: length.map(read_lengths).transpose()?,
            characters: characters.map(read_characters).transpose()?,
        },
        _ => DomainOverride::default(),
    };
    if given.range.is_none() && given.length.is_none() && given.characters.is_none() {
        return Err(format!(
            "`{key}` needs a list of at least one value, a range with `from` and `to`, a `length` or `characters`"
        ));
    }
    Ok(given)
}

impl FuzzBounds {
    pub fn check(self) -> Checked<Self> {
        let Self { from, to, step } = self.clone();
        Axis::range("", &WrittenRange { from, to, step })?;
        Ok(self)
    }
}

fn read_range(from: Option<String>, to: Option<String>, step: Option<String>) -> Checked<Option<FuzzBounds>> {
    if from.is_none() && to.is_none() && step.is_none() {
        return Ok(None);
    }
    let from = from.ok_or("the key `from` is missing")?;
    let to = to.ok_or("the key `to` is missing")?;
    FuzzBounds { from, to, step }.check().map(Some)
}

fn read_lengths(written: Node<Vec<Value>, WrittenLengths>) -> Checked<RangeInclusive<usize>> {
    let lengths = match written {
        Node::Scalar(value) => {
            let only = read_length(&value.scalar_text()?)?;
            only..=only
        }
        Node::Map(WrittenLengths { from, to }) => read_length(&from)?..=read_length(&to)?,
        Node::List(_) => return Err("`length` is a number, or a range with `from` and `to`".into()),
    };
    if lengths.is_empty() {
        return Err("the range of `length` is empty: `from` is greater than `to`".into());
    }
    Ok(lengths)
}

fn read_length(text: &str) -> Checked<usize> {
    let length = text.parse().ok().filter(|length| *length <= limits::FUZZED_LENGTH);
    let most = grouped(limits::FUZZED_LENGTH as u64);
    length.ok_or(format!("a `length` is a whole number from 0 to {most}, and not `{text}`"))
}

/// Reads a set such as `a-z0-9_`. A dash that comes first or last stands for itself.
fn read_characters(written: Value) -> Checked<Vec<char>> {
    let (Value::Text(text) | Value::Number(text)) = written else {
        return Err("`characters` is a text such as \"a-z0-9_\"".into());
    };
    let letters: Vec<char> = text.chars().collect();
    let mut rest = &letters[..];
    let mut set = BTreeSet::new();
    loop {
        rest = match rest {
            [first, '-', last, ..] if first > last => {
                return Err(format!("`{first}-{last}` in `characters` runs backwards; a plain dash goes last"));
            }
            [first, '-', last, after @ ..] => {
                set.extend(*first..=*last);
                after
            }
            [letter, after @ ..] => {
                set.insert(*letter);
                after
            }
            [] if set.is_empty() => return Err("`characters` is empty; for empty text, write `length: 0`".into()),
            [] => return Ok(set.into_iter().collect()),
        };
    }
}

/// The text that `characters` reads as `set`, which is in order.
pub fn characters_text(set: &[char]) -> String {
    let undashed: Vec<char> = set.iter().copied().filter(|letter| *letter != '-').collect();
    let mut text = String::new();
    for run in undashed.chunk_by(|one, next| *one as u32 + 1 == *next as u32) {
        match run {
            [first, _, _, .., last] => text.extend([*first, '-', *last]),
            _ => text.extend(run),
        }
    }
    if undashed.len() < set.len() {
        text.push('-');
    }
    text
}

schema!(FuzzBlock, "Fuzz", |_| {
    let end = json_schema!({ "type": ["string", "number"] });
    let count = json_schema!({
        "type": ["integer", "string"], "pattern": "^[0-9]+$", "minimum": 0, "maximum": limits::FUZZED_LENGTH
    });
    let lengths = |low: &str, high: &str| {
        json_schema!({
            "type": "object",
            "properties": { low: count, high: count },
            "required": [low, high],
            "additionalProperties": false
        })
    };
    let bounds = |low: &str, high: &str| {
        json_schema!({
            "type": "object",
            "properties": {
                low: end,
                high: end,
                "step": { "type": "string", "description": "Without it, any value in between. For dates it is in days." },
                "length": {
                    "description": "How many characters a text has, or how many items a list has.",
                    "anyOf": [count, lengths("from", "to"), lengths("min", "max")]
                },
                "characters": { "type": "string", "description": "What a text is made of, such as \"a-z0-9_\"." }
            },
            "anyOf": [{ "required": [low, high] }, { "required": ["length"] }, { "required": ["characters"] }],
            "additionalProperties": false
        })
    };
    let list = json_schema!({ "type": "array", "minItems": 1 });
    json_schema!({ "type": "object", "additionalProperties": { "anyOf": [list, bounds("from", "to"), bounds("min", "max")] } })
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_set_of_characters_reads_back_from_its_text() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let set: BTreeSet<char> = (0..rng.usize(1..12)).map(|_| rng.char('('..='3')).collect();
            let set: Vec<char> = set.into_iter().collect();
            assert_eq!(read_characters(Value::Text(characters_text(&set).into())), Ok(set));
        }
    }
}

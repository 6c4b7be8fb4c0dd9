//! What a suite's `fuzz:` block may say.

use std::collections::BTreeSet;

use compact_str::CompactString;
use schemars::json_schema;
use serde::Deserialize;

use super::axis::{Axis, date};
use super::range::WrittenRange;
use crate::error::Result;
use crate::limits;
use crate::project::document::{At, Document};
use crate::project::rules::decimal;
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
    pub length: Option<LengthBounds>,
    /// In order, and no two alike.
    pub characters: Option<Vec<char>>,
}

/// Numbers or dates. It has at least one end, and both if it has a step. The ends are included.
#[derive(Clone, Debug)]
pub struct FuzzBounds {
    pub from: Option<String>,
    pub to: Option<String>,
    pub step: Option<String>,
}

/// The ends are included.
#[derive(Clone, Copy, Debug)]
pub struct LengthBounds {
    pub from: usize,
    pub to: Option<usize>,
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
    #[serde(default, alias = "min", deserialize_with = "present")]
    from: Option<String>,
    #[serde(default, alias = "max", deserialize_with = "present")]
    to: Option<String>,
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
            "`{key}` needs a list of at least one value, a range with `from` or `to`, a `length` or `characters`"
        ));
    }
    Ok(given)
}

impl FuzzBounds {
    pub fn check(self) -> Checked<Self> {
        let ends: Vec<&str> = self.ends().collect();
        let (from, to) = match (&ends[..], &self.step) {
            ([from, to], _) => (*from, *to),
            ([only], None) => (*only, *only),
            _ => return Err("`step` needs both `from` and `to`".into()),
        };
        if self.step.is_none() && is_greater(from, to) {
            return Err("the range is empty: `from` is greater than `to`".into());
        }
        Axis::range("", &WrittenRange { from: from.into(), to: to.into(), step: self.step.clone() })?;
        Ok(self)
    }

    /// Those that are written.
    pub fn ends(&self) -> impl Iterator<Item = &str> {
        self.from.iter().chain(&self.to).map(String::as_str)
    }

    pub fn is_of_dates(&self) -> bool {
        self.ends().all(|end| date(end).is_some())
    }
}

/// False unless both are numbers or both are dates.
fn is_greater(one: &str, other: &str) -> bool {
    let of_dates = date(one).zip(date(other)).map(|(one, other)| one > other);
    let of_numbers = decimal(one).zip(decimal(other)).map(|(one, other)| one > other);
    of_dates.or(of_numbers) == Some(true)
}

/// The digits of a whole number that is written with an exponent, such as `1e6` or `1.5e3`.
pub fn whole_without_exponent(text: &str) -> Option<String> {
    let number = text.contains(['e', 'E']).then(|| decimal(text)).flatten()?;
    number.is_integer().then(|| number.with_scale(0).into_bigint_and_scale().0.to_string())
}

fn read_range(from: Option<String>, to: Option<String>, step: Option<String>) -> Checked<Option<FuzzBounds>> {
    if from.is_none() && to.is_none() && step.is_none() {
        return Ok(None);
    }
    let plain = |text: String| whole_without_exponent(&text).unwrap_or(text);
    FuzzBounds { from: from.map(plain), to: to.map(plain), step: step.map(plain) }.check().map(Some)
}

fn read_lengths(written: Node<Vec<Value>, WrittenLengths>) -> Checked<LengthBounds> {
    let lengths = match written {
        Node::Scalar(value) => {
            let only = read_length(&value.scalar_text()?)?;
            LengthBounds { from: only, to: Some(only) }
        }
        Node::List(_) | Node::Map(WrittenLengths { from: None, to: None }) => {
            return Err("`length` is a number, or a range with `from` or `to`".into());
        }
        Node::Map(WrittenLengths { from, to }) => LengthBounds {
            from: from.as_deref().map_or(Ok(0), read_length)?,
            to: to.as_deref().map(read_length).transpose()?,
        },
    };
    if lengths.to.is_some_and(|to| to < lengths.from) {
        return Err("the range of `length` is empty: `from` is greater than `to`".into());
    }
    Ok(lengths)
}

fn read_length(text: &str) -> Checked<usize> {
    let digits = whole_without_exponent(text).unwrap_or_else(|| text.into());
    let length = digits.parse().ok().filter(|length| *length <= limits::FUZZED_LENGTH);
    let most = grouped(limits::FUZZED_LENGTH as u64);
    length.ok_or(format!("a `length` is a whole number from 0 to {most}, and not `{text}`"))
}

/// Reads a set such as `a-z0-9_`. A dash that comes first or last stands for itself.
fn read_characters(written: Value) -> Checked<Vec<char>> {
    let (Value::Text(text) | Value::Number(text)) = written else {
        return Err("`characters` is a text such as \"a-z0-9_\"".into());
    };
    require_no_regex(&text)?;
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

fn require_no_regex(text: &str) -> Checked<()> {
    let mut classes = ["\\d", "\\D", "\\w", "\\W", "\\s", "\\S", "\\p", "\\P"].into_iter();
    let advice = if let Some(class) = classes.find(|class| text.contains(class)) {
        format!("in place of `{class}`, name the characters, as in \"a-z0-9_\"; a plain backslash goes last")
    } else if text.starts_with('[') && text.contains(']') {
        "leave out the brackets, as in \"a-z0-9_\"; plain brackets go last".into()
    } else {
        return Ok(());
    };
    Err(format!("`characters` is not a regular expression: {advice}"))
}

/// The text that `characters` reads as `set`, which is in order.
pub fn characters_text(set: &[char]) -> String {
    // Anywhere else, these could be taken for a range or a regular expression.
    const AT_THE_END: [char; 3] = ['[', '\\', '-'];
    let plain: Vec<char> = set.iter().copied().filter(|letter| !AT_THE_END.contains(letter)).collect();
    let mut text = String::new();
    for run in plain.chunk_by(|one, next| *one as u32 + 1 == *next as u32) {
        match run {
            [first, _, _, .., last] => text.extend([*first, '-', *last]),
            _ => text.extend(run),
        }
    }
    text.extend(AT_THE_END.iter().filter(|letter| set.contains(letter)));
    text
}

schema!(FuzzBlock, "Fuzz", |_| {
    let end = json_schema!({ "type": ["string", "number"] });
    let count = json_schema!({
        "type": ["integer", "string"], "pattern": "^[0-9]+$|^[0-9.]+[eE][-+]?[0-9]+$", "minimum": 0, "maximum": limits::FUZZED_LENGTH
    });
    let lengths = json_schema!({
        "type": "object",
        "properties": { "from": count, "to": count, "min": count, "max": count },
        "minProperties": 1,
        "additionalProperties": false
    });
    let bounds = json_schema!({
        "type": "object",
        "properties": {
            "from": end,
            "to": end,
            "min": end,
            "max": end,
            "step": { "type": "string", "description": "Without it, any value in between. For dates it is in days." },
            "length": {
                "description": "How many characters a text has, or how many items a list has.",
                "anyOf": [count, lengths]
            },
            "characters": { "type": "string", "description": "What a text is made of, such as \"a-z0-9_\"." }
        },
        "minProperties": 1,
        "additionalProperties": false
    });
    let list = json_schema!({ "type": "array", "minItems": 1 });
    json_schema!({ "type": "object", "additionalProperties": { "anyOf": [list, bounds] } })
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_set_of_characters_reads_back_from_its_text() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let among = ['('..='3', 'Y'..='e'][rng.usize(..2)].clone();
            let set: BTreeSet<char> = (0..rng.usize(1..12)).map(|_| rng.char(among.clone())).collect();
            let set: Vec<char> = set.into_iter().collect();
            assert_eq!(read_characters(Value::Text(characters_text(&set).into())), Ok(set));
        }
    }
}

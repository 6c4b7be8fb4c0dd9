//! One item of a rule's `field`: the name of a column or group, or a JSON path.

use compact_str::CompactString;

#[derive(Clone, Debug)]
pub struct FieldPath {
    /// A column or group with just this name is selected.
    pub written: CompactString,
    /// `None` if it can't be read as a JSON path.
    pub steps: Option<Vec<PathStep>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PathStep {
    /// It is spelt as JSON, with its quotes and as few escapes as may be.
    Key(String),
    Index(usize),
    /// `*`
    AnyKey,
    /// `[*]`
    AnyIndex,
    /// `**`: any number of steps, or none.
    AnyDepth,
}

impl FieldPath {
    pub(super) fn new(written: String) -> Self {
        Self { steps: steps(&written), written: written.into() }
    }
}

/// Reads `trades[*].profit`. It may start with `$.` or `.`, as in JSONPath and jq.
fn steps(path: &str) -> Option<Vec<PathStep>> {
    let path = path.strip_prefix('$').filter(|rest| rest.starts_with(['.', '['])).unwrap_or(path);
    let mut rest = path.strip_prefix('.').unwrap_or(path);
    let mut steps = Vec::new();
    while !rest.is_empty() {
        let (step, after) = match rest.strip_prefix('[') {
            Some(inside) => in_brackets(inside)?,
            None if steps.is_empty() => bare_key(rest)?,
            None => bare_key(rest.strip_prefix('.')?)?,
        };
        steps.push(step);
        rest = after;
    }
    Some(steps)
}

fn bare_key(text: &str) -> Option<(PathStep, &str)> {
    let (key, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
    let step = match key {
        "*" => PathStep::AnyKey,
        "**" => PathStep::AnyDepth,
        _ if key.is_empty() || key.contains([']', '*', '"']) => return None,
        _ => key_step(key),
    };
    Some((step, rest))
}

fn in_brackets(text: &str) -> Option<(PathStep, &str)> {
    if text.starts_with('"') {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<String>();
        let key = values.next()?.ok()?;
        return Some((key_step(&key), text[values.byte_offset()..].strip_prefix(']')?));
    }
    let (index, rest) = text.split_once(']')?;
    let step = if matches!(index, "*" | "") { PathStep::AnyIndex } else { PathStep::Index(index.parse().ok()?) };
    Some((step, rest))
}

fn key_step(key: &str) -> PathStep {
    PathStep::Key(serde_json::to_string(key).expect("text is JSON"))
}

//! What a `compare:` block may say.

use bigdecimal::{BigDecimal, Signed};
use regex::bytes::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::document::At;
use super::yaml::{present, schema};
use crate::limits;

/// How lines are normalised before they are compared.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Compare {
    /// Whether `-0` equals `0`. The default is `fold`.
    pub negative_zero: Option<NegativeZero>,
    /// Set it to false for output in which `{0:.2}` is just text.
    pub exact_numbers: Option<bool>,
    /// Applied in order, after those of parity.yaml.
    #[serde(default)]
    pub rules: Vec<At<Rule>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NegativeZero {
    Fold,
    Keep,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "WrittenRule")]
pub struct Rule {
    /// The lines that it applies to; all of them if `None`.
    pub lines: Option<Regex>,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub enum Action {
    Ignore,
    Replace(Regex, String),
    Json,
    Round(usize),
    Tolerance(Tolerance),
}

/// A rule has exactly one of `ignore`, `replace`, `json`, `round` and `tolerance`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WrittenRule {
    /// The lines that it applies to. `round` and `tolerance` act only on its capture groups, if it has any.
    #[serde(rename = "match", default, deserialize_with = "present")]
    lines: Option<Pattern>,
    /// Drops the line.
    #[serde(default)]
    ignore: bool,
    /// The text to replace.
    replace: Option<Pattern>,
    /// What replaces it. `$1` is the first capture group.
    with: Option<String>,
    /// Key order and spacing don't count in a line that is JSON.
    #[serde(default)]
    json: bool,
    /// Reads plain numbers as exact numbers with this many places.
    round: Option<usize>,
    /// Lets numbers differ by this much.
    tolerance: Option<Tolerance>,
}

/// A gap is excused if any one of the bounds holds.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tolerance {
    /// The largest difference.
    pub abs: Option<Bound>,
    /// The largest difference, as a share of the larger number.
    pub rel: Option<Bound>,
    /// The largest number of doubles between the two.
    pub ulps: Option<u64>,
}

impl TryFrom<WrittenRule> for Rule {
    type Error = String;

    fn try_from(rule: WrittenRule) -> Result<Self, String> {
        let replace = match (rule.replace, rule.with) {
            (Some(Pattern(pattern)), Some(with)) => Some(replacement(pattern, with)?),
            (None, None) => None,
            _ => return Err("`replace` and `with` go together".into()),
        };
        if rule.round.is_some_and(|places| places > limits::PLACES) {
            return Err(format!("`round` is past the limit of {} decimal places", limits::PLACES));
        }
        if let Some(Tolerance { abs: None, rel: None, ulps: None }) = rule.tolerance {
            return Err("a tolerance needs `abs`, `rel` or `ulps`".into());
        }
        let actions = [
            rule.ignore.then_some(Action::Ignore),
            replace,
            rule.json.then_some(Action::Json),
            rule.round.map(Action::Round),
            rule.tolerance.map(Action::Tolerance),
        ];
        let mut actions = actions.into_iter().flatten();
        match (actions.next(), actions.next()) {
            (Some(action), None) => Ok(Self { lines: rule.lines.map(|Pattern(lines)| lines), action }),
            _ => Err("a rule needs exactly one of `ignore`, `replace`, `json`, `round` and `tolerance`".into()),
        }
    }
}

/// The regex crate reads a group that doesn't exist, such as `$1x`, as empty, which would erase what was to be kept.
fn replacement(pattern: Regex, with: String) -> Result<Action, String> {
    if with.contains('\n') {
        return Err("`with` can't hold a newline".into());
    }
    let references = regex::Regex::new(r"\$(?:\$|\{([^}]*)\}|([0-9A-Za-z_]+))").expect("a valid pattern");
    for reference in references.captures_iter(&with) {
        let Some(group) = reference.get(1).or(reference.get(2)).map(|name| name.as_str()) else { continue };
        let numbered = group.parse().is_ok_and(|number: usize| number < pattern.captures_len());
        if !numbered && !pattern.capture_names().any(|name| name == Some(group)) {
            return Err(format!(
                "`replace` has no group `{group}`; write `${{1}}x` for a group before text, `$$` for `$`"
            ));
        }
    }
    Ok(Action::Replace(pattern, with))
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.is_empty() {
            return Err("the pattern is empty; one that starts with `#` needs quotes".into());
        }
        Regex::new(&text).map(Self).map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or("").trim_start_matches("error: ");
            format!("bad regular expression: {cause}")
        })
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Bound(pub BigDecimal);

impl TryFrom<String> for Bound {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let bound = decimal(&text).filter(|bound| !bound.is_negative());
        bound.map(Self).ok_or(format!("`{text}` is no tolerance; write a number such as 0.01 or 1e-9"))
    }
}

/// Reads a decimal exactly, unless it is so long or so far from 1 that sums with it would take for ever.
pub fn decimal(text: &str) -> Option<BigDecimal> {
    let number: BigDecimal = (text.len() <= limits::NUMBER_BYTES).then(|| text.parse().ok())??;
    (number.fractional_digit_count().unsigned_abs() <= limits::NUMBER_BYTES as u64).then_some(number)
}

schema!(Rule, "Rule", WrittenRule::json_schema);
schema!(Pattern, "Pattern", |_| schemars::json_schema!({ "type": "string" }));
schema!(Bound, "Bound", |_| schemars::json_schema!({ "type": ["number", "string"] }));

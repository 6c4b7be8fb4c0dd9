//! The values that one input may take, inferred from those written or given by the `fuzz:` block.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;

use compact_str::CompactString;
use indexmap::{IndexMap, IndexSet};

use super::range::ValueRange;
use crate::project::value::Value;
use crate::suite::axis::date;
use crate::suite::fuzz::{DomainOverride, DomainOverrides};
use crate::text::counted;

/// For an input that is only ever written empty.
const SPARE_ALPHABET: &str = "ab01";
/// Text may always grow this long, and so may a list whose cases give no length.
const SPARE_LENGTH: usize = 8;

#[derive(Debug)]
pub enum InputDomain {
    /// The file of a `files` case, or its stem: a new input keeps that of the case it was made from.
    Kept,
    /// Given as a list. The simplest comes first.
    Values(Vec<Value>),
    /// Given as a range.
    Range(ValueRange),
    Inferred(Box<InferredDomain>),
}

/// An input may be written as several types. A new value has the type of a written one.
#[derive(Debug)]
pub struct InferredDomain {
    /// No two are alike.
    pub written: Vec<Value>,
    /// Whether the `fuzz:` block speaks of something inside it.
    pub has_given: bool,
    pub numbers: Option<ValueRange>,
    pub dates: Option<ValueRange>,
    pub texts: Option<TextDomain>,
    pub lists: Option<ListDomain>,
    pub fields: IndexMap<CompactString, InputDomain>,
}

#[derive(Debug)]
pub struct TextDomain {
    pub alphabet: Vec<char>,
    pub longest: usize,
}

#[derive(Debug)]
pub enum ListDomain {
    /// Lists that all have one length, such as points, have a domain per place.
    Fixed(Vec<InputDomain>),
    Free {
        lengths: RangeInclusive<usize>,
        item: InputDomain,
    },
}

impl InputDomain {
    /// The domain of the input at `path`, which the cases give these `values`.
    pub fn new(path: &str, values: &[&Value], overrides: &DomainOverrides) -> Self {
        let written: Vec<&Value> = values.iter().copied().collect::<IndexSet<_>>().into_iter().collect();
        let numbers: Vec<&str> = written.iter().filter_map(|value| as_number(value)).collect();
        let lists: Vec<&[Value]> = written.iter().filter_map(|value| as_list(value)).collect();
        match overrides.iter().find(|(key, _)| key == path).map(|(_, given)| &given.value) {
            Some(DomainOverride::Values(values)) => return Self::Values(simplest_first(values)),
            // A range for a list is for its items.
            Some(DomainOverride::Range(bounds)) if lists.is_empty() => {
                return Self::Range(ValueRange::given(bounds, &numbers));
            }
            _ => {}
        }
        let texts = written.iter().filter_map(|value| as_text(value));
        let dates: Vec<_> = texts.clone().filter_map(date).collect();
        let lists = ListDomain::new(path, &lists, overrides);
        let fields = fields_of(path, &written, overrides);
        Self::Inferred(Box::new(InferredDomain {
            has_given: lists.iter().flat_map(ListDomain::items).chain(fields.values()).any(Self::has_given),
            numbers: ValueRange::of_numbers(&numbers),
            dates: ValueRange::of_dates(&dates),
            texts: TextDomain::new(&texts.filter(|text| date(text).is_none()).collect::<Vec<_>>()),
            lists,
            fields,
            written: written.into_iter().cloned().collect(),
        }))
    }

    /// Whether a written value may lie outside it, and so has to be replaced.
    pub fn has_given(&self) -> bool {
        match self {
            Self::Kept => false,
            Self::Values(_) | Self::Range(_) => true,
            Self::Inferred(inferred) => inferred.has_given,
        }
    }

    /// The value that every case gives it, if there is just one and the `fuzz:` block leaves it alone.
    pub fn only_value(&self) -> Option<&Value> {
        match self {
            Self::Inferred(inferred) if !inferred.has_given && inferred.written.len() == 1 => inferred.written.first(),
            _ => None,
        }
    }

    /// Adds each path at or under `path`, with its domain in words.
    pub fn describe(&self, path: &str, out: &mut IndexMap<String, String>) {
        let words = self.words();
        if !words.is_empty() {
            out.insert(path.into(), words);
        }
        let Self::Inferred(inferred) = self else { return };
        for (key, domain) in &inferred.fields {
            domain.describe(&inside(path, key), out);
        }
        match &inferred.lists {
            Some(ListDomain::Free { item, .. }) => item.describe(&format!("{path}[]"), out),
            Some(ListDomain::Fixed(places)) => {
                for (at, place) in places.iter().enumerate() {
                    place.describe(&format!("{path}[{at}]"), out);
                }
            }
            None => {}
        }
    }

    fn words(&self) -> String {
        let inferred = match self {
            Self::Kept => return "as written".into(),
            Self::Values(values) => return format!("{} from `fuzz`", counted(values.len() as u64, "value")),
            Self::Range(range) => return range.to_string(),
            Self::Inferred(inferred) => inferred,
        };
        let mut kinds: Vec<String> =
            inferred.numbers.iter().chain(&inferred.dates).map(ValueRange::to_string).collect();
        if let Some(TextDomain { alphabet, longest }) = &inferred.texts {
            kinds
                .push(format!("text up to {longest} long, of {}", counted(alphabet.len() as u64, "written character")));
        }
        if let Some(ListDomain::Free { lengths, .. }) = &inferred.lists {
            kinds.push(format!("lists of {} to {} items", lengths.start(), lengths.end()));
        }
        if inferred.written.iter().any(|value| matches!(value, Value::Bool(_) | Value::Keyword(_)) && !value.is_null())
        {
            kinds.push("booleans".into());
        }
        if inferred.written.iter().any(Value::is_null) {
            kinds.push("null".into());
        }
        kinds.join("; ")
    }
}

impl InferredDomain {
    /// The range that `value` belongs to, if it is a number or a date.
    pub fn range_of(&self, value: &Value) -> Option<&ValueRange> {
        match value {
            Value::Number(_) => self.numbers.as_ref(),
            Value::Text(text) => self.dates.as_ref().filter(|_| date(text).is_some()),
            _ => None,
        }
    }
}

impl TextDomain {
    fn new(written: &[&str]) -> Option<Self> {
        let longest = written.iter().map(|text| text.chars().count()).max()?;
        let letters = if longest == 0 { &[SPARE_ALPHABET] } else { written };
        let alphabet = letters.iter().flat_map(|text| text.chars()).collect::<BTreeSet<_>>().into_iter().collect();
        Some(Self { alphabet, longest: (2 * longest).max(SPARE_LENGTH) })
    }
}

impl ListDomain {
    fn new(path: &str, written: &[&[Value]], overrides: &DomainOverrides) -> Option<Self> {
        let lengths = || written.iter().map(|list| list.len());
        let shortest = lengths().min()?;
        let longest = lengths().max()?;
        let domain = |items: Vec<&Value>| InputDomain::new(path, &items, overrides);
        // Of a list that is only written empty, nothing is known but what the `fuzz:` block says.
        if longest == 0 && overrides.iter().any(|(key, _)| key == path) {
            return Some(Self::Free { lengths: 0..=SPARE_LENGTH, item: domain(Vec::new()) });
        }
        if longest == 0 || (shortest == longest && written.len() > 1) {
            let place = |at| domain(written.iter().map(|list| &list[at]).collect());
            return Some(Self::Fixed((0..longest).map(place).collect()));
        }
        let lengths = if written.len() == 1 { 1..=2 * longest } else { shortest..=longest };
        Some(Self::Free { lengths, item: domain(written.iter().copied().flatten().collect()) })
    }

    fn items(&self) -> &[InputDomain] {
        match self {
            Self::Fixed(places) => places,
            Self::Free { item, .. } => std::slice::from_ref(item),
        }
    }

    pub fn item(&self, at: usize) -> &InputDomain {
        match self {
            Self::Fixed(places) => &places[at],
            Self::Free { item, .. } => item,
        }
    }
}

/// The domain of each key of those `values` that are maps.
pub fn fields_of(path: &str, values: &[&Value], overrides: &DomainOverrides) -> IndexMap<CompactString, InputDomain> {
    let mut by_key: IndexMap<&CompactString, Vec<&Value>> = IndexMap::new();
    for value in values {
        if let Value::Map(fields) = value {
            for (key, value) in fields {
                by_key.entry(key).or_default().push(value);
            }
        }
    }
    by_key
        .into_iter()
        .map(|(key, values)| (key.clone(), InputDomain::new(&inside(path, key), &values, overrides)))
        .collect()
}

/// The path of `key` in the map at `path`, as the `fuzz:` block spells it.
pub fn inside(path: &str, key: &str) -> String {
    if path.is_empty() { key.into() } else { format!("{path}.{key}") }
}

fn simplest_first(values: &[Value]) -> Vec<Value> {
    let size = |value: &Value| match value {
        Value::Number(text) => text.parse().map_or(f64::MAX, f64::abs),
        Value::Bool(value) => f64::from(*value),
        other => other.text(Path::new("")).len() as f64,
    };
    let mut values = values.to_vec();
    values.sort_by(|one, other| size(one).total_cmp(&size(other)));
    values
}

fn as_number(value: &Value) -> Option<&str> {
    if let Value::Number(text) = value { Some(text) } else { None }
}

pub fn as_text(value: &Value) -> Option<&str> {
    if let Value::Text(text) = value { Some(text) } else { None }
}

fn as_list(value: &Value) -> Option<&[Value]> {
    if let Value::List(items) = value { Some(items) } else { None }
}

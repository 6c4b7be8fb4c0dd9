//! The values that one input may take, inferred from those written or given by the `fuzz:` block.

use std::ops::RangeInclusive;
use std::path::Path;

use compact_str::CompactString;
use indexmap::{IndexMap, IndexSet};

use super::overrides::InputPath;
use super::range::ValueRange;
use super::text::{LimitSource, SPARE_LENGTH, TextDomain};
use crate::project::value::Value;
use crate::suite::axis::date;

/// Lists that all have one length, and no more items than this, are taken for points, colours and the like.
const LONGEST_TUPLE: usize = 4;

pub type FieldDomains = IndexMap<CompactString, InputDomain>;

#[derive(Debug)]
pub enum InputDomain {
    /// A file, its stem, or a part of the op: a new input keeps that of the case it was made from.
    Kept,
    /// It makes no difference to the engines, as with a table's column of answers.
    Unread,
    /// Given as a list. The simplest comes first.
    Values(Vec<Value>),
    /// Given as a range.
    Range(ValueRange),
    Inferred(Box<InferredDomain>),
}

/// An input may be written as several types. A new value has the type of a written one.
#[derive(Debug)]
pub struct InferredDomain {
    /// Its key in a `fuzz:` block.
    pub name: String,
    pub written: IndexSet<Value>,
    /// Whether the `fuzz:` block speaks of something in it.
    pub has_given: bool,
    pub numbers: Option<ScalarDomain>,
    pub dates: Option<ScalarDomain>,
    pub texts: Option<TextDomain>,
    pub lists: Option<ListDomain>,
    pub fields: FieldDomains,
}

/// Numbers or dates.
#[derive(Debug)]
pub struct ScalarDomain {
    pub range: ValueRange,
    pub source: LimitSource,
}

#[derive(Debug)]
pub enum ListDomain {
    /// A domain per place.
    Fixed(Vec<InputDomain>),
    Free(FreeLists),
}

#[derive(Debug)]
pub struct FreeLists {
    pub lengths: RangeInclusive<usize>,
    pub source: LimitSource,
    /// The lengths of the first ring, which has some room if only one list is written.
    pub drawn_lengths: RangeInclusive<usize>,
    pub item: InputDomain,
}

impl InputDomain {
    /// The domain of the input at `path`, which the cases give these `values`.
    pub fn new(path: &InputPath, values: &[&Value]) -> Self {
        if let Some(values) = path.values() {
            return Self::Values(simplest_first(values));
        }
        let written: IndexSet<&Value> = values.iter().copied().collect();
        let numbers: Vec<&str> = written.iter().filter_map(|value| as_number(value)).collect();
        let lists: Vec<&[Value]> = written.iter().filter_map(|value| as_list(value)).collect();
        let given = path.range().map(|bounds| ValueRange::given(bounds, &numbers));
        // A range for a list is for its items.
        if let Some(range) = given.clone().filter(|_| lists.is_empty()) {
            return Self::Range(range);
        }
        let texts = written.iter().filter_map(|value| as_text(value));
        let dates: Vec<_> = texts.clone().filter_map(date).collect();
        let scalars = |examples: Option<ValueRange>| {
            let examples = ScalarDomain { range: examples?, source: LimitSource::Examples };
            Some(given.clone().map_or(examples, |range| ScalarDomain { range, source: LimitSource::FuzzBlock }))
        };
        let texts = TextDomain::new(path, &texts.filter(|text| date(text).is_none()).collect::<Vec<_>>());
        let lists = ListDomain::new(path, &lists);
        let by_key = values_by_key(written.iter().copied());
        let fields: FieldDomains =
            by_key.into_iter().map(|(key, values)| (key.clone(), Self::new(&path.field(key), &values))).collect();
        Self::Inferred(Box::new(InferredDomain {
            name: path.name.clone(),
            has_given: texts.iter().any(TextDomain::has_given)
                || lists.iter().any(ListDomain::has_given)
                || fields.values().any(Self::has_given),
            numbers: scalars(ValueRange::of_numbers(&numbers)),
            dates: scalars(ValueRange::of_dates(&dates)),
            texts,
            lists,
            fields,
            written: written.into_iter().cloned().collect(),
        }))
    }

    /// Whether a written value may lie outside it, and so has to be replaced.
    pub fn has_given(&self) -> bool {
        match self {
            Self::Kept | Self::Unread => false,
            Self::Values(_) | Self::Range(_) => true,
            Self::Inferred(inferred) => inferred.has_given,
        }
    }

    pub fn is_varied(&self) -> bool {
        !matches!(self, Self::Kept | Self::Unread)
    }

    /// The value that every case gives it, if there is just one and the `fuzz:` block leaves it alone.
    pub fn only_value(&self) -> Option<&Value> {
        match self {
            Self::Inferred(inferred) if !inferred.has_given && inferred.written.len() == 1 => inferred.written.first(),
            _ => None,
        }
    }
}

impl InferredDomain {
    /// The domain that `value` belongs to, if it is a number or a date.
    pub fn scalars_of(&self, value: &Value) -> Option<&ScalarDomain> {
        match value {
            Value::Number(_) => self.numbers.as_ref(),
            Value::Text(text) => self.dates.as_ref().filter(|_| date(text).is_some()),
            _ => None,
        }
    }

    /// The domain of each of the parts of `value`, with that part.
    pub fn parts_of<'v>(&self, value: &'v Value) -> Vec<(&InputDomain, &'v Value)> {
        match (value, &self.lists) {
            (Value::List(items), Some(lists)) => {
                items.iter().enumerate().map(|(at, it)| (lists.item(at), it)).collect()
            }
            (Value::Map(fields), _) => fields.iter().map(|(key, value)| (&self.fields[key], value)).collect(),
            _ => Vec::new(),
        }
    }
}

impl ScalarDomain {
    /// The values of the first ring.
    pub fn drawn(&self) -> ValueRange {
        if self.source == LimitSource::Examples { self.range.with_room() } else { self.range.clone() }
    }
}

impl ListDomain {
    fn new(path: &InputPath, written: &[&[Value]]) -> Option<Self> {
        let lengths = || written.iter().map(|list| list.len());
        let shortest = lengths().min()?;
        let longest = lengths().max()?;
        // Of a list that is only written empty, nothing is known but what the `fuzz:` block says.
        if longest == 0 && !InputDomain::new(&path.item(), &[]).has_given() {
            return Some(Self::Fixed(Vec::new()));
        }
        let given = path.length();
        if given.is_none() && are_tuples(written) {
            let place = |at| InputDomain::new(&path.place(at), &written.iter().map(|it| &it[at]).collect::<Vec<_>>());
            return Some(Self::Fixed((0..longest).map(place).collect()));
        }
        let item = InputDomain::new(&path.item(), &written.iter().copied().flatten().collect::<Vec<_>>());
        let source = if given.is_some() { LimitSource::FuzzBlock } else { LimitSource::Examples };
        let (lengths, drawn_lengths) = match given {
            Some(lengths) => (lengths.clone(), lengths),
            None if longest == 0 => (0..=SPARE_LENGTH, 0..=SPARE_LENGTH),
            None if written.len() == 1 => (1..=longest, 1..=2 * longest),
            None => (shortest..=longest, shortest..=longest),
        };
        Some(Self::Free(FreeLists { lengths, source, drawn_lengths, item }))
    }

    fn has_given(&self) -> bool {
        match self {
            Self::Fixed(places) => places.iter().any(InputDomain::has_given),
            Self::Free(free) => free.source == LimitSource::FuzzBlock || free.item.has_given(),
        }
    }

    pub fn item(&self, at: usize) -> &InputDomain {
        match self {
            Self::Fixed(places) => &places[at],
            Self::Free(free) => &free.item,
        }
    }
}

/// Whether each place of these lists seems to have a meaning of its own.
fn are_tuples(written: &[&[Value]]) -> bool {
    let first = written[0];
    let has_several_types = first.iter().any(|item| std::mem::discriminant(item) != std::mem::discriminant(&first[0]));
    let has_one_length = written.len() > 1 && written.iter().all(|list| list.len() == first.len());
    has_one_length && (first.len() <= LONGEST_TUPLE || has_several_types)
}

/// The values of each key of those `values` that are maps.
pub fn values_by_key<'a>(values: impl Iterator<Item = &'a Value>) -> IndexMap<&'a CompactString, Vec<&'a Value>> {
    let mut by_key: IndexMap<_, Vec<_>> = IndexMap::new();
    for value in values {
        if let Value::Map(fields) = value {
            for (key, value) in fields {
                by_key.entry(key).or_default().push(value);
            }
        }
    }
    by_key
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

pub fn as_number(value: &Value) -> Option<&str> {
    if let Value::Number(text) = value { Some(text) } else { None }
}

pub fn as_text(value: &Value) -> Option<&str> {
    if let Value::Text(text) = value { Some(text) } else { None }
}

fn as_list(value: &Value) -> Option<&[Value]> {
    if let Value::List(items) = value { Some(items) } else { None }
}

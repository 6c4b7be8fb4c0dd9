//! The values that one input may take, inferred from those written or given by the `fuzz:` block.

use std::ops::RangeInclusive;
use std::path::Path;

use compact_str::CompactString;
use indexmap::{IndexMap, IndexSet};

use super::lengths::LengthDomain;
use super::overrides::InputPath;
use super::range::ValueRange;
use super::scalars::{ScalarDomain, ScalarLimit};
use super::text::{SPARE_LENGTH, TextDomain};
use crate::project::value::Value;
use crate::suite::axis::date;
use crate::suite::fuzz::FuzzBounds;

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

#[derive(Debug)]
pub enum ListDomain {
    /// A domain per place.
    Fixed(Vec<InputDomain>),
    Free(FreeLists),
}

#[derive(Debug)]
pub struct FreeLists {
    pub lengths: LengthDomain,
    /// The lengths of the first ring, which has some room if only one list is written.
    pub drawn_lengths: RangeInclusive<usize>,
    pub item: InputDomain,
}

impl InputDomain {
    /// The domain of the input at `path`, which the cases give these `values`.
    pub fn new(path: &InputPath, values: &[&Value]) -> Self {
        if let Some(listed) = path.values(|listed| have_a_form_in_common(listed, values)) {
            return Self::Values(simplest_first(listed));
        }
        let written: IndexSet<&Value> = values.iter().copied().collect();
        let lists: Vec<&[Value]> = written.iter().filter_map(|value| as_list(value)).collect();
        let (numbers, dates) = scalar_domains(path, &written);
        let given = given_range(&numbers, &dates);
        let has_range = given.is_some();
        // A range takes the place of every other type, unless it is also for a list's items.
        if let Some(given) = given.filter(|_| lists.is_empty()) {
            return Self::Inferred(Box::new(InferredDomain::of_range(path, given.clone(), &written)));
        }
        let texts = written.iter().filter_map(|value| as_text(value));
        let texts = TextDomain::new(path, &texts.filter(|text| date(text).is_none()).collect::<Vec<_>>());
        let lists = ListDomain::new(path, &lists);
        let by_key = values_by_key(written.iter().copied());
        let fields: FieldDomains =
            by_key.into_iter().map(|(key, values)| (key.clone(), Self::new(&path.field(key), &values))).collect();
        Self::Inferred(Box::new(InferredDomain {
            name: path.name.clone(),
            has_given: has_range
                || texts.iter().any(TextDomain::has_given)
                || lists.iter().any(ListDomain::has_given)
                || fields.values().any(Self::has_given),
            numbers,
            dates,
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
            Self::Values(_) => true,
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

    /// It and all its parts, as far as they are inferred.
    pub fn inferred_parts(&self) -> Vec<&InferredDomain> {
        let Self::Inferred(domain) = self else { return Vec::new() };
        let items = match &domain.lists {
            Some(ListDomain::Fixed(places)) => &places[..],
            Some(ListDomain::Free(free)) => std::slice::from_ref(&free.item),
            None => &[],
        };
        let mut parts = vec![&**domain];
        parts.extend(items.iter().chain(domain.fields.values()).flat_map(Self::inferred_parts));
        parts
    }
}

impl InferredDomain {
    fn of_range(path: &InputPath, scalars: ScalarDomain, written: &IndexSet<&Value>) -> Self {
        let mut written: IndexSet<Value> = written.iter().copied().filter(|it| scalars.allows(it)).cloned().collect();
        written.extend(scalars.range.ends());
        let (numbers, dates) = if scalars.range.is_of_dates() { (None, Some(scalars)) } else { (Some(scalars), None) };
        let name = path.name.clone();
        Self { name, written, has_given: true, numbers, dates, texts: None, lists: None, fields: FieldDomains::new() }
    }

    /// The range that `value` must keep, if the `fuzz:` block gives one.
    pub fn given_range_for(&self, value: &Value) -> Option<&ScalarDomain> {
        let given = given_range(&self.numbers, &self.dates)?;
        let is_its_own = self.scalars_of(value).is_some_and(|own| std::ptr::eq(own, given));
        (is_its_own || self.lists.is_none()).then_some(given)
    }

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

/// The domains of the numbers and of the dates. A range only holds for its own type, or where no case shows a type.
fn scalar_domains(path: &InputPath, written: &IndexSet<&Value>) -> (Option<ScalarDomain>, Option<ScalarDomain>) {
    let numbers: Vec<&str> = written.iter().filter_map(|value| as_number(value)).collect();
    let dates: Vec<_> = written.iter().filter_map(|value| date(as_text(value)?)).collect();
    let has_no_type = written.iter().all(|value| value.is_null());
    let given =
        path.range(|bounds| has_no_type || if bounds.is_of_dates() { !dates.is_empty() } else { !numbers.is_empty() });
    let domain = |examples: Option<ValueRange>, given: Option<&FuzzBounds>| match given {
        Some(bounds) => Some(ScalarDomain::given(bounds, examples.as_ref(), &numbers)),
        None => examples.map(ScalarDomain::of_examples),
    };
    (
        domain(ValueRange::of_numbers(&numbers), given.filter(|bounds| !bounds.is_of_dates())),
        domain(ValueRange::of_dates(&dates), given.filter(|bounds| bounds.is_of_dates())),
    )
}

/// The one of the two that the `fuzz:` block bounds.
fn given_range<'a>(numbers: &'a Option<ScalarDomain>, dates: &'a Option<ScalarDomain>) -> Option<&'a ScalarDomain> {
    numbers.iter().chain(dates).find(|scalars| scalars.limit != ScalarLimit::Free)
}

/// Whether both have a list, a map or a plain value. A null shows no form, and so fits any.
fn have_a_form_in_common(listed: &[Value], written: &[&Value]) -> bool {
    let form = |value: &Value| matches!(value, Value::List(_) | Value::Map(_)).then(|| std::mem::discriminant(value));
    let listed: Vec<_> = listed.iter().filter(|value| !value.is_null()).map(form).collect();
    let written: Vec<_> = written.iter().filter(|value| !value.is_null()).map(|value| form(value)).collect();
    listed.is_empty() || written.is_empty() || listed.iter().any(|form| written.contains(form))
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
        let (examples, with_room) = match written {
            _ if longest == 0 => (0..=SPARE_LENGTH, 0..=SPARE_LENGTH),
            [_] => (1..=longest, 1..=2 * longest),
            _ => (shortest..=longest, shortest..=longest),
        };
        let lengths = LengthDomain::new(examples, given);
        let drawn_lengths = if given.is_some() { lengths.usual.clone() } else { with_room };
        Some(Self::Free(FreeLists { lengths, drawn_lengths, item }))
    }

    fn has_given(&self) -> bool {
        match self {
            Self::Fixed(places) => places.iter().any(InputDomain::has_given),
            Self::Free(free) => free.lengths.bound.is_some() || free.item.has_given(),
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

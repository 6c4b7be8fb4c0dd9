//! The values to try in place of one that is being shrunk. None crosses the `fuzz:` block's bounds.

use std::ops::Range;

use bigdecimal::{BigDecimal, RoundingMode, Signed};

use super::domain::{InferredDomain, InputDomain, ListDomain, as_number, as_text};
use super::outside::{Departure, Excursion, own_excursion, quantity};
use super::scalars::ScalarDomain;
use super::text::TextDomain;
use crate::project::rules::decimal;
use crate::project::value::{Fields, Value, is_wide_integer};

/// How many of the written values are tried.
const WRITTEN_TRIED: usize = 4;
/// A number outside the examples is shrunk to its very edge up to this size. A larger one only goes to a round number,
/// since each bit of it would cost some tries.
const LARGEST_EXACT: f64 = 65_536.0;
/// A decimal with more places than this is only cut to this many or fewer.
const MOST_PLACES: i64 = 20;
const ROUND_SIZES: &str = "1 2 10 16 32 64 100 128 256 1000 10000 32768 65536 1000000 16777216 100000000 2147483647 \
    2147483648 4294967296 1000000000000 1000000000000000 9007199254740992 9007199254740993 10000000000000000 \
    9223372036854775807 9223372036854775808 10000000000000000000 18446744073709551616 1000000000000000000000";
const HUGE_SIZES: &str = "1e39 1e100 1e200 1e300";
const TINY_SIZES: &str = "0.5 0.1 0.01 0.001 0.0001 0.00001 0.0000001 0.0000000001 1e-17 1e-46 1e-200 1e-300";

type Candidates<'a> = Box<dyn Iterator<Item = Value> + 'a>;

/// Values of `domain` that are simpler than `value`, the boldest first.
pub fn simpler<'a>(domain: &'a InputDomain, value: &'a Value) -> Candidates<'a> {
    match domain {
        InputDomain::Kept | InputDomain::Unread => Box::new(std::iter::empty()),
        InputDomain::Values(values) => Box::new(values.iter().take_while(move |other| *other != value).cloned()),
        InputDomain::Inferred(inferred) => {
            // A setting goes back to what is written and stays there. At zero it would often meet some other fault.
            if domain.only_value() == Some(value) && inferred.parts_of(value).is_empty() && as_text(value).is_none() {
                return Box::new(std::iter::empty());
            }
            let excursion = own_excursion(inferred, value);
            let may_go_back = excursion.is_some() && !inferred.has_given;
            let back = inferred.written.iter().take(if may_go_back { WRITTEN_TRIED } else { 0 }).cloned();
            Box::new(back.chain(simpler_inferred(inferred, value, excursion)))
        }
    }
}

fn simpler_inferred<'a>(domain: &'a InferredDomain, value: &'a Value, excursion: Option<Excursion>) -> Candidates<'a> {
    if let Some(scalars) = domain.scalars_of(value) {
        return Box::new(match excursion {
            Some(excursion) => nearer_scalars(scalars, excursion).into_iter(),
            None => scalars.range.simpler(value).into_iter(),
        });
    }
    match (value, &domain.texts, &domain.lists) {
        (Value::Bool(true), ..) => Box::new(std::iter::once(Value::Bool(false))),
        (Value::Text(text), Some(texts), _) => shorter_texts(domain, texts, text),
        (Value::List(items), _, Some(lists)) => simpler_lists(lists, items),
        (Value::Map(fields), ..) => simpler_maps(domain, fields),
        _ => Box::new(std::iter::empty()),
    }
}

/// For a number or date outside the examples.
fn nearer_scalars(scalars: &ScalarDomain, Excursion { domain, value, departure, size }: Excursion) -> Vec<Value> {
    let range = &scalars.range;
    let mut candidates = Vec::from(range.ends());
    let sizes = match departure {
        Departure::Zero => return candidates,
        Departure::Finer => {
            candidates.extend(range.simpler(value));
            candidates.extend(with_fewer_places(value).into_iter().filter(|new| scalars.is_between_ends(new)));
            return candidates;
        }
        Departure::Earlier => {
            let [first, _] = range.neighbours();
            candidates.push(first);
            return candidates;
        }
        Departure::Larger | Departure::Negative | Departure::Lower if range.is_of_integers() => [ROUND_SIZES, ""],
        Departure::Larger | Departure::Negative | Departure::Lower => [ROUND_SIZES, HUGE_SIZES],
        Departure::Smaller if size > 1.0 => [TINY_SIZES, ""],
        _ => ["", ""],
    };
    let now = quantity(value);
    let sign = if now < 0.0 { "-" } else { "" };
    let is_wide = |value: &Value| matches!(value, Value::Number(text) if is_wide_integer(text));
    for round in sizes.into_iter().flat_map(str::split_whitespace) {
        let round = range.spell(&format!("{sign}{round}"));
        let has_passed = match departure {
            Departure::Smaller => quantity(&round).abs() <= now.abs(),
            _ => quantity(&round).abs() > now.abs() || (is_wide(&round) && !is_wide(value)),
        };
        if has_passed || round == *value {
            break;
        }
        candidates.extend(Some(round).filter(|round| !range.contains(round)));
    }
    let wider = range.reaching(value).filter(|wider| wider.contains(value));
    if let Some(wider) = wider.filter(|_| range.is_of_dates() || now.abs() <= LARGEST_EXACT) {
        candidates.extend(wider.simpler(value));
    }
    candidates.retain(|new| scalars.allows(new));
    // On another side of the examples it would often meet some other fault.
    candidates.retain(|new| own_excursion(domain, new).is_none_or(|other| other.departure == departure));
    candidates
}

/// For each number of places up to that of `value`, one unit of the last place, and `value` cut off there.
fn with_fewer_places(value: &Value) -> Vec<Value> {
    let Some(number) = as_number(value).and_then(decimal) else { return Vec::new() };
    let mut candidates = Vec::new();
    for places in 1..=number.normalized().fractional_digit_count().min(MOST_PLACES) {
        let cut = number.with_scale_round(places, RoundingMode::Down).normalized();
        let unit = BigDecimal::new(1.into(), places) * number.signum();
        if unit == number {
            break;
        }
        candidates.push(unit);
        candidates.extend(Some(cut).filter(|cut| cut.fractional_digit_count() > 0 && *cut != number));
    }
    candidates.iter().map(|number| Value::Number(number.to_plain_string().into())).collect()
}

fn simpler_maps<'a>(domain: &'a InferredDomain, fields: &'a Fields) -> Candidates<'a> {
    Box::new(fields.iter().enumerate().flat_map(move |(at, (key, old))| {
        let with_value = move |new| Value::Map(spliced(fields, at..at + 1, [(key.clone(), new)]));
        simpler(&domain.fields[key], old).map(with_value)
    }))
}

fn shorter_texts<'a>(domain: &'a InferredDomain, texts: &'a TextDomain, text: &'a str) -> Candidates<'a> {
    let letters: Vec<char> = text.chars().collect();
    let cut = cuts(letters.len()).map(move |gone| spliced(&letters, gone, []));
    let written = domain.written.iter().filter_map(as_text).take(WRITTEN_TRIED).map(|other| other.chars().collect());
    let is_allowed = move |new: &str| {
        let is_usual = !new.is_empty() || texts.lengths.shortest() == 0;
        new.len() < text.len() && is_usual
    };
    Box::new(cut.chain(written).map(|letters| texts.fit(letters)).filter(move |new| is_allowed(new)).map(Value::Text))
}

fn simpler_lists<'a>(lists: &'a ListDomain, items: &'a [Value]) -> Candidates<'a> {
    let may_lose = move |gone: &Range<usize>| match lists {
        ListDomain::Free(free) => items.len() - gone.len() >= free.lengths.shortest(),
        ListDomain::Fixed(_) => false,
    };
    let shorter = cuts(items.len()).filter(may_lose).map(|gone| spliced(items, gone, []));
    let plainer = (0..items.len())
        .flat_map(move |at| simpler(lists.item(at), &items[at]).map(move |new| spliced(items, at..at + 1, [new])));
    Box::new(shorter.chain(plainer).map(Value::List))
}

/// The stretches to try taking out of `length` parts: all of them, then each half, and so on down to each one.
fn cuts(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors((length > 0).then_some(length), |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.flat_map(move |size| (0..length).step_by(size).map(move |start| start..length.min(start + size)))
}

fn spliced<T: Clone>(parts: &[T], gone: Range<usize>, new: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut parts = parts.to_vec();
    parts.splice(gone, new);
    parts
}

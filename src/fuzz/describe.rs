//! Domains in words.

use std::ops::RangeInclusive;

use indexmap::IndexMap;

use super::domain::{InferredDomain, InputDomain, ListDomain};
use super::scalars::ScalarLimit;
use super::text::LimitSource;
use crate::project::value::Value;
use crate::text::counted;

/// Adds each path at or under `path`, with the values of its first ring in words.
pub fn describe(domain: &InputDomain, path: &str, out: &mut IndexMap<String, String>) {
    let words = match domain {
        InputDomain::Kept => "as written".into(),
        InputDomain::Unread => "as written, since no engine reads it".into(),
        InputDomain::Values(values) => format!("{} from `fuzz`", counted(values.len() as u64, "value")),
        InputDomain::Inferred(inferred) => kinds(inferred).join("; "),
    };
    if !words.is_empty() {
        out.insert(path.into(), words);
    }
    let InputDomain::Inferred(inferred) = domain else { return };
    for (key, domain) in &inferred.fields {
        describe(domain, &format!("{path}.{key}"), out);
    }
    match &inferred.lists {
        Some(ListDomain::Free(free)) => describe(&free.item, &format!("{path}[]"), out),
        Some(ListDomain::Fixed(places)) => {
            for (at, place) in places.iter().enumerate() {
                describe(place, &format!("{path}[{at}]"), out);
            }
        }
        None => {}
    }
}

fn kinds(domain: &InferredDomain) -> Vec<String> {
    let mut kinds = Vec::new();
    for scalars in domain.numbers.iter().chain(&domain.dates) {
        let drawn = scalars.drawn();
        kinds.push(match scalars.limit {
            ScalarLimit::Free => drawn.to_string(),
            ScalarLimit::LowEnd => format!("{drawn}, and never below"),
            ScalarLimit::HighEnd => format!("{drawn}, and never above"),
            ScalarLimit::BothEnds | ScalarLimit::Steps => format!("only {drawn}"),
        });
    }
    if let Some(texts) = &domain.texts {
        let length = match texts.lengths.bound {
            None => format!("up to {} long", texts.longest_edit()),
            Some(_) if texts.lengths.is_closed() => format!("only {} long", span(&texts.lengths.usual)),
            Some(bound) => format!("{} long and never shorter", span(&(bound.from..=texts.longest_edit()))),
        };
        let letters = match texts.alphabet_source {
            LimitSource::Examples => counted(texts.alphabet.len() as u64, "written character"),
            LimitSource::FuzzBlock => format!("only {}", counted(texts.alphabet.len() as u64, "character")),
        };
        kinds.push(format!("text {length}, of {letters}"));
    }
    kinds.extend(domain.lists.iter().map(lists));
    if domain.written.iter().any(|value| matches!(value, Value::Bool(_) | Value::Keyword(_)) && !value.is_null()) {
        kinds.push("booleans".into());
    }
    if domain.written.iter().any(Value::is_null) {
        kinds.push("null".into());
    }
    kinds
}

fn lists(domain: &ListDomain) -> String {
    let free = match domain {
        ListDomain::Free(free) => free,
        ListDomain::Fixed(places) if places.is_empty() => {
            return "always an empty list; to fill it, bound its items in `fuzz`".into();
        }
        ListDomain::Fixed(places) => {
            let items = counted(places.len() as u64, "item");
            return format!("always {items}, like a point; `length: {{ from: 0 }}` in `fuzz` frees the length");
        }
    };
    let noun = if free.drawn_lengths == (1..=1) { "item" } else { "items" };
    let lists = format!("lists of {} {noun}", span(&free.drawn_lengths));
    match free.lengths.bound {
        Some(_) if free.lengths.is_closed() => format!("only {lists}"),
        Some(bound) if bound.from > 0 => format!("{lists}, and never shorter"),
        _ => lists,
    }
}

fn span(lengths: &RangeInclusive<usize>) -> String {
    if lengths.start() == lengths.end() {
        return lengths.start().to_string();
    }
    format!("{} to {}", lengths.start(), lengths.end())
}

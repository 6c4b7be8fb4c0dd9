//! Domains in words.

use indexmap::IndexMap;

use super::domain::{InferredDomain, InputDomain, ListDomain};
use super::text::LimitSource;
use crate::project::value::Value;
use crate::text::counted;

/// Adds each path at or under `path`, with the values of its first ring in words.
pub fn describe(domain: &InputDomain, path: &str, out: &mut IndexMap<String, String>) {
    let words = match domain {
        InputDomain::Kept => "as written".into(),
        InputDomain::Unread => "as written, since no engine reads it".into(),
        InputDomain::Values(values) => format!("{} from `fuzz`", counted(values.len() as u64, "value")),
        InputDomain::Range(range) => format!("only {range}"),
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
    let only = |source| if source == LimitSource::FuzzBlock { "only " } else { "" };
    let mut kinds = Vec::new();
    for scalars in domain.numbers.iter().chain(&domain.dates) {
        kinds.push(format!("{}{}", only(scalars.source), scalars.drawn()));
    }
    if let Some(texts) = &domain.texts {
        let length = match texts.lengths_source {
            LimitSource::Examples => format!("up to {}", texts.longest_edit()),
            LimitSource::FuzzBlock => format!("only {} to {}", texts.lengths.start(), texts.lengths.end()),
        };
        let letters = match texts.alphabet_source {
            LimitSource::Examples => counted(texts.alphabet.len() as u64, "written character"),
            LimitSource::FuzzBlock => format!("only {}", counted(texts.alphabet.len() as u64, "character")),
        };
        kinds.push(format!("text {length} long, of {letters}"));
    }
    if let Some(ListDomain::Free(free)) = &domain.lists {
        let lengths = &free.drawn_lengths;
        kinds.push(format!("{}lists of {} to {} items", only(free.source), lengths.start(), lengths.end()));
    }
    if domain.written.iter().any(|value| matches!(value, Value::Bool(_) | Value::Keyword(_)) && !value.is_null()) {
        kinds.push("booleans".into());
    }
    if domain.written.iter().any(Value::is_null) {
        kinds.push("null".into());
    }
    kinds
}

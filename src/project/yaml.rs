//! Reads YAML into types, keeping each scalar's text and each value's place.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;

use compact_str::CompactString;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{NonFiniteFloatPolicy, Options, Spanned};

use super::document::{At, Document, Span, span_of};
use super::value::{Fields, Value};
use super::yaml_error::explain;
use crate::error::Result;
use crate::limits;

thread_local! {
    /// The text being parsed. Serde hands over numbers already converted, and offers no other way back to it.
    static SOURCE: RefCell<Arc<str>> = RefCell::default();
}

pub fn parse<T: DeserializeOwned>(document: &Document) -> Result<T> {
    SOURCE.set(document.text.clone());
    let parsed = serde_saphyr::from_str_with_options(&document.text, options());
    SOURCE.take();
    parsed.map_err(|error| explain(&error, document))
}

/// The library's defaults refuse large honest suites, so the size of the expanded file is the guard.
fn options() -> Options {
    let mut options = Options::default();
    options.strict_booleans = true;
    options.null_as_string = true;
    options.reject_unsupported_tags = true;
    options.with_snippet = false;
    options.non_finite_float_policy = NonFiniteFloatPolicy::PassThrough;
    options.alias_limits.max_total_replayed_events = limits::YAML_VALUES;
    let budget = options.budget.get_or_insert_default();
    budget.max_nodes = limits::YAML_VALUES;
    budget.max_events = usize::MAX;
    budget.max_aliases = usize::MAX;
    budget.max_anchors = usize::MAX;
    budget.max_merge_keys = usize::MAX;
    budget.max_recorded_anchor_events = limits::ANCHORED_VALUES;
    budget.max_total_scalar_bytes = limits::YAML_BYTES;
    budget.max_depth = limits::NESTING;
    budget.enforce_alias_anchor_ratio = false;
    options
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for At<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let Spanned { value, referenced, .. } = Spanned::deserialize(deserializer)?;
        Ok(Self { value, span: span_of(referenced, "") })
    }
}

impl<T: JsonSchema> JsonSchema for At<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// A YAML node of any shape. Unlike an untagged enum, it keeps scalars' text and errors' places.
pub enum Node<List, Map> {
    Scalar(Value),
    List(List),
    Map(Map),
}

impl<'de, List: Deserialize<'de>, Map: Deserialize<'de>> Deserialize<'de> for Node<List, Map> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let Spanned { value: MaybeNode(node), defined, .. } = Spanned::deserialize(deserializer)?;
        if let Some(node) = node {
            return Ok(node);
        }
        let as_written = SOURCE.with_borrow(|source| scalar_at(source, span_of(defined, "")));
        as_written.map(Self::Scalar).map_err(de::Error::custom)
    }
}

/// The scalar that is written at `span`. YAML reads some mistakes as a key whose value is null, and those are refused.
fn scalar_at(source: &str, span: Span) -> std::result::Result<Value, &'static str> {
    let (before, from) = source.split_at_checked(span.start as usize).unwrap_or_default();
    let written = from.get(..span.len as usize).unwrap_or("");
    if written.is_empty() {
        if from.starts_with([',', '}']) && !before.trim_end().ends_with(':') {
            return Err(
                "the key before this has no value; put a space after its `:`, or quote text that holds a comma",
            );
        }
        let after_colon = from.trim_start_matches([':', ' ']);
        if after_colon.strip_prefix('#').is_some_and(|comment| comment.starts_with(char::is_alphanumeric)) {
            return Err("`#` starts a comment, so this key has no value; put the value in quotes");
        }
    }
    // A tag, as in `!!int "5"`, lets a quoted scalar be converted.
    Ok(Value::from_yaml(written.trim_matches(['"', '\''])))
}

/// For an optional key that would seem to be absent if its value were `null` or nothing.
pub fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(value: D) -> std::result::Result<Option<T>, D::Error> {
    T::deserialize(value).map(Some)
}

/// A node, or `None` for a scalar whose text the library has converted away.
struct MaybeNode<List, Map>(Option<Node<List, Map>>);

impl<'de, List: Deserialize<'de>, Map: Deserialize<'de>> Deserialize<'de> for MaybeNode<List, Map> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(Self(None))
    }
}

macro_rules! visit_converted {
    ($($method:ident($($kind:ty)?)),*) => {$(
        fn $method<E: de::Error>(self $(, _: $kind)?) -> std::result::Result<Self, E> {
            Ok(Self(None))
        }
    )*};
}

impl<'de, List: Deserialize<'de>, Map: Deserialize<'de>> Visitor<'de> for MaybeNode<List, Map> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    visit_converted!(visit_unit(), visit_bool(bool), visit_f64(f64));
    visit_converted!(visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128));

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<Self, E> {
        Ok(Self(Some(Node::Scalar(Value::Text(text.into())))))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> std::result::Result<Self, A::Error> {
        List::deserialize(SeqAccessDeserializer::new(list)).map(|list| Self(Some(Node::List(list))))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> std::result::Result<Self, A::Error> {
        Map::deserialize(MapAccessDeserializer::new(map)).map(|map| Self(Some(Node::Map(map))))
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Ok(match Node::<Vec<Self>, Pairs<Self>>::deserialize(deserializer)? {
            Node::Scalar(value) => value,
            Node::List(items) => Self::List(items),
            Node::Map(Pairs(fields)) => Self::Map(fields),
        })
    }
}

/// A map, in the order written.
#[derive(Clone, Debug)]
pub struct Pairs<T>(pub Vec<(CompactString, T)>);

impl<T> Default for Pairs<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl From<Pairs<Value>> for Fields {
    fn from(Pairs(mut fields): Pairs<Value>) -> Self {
        fields.shrink_to_fit();
        fields
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pairs<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Pairs<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}

/// One text, or a list of them.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(try_from = "Value")]
pub struct Texts(pub Vec<String>);

impl TryFrom<Value> for Texts {
    type Error = String;

    fn try_from(value: Value) -> std::result::Result<Self, String> {
        match value {
            Value::List(items) => items.iter().map(Value::scalar_text).collect::<std::result::Result<_, _>>().map(Self),
            one => Ok(Self(vec![one.scalar_text()?])),
        }
    }
}

/// Gives a type that is read by hand its JSON Schema.
macro_rules! schema {
    ($type:ty, $name:literal, $($schema:tt)+) => {
        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                $name.into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let describe: fn(&mut schemars::SchemaGenerator) -> schemars::Schema = $($schema)+;
                describe(generator)
            }
        }
    };
}
pub(crate) use schema;

schema!(Value, "Value", |_| schemars::json_schema!({}));
schema!(Pairs<Value>, "Input", |_| schemars::json_schema!({ "type": "object" }));
schema!(Texts, "Texts", |_| schemars::json_schema!({
    "type": ["string", "number", "boolean", "array"],
    "items": { "type": ["string", "number", "boolean", "null"] }
}));

//! A setting that is either the same for every op, or given op by op.

use serde::Deserialize;
use serde::de::Error as _;

use super::call::CallExpression;
use super::command::Command;
use super::document::At;
use super::template::Template;
use super::value::Value;
use super::yaml::{Node, Pairs, Texts, schema};
use crate::error::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub enum ByOp<T> {
    All(T),
    Each(Vec<(String, T)>),
}

impl<'de, T: TryFrom<Value, Error = String>> Deserialize<'de> for ByOp<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let read = |value| T::try_from(value).map_err(D::Error::custom);
        match Node::<Vec<Value>, Pairs<Value>>::deserialize(deserializer)? {
            Node::Scalar(Value::Null(_)) => Err(D::Error::custom("this key has no value")),
            Node::Scalar(one) => read(one).map(Self::All),
            Node::List(words) => read(Value::List(words)).map(Self::All),
            Node::Map(Pairs(ops)) if ops.is_empty() => Err(D::Error::custom("this map names no op")),
            Node::Map(Pairs(ops)) => {
                let mut settings = Vec::new();
                for (op, value) in ops {
                    if matches!(value, Value::Null(_)) {
                        return Err(D::Error::custom(format!("the op `{op}` has no value")));
                    }
                    settings.push((op.into(), read(value)?));
                }
                Ok(Self::Each(settings))
            }
        }
    }
}

impl<T> ByOp<T> {
    pub fn get(&self, op: &str) -> Option<&T> {
        match self {
            Self::All(setting) => Some(setting),
            Self::Each(ops) => ops.iter().find(|(name, _)| name == op).map(|(_, setting)| setting),
        }
    }

    /// The ops that it names.
    pub fn ops(&self) -> Vec<&str> {
        match self {
            Self::All(_) => Vec::new(),
            Self::Each(ops) => ops.iter().map(|(op, _)| op.as_str()).collect(),
        }
    }

    pub fn settings(&self) -> Vec<&T> {
        match self {
            Self::All(setting) => vec![setting],
            Self::Each(ops) => ops.iter().map(|(_, setting)| setting).collect(),
        }
    }

    pub fn try_map<U>(&self, convert: impl Fn(&T) -> Result<U>) -> Result<ByOp<U>> {
        Ok(match self {
            Self::All(setting) => ByOp::All(convert(setting)?),
            Self::Each(ops) => {
                let convert_op = |(op, setting): &(String, T)| Ok((op.clone(), convert(setting)?));
                ByOp::Each(ops.iter().map(convert_op).collect::<Result<_>>()?)
            }
        })
    }
}

impl<T> At<ByOp<T>> {
    /// The setting for `op`. `key` names it in the error.
    pub fn require(&self, key: &str, op: &str) -> Result<&T> {
        self.get(op).ok_or_else(|| {
            Error::new(format!("`{key}` has nothing for the op `{op}`"))
                .help("add it, or leave this engine out of the suite's `engines`")
        })
    }
}

schema!(ByOp<CallExpression>, "CallByOp", by_op::<CallExpression>);
schema!(ByOp<Command>, "CommandByOp", by_op::<Command>);
schema!(ByOp<Template>, "TemplateByOp", by_op::<Template>);
schema!(ByOp<Texts>, "TextsByOp", by_op::<Texts>);

fn by_op<T: schemars::JsonSchema>(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let one = generator.subschema_for::<T>();
    schemars::json_schema!({ "anyOf": [one, { "type": "object", "additionalProperties": one }] })
}

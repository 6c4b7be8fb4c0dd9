//! Turns any `Serialize` into a tree. `serde_json::Value` won't do, since it has no NaN, infinity or 128-bit integer.

use serde::ser::{self, Serialize, Serializer};
use serde_json::Error;

/// A state, or a part of it.
pub enum StateNode {
    /// An integer, a boolean or nothing, already spelt.
    Word(String),
    Float(f64),
    Text(String),
    List(Vec<StateNode>),
    Map(Vec<(String, StateNode)>),
}

const DEEPEST: usize = 100;

impl StateNode {
    pub fn of<T: Serialize + ?Sized>(state: &T) -> Result<Self, Error> {
        state.serialize(NodeSerializer { depth: 0 })
    }

    /// An enum's content is the one field of a map, as in JSON.
    fn under(self, variant: Option<&str>) -> Self {
        match variant {
            Some(name) => Self::Map(vec![(name.into(), self)]),
            None => self,
        }
    }
}

#[derive(Clone, Copy)]
struct NodeSerializer {
    depth: usize,
}

impl NodeSerializer {
    fn inner<T: Serialize + ?Sized>(self, value: &T) -> Result<StateNode, Error> {
        if self.depth >= DEEPEST {
            return Err(ser::Error::custom("the state contains itself, or is over 100 levels deep"));
        }
        value.serialize(Self { depth: self.depth + 1 })
    }

    fn parts(self, variant: Option<&'static str>) -> Result<NodeParts, Error> {
        Ok(NodeParts { owner: self, variant, names: Vec::new(), values: Vec::new() })
    }
}

macro_rules! serialize_as_word {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Result<StateNode, Error> {
            Ok(StateNode::Word(value.to_string()))
        }
    )*};
}

impl Serializer for NodeSerializer {
    type Ok = StateNode;
    type Error = Error;
    type SerializeSeq = NodeParts;
    type SerializeTuple = NodeParts;
    type SerializeTupleStruct = NodeParts;
    type SerializeTupleVariant = NodeParts;
    type SerializeMap = NodeParts;
    type SerializeStruct = NodeParts;
    type SerializeStructVariant = NodeParts;

    serialize_as_word! {
        serialize_bool: bool,
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128
    }

    fn serialize_f32(self, value: f32) -> Result<StateNode, Error> {
        Ok(StateNode::Float(value.into()))
    }

    fn serialize_f64(self, value: f64) -> Result<StateNode, Error> {
        Ok(StateNode::Float(value))
    }

    fn serialize_char(self, value: char) -> Result<StateNode, Error> {
        Ok(StateNode::Text(value.into()))
    }

    fn serialize_str(self, value: &str) -> Result<StateNode, Error> {
        Ok(StateNode::Text(value.into()))
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<StateNode, Error> {
        self.collect_seq(value)
    }

    fn serialize_none(self) -> Result<StateNode, Error> {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<StateNode, Error> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<StateNode, Error> {
        Ok(StateNode::Word("null".into()))
    }

    fn serialize_unit_struct(self, _: &str) -> Result<StateNode, Error> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result<StateNode, Error> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<StateNode, Error> {
        self.inner(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Result<StateNode, Error> {
        Ok(self.inner(value)?.under(Some(variant)))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<NodeParts, Error> {
        self.parts(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<NodeParts, Error> {
        self.parts(None)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<NodeParts, Error> {
        self.parts(None)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<NodeParts, Error> {
        self.parts(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<NodeParts, Error> {
        self.parts(None)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<NodeParts, Error> {
        self.parts(None)
    }

    fn serialize_struct_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<NodeParts, Error> {
        self.parts(Some(variant))
    }
}

/// A list or map that is being filled. A list has no names.
struct NodeParts {
    owner: NodeSerializer,
    variant: Option<&'static str>,
    names: Vec<String>,
    values: Vec<StateNode>,
}

impl NodeParts {
    fn push<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.values.push(self.owner.inner(value)?);
        Ok(())
    }

    fn into_map(self) -> StateNode {
        StateNode::Map(self.names.into_iter().zip(self.values).collect()).under(self.variant)
    }
}

macro_rules! fill_as_list {
    ($($kind:ident: $method:ident),*) => {$(
        impl ser::$kind for NodeParts {
            type Ok = StateNode;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
                self.push(value)
            }

            fn end(self) -> Result<StateNode, Error> {
                Ok(StateNode::List(self.values).under(self.variant))
            }
        }
    )*};
}

fill_as_list! {
    SerializeSeq: serialize_element,
    SerializeTuple: serialize_element,
    SerializeTupleStruct: serialize_field,
    SerializeTupleVariant: serialize_field
}

macro_rules! fill_as_struct {
    ($($kind:ident),*) => {$(
        impl ser::$kind for NodeParts {
            type Ok = StateNode;
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<(), Error> {
                self.names.push(name.into());
                self.push(value)
            }

            fn end(self) -> Result<StateNode, Error> {
                Ok(self.into_map())
            }
        }
    )*};
}

fill_as_struct! { SerializeStruct, SerializeStructVariant }

impl ser::SerializeMap for NodeParts {
    type Ok = StateNode;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        let (StateNode::Word(name) | StateNode::Text(name)) = self.owner.inner(key)? else {
            return Err(ser::Error::custom("a map's key must be text, an integer or a boolean"));
        };
        self.names.push(name);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.push(value)
    }

    fn end(self) -> Result<StateNode, Error> {
        Ok(self.into_map())
    }
}

//! Reads a request's JSON into the engine's types, with every float exact.
//!
//! serde_json does that only under a feature, which cargo would turn on for the engine's own JSON too. So serde_json
//! finds the values here, and the standard library reads the numbers.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, MapAccess, Visitor};
use serde_json::Error;
use serde_json::value::RawValue;

/// The text of one JSON value.
#[derive(Clone, Copy)]
pub struct JsonText<'a> {
    text: &'a str,
    /// A key is always in quotes, even where the engine wants a number.
    is_key: bool,
}

impl<'a> JsonText<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, is_key: false }
    }

    pub fn text(self) -> &'a str {
        self.text
    }

    /// The keys and values of an object.
    pub fn members(self) -> Result<Vec<(Self, Self)>, Error> {
        serde_json::from_str(self.text).map(|Members(members)| members)
    }

    /// Whether this is the key `name`.
    pub fn is_string(self, name: &str) -> bool {
        if self.text.contains('\\') {
            return serde_json::from_str::<String>(self.text).is_ok_and(|text| text == name);
        }
        self.text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) == Some(name)
    }

    fn plain(self) -> serde_json::Deserializer<serde_json::de::StrRead<'a>> {
        serde_json::Deserializer::from_str(self.text)
    }

    fn without_key_quotes(self) -> Self {
        if self.is_key { Self::new(self.text.trim_matches('"')) } else { self }
    }

    fn is_number(self) -> bool {
        self.text.starts_with(|first: char| first == '-' || first.is_ascii_digit())
    }

    fn object(self) -> Result<MapDeserializer<'a, std::vec::IntoIter<(Self, Self)>, Error>, Error> {
        Ok(MapDeserializer::new(self.members()?.into_iter()))
    }
}

/// These leave nothing to round.
macro_rules! leave_to_serde_json {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
            self.without_key_quotes().plain().$method(visitor)
        }
    )*};
}

impl<'a> Deserializer<'a> for JsonText<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.text.starts_with('{') {
            return self.object()?.deserialize_any(visitor);
        }
        if self.text.starts_with('[') {
            let items: Vec<&RawValue> = serde_json::from_str(self.text)?;
            return SeqDeserializer::new(items.into_iter().map(|item| Self::new(item.get()))).deserialize_any(visitor);
        }
        if self.is_number() && self.text.contains(['.', 'e', 'E']) {
            return self.deserialize_f64(visitor);
        }
        self.plain().deserialize_any(visitor)
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let number = self.without_key_quotes();
        if !number.is_number() {
            return number.plain().deserialize_f64(visitor);
        }
        visitor.visit_f64(number.text.parse().map_err(de::Error::custom)?)
    }

    fn deserialize_f32<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let number = self.without_key_quotes();
        if !number.is_number() {
            return number.plain().deserialize_f32(visitor);
        }
        visitor.visit_f32(number.text.parse().map_err(de::Error::custom)?)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.text == "null" { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, name: &'static str, visitor: V) -> Result<V::Value, Error> {
        // serde_json asks for a `RawValue` under a name that no type can have.
        if name.starts_with('$') {
            return self.plain().deserialize_newtype_struct(name, visitor);
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.text.starts_with('{') {
            return visitor.visit_enum(MapAccessDeserializer::new(self.object()?));
        }
        self.plain().deserialize_enum(name, variants, visitor)
    }

    fn deserialize_bytes<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.plain().deserialize_bytes(visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    leave_to_serde_json! {
        deserialize_bool
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        char str string unit unit_struct seq tuple tuple_struct map struct identifier
    }
}

impl<'a> IntoDeserializer<'a, Error> for JsonText<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Members<'a>(Vec<(JsonText<'a>, JsonText<'a>)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            self.0.push((JsonText { text: key.get(), is_key: true }, JsonText::new(value.get())));
        }
        Ok(self)
    }
}

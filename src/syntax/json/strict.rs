//! Builds the tree from `serde_json`'s events.

use std::fmt;

use bumpalo::Bump;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::syntax::document::{Builder, Document, Value};

/// `None` if `serde_json` refuses the text. That includes any nesting near our limit.
pub fn read<'a>(text: &'a str, arena: &'a Bump) -> Option<Document<'a>> {
    let mut tree = Tree { builder: Builder::for_text(text), arena, key: None };
    let mut reader = serde_json::Deserializer::from_str(text);
    (&mut tree).deserialize(&mut reader).ok()?;
    reader.end().ok()?;
    let mut document = tree.builder.finish();
    document.find_digits_later(text, super::numbers::of_valid);
    Some(document)
}

struct Tree<'a> {
    builder: Builder<'a>,
    /// Holds the strings that had escapes, which cannot point into the text.
    arena: &'a Bump,
    /// The key of the value that comes next.
    key: Option<&'a str>,
}

impl<'a> Tree<'a> {
    fn unescaped(&mut self, text: &str) -> &'a str {
        self.arena.alloc_str(text)
    }

    #[inline]
    fn scalar<E>(&mut self, value: Value<'a>) -> Result<(), E> {
        self.builder.push(self.key.take(), value);
        Ok(())
    }
}

impl<'a> DeserializeSeed<'a> for &mut Tree<'a> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'a>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for &mut Tree<'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.scalar(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<(), E> {
        self.scalar(Value::Boolean(flag))
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.scalar(Value::Number(number as f64))
    }

    fn visit_i64<E>(self, number: i64) -> Result<(), E> {
        self.scalar(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<(), E> {
        self.scalar(Value::Number(number))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<(), E> {
        self.scalar(Value::Text(text))
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        let text = self.unescaped(text);
        self.scalar(Value::Text(text))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        let list = self.builder.push(self.key.take(), Value::List);
        while items.next_element_seed(&mut *self)?.is_some() {}
        self.builder.close(list);
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<(), A::Error> {
        let object = self.builder.push(self.key.take(), Value::Object);
        while let Some(key) = members.next_key_seed(Key(self))? {
            self.key = Some(key);
            members.next_value_seed(&mut *self)?;
        }
        self.builder.close(object);
        Ok(())
    }
}

struct Key<'t, 'a>(&'t mut Tree<'a>);

impl<'a> DeserializeSeed<'a> for Key<'_, 'a> {
    type Value = &'a str;

    #[inline]
    fn deserialize<D: Deserializer<'a>>(self, reader: D) -> Result<&'a str, D::Error> {
        reader.deserialize_str(self)
    }
}

impl<'a> Visitor<'a> for Key<'_, 'a> {
    type Value = &'a str;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a key")
    }

    fn visit_borrowed_str<E>(self, key: &'a str) -> Result<&'a str, E> {
        Ok(key)
    }

    fn visit_str<E>(self, key: &str) -> Result<&'a str, E> {
        Ok(self.0.unescaped(key))
    }
}

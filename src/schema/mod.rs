//! Checks a document against a JSON Schema, and says what is wrong in an author's words.
//!
//! The schemas are static tables that `build/` compiles from `schemas/`.

mod check;
pub mod codes;
mod coercion;
pub mod foreign;
pub mod patterns;
pub mod wording;

pub use check::{Checker, Reword, missing_key};
pub use coercion::{as_flag, as_number};
use patterns::Pattern;

use crate::syntax::document::Value;

pub mod compiled {
    use super::*;
    use crate::syntax::document::key_tag;

    static ANY: Schema = Schema { title: "value", shape: Shape::Any };

    include!(concat!(env!("OUT_DIR"), "/schemas.rs"));
}

pub struct Schema {
    /// What messages call an object of this shape.
    pub title: &'static str,
    pub shape: Shape,
}

/// With a tag of its own, which is quicker to match than a niche.
#[repr(u8)]
pub enum Shape {
    Any,
    Null,
    Boolean,
    Number(NumberShape),
    Text(TextShape),
    Choice(&'static [&'static str]),
    List(ListShape),
    Object(ObjectShape),
    /// Branches of different types.
    Either(&'static [&'static Schema]),
    Tagged(TaggedShape),
}

/// Objects of several shapes, told apart by the value of one key.
pub struct TaggedShape {
    pub tag: &'static str,
    /// The values of the tag, and the branch for each.
    pub names: &'static [&'static str],
    pub branches: &'static [&'static Schema],
    /// The position of the branch that needs no tag.
    pub untagged: Option<usize>,
}

pub struct NumberShape {
    pub whole: bool,
    pub minimum: Option<f64>,
    pub above: Option<f64>,
    pub maximum: Option<f64>,
}

pub struct TextShape {
    pub length: Length,
    pub patterns: &'static [&'static Pattern],
}

pub struct ListShape {
    pub items: &'static Schema,
    pub length: Length,
    pub unique: bool,
}

pub struct ObjectShape {
    pub properties: &'static [Property],
    /// Sets of properties, as one bit for each.
    pub required: u64,
    pub exactly_one: u64,
    /// What the other keys must look like.
    pub keys: Option<&'static Schema>,
    /// What their values must be, or `None` if no other keys are allowed.
    pub others: Option<&'static Schema>,
    /// It must have one key, and no more.
    pub is_single: bool,
}

pub struct Property {
    pub name: &'static str,
    pub key_tag: u16,
    pub description: &'static str,
    /// As JSON.
    pub default: Option<&'static str>,
    pub schema: &'static Schema,
}

pub struct Length {
    pub least: usize,
    pub most: usize,
}

impl Schema {
    /// The declared keys, if this describes an object.
    pub fn properties(&self) -> &'static [Property] {
        match &self.shape {
            Shape::Object(object) => object.properties,
            _ => &[],
        }
    }

    pub fn property(&self, name: &str) -> Option<&'static Self> {
        self.properties().iter().find(|property| property.name == name).map(|property| property.schema)
    }

    #[inline]
    fn has_type_of(&self, value: Value) -> bool {
        match (&self.shape, value) {
            (Shape::Either(branches), _) => branches.iter().any(|branch| branch.has_type_of(value)),
            (Shape::Any, _)
            | (Shape::Null, Value::Null)
            | (Shape::Boolean, Value::Boolean(_))
            | (Shape::Number(_), Value::Number(_))
            | (Shape::Text(_) | Shape::Choice(_), Value::Text(_))
            | (Shape::List(_), Value::List)
            | (Shape::Object(_) | Shape::Tagged(_), Value::Object) => true,
            _ => false,
        }
    }
}

impl TaggedShape {
    pub fn branch(&self, name: Option<&str>) -> Option<&'static Schema> {
        let position = name.map_or(self.untagged, |name| self.names.iter().position(|own| *own == name));
        position.map(|position| self.branches[position])
    }
}

impl NumberShape {
    fn admits(&self, number: f64) -> bool {
        number.is_finite()
            && (!self.whole || number.trunc() == number)
            && self.minimum.is_none_or(|minimum| number >= minimum)
            && self.above.is_none_or(|bound| number > bound)
            && self.maximum.is_none_or(|maximum| number <= maximum)
    }
}

impl ObjectShape {
    /// The properties in a set, each with its bit.
    pub fn among(&self, set: u64) -> impl Iterator<Item = (u64, &'static Property)> + Clone + use<> {
        let with_bits = self.properties.iter().enumerate().map(|(index, property)| (1 << index, property));
        with_bits.filter(move |(bit, _)| set & bit != 0)
    }
}

impl Length {
    fn admits(&self, length: usize) -> bool {
        (self.least..=self.most).contains(&length)
    }
}

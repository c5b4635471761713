//! Rewrites a schema for a provider that takes a small part of JSON Schema: OpenAI in strict mode, and Gemini.
//!
//! The schema is read into a [`Shape`], which has only what both can say. That is then written for one of them.

mod reading;
mod writing;

pub use reading::read;

use super::writing::Members;

/// What a model sends for an optional key whose `null` has a meaning of its own.
pub const ABSENT: &str = "(absent)";

pub struct Shapes {
    pub root: Shape,
    pub definitions: Vec<(String, Shape)>,
}

#[derive(Default)]
pub struct Shape {
    pub kind: Kind,
    pub is_nullable: bool,
    /// The values of an `enum`, as JSON and without `null`.
    pub choices: Vec<String>,
    /// Keywords that the provider takes as they are.
    kept: Members,
    /// The lines of the description.
    lines: Vec<String>,
}

#[derive(Default)]
pub enum Kind {
    /// With the name of its type.
    Scalar(&'static str),
    Object(Vec<Field>),
    List(Box<Shape>),
    Union(Vec<Shape>),
    /// A position among the definitions.
    Reference(usize),
    /// Strict mode cannot say "any value" or "any keys", so such a value is sent as JSON in a string.
    #[default]
    JsonText,
}

pub struct Field {
    pub name: String,
    pub shape: Shape,
    pub presence: Presence,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Required,
    Optional,
    /// Optional, and `null` is its default.
    NullByDefault,
    /// Not in the original. Its members are the arguments that the schema lets a caller name.
    Others,
}

/// How strict mode, in which every key is sent, says that one is absent.
#[derive(PartialEq)]
pub enum Absence {
    Never,
    Null,
    Word,
}

impl Shapes {
    /// Adds the shapes that are neither unions nor references.
    pub fn branches<'s>(&'s self, shape: &'s Shape, out: &mut Vec<&'s Shape>) {
        match &shape.kind {
            Kind::Union(branches) => branches.iter().for_each(|branch| self.branches(branch, out)),
            Kind::Reference(position) => self.branches(&self.definitions[*position].1, out),
            _ => out.push(shape),
        }
    }

    pub fn admits_null(&self, shape: &Shape) -> bool {
        shape.is_nullable
            || match &shape.kind {
                Kind::Union(branches) => branches.iter().any(|branch| self.admits_null(branch)),
                Kind::Reference(position) => self.admits_null(&self.definitions[*position].1),
                kind => matches!(kind, Kind::Scalar("null")),
            }
    }

    pub fn absence(&self, field: &Field) -> Absence {
        match field.presence {
            Presence::Required => Absence::Never,
            _ if !self.admits_null(&field.shape) => Absence::Null,
            Presence::NullByDefault => Absence::Never,
            _ => Absence::Word,
        }
    }
}

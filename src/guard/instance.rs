//! Our tree as the `jsonschema` crate reads a value, so that no call is copied to be checked.

use std::borrow::Cow;

use jsonschema::JsonType;
use jsonschema::json::{self, NodeIdentity};
use jsonschema_value::LazyInstance;
use serde_json::{Number, Value as Json};

use super::values;
use crate::syntax::document::{Node, NodeId, Value};

pub struct Instances;

#[derive(Clone, Copy)]
pub enum Instance<'a> {
    Value(Node<'a>),
    /// A key, for `propertyNames`.
    Key(&'a str),
}

/// The members or items of a value that are still to come.
#[derive(Clone, Copy)]
pub struct Children<'a> {
    parent: Node<'a>,
    next: u32,
    end: u32,
}

pub struct Members<'a>(Children<'a>);

impl json::Json for Instances {
    type Node<'a> = Instance<'a>;
    type PreparedKey = String;
    type StringBuffer = ();

    // A look-up is itself a pass over the members.
    const KEYS_PER_LOOKUP: usize = 64;
    const MEMBERS_PER_PROPERTY: usize = 64;
    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> String {
        key.into()
    }

    fn with_string_node<T>((): &mut (), key: &str, look: impl FnOnce(Instance) -> T) -> T {
        look(Instance::Key(key))
    }
}

impl<'a> Instance<'a> {
    #[inline(always)]
    pub fn value(self) -> Value<'a> {
        match self {
            Self::Value(node) => node.value(),
            Self::Key(key) => Value::Text(key),
        }
    }

    #[inline(always)]
    fn children(self) -> Option<Children<'a>> {
        let Self::Value(parent) = self else { return None };
        let id = parent.id().0;
        Some(Children { parent, next: id + 1, end: id + parent.descendant_count() as u32 })
    }
}

impl<'a> json::Node<'a, Instances> for Instance<'a> {
    type Object = Children<'a>;
    type Array = Children<'a>;
    type Number = Number;

    fn as_object(&self) -> Option<Children<'a>> {
        if matches!(self.value(), Value::Object) { self.children() } else { None }
    }

    fn as_array(&self) -> Option<Children<'a>> {
        if matches!(self.value(), Value::List) { self.children() } else { None }
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        if let Value::Text(text) = self.value() { Some(text.into()) } else { None }
    }

    fn as_number(&self) -> Option<Number> {
        if let Value::Number(number) = self.value() { values::number(number) } else { None }
    }

    fn as_boolean(&self) -> Option<bool> {
        if let Value::Boolean(flag) = self.value() { Some(flag) } else { None }
    }

    fn is_null(&self) -> bool {
        matches!(self.value(), Value::Null)
    }

    fn json_type(&self) -> JsonType {
        match self.value() {
            Value::Null | Value::Date => JsonType::Null,
            Value::Boolean(_) => JsonType::Boolean,
            Value::Number(_) => JsonType::Number,
            Value::Text(_) => JsonType::String,
            Value::List => JsonType::Array,
            Value::Object => JsonType::Object,
        }
    }

    fn equals_value(&self, expected: &Json) -> bool {
        let has = |count| self.children().is_some_and(|children| children.take(count + 1).count() == count);
        match (self.value(), expected) {
            (Value::Null, Json::Null) => true,
            (Value::Boolean(own), Json::Bool(other)) => own == *other,
            (Value::Number(own), Json::Number(other)) => Some(own) == other.as_f64(),
            (Value::Text(own), Json::String(other)) => own == other,
            (Value::List, Json::Array(others)) if has(others.len()) => self
                .children()
                .into_iter()
                .flatten()
                .zip(others)
                .all(|(item, other)| item.equals_value(other)),
            (Value::Object, Json::Object(others)) if has(others.len()) => self
                .children()
                .into_iter()
                .flat_map(Members)
                .all(|(key, member)| others.get(key).is_some_and(|other| member.equals_value(other))),
            _ => false,
        }
    }

    fn to_value(&self) -> Cow<'a, Json> {
        Cow::Owned(match *self {
            Self::Value(node) => values::of(node),
            Self::Key(key) => key.into(),
        })
    }

    /// An error leads back to its node by its path, so only a key is worth a copy.
    fn lazy_value(&self) -> LazyInstance<'a> {
        LazyInstance::Ready(if let Self::Key(_) = self { self.to_value() } else { Cow::Owned(Json::Null) })
    }

    fn identity(&self) -> Option<NodeIdentity> {
        Some(match *self {
            Self::Value(node) => NodeIdentity::tagged(node.id().index(), 0),
            Self::Key(key) => NodeIdentity::tagged(key.as_ptr().addr(), 1),
        })
    }
}

impl<'a> Children<'a> {
    #[inline(always)]
    fn next_node(&mut self) -> Option<Node<'a>> {
        while self.next < self.end {
            let node = self.parent.other(NodeId(self.next));
            self.next += node.descendant_count() as u32;
            if !node.is_replaced() {
                return Some(node);
            }
        }
        None
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Instance<'a>;

    #[inline]
    fn next(&mut self) -> Option<Instance<'a>> {
        self.next_node().map(Instance::Value)
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = (&'a str, Instance<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let member = self.0.next_node()?;
        Some((member.key().unwrap_or_default(), Instance::Value(member)))
    }
}

impl<'a> json::Object<'a, Instances> for Children<'a> {
    type Node = Instance<'a>;
    type MemberName = &'a str;
    type MembersIter = Members<'a>;

    fn len(&self) -> usize {
        self.count()
    }

    fn get(&self, key: &String) -> Option<Instance<'a>> {
        self.parent.member(key).map(Instance::Value)
    }

    fn members(&self) -> Members<'a> {
        Members(*self)
    }
}

impl<'a> json::Array<'a, Instances> for Children<'a> {
    type Node = Instance<'a>;
    type ElementsIter = Self;

    fn len(&self) -> usize {
        self.count()
    }

    fn elements(&self) -> Self {
        *self
    }

    /// The crate's own table of hashes is quadratic with the fixed seed that it has in wasm.
    fn is_unique(&self) -> bool {
        values::are_distinct(self.parent)
    }
}

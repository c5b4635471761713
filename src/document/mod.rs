//! The tree that every format is checked on, whatever syntax it was written in.
//!
//! It is one flat list in the order of the text, and its strings point into that text. It holds no
//! positions: those are a [`Layout`], which is only made when there is something to report.

mod builder;
mod layout;
mod node;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

pub use builder::Builder;
pub use layout::{Layout, Spans};
pub use node::Node;

/// A node's place in the order of the text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct NodeId(u32);

impl NodeId {
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Value<'a> {
    Null,
    Boolean(bool),
    Number(f64),
    Text(&'a str),
    List,
    Object,
}

impl Value<'_> {
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::Text(_) => "a string",
            Self::List => "an array",
            Self::Object => "an object",
        }
    }
}

pub struct Document<'a> {
    slots: Vec<Slot<'a>>,
    /// Members that a later one with the same key replaces, each with the next such member.
    repeated_keys: Vec<(NodeId, NodeId)>,
    meant_keys: RefCell<BTreeMap<NodeId, &'static str>>,
    meant_values: RefCell<BTreeMap<NodeId, &'static str>>,
}

struct Slot<'a> {
    value: Value<'a>,
    key: Option<&'a str>,
    /// The index after this node's last descendant.
    end: u32,
    marks: Cell<u8>,
}

/// What is known to be wrong with a node. Marks are how one mistake gives one diagnostic.
mod mark {
    /// A later member has the same key, and readers keep only that one.
    pub const REPLACED: u8 = 1;
    /// The value has been reported, so rules do not look at it.
    pub const REJECTED: u8 = 2;
    /// The key has been reported. It may stand for another, which is then in `meant_keys`.
    pub const BAD_KEY: u8 = 4;
    /// The value is a misspelling of the one in `meant_values`.
    pub const MISSPELT_VALUE: u8 = 8;
    /// One of this object's members is in `meant_keys`.
    pub const HAS_MISSPELT_KEY: u8 = 16;
}

impl<'a> Document<'a> {
    /// `None` if the text held no value.
    pub fn root(&'a self) -> Option<Node<'a>> {
        (!self.slots.is_empty()).then(|| self.node(NodeId::ROOT))
    }

    pub fn node(&'a self, id: NodeId) -> Node<'a> {
        Node::new(self, id)
    }

    /// Pairs of members with one key: the earlier, then the later.
    pub fn repeated_keys(&'a self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        self.repeated_keys.iter().map(|&(earlier, later)| (self.node(earlier), self.node(later)))
    }
}

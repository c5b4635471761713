//! The tree that every format is checked on, whatever syntax it was written in.
//!
//! It is one flat list in the order of the text, and its strings point into that text. It holds no
//! positions: those are a [`Layout`], which is only made when there is something to report.

mod builder;
mod layout;
mod node;
mod numbers;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

pub use builder::Builder;
pub use layout::{Layout, Spans};
pub use node::Node;

pub use crate::base::diagnostics::NodeId;
use crate::base::text::same;
use numbers::Digits;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Value<'a> {
    Null,
    Boolean(bool),
    Number(f64),
    Text(&'a str),
    /// Only YAML 1.1 and TOML have these.
    Date,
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
            Self::Date => "a date",
            Self::List => "an array",
            Self::Object => "an object",
        }
    }
}

const ROOT_SHORTCUTS: usize = 64;

pub struct Document<'a> {
    slots: Vec<Slot<'a>>,
    /// Members that a later one with the same key replaces, each with the next such member.
    repeated_keys: Vec<(NodeId, NodeId)>,
    /// Most look-ups are in the root. This has, for each remainder of a key tag, the first member there
    /// that could have that key, or 0.
    root_shortcuts: [u32; ROOT_SHORTCUTS],
    digits: Digits,
    meant_keys: RefCell<BTreeMap<NodeId, &'static str>>,
    meant_values: RefCell<BTreeMap<NodeId, &'static str>>,
}

struct Slot<'a> {
    value: Value<'a>,
    key: Option<&'a str>,
    /// This node and its descendants, which follow it.
    size: u32,
    /// Tells most keys apart without a look at their text.
    key_tag: u16,
    marks: Cell<u8>,
}

impl Slot<'_> {
    #[inline(always)]
    fn has_key(&self, key: &str) -> bool {
        self.key.is_some_and(|own| same(own, key)) && self.marks.get() & mark::REPLACED == 0
    }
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
    /// The reader could only guess at the value. It is rejected too.
    pub const UNREAD: u8 = 32;
    /// A YAML alias copies this value, so an edit to it shows there too.
    pub const ALIASED: u8 = 64;
}

impl<'a> Document<'a> {
    /// `None` if the text held no value.
    pub fn root(&'a self) -> Option<Node<'a>> {
        (!self.slots.is_empty()).then(|| self.node(NodeId::ROOT))
    }

    pub fn node(&'a self, id: NodeId) -> Node<'a> {
        Node::new(self, &self.slots[id.index()])
    }

    /// The numbers that were written with more digits than an `f64` is sure to keep, each with those digits.
    #[cfg(feature = "tools")]
    pub fn long_numbers(&'a self) -> impl Iterator<Item = (Node<'a>, &'a str)> {
        self.digits.iter().map(|(id, digits)| (self.node(*id), &**digits))
    }

    /// Undoes what checks have marked. A job must see all that is written, such as a permission with a faulty scope.
    pub fn forget_findings(&self) {
        for slot in &self.slots {
            let of_rules = mark::BAD_KEY | mark::MISSPELT_VALUE | mark::HAS_MISSPELT_KEY;
            slot.marks.update(|marks| {
                marks & !of_rules & !if marks & mark::UNREAD == 0 { mark::REJECTED } else { 0 }
            });
        }
    }

    /// Lets checks see the values that the reader had to guess at.
    #[cfg(feature = "tools")]
    pub fn trust_guesses(&self) {
        self.slots
            .iter()
            .for_each(|slot| slot.marks.update(|marks| marks & !(mark::REJECTED | mark::UNREAD)));
    }

    pub fn node_count(&self) -> usize {
        self.slots.len()
    }

    /// Pairs of members with one key: the earlier, then the later.
    pub fn repeated_keys(&'a self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        self.repeated_keys.iter().map(|&(earlier, later)| (self.node(earlier), self.node(later)))
    }
}

/// The compiler works this out for a key that a rule spells out.
#[inline(always)]
pub const fn key_tag(key: &str) -> u16 {
    match *key.as_bytes() {
        [first, .., last] => (key.len() as u16).wrapping_mul(0x0407) ^ (first as u16 * 3 + last as u16 * 41),
        _ => key.len() as u16,
    }
}

/// The nodes at the top of a stretch of slots.
#[inline]
fn siblings<'s, 'a>(mut slots: &'s [Slot<'a>]) -> impl Iterator<Item = &'s Slot<'a>> + Clone {
    std::iter::from_fn(move || {
        let slot = slots.first()?;
        slots = slots.get(slot.size as usize..)?;
        Some(slot)
    })
}

/// The place of one of `slots` among them.
#[inline]
fn id_of(slot: &Slot, slots: &[Slot]) -> NodeId {
    NodeId(((std::ptr::from_ref(slot).addr() - slots.as_ptr().addr()) / size_of::<Slot>()) as u32)
}

use std::fmt::Write;

use super::numbers::digits_of;
use super::{Document, NodeId, ROOT_SHORTCUTS, Slot, Value, id_of, key_tag, mark, siblings};
use crate::base::diagnostics::Place;
use crate::base::text::Span;

/// One value of a document.
///
/// Rules see the document as its author meant it: a value that has been reported reads as absent,
/// and a misspelling that has been reported reads as the right word.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document<'a>,
    slot: &'a Slot<'a>,
}

impl<'a> Node<'a> {
    pub(super) fn new(document: &'a Document<'a>, slot: &'a Slot<'a>) -> Self {
        Self { document, slot }
    }

    #[inline]
    pub fn id(self) -> NodeId {
        id_of(self.slot, &self.document.slots)
    }

    /// Another node of the same document.
    pub fn other(self, id: NodeId) -> Self {
        self.document.node(id)
    }

    /// With this one, and with those that are hidden.
    pub fn descendant_count(self) -> usize {
        self.slot.size as usize
    }

    /// The slots of this node and of all below it.
    #[inline]
    fn subtree(self) -> &'a [Slot<'a>] {
        &self.document.slots[self.id().index()..][..self.slot.size as usize]
    }

    #[inline]
    fn is(self, marks: u8) -> bool {
        self.slot.marks.get() & marks != 0
    }

    fn mark(self, marks: u8) {
        self.slot.marks.update(|old| old | marks);
    }

    /// The value as it is written.
    #[inline]
    pub fn value(self) -> Value<'a> {
        self.slot.value
    }

    /// The key as it is written, if this is a member of an object.
    #[inline]
    pub fn key(self) -> Option<&'a str> {
        self.slot.key
    }

    /// Equal keys have equal tags, and most others do not.
    #[inline]
    pub fn key_tag(self) -> u16 {
        self.slot.key_tag
    }

    /// The members or items as they are written, but for those that a repeated key replaces.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.all_children().filter(|child| !child.is(mark::REPLACED))
    }

    /// With those that a repeated key replaces.
    #[inline]
    pub fn all_children(self) -> impl Iterator<Item = Self> + Clone {
        siblings(&self.subtree()[1..]).map(move |slot| Self::new(self.document, slot))
    }

    /// Whether a later member has the same key.
    #[cfg(feature = "tools")]
    #[inline]
    pub fn is_replaced(self) -> bool {
        self.is(mark::REPLACED)
    }

    /// This node and all below it.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut rest = self.subtree();
        std::iter::from_fn(move || {
            loop {
                let node = Self::new(self.document, rest.first()?);
                let is_hidden = node.is(mark::REPLACED | mark::REJECTED);
                rest = &rest[if is_hidden { node.slot.size as usize } else { 1 }..];
                if !is_hidden {
                    return Some(node);
                }
            }
        })
    }

    /// Whether `other` is this node, or lies below it.
    pub fn holds(self, other: NodeId) -> bool {
        other.index().checked_sub(self.id().index()).is_some_and(|offset| offset < self.slot.size as usize)
    }

    /// Whether this is a member or an item of the root.
    pub fn is_in_root(self) -> bool {
        let root = self.document.node(NodeId::ROOT);
        root.all_children().take(1000).any(|child| child.id() == self.id())
    }

    /// Whether a YAML alias copies this value, or a part of it.
    pub fn is_partly_aliased(self) -> bool {
        self.subtree().iter().any(|slot| slot.marks.get() & mark::ALIASED != 0)
    }

    /// Whether a YAML alias copies all of this value.
    pub fn is_aliased(self) -> bool {
        self.is(mark::ALIASED)
    }

    /// Whether a repeated key hides something below this node, which no comparison looks at.
    pub fn hides_a_member(self) -> bool {
        self.subtree()[1..].iter().any(|slot| slot.marks.get() & mark::REPLACED != 0)
    }

    /// The member that stands for `key`, even if its value is wrong.
    #[inline(always)]
    pub fn member(self, key: &str) -> Option<Self> {
        Some(Self::new(self.document, self.find(key, key_tag(key))?))
    }

    /// Rules spend much of their time here. It returns one word, which wasm passes in a register.
    #[inline(never)]
    fn find(self, key: &str, tag: u16) -> Option<&'a Slot<'a>> {
        let (slots, own) = (&self.document.slots, self.id().index());
        let first = match (own, self.document.root_shortcuts[usize::from(tag) % ROOT_SHORTCUTS]) {
            (0, 0) => self.slot.size,
            (0, first) => first,
            _ => 1,
        };
        let mut rest = siblings(slots.get(own + first as usize..own + self.slot.size as usize)?);
        match rest.find(|slot| slot.key_tag == tag) {
            Some(slot) if slot.has_key(key) => Some(slot),
            None if !self.is(mark::HAS_MISSPELT_KEY) => None,
            _ => self.find_among_faults(key),
        }
    }

    /// Where two keys have one tag, or one is misspelt.
    #[cold]
    #[inline(never)]
    fn find_among_faults(self, key: &str) -> Option<&'a Slot<'a>> {
        let meant = self.document.meant_keys.borrow();
        let is_meant = |child: &Self| child.is(mark::BAD_KEY) && meant.get(&child.id()) == Some(&key);
        let misspelt = || self.is(mark::HAS_MISSPELT_KEY).then(|| self.children().find(is_meant))?;
        self.children().find(|child| child.slot.has_key(key)).or_else(misspelt).map(|member| member.slot)
    }

    #[inline(always)]
    pub fn has(self, key: &str) -> bool {
        self.member(key).is_some()
    }

    /// The member under `key`, if it is there and sound.
    #[inline(always)]
    pub fn get(self, key: &str) -> Option<Self> {
        self.member(key).filter(|member| !member.is_rejected())
    }

    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        match self.value() {
            Value::Text(text) if !self.is(mark::REJECTED | mark::MISSPELT_VALUE) => Some(text),
            Value::Text(_) if !self.is_rejected() => self.meant_value(),
            _ => None,
        }
    }

    #[cold]
    fn meant_value(self) -> Option<&'a str> {
        self.document.meant_values.borrow().get(&self.id()).copied()
    }

    pub fn as_number(self) -> Option<f64> {
        match self.value() {
            Value::Number(number) if !self.is_rejected() => Some(number),
            _ => None,
        }
    }

    pub fn is_object(self) -> bool {
        matches!(self.value(), Value::Object)
    }

    pub fn is_list(self) -> bool {
        matches!(self.value(), Value::List)
    }

    /// The string under `key`.
    #[inline(always)]
    pub fn str(self, key: &str) -> Option<&'a str> {
        self.member(key)?.as_str()
    }

    /// The string under `key`, with its node.
    #[inline(always)]
    pub fn text(self, key: &str) -> Option<(Self, &'a str)> {
        self.member(key)?.with_text()
    }

    #[inline]
    pub fn with_text(self) -> Option<(Self, &'a str)> {
        Some((self, self.as_str()?))
    }

    /// The sound items or members of what is under `key`.
    #[inline(always)]
    pub fn each(self, key: &str) -> impl Iterator<Item = Self> + Clone + use<'a> {
        let slots = self.get(key).map_or(&[][..], |list| &list.subtree()[1..]);
        siblings(slots)
            .map(move |slot| Self::new(self.document, slot))
            .filter(|child| !child.is(mark::REPLACED | mark::REJECTED))
    }

    /// The strings among [`Self::each`].
    #[inline(always)]
    pub fn each_text(self, key: &str) -> impl Iterator<Item = (Self, &'a str)> + Clone + use<'a> {
        self.each(key).filter_map(Self::with_text)
    }

    /// The key, unless it has been reported.
    pub fn sound_key(self) -> Option<&'a str> {
        self.key().filter(|_| !self.is(mark::BAD_KEY))
    }

    /// Whether a fault hides any item of the list under `key`, or the `field` of one. A rule that
    /// looks a name up in such a list cannot be sure that it is missing.
    pub fn has_gaps(self, key: &str, field: &str) -> bool {
        let has_gap = |item: Self| item.is_rejected() || item.str(field).is_none();
        self.member(key).is_some_and(|list| list.is_rejected() || list.children().any(has_gap))
    }

    #[inline]
    pub fn is_rejected(self) -> bool {
        self.is(mark::REJECTED)
    }

    pub fn reject(self) {
        self.mark(mark::REJECTED);
    }

    /// With its members or items, since some checks look into a value that has been reported.
    pub fn reject_all(self) {
        self.reject();
        self.all_children().for_each(Self::reject);
    }

    pub fn reject_key(self) {
        self.mark(mark::BAD_KEY);
    }

    /// From now on `member`, one of this object's, answers to `key`.
    pub fn read_key_as(self, member: Self, key: &'static str) {
        self.mark(mark::HAS_MISSPELT_KEY);
        member.reject_key();
        self.document.meant_keys.borrow_mut().insert(member.id(), key);
    }

    pub fn read_value_as(self, text: &'static str) {
        self.mark(mark::MISSPELT_VALUE);
        self.document.meant_values.borrow_mut().insert(self.id(), text);
    }

    /// A text that two values share exactly when they are equal as JSON, with no rounding. In YAML,
    /// numbers must be spelt alike as well, since 1.10 is often meant as text.
    pub fn fingerprint(self) -> String {
        let mut fingerprint = String::new();
        self.write_fingerprint(&mut fingerprint);
        fingerprint
    }

    fn write_fingerprint(self, out: &mut String) {
        let write_text = |out: &mut String, text: &str| write!(out, "{}'{text}", text.len());
        _ = match self.value() {
            Value::Null => write!(out, "n"),
            Value::Date => write!(out, "d{};", self.id().index()),
            Value::Boolean(flag) => write!(out, "{flag}"),
            // Adding zero turns -0 into 0.
            Value::Number(number) => {
                let digits = digits_of(self.id(), &self.document.digits).unwrap_or_default();
                write!(out, "#{:x} {digits};", (number + 0.0).to_bits())
            }
            Value::Text(text) => write_text(out, text),
            Value::List | Value::Object => {
                let mut children: Vec<Self> = self.children().collect();
                children.sort_by_key(|child| child.key().unwrap_or_default());
                out.push(if self.is_list() { '[' } else { '{' });
                for child in children {
                    _ = write_text(out, child.key().unwrap_or_default());
                    child.write_fingerprint(out);
                }
                write!(out, ")")
            }
        };
    }
}

impl From<Node<'_>> for Place {
    fn from(node: Node) -> Self {
        Self::Value(node.id())
    }
}

impl Place {
    pub fn key(node: Node) -> Self {
        Self::Key(node.id())
    }

    pub fn within(node: Node, span: Span) -> Self {
        Self::Within(node.id(), span)
    }
}

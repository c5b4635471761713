use std::cell::Cell;

use super::numbers::{Digits, digits_of};
use super::{Document, NodeId, ROOT_SHORTCUTS, Slot, Value, id_of, key_tag, mark, siblings};
use crate::base::index;

/// Takes the values of a document in the order in which a reader meets them.
#[derive(Default)]
pub struct Builder<'a> {
    slots: Vec<Slot<'a>>,
    repeated_keys: Vec<(NodeId, NodeId)>,
    digits: Digits,
}

impl<'a> Builder<'a> {
    pub fn with_capacity(values: usize) -> Self {
        Self { slots: Vec::with_capacity(values), ..Self::default() }
    }

    /// Adds a value. What follows a list or an object lies inside it, until it is closed.
    #[inline(always)]
    pub fn push(&mut self, key: Option<&'a str>, value: Value<'a>) -> NodeId {
        let id = self.slots.len() as u32;
        self.slots.push(Slot { value, key, size: 1, key_tag: key.map_or(0, key_tag), marks: Cell::new(0) });
        NodeId(id)
    }

    /// For the number that was just added: what tells it from others with the same `f64`.
    pub fn note_digits(&mut self, number: NodeId, digits: Box<str>) {
        self.digits.push((number, digits));
    }

    /// Notes that an alias stands for this closed node.
    pub fn note_aliased(&mut self, id: NodeId) {
        let slot = &self.slots[id.index()];
        if slot.marks.get() & mark::ALIASED == 0 {
            let subtree = &self.slots[id.index()..][..slot.size as usize];
            subtree.iter().for_each(|slot| slot.marks.update(|marks| marks | mark::ALIASED));
        }
    }

    /// Gives the node that was just added what the reader noted of `original`.
    pub fn inherit(&mut self, copy: NodeId, original: NodeId) {
        if let Some(digits) = digits_of(original, &self.digits) {
            self.note_digits(copy, digits.into());
        }
        if self.slots[original.index()].marks.get() & mark::REJECTED != 0 {
            self.reject(copy);
        }
    }

    /// Keeps every check away from a value that the reader has reported.
    pub fn reject(&mut self, id: NodeId) {
        *self.slots[id.index()].marks.get_mut() |= mark::REJECTED | mark::UNREAD;
    }

    #[inline]
    pub fn close(&mut self, container: NodeId) {
        self.slots[container.index()].size = self.slots.len() as u32 - container.0;
        if matches!(self.slots[container.index()].value, Value::Object) && self.may_repeat_a_key(container) {
            self.find_repeated_keys(container);
        }
    }

    /// Forgets all but the first nodes, which must be whole trees.
    pub fn truncate(&mut self, length: usize) {
        self.slots.truncate(length);
        while self.repeated_keys.pop_if(|(earlier, _)| earlier.index() >= length).is_some() {}
        while self.digits.pop_if(|(number, _)| number.index() >= length).is_some() {}
    }

    pub fn value(&self, id: NodeId) -> Value<'a> {
        self.slots[id.index()].value
    }

    /// The children of a closed node, with their keys.
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = (NodeId, Option<&'a str>)> {
        let end = id.index() + self.slots[id.index()].size as usize;
        self.children_so_far(id).take_while(move |(child, _)| child.index() < end)
    }

    /// The children of the innermost node that is still open.
    pub fn children_so_far(&self, id: NodeId) -> impl Iterator<Item = (NodeId, Option<&'a str>)> {
        let kept =
            siblings(&self.slots[id.index() + 1..]).filter(|child| child.marks.get() & mark::REPLACED == 0);
        kept.map(|child| (id_of(child, &self.slots), child.key))
    }

    pub fn finish(self) -> Document<'a> {
        let Self { slots, repeated_keys, digits } = self;
        let mut root_shortcuts = [0; ROOT_SHORTCUTS];
        for member in siblings(slots.first().map_or(&[], |root| &slots[1..root.size as usize])) {
            let shortcut = &mut root_shortcuts[usize::from(member.key_tag) % ROOT_SHORTCUTS];
            if *shortcut == 0 {
                *shortcut = id_of(member, &slots).0;
            }
        }
        Document {
            slots,
            repeated_keys,
            root_shortcuts,
            digits,
            meant_keys: Default::default(),
            meant_values: Default::default(),
        }
    }

    /// Clears most objects by their tags alone, and others by comparing a few keys.
    #[inline]
    fn may_repeat_a_key(&self, object: NodeId) -> bool {
        const MOST_SEARCHES: usize = 16;
        let members = siblings(&self.slots[object.index() + 1..]);
        let (mut seen, mut searches) = (0_u64, 0);
        members.clone().enumerate().any(|(position, member)| {
            let bit = 1 << (member.key_tag % 64);
            let may_be_seen = seen & bit != 0;
            seen |= bit;
            may_be_seen && {
                searches += 1;
                let is_same = |other: &Slot| other.key_tag == member.key_tag && other.key == member.key;
                searches > MOST_SEARCHES || members.clone().take(position).any(is_same)
            }
        })
    }

    #[inline(never)]
    fn find_repeated_keys(&mut self, object: NodeId) {
        let members = siblings(&self.slots[object.index() + 1..]);
        let mut repeats = index::repeats(
            members.map(|member| (id_of(member, &self.slots), member.key.unwrap_or_default())),
        );
        repeats.sort_by_key(|(first, _)| first.0);
        for same_key in repeats.chunk_by(|a, b| a.0 == b.0) {
            let mut earlier = same_key[0].0;
            for &(_, later) in same_key {
                *self.slots[earlier.index()].marks.get_mut() |= mark::REPLACED;
                self.repeated_keys.push((earlier, later));
                earlier = later;
            }
        }
    }
}

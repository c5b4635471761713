use std::cell::Cell;

use super::{Document, NodeId, Slot, Value, mark};
use crate::index;

/// Takes the values of a document in the order in which a reader meets them.
#[derive(Default)]
pub struct Builder<'a> {
    slots: Vec<Slot<'a>>,
    repeated_keys: Vec<(NodeId, NodeId)>,
}

impl<'a> Builder<'a> {
    pub fn for_text(text: &str) -> Self {
        const USUAL_BYTES_PER_VALUE: usize = 24;
        Self { slots: Vec::with_capacity(text.len() / USUAL_BYTES_PER_VALUE), repeated_keys: Vec::new() }
    }

    /// Adds a value. What follows a list or an object lies inside it, until it is closed.
    #[inline]
    pub fn push(&mut self, key: Option<&'a str>, value: Value<'a>) -> NodeId {
        let id = self.slots.len() as u32;
        self.slots.push(Slot { value, key, end: id + 1, marks: Cell::new(0) });
        NodeId(id)
    }

    /// Keeps every check away from a value that the reader has reported.
    pub fn reject(&mut self, id: NodeId) {
        *self.slots[id.index()].marks.get_mut() |= mark::REJECTED;
    }

    pub fn close(&mut self, container: NodeId) {
        self.slots[container.index()].end = self.slots.len() as u32;
        if matches!(self.slots[container.index()].value, Value::Object) && self.may_repeat_a_key(container) {
            self.find_repeated_keys(container);
        }
    }

    pub fn finish(self) -> Document<'a> {
        let Self { slots, repeated_keys } = self;
        Document { slots, repeated_keys, meant_keys: Default::default(), meant_values: Default::default() }
    }

    fn members(&self, object: NodeId) -> impl Iterator<Item = (NodeId, &'a str)> + Clone {
        let mut next = object.0 + 1;
        std::iter::from_fn(move || {
            let slot = self.slots.get(next as usize)?;
            Some((NodeId(std::mem::replace(&mut next, slot.end)), slot.key.unwrap_or_default()))
        })
    }

    /// A one-word Bloom filter, which clears most objects without comparing two keys.
    fn may_repeat_a_key(&self, object: NodeId) -> bool {
        let mut seen = 0_u64;
        self.members(object).any(|(_, key)| {
            let byte = |byte: Option<&u8>| usize::from(*byte.unwrap_or(&0));
            let bit =
                1 << ((key.len() * 7 + byte(key.as_bytes().first()) * 3 + byte(key.as_bytes().last())) % 64);
            let was_seen = seen & bit != 0;
            seen |= bit;
            was_seen
        })
    }

    fn find_repeated_keys(&mut self, object: NodeId) {
        let mut repeats = index::repeats(self.members(object));
        repeats.sort_unstable();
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

//! Maps and sets of strings, in the order of their keys.
//!
//! Each type of `BTreeMap` adds kilobytes to the module, and collecting into one adds a sort. These share one tree.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// Ordered as text, but compared eight bytes at a time, since paths share long beginnings and wasm's own
/// comparison takes one byte at a time.
#[derive(PartialEq, Eq)]
struct Key<'a>(Cow<'a, str>);

impl Ord for Key<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b) = (self.0.as_bytes(), other.0.as_bytes());
        let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
        let shared =
            words.take_while(|(a, b)| u64::from_ne_bytes(**a) == u64::from_ne_bytes(**b)).count() * 8;
        a[shared..].cmp(&b[shared..])
    }
}

impl PartialOrd for Key<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

pub struct Map<V> {
    positions: BTreeMap<Key<'static>, usize>,
    /// A value that was removed leaves a gap.
    values: Vec<Option<V>>,
}

pub type Set = Map<()>;

impl<V> Map<V> {
    pub fn of<K: AsRef<str>>(entries: impl IntoIterator<Item = (K, V)>) -> Self {
        let mut map = Self::default();
        entries.into_iter().for_each(|(key, value)| map.insert(key.as_ref(), value));
        map
    }

    pub fn get(&self, key: &str) -> Option<&V> {
        self.values[position_of(&self.positions, key)?].as_ref()
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut V> {
        self.values[position_of(&self.positions, key)?].as_mut()
    }

    pub fn contains(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// How many keys it has ever had.
    pub fn places_taken(&self) -> usize {
        self.values.len()
    }

    /// The place for the value of a key.
    pub fn slot(&mut self, key: &str) -> &mut Option<V> {
        let position = claim(&mut self.positions, key);
        if position == self.values.len() {
            self.values.push(None);
        }
        &mut self.values[position]
    }

    pub fn insert(&mut self, key: &str, value: V) {
        *self.slot(key) = Some(value);
    }

    pub fn remove(&mut self, key: &str) -> Option<V> {
        self.values[position_of(&self.positions, key)?].take()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &V)> {
        self.positions.iter().filter_map(|(key, &position)| Some((&*key.0, self.values[position].as_ref()?)))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(key, _)| key)
    }

    /// Those whose keys start so, each with the rest of its key.
    pub fn starting(&self, prefix: String) -> impl Iterator<Item = (&str, &V)> {
        let matching = self
            .positions
            .range(Key(prefix.clone().into())..)
            .map_while(move |(key, &position)| Some((key.0.strip_prefix(&prefix)?, position)));
        matching.filter_map(|(rest, position)| Some((rest, self.values[position].as_ref()?)))
    }

    pub fn into_values(mut self) -> Vec<V> {
        self.positions.values().filter_map(|&position| self.values[position].take()).collect()
    }
}

impl Set {
    /// True if it is new.
    pub fn add(&mut self, key: &str) -> bool {
        self.slot(key).replace(()).is_none()
    }

    pub fn of_keys<K: AsRef<str>>(keys: impl IntoIterator<Item = K>) -> Self {
        Self::of(keys.into_iter().map(|key| (key, ())))
    }
}

impl<V> Default for Map<V> {
    fn default() -> Self {
        Self { positions: BTreeMap::new(), values: Vec::new() }
    }
}

#[inline(never)]
fn position_of<'a>(positions: &BTreeMap<Key<'a>, usize>, key: &'a str) -> Option<usize> {
    positions.get(&Key(key.into())).copied()
}

#[inline(never)]
fn claim(positions: &mut BTreeMap<Key<'static>, usize>, key: &str) -> usize {
    let next = positions.len();
    *positions.entry(Key(key.to_owned().into())).or_insert(next)
}

/// For a map that must be the standard one, without the sort that `collect` brings.
pub fn ordered<K: Ord, V>(entries: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, V> {
    let mut map = BTreeMap::new();
    map.extend(entries);
    map
}

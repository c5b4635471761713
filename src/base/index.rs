//! Finds repeats and members among keys.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

/// Up to this many keys, comparing them costs less than hashing.
const FEW: usize = 6;

/// Keys ordered by hash, then by value.
///
/// Wasm has no random seed, so a stranger could write keys that all collide in a hash table. Here
/// that costs a comparison sort and no more.
pub struct Index<K> {
    keys: Vec<K>,
    /// Each key's hash in the high half and its position in the low half.
    order: Vec<u64>,
}

impl<K: Hash + Ord> Index<K> {
    pub fn new(keys: impl IntoIterator<Item = K>) -> Self {
        let keys: Vec<K> = keys.into_iter().collect();
        let mut order: Vec<u64> = keys.iter().zip(0..).map(|(key, at)| hash(key) << 32 | at).collect();
        sort_hashes(&mut order);
        for colliding in order.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|run| run.len() > 1) {
            colliding.sort_unstable_by_key(|&entry| (&keys[position(entry)], entry));
        }
        Self { keys, order }
    }

    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    /// The position of the first key that equals `key`.
    pub fn find(&self, key: &K) -> Option<usize> {
        if self.keys.len() <= FEW {
            self.keys.iter().position(|own| own == key)
        } else {
            self.find_all(key).next()
        }
    }

    pub fn find_all(&self, key: &K) -> impl Iterator<Item = usize> {
        let wanted = (hash(key), key);
        let sort_key = |entry: u64| (entry >> 32, &self.keys[position(entry)]);
        let from = self.order.partition_point(|&entry| sort_key(entry) < wanted);
        self.order[from..]
            .iter()
            .take_while(move |&&entry| sort_key(entry) == wanted)
            .map(|&entry| position(entry))
    }

    pub fn contains(&self, key: &K) -> bool {
        self.find(key).is_some()
    }

    /// For each key that was seen before, the positions of its first occurrence and of this one.
    pub fn repeats(&self) -> Vec<(usize, usize)> {
        let same =
            |&a: &u64, &b: &u64| a >> 32 == b >> 32 && self.keys[position(a)] == self.keys[position(b)];
        let mut repeats = Vec::new();
        for equal in self.order.chunk_by(same) {
            repeats.extend(equal[1..].iter().map(|&later| later << 32 | position(equal[0]) as u64));
        }
        repeats.sort_unstable();
        repeats.into_iter().map(|both| (position(both), position(both >> 32))).collect()
    }
}

/// Each item whose key an earlier item has, after the first item with that key.
pub fn repeats<T: Copy, K: Hash + Ord>(items: impl Iterator<Item = (T, K)> + Clone) -> Vec<(T, T)> {
    let mut rest = items.clone().map(|(_, key)| key);
    for _ in 0..FEW {
        let Some(key) = rest.next() else { return Vec::new() };
        if rest.clone().enumerate().any(|(at, later)| at == FEW || later == key) {
            break;
        }
    }
    let (items, keys): (Vec<T>, Vec<K>) = items.unzip();
    Index::new(keys).repeats().into_iter().map(|(first, later)| (items[first], items[later])).collect()
}

/// Hashes are spread evenly, so dealing them into as many heaps as there are hashes leaves little to sort.
fn sort_hashes(entries: &mut Vec<u64>) {
    const WORTH_DEALING: usize = 64;
    let count = entries.len();
    if count < WORTH_DEALING {
        return entries.sort_unstable();
    }
    let heap_of = |entry: u64| (((entry >> 32) * count as u64) >> 32) as usize;
    let mut starts = vec![0_u32; count];
    entries.iter().for_each(|&entry| starts[heap_of(entry)] += 1);
    let (mut total, mut largest) = (0, 0);
    for start in &mut starts {
        largest = largest.max(*start);
        total += std::mem::replace(start, total);
    }
    if largest as usize > WORTH_DEALING {
        return entries.sort_unstable();
    }
    // All before a heap is smaller or still zero, so an entry never sinks out of its own.
    let mut sorted = vec![0; count];
    for &entry in entries.iter() {
        let free = &mut starts[heap_of(entry)];
        let mut place = *free as usize;
        *free += 1;
        while place > 0 && sorted[place - 1] > entry {
            sorted[place] = sorted[place - 1];
            place -= 1;
        }
        sorted[place] = entry;
    }
    *entries = sorted;
}

/// A key for a large map of paths that needs no order. Paths share long beginnings, which wasm compares a byte at a
/// time, so the hash goes first. Keys that collide are only as slow as they would be without it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Hashed(u64, String);

impl From<&str> for Hashed {
    fn from(text: &str) -> Self {
        Self(hash(&text), text.into())
    }
}

/// The entries of a map whose keys start with `prefix`, each with the rest of its key.
pub fn with_prefix<V>(map: &BTreeMap<String, V>, prefix: String) -> impl Iterator<Item = (&str, &V)> {
    map.range::<String, _>(&prefix..).map_while(move |(key, value)| Some((key.strip_prefix(&prefix)?, value)))
}

fn hash(key: &impl Hash) -> u64 {
    u64::from(FxBuildHasher.hash_one(key) as u32)
}

fn position(entry: u64) -> usize {
    entry as u32 as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(PartialEq, Eq, PartialOrd, Ord, Clone, Copy)]
    struct Colliding(u32);

    impl Hash for Colliding {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
    }

    #[test]
    fn colliding_keys_stay_apart() {
        let index = Index::new([7, 3, 7, 5, 3].map(Colliding));
        assert_eq!(index.repeats(), [(0, 2), (1, 4)]);
        assert_eq!(index.find(&Colliding(3)), Some(1));
        assert_eq!(index.find(&Colliding(4)), None);
    }

    #[test]
    fn dealing_sorts() {
        for (count, kinds) in [(63, 63), (64, 64), (5000, 5000), (5000, 200), (5000, 3)] {
            let mut entries: Vec<u64> = (0..count).map(|at| hash(&(at % kinds)) << 32 | at).collect();
            let mut expected = entries.clone();
            expected.sort();
            sort_hashes(&mut entries);
            assert_eq!(entries, expected);
        }
    }

    #[test]
    fn short_and_long_lists_give_the_same_repeats() {
        for length in 0..20_usize {
            let expected: Vec<_> = (3..length).map(|at| (at % 3, at)).collect();
            assert_eq!(repeats((0..length).map(|at| (at, at % 3))), expected);
        }
    }
}

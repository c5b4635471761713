//! Finds repeats and members in a list of keys.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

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
        order.sort_unstable();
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
        self.find_all(key).next()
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
            repeats.extend(equal[1..].iter().map(|&later| (position(equal[0]), position(later))));
        }
        repeats.sort_unstable_by_key(|&(_, later)| later);
        repeats
    }
}

/// Each item whose key an earlier item has, after the first item with that key.
pub fn repeats<T: Copy, K: Hash + Ord>(items: impl Iterator<Item = (T, K)> + Clone) -> Vec<(T, T)> {
    const FEW: usize = 8;
    let mut found = Vec::new();
    if items.clone().nth(FEW).is_none() {
        for (count, (item, key)) in items.clone().enumerate() {
            let first = items.clone().take(count).find(|(_, earlier)| *earlier == key);
            found.extend(first.map(|(first, _)| (first, item)));
        }
    } else {
        let (items, keys): (Vec<T>, Vec<K>) = items.unzip();
        found.extend(
            Index::new(keys).repeats().into_iter().map(|(first, later)| (items[first], items[later])),
        );
    }
    found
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
    fn short_and_long_lists_give_the_same_repeats() {
        for length in 0..20_usize {
            let expected: Vec<_> = (3..length).map(|at| (at % 3, at)).collect();
            assert_eq!(repeats((0..length).map(|at| (at, at % 3))), expected);
        }
    }
}

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{parent, tidy};
use crate::base::index::Index;
use crate::base::text::unicode::{folded, nfd};
use crate::base::text::{has_pair, same};

/// Paths, compared as a file system that ignores letter case and Unicode form would.
pub struct PathSet<'a> {
    written: Vec<&'a str>,
    folded: Index<Cow<'a, str>>,
}

/// Why two paths cannot both exist.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clash {
    Same,
    LetterCase,
    UnicodeForm,
    /// The second lies inside the first.
    Nested,
}

impl<'a> PathSet<'a> {
    pub fn new(written: Vec<&'a str>) -> Self {
        let mut names = BTreeMap::new();
        Self { folded: Index::new(written.iter().map(|path| fold(path, &mut names))), written }
    }

    /// The position of a path that is `path` but for letter case or Unicode form.
    pub fn find(&self, path: &str) -> Option<usize> {
        self.folded.find(&fold(path, &mut BTreeMap::new()))
    }

    /// Whether the path at `position`, or one that clashes with it, is exactly the tidy `path`.
    pub fn is_spelt(&self, position: usize, path: &str) -> bool {
        const CLASHES_TRIED: usize = 16;
        let alike = || self.folded.find_all(&self.folded.keys()[position]).take(CLASHES_TRIED);
        same(self.written[position], path) || alike().any(|other| tidy(self.written[other]) == path)
    }

    pub fn paths(&self) -> &[&'a str] {
        &self.written
    }

    /// Every folder that holds one of the paths.
    pub fn folders(&self) -> Index<&'a str> {
        let mut parents: Vec<&str> = self.written.iter().map(|path| parent(path)).collect();
        parents.dedup();
        Index::new(parents.into_iter().flat_map(ancestors_from))
    }

    /// Pairs of positions. No path is the second of more than one pair.
    pub fn clashes(&self) -> Vec<(usize, usize, Clash)> {
        let repeats = self.folded.repeats();
        let mut clashes: Vec<_> =
            repeats.iter().map(|&(first, later)| (first, later, self.likeness(first, later))).collect();
        let lengths = self.folded.keys().iter().map(|path| path.len());
        let (shortest, longest) = (lengths.clone().min().unwrap_or(0), lengths.max().unwrap_or(0));
        let mut is_a_length = vec![false; longest + 1];
        self.folded.keys().iter().for_each(|path| is_a_length[path.len()] = true);

        let mut last = ("", None);
        for (inner, path) in self.folded.keys().iter().enumerate() {
            let folder = parent(path);
            if !same(folder, last.0) {
                let mut candidates = ancestors_from(folder).take_while(|folder| folder.len() >= shortest);
                last = (
                    folder,
                    candidates.find_map(|folder| {
                        is_a_length[folder.len()].then(|| self.folded.find(&folder.into()))?
                    }),
                );
            }
            if let Some(outer) = last.1
                && repeats.binary_search_by_key(&inner, |&(_, later)| later).is_err()
            {
                clashes.push((outer, inner, Clash::Nested));
            }
        }
        clashes
    }

    fn likeness(&self, a: usize, b: usize) -> Clash {
        let (a, b) = (tidy(self.written[a]), tidy(self.written[b]));
        match () {
            () if a == b => Clash::Same,
            () if nfd(&a) == nfd(&b) => Clash::UnicodeForm,
            () => Clash::LetterCase,
        }
    }
}

/// A folder, and each one above it.
fn ancestors_from(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| Some(parent(folder))).take_while(|folder| !folder.is_empty())
}

/// `names` keeps those beyond ASCII, since the host must be asked about each and folders come again.
#[inline]
fn fold<'a>(path: &'a str, names: &mut BTreeMap<String, String>) -> Cow<'a, str> {
    if is_folded(path) { path.into() } else { fold_any(path, names).into() }
}

#[inline(never)]
fn is_folded(path: &str) -> bool {
    let is_odd = |byte: u8| !byte.is_ascii() | byte.is_ascii_uppercase() | (byte == b'\\');
    !matches!(path.as_bytes(), [first, ..] if is_odd(*first))
        && !matches!(path.as_bytes(), [.., b'/' | b'.'])
        && !has_pair(path, |before, byte| is_odd(byte) | (byte == b'/') & matches!(before, b'.' | b'/'))
}

#[inline(never)]
fn fold_any(path: &str, names: &mut BTreeMap<String, String>) -> String {
    let mut path = tidy(path).into_owned();
    if !path.is_ascii() {
        let fold_name = |name: &str| match name.is_ascii() {
            true => name.to_owned(),
            false => names.entry(name.into()).or_insert_with(|| folded(name)).clone(),
        };
        path = path.split('/').map(fold_name).collect::<Vec<_>>().join("/");
    }
    path.make_ascii_lowercase();
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_kind_of_clash() {
        let paths = vec!["a/b", "a//b/", "A/B", "caf\u{e9}", "cafe\u{301}", "a/B/c/d", "a/b-c", "σ", "ς"];
        let expected = [
            (0, 1, Clash::Same),
            (0, 2, Clash::LetterCase),
            (3, 4, Clash::UnicodeForm),
            (7, 8, Clash::LetterCase),
            (0, 5, Clash::Nested),
        ];
        assert_eq!(PathSet::new(paths).clashes(), expected);
    }
}

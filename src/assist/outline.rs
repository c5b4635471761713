//! The keys and items of a text that may be half written, and where among them the cursor is.

use crate::base::text::Span;

/// Stands for any item of a list, in a path.
pub const ITEM: &str = "[]";
pub const ROOT: usize = 0;

/// Entries are known by their position in the text's order.
pub struct Outline<'a> {
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    pub parent: usize,
    pub key: &'a str,
    /// Its value without quotes, or nothing if that is a list or an object.
    pub scalar: &'a str,
}

impl<'a> Outline<'a> {
    pub fn new() -> Self {
        Self { entries: vec![Entry { parent: ROOT, key: "", scalar: "" }] }
    }

    pub fn push(&mut self, parent: usize, key: &'a str) -> usize {
        self.entries.push(Entry { parent, key, scalar: "" });
        self.entries.len() - 1
    }

    /// The keys that lead from the root to an entry.
    pub fn path(&self, mut entry: usize) -> Vec<&'a str> {
        let mut path = Vec::new();
        while entry != ROOT {
            path.push(self.entries[entry].key);
            entry = self.entries[entry].parent;
        }
        path.reverse();
        path
    }

    /// The values of all entries with this path.
    pub fn scalars_at(&self, path: &[&str]) -> Vec<&'a str> {
        let is_there = |&entry: &usize| {
            let top = path.iter().rev().try_fold(entry, |entry, key| {
                (self.entries[entry].key == *key).then_some(self.entries[entry].parent)
            });
            top == Some(ROOT)
        };
        (1..self.entries.len()).filter(is_there).map(|entry| self.entries[entry].scalar).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Json,
    Toml,
    Frontmatter,
    /// The YAML of an ordered block.
    Block,
    /// A whole file of it.
    Yaml,
    Prose,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// A key with its colon.
    Key,
    /// A key with nothing after it yet.
    NewKey,
    /// A key of TOML that only a table can have: in a header, or before a dot.
    Table,
    Value,
    /// What follows YAML's dash, which may become a value or a first key.
    NewItem,
}

/// The entry that the cursor is in. One that is yet to be typed is in the outline too.
pub struct Cursor {
    pub entry: usize,
    pub part: Part,
    /// What a completion replaces.
    pub span: Span,
}

pub struct Spot<'a> {
    pub text: &'a str,
    pub offset: usize,
    pub syntax: Syntax,
    pub outline: Outline<'a>,
    pub cursor: Cursor,
}

impl<'a> Spot<'a> {
    pub fn path(&self) -> Vec<&'a str> {
        self.outline.path(self.cursor.entry)
    }

    /// The object that a key typed here would be in.
    pub fn owner(&self) -> Option<usize> {
        match self.cursor.part {
            Part::Key | Part::NewKey | Part::Table => Some(self.outline.entries[self.cursor.entry].parent),
            Part::NewItem => Some(self.cursor.entry),
            Part::Value => None,
        }
    }

    /// The value of another key in the object that the cursor is in.
    pub fn sibling(&self, key: &str) -> Option<&'a str> {
        let entries = &self.outline.entries;
        let object = self.owner().unwrap_or(entries[self.cursor.entry].parent);
        entries.iter().find(|entry| entry.parent == object && entry.key == key).map(|entry| entry.scalar)
    }

    /// The keys of an object, but for the one that is being typed.
    pub fn keys_of(&self, object: usize) -> Vec<&'a str> {
        let others =
            self.outline.entries.iter().enumerate().skip(1).filter(|(at, _)| *at != self.cursor.entry);
        others.filter(|(_, entry)| entry.parent == object).map(|(_, entry)| entry.key).collect()
    }
}

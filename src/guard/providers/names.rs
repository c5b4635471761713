//! The names that a provider takes, and the aliases that stand in for the others.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::text::phrase::any_of;

#[derive(Clone, Copy)]
pub struct NameRule {
    /// Besides the letters and digits of ASCII.
    pub marks: &'static str,
    pub longest: usize,
    /// Otherwise only with a letter or an underscore.
    pub may_start_with_any: bool,
    /// The docs ask for it, and other names are known to pass.
    pub is_advice: bool,
}

/// Every provider takes these, so one alias serves them all.
pub const PORTABLE_NAME: NameRule =
    NameRule { marks: "_-", longest: 64, may_start_with_any: false, is_advice: false };
pub const PORTABLE_KEY: NameRule = NameRule { marks: "_", ..PORTABLE_NAME };

impl NameRule {
    fn has(&self, c: char) -> bool {
        c.is_ascii_alphanumeric() || self.marks.contains(c)
    }

    fn may_start(&self, name: &str) -> bool {
        self.may_start_with_any || name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }

    pub fn admits(&self, name: &str) -> bool {
        (1..=self.longest).contains(&name.len()) && self.may_start(name) && name.chars().all(|c| self.has(c))
    }

    pub fn help(&self) -> String {
        let marks = any_of((0..self.marks.len()).map(|at| &self.marks[at..=at]));
        let start = if self.may_start_with_any { "" } else { ", and start with a letter or \"_\"" };
        format!("Use 1 to {} of A-Z, a-z, 0-9, {marks}{start}.", self.longest)
    }
}

/// An alias for each name that some provider refuses. None is the name or the alias of another.
#[derive(Default)]
pub struct Aliases {
    by_name: BTreeMap<String, String>,
    by_alias: BTreeMap<String, String>,
}

impl Aliases {
    /// The order of the names does not matter, so an alias never passes to another tool when a list is reordered.
    pub fn of<'a>(names: impl Iterator<Item = &'a str>, rule: &NameRule) -> Self {
        let names: BTreeSet<&str> = names.collect();
        let mut by_stem: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for name in names.iter().filter(|name| !rule.admits(name)) {
            let stem: String = name.chars().map(|c| if rule.has(c) { c } else { '_' }).collect();
            by_stem
                .entry(if rule.may_start(&stem) { stem } else { format!("_{stem}") })
                .or_default()
                .push(name);
        }
        let mut aliases = Self::default();
        for (stem, sharers) in &by_stem {
            for name in sharers {
                let plain = Some(stem.clone()).filter(|stem| sharers.len() == 1 && rule.admits(stem));
                let short = &stem[..stem.len().min(rule.longest - "_00000000".len())];
                let hashed = (0..).map(|salt| format!("{short}_{:08x}", hash(name).wrapping_add(salt)));
                let is_free =
                    |alias: &String| !names.contains(alias.as_str()) && aliases.original(alias).is_none();
                let alias = plain.into_iter().chain(hashed).find(is_free).unwrap_or_default();
                aliases.by_name.insert((*name).into(), alias.clone());
                aliases.by_alias.insert(alias, (*name).into());
            }
        }
        aliases
    }

    /// The name itself, if the rule admits it.
    pub fn under<'a>(&'a self, rule: Option<NameRule>, name: &'a str) -> &'a str {
        self.by_name
            .get(name)
            .filter(|_| rule.is_some_and(|rule| !rule.admits(name)))
            .map_or(name, |alias| alias)
    }

    pub fn original(&self, alias: &str) -> Option<&str> {
        self.by_alias.get(alias).map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }
}

/// FNV-1a, which is the same on every machine and in every release.
fn hash(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

//! The skills that a repository has at one commit, and those of them that were asked for.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Head, TreeEntry, entries_of};
use crate::base::paths::{ancestors, file_name, is_for_copies, is_within, join, parent};
use crate::base::text::phrase::{all_of, quote};
use crate::base::text::spelling;
use crate::formats::git_skill::{TOP, check_name, folder_in_repository};
use crate::formats::vercel_lock::folder_name;
use crate::hosts::paths::is_skill_file_name;

const SKILLS_LOCK: &str = "skills-lock.json";

#[derive(Deserialize, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct SkillSelection {
    /// The repository, after which a nameless skill at its top is called.
    pub git: String,
    /// The folder to look in.
    pub within: Option<String>,
    /// Names, or paths of folders. With none, it is all that the repository offers.
    pub names: Vec<String>,
    /// Whether to offer all that a skill may have moved to, which is anything but a sample or a copy.
    pub is_moved: bool,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct OfferedSkill {
    pub name: String,
    pub path: String,
    pub description: String,
}

/// Where a skill lies, with what its author most likely means first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Top,
    Usual,
    OfHost,
    OfPlugin,
    Elsewhere,
    /// Such as an example, a fixture or a translation.
    Sample,
}

struct Found {
    rank: Rank,
    folder: String,
    /// That of its SKILL.md.
    id: String,
}

pub struct Discovery {
    selection: SkillSelection,
    found: Vec<Found>,
    heads: BTreeMap<String, Head>,
    /// The id of the repository's own lock, until that is read.
    lock: Option<String>,
    /// The skills in that lock, which are other people's.
    installed: BTreeSet<String>,
}

impl Discovery {
    pub fn new(entries: &[TreeEntry], selection: SkillSelection) -> Self {
        let within = selection.within.as_deref().filter(|within| *within != TOP).unwrap_or_default();
        let entries = || entries.iter().filter(|entry| is_within(&entry.path, within));
        let skills = || entries().filter(|entry| is_skill_file_name(&entry.path));
        let folders: BTreeSet<&str> = skills().map(|entry| parent(&entry.path)).collect();
        let manifests =
            entries().map(|entry| parent(&entry.path)).filter(|folder| file_name(folder) == ".claude-plugin");
        let plugins: BTreeSet<&str> = manifests.map(parent).collect();
        let rank = |folder: &str| {
            let names: Vec<&str> =
                folder[within.len()..].split('/').filter(|name| !name.is_empty()).collect();
            let above = || ancestors(folder).filter(|above| is_within(above, within));
            match names[..] {
                [] => Rank::Top,
                _ if above().any(|above| folders.contains(above)) => Rank::Sample,
                [_] | ["skills", _] | ["skills", _, _] | ["skills", _, _, _] => Rank::Usual,
                [host, "skills", ..] if host.starts_with('.') => Rank::OfHost,
                _ if names.contains(&"skills") && above().any(|above| plugins.contains(above)) => {
                    Rank::OfPlugin
                }
                [ref above @ .., _]
                    if above.iter().any(|name| is_for_copies(name) || name.starts_with("example")) =>
                {
                    Rank::Sample
                }
                _ => Rank::Elsewhere,
            }
        };
        let find = |entry: &TreeEntry| {
            let folder = parent(&entry.path);
            Found { rank: rank(folder), folder: folder.into(), id: entry.id.clone() }
        };
        let mut found: Vec<Found> = skills().map(find).collect();
        found.sort_by(|a, b| (a.rank, &a.folder).cmp(&(b.rank, &b.folder)));
        let lock = entries().find(|entry| entry.path == join(within, SKILLS_LOCK));
        let lock = lock.filter(|_| selection.names.is_empty()).map(|entry| entry.id.clone());
        Self { selection, found, heads: BTreeMap::new(), lock, installed: BTreeSet::new() }
    }

    /// The ids of the files to read next, until there are none. A skill is usually named like its folder, so those
    /// folders come first, and the others are read only if that does not find each name.
    pub fn wanted(&self) -> BTreeSet<&str> {
        let unread = || self.found.iter().filter(|found| !self.heads.contains_key(&found.id));
        let likely: BTreeSet<&str> =
            unread().filter(|found| self.is_likely(found)).map(|found| &*found.id).collect();
        let names = &self.selection.names;
        if !likely.is_empty()
            || !names.is_empty()
                && names.iter().all(|name| self.named(name).any(|found| found.rank < Rank::Elsewhere))
        {
            return likely;
        }
        unread().map(|found| &*found.id).chain(self.lock.as_deref()).collect()
    }

    /// The folders that will probably be chosen, so that their files can be fetched along with `wanted`.
    pub fn likely_folders(&self) -> Vec<&str> {
        self.found.iter().filter(|found| self.is_likely(found)).map(path_of).collect()
    }

    pub fn give(&mut self, id: &str, content: &[u8]) {
        if self.lock.take_if(|lock| lock == id).is_some() {
            self.installed = entries_of(content).into_iter().map(|entry| entry.name).collect();
        }
        self.heads.insert(id.into(), Head::of(content));
    }

    /// Fails if a name is unknown or ambiguous.
    pub fn chosen(&self) -> Result<Vec<OfferedSkill>, String> {
        let mut chosen: BTreeMap<String, &Found> = BTreeMap::new();
        let named: Result<Vec<&Found>, String> =
            self.selection.names.iter().map(|name| self.only(name)).collect();
        for found in if self.selection.names.is_empty() { self.offered() } else { named? } {
            let name = self.name_of(found);
            check_name(&name).map_err(|fault| format!("{fault}. It is that of {}", quote(path_of(found))))?;
            let first = *chosen.entry(name.clone()).or_insert(found);
            if first.id != found.id && (first.rank == found.rank || !self.selection.names.is_empty()) {
                return Err(ambiguity(&name, &[first, found]));
            }
        }
        Ok(chosen.into_values().map(|found| self.describe(found)).collect())
    }

    /// What `--all` would take. Two with one name are both listed.
    pub fn all(&self) -> Vec<OfferedSkill> {
        let (mut firsts, mut all) = (BTreeMap::new(), Vec::new());
        for found in self.offered() {
            let first: &Found = firsts.entry(self.name_of(found)).or_insert(found);
            if first.folder == found.folder || first.rank == found.rank && first.id != found.id {
                all.push(self.describe(found));
            }
        }
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all
    }

    /// The names of all the skills here, as far as they are known without reading more.
    pub fn names(&self) -> BTreeSet<String> {
        self.found.iter().map(|found| self.name_of(found)).collect()
    }

    fn offered(&self) -> Vec<&Found> {
        let is_offered = |found: &&Found| {
            let is_sound = |head: &Head| !head.is_internal && !head.description.is_empty();
            self.heads.get(&found.id).is_some_and(is_sound)
                && !(found.rank == Rank::OfHost && self.installed.contains(&self.name_of(found)))
        };
        let offered: Vec<&Found> = self.found.iter().filter(is_offered).collect();
        let worst = match offered.first().map(|found| found.rank) {
            _ if self.selection.is_moved => Rank::Elsewhere,
            Some(rank @ (Rank::Top | Rank::Elsewhere | Rank::Sample)) => rank,
            _ => Rank::OfPlugin,
        };
        offered.into_iter().filter(|found| found.rank <= worst).collect()
    }

    fn only(&self, name: &str) -> Result<&Found, String> {
        let in_folder =
            || self.found.iter().filter(|found| folder_name(file_name(&found.folder)) == folder_name(name));
        let mut all: Vec<&Found> = self.named(name).collect();
        if all.is_empty() {
            all = in_folder().collect();
        }
        let Some(&first) = all.first() else {
            let names = self.names();
            let guess = spelling::guess(name, names.iter().map(String::as_str));
            let hint = guess.map(|guess| format!(". Did you mean {}?", quote(guess.word)));
            return Err(format!("There is no skill {} in it{}", quote(name), hint.unwrap_or_default()));
        };
        all.retain(|found| found.rank == first.rank);
        if all.iter().any(|found| found.id != first.id) { Err(ambiguity(name, &all)) } else { Ok(first) }
    }

    /// Among those that were read.
    fn named(&self, name: &str) -> impl Iterator<Item = &Found> {
        let path = folder_in_repository(name).ok().filter(|_| name.contains('/'));
        let name = folder_name(name);
        let read = self.found.iter().filter(|found| self.heads.contains_key(&found.id));
        read.filter(move |found| {
            path.as_ref().map_or_else(|| self.name_of(found) == name, |path| path == path_of(found))
        })
    }

    fn is_likely(&self, found: &Found) -> bool {
        let own = folder_name(file_name(&found.folder));
        self.selection.names.iter().any(|name| folder_name(file_name(name)) == own)
    }

    fn name_of(&self, found: &Found) -> String {
        let repository = self.selection.git.trim_end_matches('/').trim_end_matches(".git");
        let folder = if found.folder.is_empty() { repository } else { &found.folder };
        let declared =
            self.heads.get(&found.id).map(|head| head.name.clone()).filter(|name| !name.is_empty());
        declared.unwrap_or_else(|| folder_name(file_name(folder)))
    }

    fn describe(&self, found: &Found) -> OfferedSkill {
        let description = self.heads.get(&found.id).map(|head| head.description.clone()).unwrap_or_default();
        OfferedSkill { name: self.name_of(found), path: path_of(found).into(), description }
    }
}

fn path_of(found: &Found) -> &str {
    if found.folder.is_empty() { TOP } else { &found.folder }
}

fn ambiguity(name: &str, all: &[&Found]) -> String {
    let paths = all_of(all.iter().take(5).map(|found| path_of(found)));
    format!(
        "Several skills in it are called {}: {paths}. Give --skill the path of one, as in ./PATH",
        quote(name)
    )
}

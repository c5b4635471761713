//! Finds the Claude Code plugins that a file lies in. A manifest makes a folder one, and so does a marketplace above it.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::files::Files;
use crate::base::index::Hashed;
use crate::base::paths::{ancestors, join};
use crate::formats::claude_marketplace::{LIST, local_entries};
use crate::formats::{Kind, Tree};
use crate::hosts::plugin::{FOLDER, MANIFEST, Plugin};
use crate::syntax::json;

/// The plugins that a folder lies in, from the nearest, and whether that rests on an open question.
type Around = (Vec<Rc<Plugin>>, bool);

/// Reads each manifest once.
pub struct Plugins<'a> {
    files: &'a Files,
    known: BTreeMap<Hashed, Around>,
    /// What the marketplaces that have been read say of each root.
    listed: BTreeMap<String, Plugin>,
}

impl<'a> Plugins<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, known: BTreeMap::new(), listed: BTreeMap::new() }
    }

    pub fn around(&mut self, path: &str) -> Around {
        let (mut around, mut unknown) = (Around::default(), Vec::new());
        for folder in ancestors(path) {
            if let Some(known) = self.known.get(&folder.into()) {
                around = known.clone();
                break;
            }
            unknown.push(folder);
        }
        // From the top, so that a marketplace is read before its plugins.
        for folder in unknown.into_iter().rev() {
            let before = self.files.open_count();
            self.read(folder).into_iter().for_each(|plugin| around.0.insert(0, Rc::new(plugin)));
            around.1 |= self.files.open_count() > before;
            self.known.insert(folder.into(), around.clone());
        }
        around
    }

    fn read(&mut self, folder: &str) -> Option<Plugin> {
        if self.files.file_kind(&join(folder, FOLDER)).is_none() {
            return self.listed.remove(folder);
        }
        if let Some(marketplace) = self.files.bytes(&join(folder, LIST)) {
            json::peek(marketplace, |marketplace| {
                for (root, entry) in local_entries(marketplace, folder) {
                    self.listed.entry(root.clone()).or_insert_with(|| Plugin::at(&root)).learn(entry);
                }
            });
        }
        let listed = self.listed.remove(folder);
        let Some(manifest) = self.files.bytes(&join(folder, MANIFEST)) else { return listed };
        let mut plugin = listed.unwrap_or_else(|| Plugin::at(folder));
        if json::peek(manifest, |manifest| plugin.learn(manifest)).is_none() {
            plugin.settings = None;
        }
        Some(plugin)
    }
}

/// The nearest of the plugins that loads a file, and as what.
pub fn role<'p>(plugins: &'p [Rc<Plugin>], path: &str) -> Option<(&'p Plugin, Kind)> {
    plugins.iter().find_map(|plugin| Some((&**plugin, plugin.kind_of(path)?)))
}

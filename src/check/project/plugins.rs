//! Finds the Claude Code plugins that a file lies in. A manifest makes a folder one, and so does a marketplace above it.

use std::rc::Rc;

use super::files::Files;
use crate::base::map::Map;
use crate::base::paths::{ancestors, join};
use crate::formats::claude_marketplace::{LIST, local_entries};
use crate::formats::claude_plugin::{MANIFEST, Plugin};
use crate::formats::{Kind, Tree};
use crate::syntax::json;

const HIGHEST_ROOT: usize = 8;

/// Reads each manifest once.
pub struct Plugins<'a> {
    files: &'a Files,
    /// The plugin whose root each folder is, and whether that rests on an open question.
    known: Map<(Option<Rc<Plugin>>, bool)>,
    /// What the marketplaces that have been read say of each root.
    listed: Map<Plugin>,
}

impl<'a> Plugins<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, known: Map::default(), listed: Map::default() }
    }

    /// From the nearest. The flag says whether there may be more to learn of them.
    pub fn around(&mut self, path: &str) -> (Vec<Rc<Plugin>>, bool) {
        let folders: Vec<&str> = ancestors(path).take(HIGHEST_ROOT).collect();
        let (mut plugins, mut is_open) = (Vec::new(), false);
        // From the top, so that a marketplace is read before its plugins.
        for folder in folders.into_iter().rev() {
            if !self.known.contains(folder) {
                let before = self.files.open_count();
                let plugin = self.read(folder).map(Rc::new);
                self.known.insert(folder, (plugin, self.files.open_count() > before));
            }
            let Some((plugin, is_unsure)) = self.known.get(folder) else { continue };
            plugins.splice(..0, plugin.clone());
            is_open |= is_unsure;
        }
        (plugins, is_open)
    }

    fn read(&mut self, folder: &str) -> Option<Plugin> {
        if let Some(marketplace) = self.files.bytes(&join(folder, LIST)) {
            json::peek(marketplace, |marketplace| {
                for (root, entry) in local_entries(marketplace, folder) {
                    self.listed.slot(&root).get_or_insert_with(|| Plugin::at(&root)).learn(entry);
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

//! Which files of a plugin Claude Code loads, and as what.

use std::collections::BTreeSet;

use super::paths::{is_prompt, is_prompt_in, is_skill_file_name};
use crate::base::Kind;
use crate::base::paths::{ancestors, file_name, follow, join, parent};
use crate::syntax::document::Node;

pub const FOLDER: &str = ".claude-plugin";
pub const MANIFEST: &str = ".claude-plugin/plugin.json";

/// Each makes its folder a plugin of some host, which an install copies whole.
pub const MANIFESTS: [&str; 4] =
    [MANIFEST, ".codex-plugin/plugin.json", ".cursor-plugin/plugin.json", "gemini-extension.json"];

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Skills,
    Commands,
    Agents,
    Hooks,
    Servers,
}

impl Part {
    /// Each with its key in a manifest, and its usual place.
    pub const ALL: &[(Self, &str, &str)] = &[
        (Self::Skills, "skills", "skills"),
        (Self::Commands, "commands", "commands"),
        (Self::Agents, "agents", "agents"),
        (Self::Hooks, "hooks", "hooks/hooks.json"),
        (Self::Servers, "mcpServers", ".mcp.json"),
    ];
}

#[derive(Default)]
pub struct Plugin {
    pub root: String,
    pub name: String,
    /// For each part, the paths that are declared for it.
    declared: [BTreeSet<String>; 5],
    /// The keys of `userConfig`. They are not known if the manifest cannot be read.
    pub settings: Option<BTreeSet<String>>,
}

impl Plugin {
    pub fn at(root: &str) -> Self {
        Self { root: root.into(), ..Self::default() }
    }

    /// Takes in plugin.json, or an entry of a marketplace.
    pub fn learn(&mut self, manifest: Node) {
        for &(part, key, _) in Part::ALL {
            let paths =
                declared_paths(manifest, key).into_iter().filter_map(|(_, path)| follow(&self.root, path));
            self.declared[part as usize].extend(paths);
        }
        self.settings.get_or_insert_default().extend(settings_of(manifest).map(String::from));
        if self.name.is_empty() {
            self.name = manifest.str("name").unwrap_or_default().into();
        }
    }

    /// Whether just this file or folder is declared for a part, or is its usual place.
    pub fn reads(&self, part: Part, path: &str) -> bool {
        self.declares(part, path) || path == join(&self.root, Part::ALL[part as usize].2)
    }

    pub fn declares(&self, part: Part, path: &str) -> bool {
        self.declared[part as usize].contains(path)
    }

    pub fn lists_skills(&self) -> bool {
        !self.declared[Part::Skills as usize].is_empty()
    }

    pub fn loads_skill(&self, folder: &str) -> bool {
        folder == self.root || self.declares(Part::Skills, folder) || self.reads(Part::Skills, parent(folder))
    }

    /// The usual one first.
    pub fn folders_of_skills(&self) -> Vec<String> {
        [join(&self.root, "skills")]
            .into_iter()
            .chain(self.declared[Part::Skills as usize].iter().cloned())
            .collect()
    }

    /// What a file is to the plugin, if it is anything.
    pub fn kind_of(&self, path: &str) -> Option<Kind> {
        let lies_in = |part| [path].into_iter().chain(ancestors(path)).any(|place| self.reads(part, place));
        if is_skill_file_name(path) {
            let usual = join(&self.root, "skills");
            let is_ours = self.loads_skill(parent(path)) || ancestors(path).any(|folder| folder == usual);
            return is_ours.then_some(Kind::AgentSkill);
        }
        let is_prompt = is_prompt(path);
        match () {
            () if is_prompt && lies_in(Part::Agents) => Some(Kind::Subagent),
            () if is_prompt && lies_in(Part::Commands) => Some(Kind::SlashCommand),
            () if path.ends_with(".json") && self.reads(Part::Hooks, path) => Some(Kind::Hooks),
            () if path.ends_with(".json") && self.reads(Part::Servers, path) => Some(Kind::McpConfig),
            () => None,
        }
    }
}

/// Whether a file would be a subagent or a command, if a folder above it turned out to be a plugin.
pub fn may_be_a_prompt(path: &str) -> bool {
    let usual = |part: Part| Part::ALL[part as usize].2;
    is_prompt_in(path, |folder| [Part::Agents, Part::Commands].map(usual).contains(&file_name(folder)))
}

/// The paths under a key: one, a list, or the `source` of each command in a map.
pub fn declared_paths<'a>(manifest: Node<'a>, key: &str) -> Vec<(Node<'a>, &'a str)> {
    match manifest.get(key) {
        Some(map) if map.is_object() => map
            .children()
            .filter_map(|command| command.text("source").filter(|_| key == "commands"))
            .collect(),
        Some(paths) => [paths].into_iter().chain(paths.children()).filter_map(Node::with_text).collect(),
        None => Vec::new(),
    }
}

pub fn settings_of(manifest: Node<'_>) -> impl Iterator<Item = &str> {
    let of_channels = manifest.each("channels").filter_map(|channel| channel.member("userConfig"));
    manifest
        .member("userConfig")
        .into_iter()
        .chain(of_channels)
        .flat_map(Node::children)
        .filter_map(Node::key)
}

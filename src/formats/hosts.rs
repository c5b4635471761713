//! The programs that load skills, and where each looks for them.

use serde::{Deserialize, Serialize};

use crate::base::paths::{ancestors, file_name, parent};
use crate::base::text::phrase::join;

/// Where a project keeps its capabilities, and in that the record of what capsift has written.
pub const CAPABILITIES_FOLDER: &str = ".agents/capabilities";
pub const INSTALL_RECORD: &str = ".installed.json";

/// A program to hold skills to.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum SkillHost {
    ClaudeCode,
    Codex,
    Copilot,
    Cursor,
    Gemini,
    Opencode,
    Pi,
    Vscode,
    /// The Agent Skills standard alone.
    Generic,
}

pub struct Habits {
    pub host: SkillHost,
    pub title: &'static str,
    /// Each has a `skills` folder that it reads. The first is its own.
    pub folders: &'static [&'static str],
    /// Whether it finds `skills/GROUP/NAME/SKILL.md`.
    pub looks_deep: bool,
}

static HABITS: [Habits; 9] = {
    use SkillHost::*;
    const fn of(
        host: SkillHost,
        title: &'static str,
        folders: &'static [&'static str],
        looks_deep: bool,
    ) -> Habits {
        Habits { host, title, folders, looks_deep }
    }
    [
        of(ClaudeCode, "Claude Code", &[".claude"], false),
        of(Codex, "Codex", &[".codex", ".agents"], true),
        of(Copilot, "Copilot", &[".github", ".copilot", ".claude", ".agents"], false),
        of(Cursor, "Cursor", &[".cursor", ".agents", ".claude", ".codex"], true),
        of(Gemini, "Gemini CLI", &[".gemini", ".agents"], false),
        of(Opencode, "OpenCode", &[".opencode", ".claude", ".agents"], true),
        of(Pi, "Pi", &[".pi", ".agents"], true),
        of(Vscode, "VS Code", &[".github", ".copilot", ".claude", ".agents"], false),
        of(Generic, "the standard", &[".agents", ".windsurf"], true),
    ]
};

/// A set of hosts.
#[derive(Clone, Copy, PartialEq)]
pub struct Hosts(u16);

impl Hosts {
    pub const CLAUDE_CODE: Self = Self::of(&[SkillHost::ClaudeCode]);
    pub const STANDARD: Self = Self::of(&[SkillHost::Generic]);

    pub const fn of(hosts: &[SkillHost]) -> Self {
        match hosts {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u16 | Self::of(rest).0),
        }
    }

    /// The host whose folder a path lies in.
    pub fn owning(path: &str) -> Option<Self> {
        let name = file_name(host_folder_of(path)?);
        let owner = HABITS.iter().find(|habits| habits.folders[0] == name);
        Some(owner.map_or(Self::STANDARD, |habits| Self::of(&[habits.host])))
    }

    pub fn has(self, host: SkillHost) -> bool {
        self.0 & 1 << host as u16 != 0
    }

    pub fn are_all_in(self, others: Self) -> bool {
        self.0 & !others.0 == 0
    }

    pub fn and(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    #[inline(never)]
    pub fn that(self, holds: &dyn Fn(&Habits) -> bool) -> Option<Self> {
        let chosen = HABITS.iter().filter(|habits| self.has(habits.host) && holds(habits));
        chosen.map(|habits| Self::of(&[habits.host])).reduce(Self::and)
    }

    pub fn first(self) -> &'static Habits {
        &HABITS[self.0.trailing_zeros() as usize]
    }

    #[inline(never)]
    pub fn titles(self) -> String {
        let all = HABITS.iter();
        join(all.filter(|habits| self.has(habits.host)).map(|habits| habits.title), "and")
    }
}

pub fn is_host_folder(name: &str) -> bool {
    name.starts_with('.') && HABITS.iter().any(|habits| habits.folders.contains(&name))
}

/// Whether a name at the top of a project or a plugin is there for a host other than Claude Code. Nearly every
/// repository has a `.github`.
pub fn shows_another_host(name: &str) -> bool {
    let is_theirs = is_host_folder(name)
        || name.starts_with('.') && name.ends_with("-plugin")
        || matches!(name, "gemini-extension.json" | "opencode.json" | "plugin.json");
    is_theirs && !matches!(name, ".claude" | ".claude-plugin" | ".github")
}

/// The nearest folder such as `.claude` whose `skills` a path lies in. A whole checkout may lie elsewhere in one.
pub fn host_folder_of(path: &str) -> Option<&str> {
    let skills = ancestors(path)
        .find(|folder| file_name(folder) == "skills" && is_host_folder(file_name(parent(folder))));
    skills.map(parent)
}

/// Where an install puts the skills for these hosts, or for any.
pub fn install_folders(hosts: Option<&[SkillHost]>) -> Vec<String> {
    // Codex's own folder is the older of its two.
    let folder =
        |habits: &Habits| format!("{}/skills", habits.folders[usize::from(habits.host == SkillHost::Codex)]);
    HABITS
        .iter()
        .filter(|habits| hosts.is_none_or(|hosts| hosts.contains(&habits.host)))
        .map(folder)
        .collect()
}

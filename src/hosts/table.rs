//! The table of hosts. A new host is a row, and a new file of a host is a line in its row and a format.

use serde::{Deserialize, Serialize};

use super::profile::Place::{File, Prompts, Settings};
use super::profile::{Depth, Profile, SHARED_SKILLS};
use crate::base::Kind;

macro_rules! hosts {
    ($($(#[$doc:meta])* $host:ident { $($field:ident: $value:expr,)* })*) => {
        /// A program that loads skills.
        #[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
        #[serde(rename_all = "kebab-case")]
        pub enum SkillHost { $($(#[$doc])* $host,)* }

        impl SkillHost {
            pub const ALL: &[Self] = &[$(Self::$host,)*];
        }

        pub(super) static PROFILES: &[Profile] = &[$(Profile { $($field: $value,)* ..Profile::USUAL },)*];
    };
}

// Where two hosts have the same folder of their own, its skills are checked for the earlier one.
hosts! {
    ClaudeCode {
        title: "Claude Code",
        skills: &[".claude/skills"],
        depth: Depth::One,
        reserved_names: &["synced", "anthropic-skills"],
        files: &[
            (File(".claude-plugin/plugin.json"), Kind::ClaudePlugin),
            (File(".claude-plugin/marketplace.json"), Kind::ClaudeMarketplace),
            (Prompts(".claude/agents"), Kind::Subagent),
            (Prompts(".claude/commands"), Kind::SlashCommand),
            (Settings(".claude/settings.json"), Kind::Hooks),
            (Settings(".claude/settings.local.json"), Kind::Hooks),
            (File(".mcp.json"), Kind::McpConfig),
        ],
    }
    Codex {
        title: "Codex",
        skills: &[SHARED_SKILLS, ".codex/skills"],
        files: &[(File(".codex/config.toml"), Kind::CodexConfig)],
    }
    Copilot {
        title: "Copilot",
        skills: &[".github/skills", SHARED_SKILLS],
        borrows: &[".claude/skills"],
        also_reads: &[".copilot/skills"],
        depth: Depth::One,
        is_strict: true,
    }
    Cursor {
        title: "Cursor",
        skills: &[".cursor/skills", SHARED_SKILLS],
        borrows: &[".claude/skills", ".codex/skills"],
        is_strict: true,
    }
    Gemini {
        title: "Gemini CLI",
        skills: &[".gemini/skills", SHARED_SKILLS],
        depth: Depth::ZeroOrOne,
    }
    Opencode {
        title: "OpenCode",
        skills: &[".opencode/skills", SHARED_SKILLS],
        borrows: &[".claude/skills"],
        also_reads: &[".opencode/skill"],
        files: &[
            (File("opencode.json"), Kind::OpencodeConfig),
            (File("opencode.jsonc"), Kind::OpencodeConfig),
        ],
    }
    Pi {
        title: "Pi",
        skills: &[".pi/skills", SHARED_SKILLS],
        loads_lone_files: true,
    }
    Vscode {
        title: "VS Code",
        skills: &[".github/skills", SHARED_SKILLS],
        borrows: &[".claude/skills"],
        also_reads: &[".copilot/skills"],
        depth: Depth::One,
        is_strict: true,
    }
    /// The Agent Skills standard alone.
    Generic {
        title: "the standard",
        // Windsurf has no row, so its skills are held to the standard.
        also_reads: &[".windsurf/skills"],
    }
}

impl SkillHost {
    pub(crate) fn profile(self) -> &'static Profile {
        &PROFILES[self as usize]
    }
}

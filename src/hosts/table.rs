//! The table of hosts. A new host is a row, and a new file of a host is a line in its row and a format.

use serde::{Deserialize, Serialize};

use super::profile::Place::{Ending, File, Folder, Prompts, Settings};
use super::profile::{Depth, Parents, Profile, SHARED_SKILLS, Skip};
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
        home: &[".claude/skills"],
        home_variable: Some(("CLAUDE_CONFIG_DIR", ".claude")),
        depth: Depth::One,
        goes_by_folder: true,
        reserved_names: &["synced", "anthropic-skills"],
        files: &[
            (File(".claude-plugin/plugin.json"), Kind::ClaudePlugin),
            (File(".claude-plugin/marketplace.json"), Kind::ClaudeMarketplace),
            (Prompts(".claude/agents"), Kind::Subagent),
            (Prompts(".claude/commands"), Kind::SlashCommand),
            (Settings(".claude/settings.json"), Kind::Hooks),
            (Settings(".claude/settings.local.json"), Kind::Hooks),
            (File(".mcp.json"), Kind::McpConfig),
            (File("CLAUDE.md"), Kind::Instructions),
            (File("CLAUDE.local.md"), Kind::Instructions),
            (Folder(".claude/rules", ".md"), Kind::Rule),
        ],
    }
    Codex {
        title: "Codex",
        skills: &[SHARED_SKILLS, ".codex/skills"],
        parents: Parents::InRepository,
        home: &[SHARED_SKILLS, ".codex/skills"],
        home_variable: Some(("CODEX_HOME", ".codex")),
        skips: &[Skip::DotFolders, Skip::DeeperThan(6), Skip::LinkedFiles],
        files: &[
            (File(".codex/config.toml"), Kind::CodexConfig),
            (File("AGENTS.md"), Kind::Instructions),
            (File("AGENTS.override.md"), Kind::Instructions),
            (File(".codex/hooks.json"), Kind::HostConfig),
            (File(".codex-plugin/plugin.json"), Kind::HostConfig),
            (File("agents/openai.yaml"), Kind::OpenaiYaml),
        ],
    }
    Copilot {
        title: "Copilot",
        skills: &[".github/skills", SHARED_SKILLS],
        borrows: &[".claude/skills"],
        also_reads: &[".copilot/skills"],
        home: &[".copilot/skills", SHARED_SKILLS],
        home_variable: Some(("COPILOT_HOME", ".copilot")),
        skips: &[Skip::DotFolders, Skip::InsideSkills, Skip::InProjects(".copilot/skills")],
        is_strict: true,
        files: &[
            (File(".github/copilot-instructions.md"), Kind::Instructions),
            (Ending(".instructions.md"), Kind::Rule),
            (Prompts(".github/agents"), Kind::PromptFile),
            (Ending(".agent.md"), Kind::PromptFile),
            (Ending(".prompt.md"), Kind::PromptFile),
            (File(".github/mcp.json"), Kind::HostConfig),
            (Folder(".github/hooks", ".json"), Kind::HostConfig),
        ],
    }
    Cursor {
        title: "Cursor",
        skills: &[".cursor/skills", SHARED_SKILLS],
        borrows: &[".claude/skills", ".codex/skills"],
        parents: Parents::None,
        home: &[".cursor/skills", SHARED_SKILLS, ".claude/skills", ".codex/skills"],
        is_strict: true,
        files: &[
            (File(".cursorrules"), Kind::Instructions),
            (Folder(".cursor/rules", ".mdc"), Kind::Rule),
            (Prompts(".cursor/agents"), Kind::PromptFile),
            (Prompts(".cursor/commands"), Kind::PromptFile),
            (File(".cursor/mcp.json"), Kind::HostConfig),
            (File(".cursor/hooks.json"), Kind::HostConfig),
        ],
    }
    Gemini {
        title: "Gemini CLI",
        skills: &[".gemini/skills", SHARED_SKILLS],
        prefers_shared: true,
        parents: Parents::None,
        home: &[SHARED_SKILLS, ".gemini/skills"],
        depth: Depth::ZeroOrOne,
        files: &[
            (File("GEMINI.md"), Kind::Instructions),
            (Prompts(".gemini/agents"), Kind::PromptFile),
            (Folder(".gemini/commands", ".toml"), Kind::PromptFile),
            (File(".gemini/settings.json"), Kind::HostConfig),
            (File("gemini-extension.json"), Kind::HostConfig),
        ],
    }
    Opencode {
        title: "OpenCode",
        skills: &[".opencode/skills", SHARED_SKILLS],
        borrows: &[".claude/skills"],
        also_reads: &[".opencode/skill"],
        home: &[
            ".config/opencode/skills",
            ".config/opencode/skill",
            ".opencode/skills",
            ".opencode/skill",
            SHARED_SKILLS,
            ".claude/skills",
        ],
        home_variable: Some(("XDG_CONFIG_HOME", ".config")),
        skips: &[Skip::OwnDotFolders],
        files: &[
            (File("opencode.json"), Kind::OpencodeConfig),
            (File("opencode.jsonc"), Kind::OpencodeConfig),
            (Prompts(".opencode/agents"), Kind::PromptFile),
            (Prompts(".opencode/agent"), Kind::PromptFile),
            (Prompts(".opencode/commands"), Kind::PromptFile),
            (Prompts(".opencode/command"), Kind::PromptFile),
        ],
    }
    Pi {
        title: "Pi",
        skills: &[".pi/skills", SHARED_SKILLS],
        parents: Parents::AllForShared,
        home: &[".pi/agent/skills", SHARED_SKILLS],
        home_variable: Some(("PI_CODING_AGENT_DIR", ".pi/agent")),
        skips: &[Skip::DotFolders, Skip::Folder("node_modules"), Skip::InsideSkills],
        ignore_files: &[".gitignore", ".ignore", ".fdignore"],
        loads_lone_files: true,
        files: &[
            (File(".pi/mcp.json"), Kind::HostConfig),
            (File(".pi/SYSTEM.md"), Kind::Instructions),
            (File(".pi/APPEND_SYSTEM.md"), Kind::Instructions),
            (Prompts(".pi/prompts"), Kind::PromptFile),
            (Settings("package.json"), Kind::HostConfig),
        ],
    }
    Vscode {
        title: "VS Code",
        skills: &[".github/skills", SHARED_SKILLS],
        borrows: &[".claude/skills"],
        also_reads: &[".copilot/skills"],
        parents: Parents::None,
        home: &[".copilot/skills", SHARED_SKILLS, ".claude/skills"],
        skips: &[Skip::InProjects(".copilot/skills")],
        depth: Depth::One,
        is_strict: true,
        files: &[
            (File(".vscode/mcp.json"), Kind::HostConfig),
            (Ending(".chatmode.md"), Kind::PromptFile),
        ],
    }
    /// The Agent Skills standard alone.
    Generic {
        title: "the standard",
        // Windsurf has no row, so its skills are held to the standard.
        also_reads: &[".windsurf/skills"],
        parents: Parents::InRepository,
    }
}

impl SkillHost {
    pub(crate) fn profile(self) -> &'static Profile {
        &PROFILES[self as usize]
    }
}

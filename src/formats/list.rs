//! The one list of the formats.

use super::{
    Format, Kind, Syntax, agent_skill, agent_spec, capability, capability_lock, claude_marketplace,
    claude_plugin, codex_config, hooks, host_config, hub_index, instruction_file, mcp_config, openai_yaml,
    opencode_config, prompt_file, rasa_memory, rasa_responses, rasa_skill, registry_index, requirements,
    rule, sift, skills_lock, slash_command, subagent, vercel_lock,
};
use crate::hosts::paths::kind_at;
use crate::schema::Schema;

macro_rules! formats {
    ($($kind:ident => $format:path,)*) => {
        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            pub(crate) fn format(self) -> &'static Format {
                match self { $(Self::$kind => &$format,)* }
            }
        }
    };
}

// Where two formats have equal evidence for a file, the earlier one gets it.
formats! {
    Capability => capability::FORMAT,
    AgentSpec => agent_spec::FORMAT,
    SkillsLock => skills_lock::FORMAT,
    VercelLock => vercel_lock::FORMAT,
    HubIndex => hub_index::FORMAT,
    SiftRequest => sift::REQUEST,
    SiftManifest => sift::MANIFEST,
    SiftInstallRequest => sift::INSTALL_REQUEST,
    SiftInstallResponse => sift::INSTALL_RESPONSE,
    RasaSkill => rasa_skill::FORMAT,
    AgentSkill => agent_skill::FORMAT,
    CapabilityLock => capability_lock::FORMAT,
    Requirements => requirements::FORMAT,
    RegistryIndex => registry_index::FORMAT,
    ClaudePlugin => claude_plugin::FORMAT,
    ClaudeMarketplace => claude_marketplace::FORMAT,
    Subagent => subagent::FORMAT,
    SlashCommand => slash_command::FORMAT,
    Hooks => hooks::FORMAT,
    McpConfig => mcp_config::FORMAT,
    RasaMemory => rasa_memory::FORMAT,
    RasaResponses => rasa_responses::FORMAT,
    CodexConfig => codex_config::FORMAT,
    OpencodeConfig => opencode_config::FORMAT,
    Instructions => instruction_file::FORMAT,
    Rule => rule::FORMAT,
    PromptFile => prompt_file::FORMAT,
    HostConfig => host_config::FORMAT,
    OpenaiYaml => openai_yaml::FORMAT,
}

impl Kind {
    pub(crate) fn all() -> impl Iterator<Item = (Self, &'static Format)> + Clone {
        Self::ALL.iter().map(|&kind| (kind, kind.format()))
    }

    /// Some kinds have a schema for each host, which the path tells.
    pub(crate) fn schema_at(self, path: &str) -> &'static Schema {
        match self {
            Self::Rule => rule::schema_at(path),
            Self::PromptFile => prompt_file::schema_at(path),
            Self::HostConfig => host_config::schema_at(path),
            _ => self.format().schema,
        }
    }

    /// Gemini CLI has its commands in TOML.
    pub(crate) fn syntax_at(self, path: &str) -> Syntax {
        match self {
            Self::PromptFile if path.ends_with(".toml") && kind_at(path) == Some(self) => Syntax::Toml,
            Self::HostConfig if host_config::forbids_comments(path) => Syntax::Json,
            _ => self.format().syntax,
        }
    }

    pub(crate) fn is_markdown(self) -> bool {
        self.format().syntax == Syntax::Markdown
    }

    pub(crate) fn is_yaml(self) -> bool {
        self.format().syntax == Syntax::Yaml
    }

    /// Whether branches change such a file at once, and capsift merges it.
    pub(crate) fn is_lock(self) -> bool {
        matches!(self, Self::SkillsLock | Self::VercelLock | Self::CapabilityLock)
    }
}

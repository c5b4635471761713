//! The names of the formats, apart from the formats, so that the table of hosts and any format can speak of one.

use serde::{Deserialize, Serialize};

/// A format that capsift checks.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Capability,
    AgentSpec,
    SkillsLock,
    VercelLock,
    HubIndex,
    SiftRequest,
    SiftManifest,
    SiftInstallRequest,
    SiftInstallResponse,
    RasaSkill,
    AgentSkill,
    CapabilityLock,
    Requirements,
    RegistryIndex,
    ClaudePlugin,
    ClaudeMarketplace,
    Subagent,
    SlashCommand,
    Hooks,
    McpConfig,
    RasaMemory,
    RasaResponses,
    CodexConfig,
    OpencodeConfig,
    Instructions,
    Rule,
    PromptFile,
    HostConfig,
    OpenaiYaml,
}

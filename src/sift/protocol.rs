//! The messages of the sift9 protocol, as far as we write them.

use serde::{Deserialize, Serialize};

use crate::hosts::SkillHost;

/// The tokens that a broker spends if a request names no budget.
pub const DEFAULT_BUDGET: f64 = 4000.0;

/// The names that the protocol has for hosts. A message holds no other.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum SiftHost {
    ClaudeCode,
    Codex,
    Cursor,
    Copilot,
    Vscode,
    Generic,
}

impl From<SkillHost> for SiftHost {
    /// A host that the protocol has no name for goes by `generic`.
    fn from(host: SkillHost) -> Self {
        let named = [Self::ClaudeCode, Self::Codex, Self::Cursor, Self::Copilot, Self::Vscode];
        named.into_iter().find(|&name| SkillHost::from(name) == host).unwrap_or(Self::Generic)
    }
}

impl From<SiftHost> for SkillHost {
    fn from(name: SiftHost) -> Self {
        match name {
            SiftHost::ClaudeCode => Self::ClaudeCode,
            SiftHost::Codex => Self::Codex,
            SiftHost::Cursor => Self::Cursor,
            SiftHost::Copilot => Self::Copilot,
            SiftHost::Vscode => Self::Vscode,
            SiftHost::Generic => Self::Generic,
        }
    }
}

#[derive(Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum ArtifactType {
    #[default]
    Skill,
    Plugin,
    McpServer,
    McpTool,
    McpPrompt,
    McpResource,
    Subagent,
    Hook,
    Rule,
    AgentCard,
    Workflow,
    Policy,
}

#[derive(Deserialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct SiftRequest {
    /// The plan, in up to 8,000 characters. A remote broker wants at least 16.
    pub intent: String,
    /// Languages, frameworks and services.
    #[serde(default)]
    pub stack: Vec<String>,
    #[serde(default)]
    pub host: Option<SiftHost>,
    #[serde(default)]
    pub types: Option<Vec<ArtifactType>>,
    /// The default is 4,000.
    #[serde(default)]
    pub budget_tokens: Option<f64>,
    #[serde(default)]
    pub min_trust: Option<f64>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct SiftManifest {
    pub plan_id: String,
    /// The most relevant first.
    pub artifacts: Vec<Artifact>,
    /// True if something was left out to fit the budget.
    pub truncated: bool,
}

#[derive(Serialize, Clone, Debug, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Artifact {
    pub id: String,
    pub r#type: ArtifactType,
    pub name: String,
    pub summary: String,
    pub source_url: String,
    pub tokens_est: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(target_family = "wasm", tsify(optional))]
    pub requires: Vec<String>,
    pub trust: Trust,
    /// Of a capability in a local catalog.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// How well it matches the plan, from 0 to 1. A local catalog says this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The words of the plan that it has, the most telling first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matched: Option<Vec<String>>,
}

#[derive(Serialize, Clone, Debug, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Trust {
    pub score: usize,
    pub verified: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scanned_at: Option<String>,
    /// The codes of the rules that lowered the score, in a local catalog.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(target_family = "wasm", tsify(optional))]
    pub findings: Vec<String>,
}

#[derive(Serialize, Deserialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct InstallRequest {
    pub plan_id: String,
    pub artifact_ids: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<SiftHost>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct InstallStep {
    pub artifact_id: String,
    #[cfg_attr(target_family = "wasm", tsify(type = r#""file_write" | "fetch" | "shell" | "mcp_add""#))]
    pub method: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

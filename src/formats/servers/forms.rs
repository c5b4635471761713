//! How each host writes an MCP server.

use super::variables::Variable::{self, Braced, Editor, Env, Input, Opencode};
use crate::hosts::SkillHost;

pub struct ServerForm {
    pub host: SkillHost,
    /// The key that the servers go under.
    pub list: &'static str,
    /// The keys of the environment and of the headers.
    pub settings: [&'static str; 2],
    pub arguments: &'static str,
    /// The variables that it fills in. The first takes a value from the environment.
    pub variables: &'static [Variable],
    /// Whether its file holds other settings too, and is merged with the user's.
    pub is_among_settings: bool,
}

impl ServerForm {
    pub fn title(&self) -> &'static str {
        self.host.profile().title
    }

    /// How to keep a value out of the file.
    pub fn advice(&self) -> String {
        match self.variables.first() {
            Some(variable) => {
                format!("Write \"{}\" to take it from the environment", variable.written("NAME"))
            }
            None => {
                "Name its variable in \"env_vars\", \"env_http_headers\" or \"bearer_token_env_var\"".into()
            }
        }
    }
}

pub const CLAUDE_CODE: ServerForm = ServerForm {
    host: SkillHost::ClaudeCode,
    list: "mcpServers",
    settings: ["env", "headers"],
    arguments: "args",
    variables: &[Braced],
    is_among_settings: false,
};
pub const COPILOT: ServerForm = ServerForm { host: SkillHost::Copilot, ..CLAUDE_CODE };
pub const PI: ServerForm = ServerForm { host: SkillHost::Pi, ..CLAUDE_CODE };
pub const CURSOR: ServerForm =
    ServerForm { host: SkillHost::Cursor, variables: &[Env, Braced, Editor], ..CLAUDE_CODE };
pub const GEMINI: ServerForm = ServerForm { host: SkillHost::Gemini, is_among_settings: true, ..CLAUDE_CODE };
pub const VSCODE: ServerForm =
    ServerForm { host: SkillHost::Vscode, list: "servers", variables: &[Env, Input, Editor], ..CLAUDE_CODE };
pub const CODEX: ServerForm = ServerForm {
    host: SkillHost::Codex,
    list: "mcp_servers",
    settings: ["env", "http_headers"],
    variables: &[],
    ..GEMINI
};
pub const OPENCODE: ServerForm = ServerForm {
    host: SkillHost::Opencode,
    list: "mcp",
    settings: ["environment", "headers"],
    arguments: "command",
    variables: &[Opencode],
    is_among_settings: true,
};

pub const ALL: [&ServerForm; 4] = [&CLAUDE_CODE, &VSCODE, &CODEX, &OPENCODE];

//! A folder for each format, with what several share below them and the one list above. No format knows of options or
//! jobs.

pub mod agent_skill;
pub mod agent_spec;
pub mod capability;
pub mod capability_lock;
pub mod claude_marketplace;
pub mod claude_plugin;
pub mod codex_config;
pub mod hooks;
pub mod host_config;
pub mod hub_index;
pub mod instruction_file;
pub mod mcp_config;
pub mod openai_yaml;
pub mod opencode_config;
pub mod prompt_file;
pub mod rasa_memory;
pub mod rasa_responses;
pub mod rasa_skill;
pub mod registry_index;
pub mod requirements;
pub mod rule;
pub mod sift;
pub mod skills_lock;
pub mod slash_command;
pub mod subagent;
pub mod vercel_lock;

// What needs several formats, or all.
pub mod detect;
mod list;
pub mod rasa_project;

// What the formats share.
mod bundle;
pub mod codes;
pub mod common;
mod context;
mod format;
pub mod git_skill;
pub mod hook_events;
mod imports;
pub mod instructions;
mod optional_frontmatter;
mod plugin_manifest;
pub mod programs;
pub mod rasa_model;
pub mod rasa_scope;
mod servers;
pub mod signs;
pub mod skill_file;

pub use bundle::{Bundle, FileKind, Tree};
pub use context::{Context, Origin, Surroundings};
pub use format::{CheckFile, Evidence, Format, Signs};

pub use crate::base::Kind;
pub use crate::syntax::Syntax;

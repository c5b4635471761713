//! A folder for each format, and the one list of them. A format knows nothing of options or jobs.

pub mod agent_skill;
pub mod agent_spec;
pub mod capability;
pub mod capability_lock;
pub mod claude_marketplace;
pub mod claude_plugin;
pub mod hooks;
pub mod hub_index;
pub mod mcp_config;
pub mod rasa_memory;
pub mod rasa_project;
pub mod rasa_responses;
pub mod rasa_skill;
pub mod registry_index;
pub mod requirements;
pub mod sift;
pub mod skills_lock;
pub mod slash_command;
pub mod subagent;
pub mod vercel_lock;

// What the formats share.
mod bundle;
pub mod common;
mod context;
pub mod detect;
mod format;
pub mod instructions;
mod list;
pub mod skill_file;

pub use bundle::{Bundle, Sort, Tree};
pub use context::{Context, Origin, Surroundings};
pub use format::{CheckFile, Evidence, Format, Signs, Syntax};

pub use crate::base::Kind;

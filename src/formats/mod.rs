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
pub mod hosts;
pub mod instructions;
pub mod skill_file;

pub use bundle::{Bundle, Sort, Tree};
pub use context::{Context, Origin, Surroundings};
pub use format::{CheckFile, Evidence, Format, Signs, Syntax};
use serde::{Deserialize, Serialize};

macro_rules! formats {
    ($($kind:ident => $format:path,)*) => {
        /// A format that capsift checks.
        #[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
        #[serde(rename_all = "kebab-case")]
        pub enum Kind { $($kind,)* }

        impl Kind {
            /// A kind crosses to JavaScript as its position here.
            pub const ALL: &[Self] = &[$(Self::$kind,)*];
        }

        static FORMATS: &[&Format] = &[$(&$format,)*];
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
}

impl Kind {
    pub(crate) fn format(self) -> &'static Format {
        FORMATS[self as usize]
    }

    pub(crate) fn all() -> impl Iterator<Item = (Self, &'static Format)> + Clone {
        Self::ALL.iter().map(|&kind| (kind, kind.format()))
    }

    pub(crate) fn is_markdown(self) -> bool {
        matches!(self.format().syntax, Syntax::Markdown(_))
    }

    pub(crate) fn is_yaml(self) -> bool {
        matches!(self.format().syntax, Syntax::Yaml(_))
    }

    pub(crate) fn is_lock(self) -> bool {
        matches!(self.format().syntax, Syntax::Lock)
    }
}

//! The formats. Each is a folder with its rules, and one row in the table here.

pub mod agent_skill;
pub mod agent_spec;
pub mod capability;
pub mod capability_lock;
pub mod common;
pub mod detect;
pub mod hub_index;
pub mod rasa_skill;
pub mod sift;
pub mod skill_file;
pub mod skills_lock;
pub mod vercel_lock;

use rasa_skill::RasaVersion;
use rasa_skill::project::RasaProject;
use serde::{Deserialize, Serialize};

use crate::diagnostics::Findings;
use crate::document::Node;
use crate::schema::{Schema, compiled};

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
}

/// What the rules know beyond the document.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The path or URL of the file, or nothing.
    pub path: &'a str,
    pub rasa_version: Option<RasaVersion>,
    pub is_schema_only: bool,
    pub surroundings: Surroundings<'a>,
}

impl Context<'_> {
    pub const ALONE: Self =
        Self { path: "", rasa_version: None, is_schema_only: false, surroundings: Surroundings::None };
}

/// What the other files of a project mean for this one.
#[derive(Clone, Copy)]
pub enum Surroundings<'a> {
    None,
    /// Tells what is at a path in the folder of a capability.
    Folder(&'a dyn Fn(&str) -> Option<Sort>),
    /// The file of another agent spec that has the same name.
    Namesake(&'a str),
    /// Rasa's files lie beside this one, though not in the layout of a project.
    BesideRasaFiles,
    Rasa(&'a RasaProject),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    File,
    Folder,
}

pub struct Format {
    /// The schema in `schemas/`, which alone decides under `schemaOnly`.
    pub schema: &'static Schema,
    /// Applies that schema, or the one for the document's dialect, and then the rules. For a skill
    /// this takes only the frontmatter, and `check_file` the whole text.
    pub check: fn(Node, Context, &mut Findings),
}

impl Kind {
    /// In the order of the declaration, since a kind crosses to JavaScript as its position here.
    pub const ALL: &[Self] = &[
        Self::Capability,
        Self::AgentSpec,
        Self::SkillsLock,
        Self::VercelLock,
        Self::HubIndex,
        Self::SiftRequest,
        Self::SiftManifest,
        Self::SiftInstallRequest,
        Self::SiftInstallResponse,
        Self::RasaSkill,
        Self::AgentSkill,
        Self::CapabilityLock,
    ];

    pub(crate) fn is_markdown(self) -> bool {
        matches!(self, Self::RasaSkill | Self::AgentSkill)
    }

    pub(crate) fn is_lock(self) -> bool {
        matches!(self, Self::SkillsLock | Self::VercelLock | Self::CapabilityLock)
    }

    pub(crate) fn names() -> impl Iterator<Item = String> {
        Self::ALL.iter().filter_map(|kind| serde_json::to_string(kind).ok())
    }

    pub(crate) fn format(self) -> Format {
        let (schema, check): (_, fn(Node, Context, &mut Findings)) = match self {
            Self::Capability => (&compiled::CAPABILITY, capability::check),
            Self::AgentSpec => (&compiled::AGENT_SPEC, agent_spec::check),
            Self::SkillsLock => (&compiled::SKILLS_LOCK, skills_lock::check),
            Self::VercelLock => (&compiled::VERCEL_LOCK, vercel_lock::check),
            Self::HubIndex => (&compiled::HUB_INDEX, hub_index::check),
            Self::SiftRequest => (&compiled::SIFT_REQUEST, sift::check_request),
            Self::SiftManifest => (&compiled::SIFT_MANIFEST, sift::check_manifest),
            Self::SiftInstallRequest => (&compiled::SIFT_INSTALL_REQUEST, sift::check_install_request),
            Self::SiftInstallResponse => (&compiled::SIFT_INSTALL_RESPONSE, sift::check_install_response),
            Self::RasaSkill => (&compiled::RASA_SKILL, rasa_skill::check),
            Self::AgentSkill => (&compiled::AGENT_SKILL, agent_skill::check),
            Self::CapabilityLock => (&compiled::CAPABILITY_LOCK, capability_lock::check),
        };
        Format { schema, check }
    }
}

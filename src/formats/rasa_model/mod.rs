//! What the files of a Rasa project declare, as data that rules are given.
//!
//! ```text
//! agent.yml  integrations.yml  memory.yml  responses.yml  tools/*.py
//! skills/ID/skill.md  skills/ID/memory.yml  skills/ID/responses.yml  skills/ID/tools.py
//! ```
//!
//! Each file is checked twice. Alone, it gives a [`Summary`] of the names in it, from which the [`RasaProject`] is
//! built. Against that, it gives its findings.

pub mod bundled;
pub mod layout;
mod project;
mod summary;
mod version;

pub use layout::locate;
pub use project::{Declared, RasaProject, SkillFacts, State, Tool};
pub use summary::{Facts, Mention, NameKind, Summary, Use};
pub use version::RasaVersion;

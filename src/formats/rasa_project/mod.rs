//! What the files of a Rasa project share: its layout, what each declares, and the references between them.
//!
//! ```text
//! agent.yml  integrations.yml  memory.yml  responses.yml  tools/*.py
//! skills/ID/skill.md  skills/ID/memory.yml  skills/ID/responses.yml  skills/ID/tools.py
//! ```
//!
//! Each file is checked twice. Alone, it gives a [`Summary`] of the names in it, from which the [`RasaProject`] is
//! built. Against that, it gives its findings.

mod agent;
pub mod bundled;
pub mod codes;
pub mod condition;
mod fields;
pub mod files;
mod integrations;
pub mod layout;
mod model;
mod names;
mod privacy;
pub mod release;
mod scope;
mod summary;
pub mod tools;
pub mod vocabulary;

pub use layout::locate;
pub use model::{Declared, RasaProject, SkillFacts, State};
pub use release::RasaVersion;
pub use scope::{Passage, Scope};
pub use summary::{Facts, Mention, Sort, Summary, Use};

//! Checks a document, a bundle or a project, and fixes it. It knows none of the jobs.

pub mod audit;
pub mod baseline;
pub mod bundle;
pub mod codes;
pub mod config;
pub mod document;
pub mod fix;
pub mod models;
mod options;
pub mod parse;
pub mod project;
pub mod publish;
pub mod reference;
pub mod render;
mod report;
pub mod safety;
pub mod unloaded;
pub mod uses;
pub mod verify;

pub(crate) use document::Run;
pub use document::validate;
pub use options::Options;
pub use project::Project;
pub use report::Report;
pub use verify::{FolderEntry, verify};

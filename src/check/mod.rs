//! Checks a document, a bundle or a project.

pub mod bundle;
pub mod safety;

//! JSON, YAML and Markdown into one tree, and edits to their text. It knows no schema.

pub mod document;
pub mod json;
mod locate;
pub mod markdown;
pub mod shell;
pub mod yaml;

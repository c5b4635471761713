//! JSON, TOML, YAML and Markdown into one tree, and edits to their text. It knows no schema.

pub mod document;
pub mod json;
mod locate;
pub mod markdown;
pub mod shell;
pub mod toml;
pub mod yaml;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Json,
    /// JSON with comments and trailing commas.
    Jsonc,
    Toml,
    Yaml,
    /// With YAML frontmatter.
    Markdown,
}

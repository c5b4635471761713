//! What the rules of Rasa's files share: the [`Scope`] in which a file declares names and refers to those of others.

pub mod condition;
mod fields;
pub mod files;
pub mod layout;
mod names;
pub mod release;
mod scope;
pub mod tools;

pub use fields::demand_description;
pub use scope::{Passage, Scope};

use super::codes::rasa_project as codes;
use super::rasa_model::{
    Declared, Facts, Mention, NameKind, RasaProject, RasaVersion, State, Summary, Tool, Use, bundled, locate,
};

pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn is_mcp_name(text: &str, marks: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

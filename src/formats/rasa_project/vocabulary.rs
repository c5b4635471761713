//! What the rules know that completion needs too, so that it offers nothing which they refuse.

pub use crate::formats::rasa_memory::{TYPES, is_of_skill as is_memory_of_skill, takes as field_takes};
pub use crate::formats::rasa_scope::release::reads as release_reads;
pub use crate::formats::rasa_skill::{ACTIONS, BLOCK_OPENING, END, step_takes};

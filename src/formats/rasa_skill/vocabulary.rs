//! What the rules know that completion needs too, so that it offers nothing which they refuse.

pub use super::body::OPENING as BLOCK_OPENING;
pub use super::identity::is_bundled;
pub use super::names::bundled_responses;
pub use super::release::reads as release_reads;
pub use super::steps::{ACTIONS, END, takes as step_takes};

//! What each provider takes as a tool, and the rewriting of a tool to that. `docs/tools.md` has the sources.

mod keywords;
pub mod loose;
pub mod names;
pub mod restore;
pub mod review;
pub mod rewriting;
pub mod subset;
pub mod table;
pub mod writing;

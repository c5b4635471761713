//! The rules that the jobs report. They are listed here since a configuration may name any code.

pub mod merge;
pub mod resolve;
pub mod spec_graph;
pub mod tool;

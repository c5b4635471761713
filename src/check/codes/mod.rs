//! The rules that projects and the jobs report. They are listed here since a configuration may name any code.

pub mod project;
pub mod publish;
pub mod resolve;
pub mod spec_graph;
pub mod tool;
pub mod verify;

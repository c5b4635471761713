//! Text, positions, paths, ranges, graphs, secrets and limits, and the types of rules and diagnostics. It knows no syntax.

pub mod diagnostics;
mod digest;
pub mod graph;
pub mod index;
mod kind;
pub mod limits;
mod misuse;
pub mod paths;
pub mod range;
pub mod source;
pub mod text;

pub use diagnostics::codes;
pub use digest::Digest;
pub use kind::Kind;
pub use misuse::Misuse;
pub use text::secrets;

//! How a mistake travels: a [`Rule`] is broken, a check records a [`Finding`] about a node, and at
//! the edge that becomes a [`Diagnostic`] with lines and columns.

pub mod codes;
mod diagnostic;
mod finding;
mod findings;
mod rule;

pub use diagnostic::{Diagnostic, Fix, Related, Severity, SourcedDiagnostic, TextEdit};
pub use finding::{Edit, Finding, NodeId, Place, Repair};
pub use findings::{Findings, Level, Severities};
pub(crate) use rule::rules;
pub use rule::{Category, Rule};

pub use super::text::lines::{Position, Range};

//! How a mistake travels: a [`Rule`] is broken, a check records a [`Finding`] about a node, and at
//! the edge that becomes a [`Diagnostic`] with lines and columns.

mod finding;
mod findings;
mod locate;
mod report;
mod rule;

pub use finding::{Edit, Finding, Place, Repair};
pub use findings::{Findings, Level, Severities};
pub use locate::{FARTHEST_PART, Locator, Notation};
pub use report::{Diagnostic, Fix, Position, Range, Related, Report, Severity, SourcedDiagnostic, TextEdit};
pub(crate) use rule::rules;
pub use rule::{Category, Rule};

//! What hover describes and completion offers.

use serde::Serialize;

use crate::base::text::Span;
use crate::schema::Shape;

/// Something that can be written in the place of `span`.
pub struct Term {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    pub documentation: String,
    pub span: Span,
    /// For a key, the schema of its value. For a value, its own.
    pub shape: &'static Shape,
}

impl Term {
    pub fn new(label: String, kind: CompletionKind, detail: &str, span: Span) -> Self {
        Self { label, kind, detail: detail.into(), documentation: String::new(), span, shape: &Shape::Any }
    }
}

/// A name is one that the project declares, such as a response or a field of memory.
#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum CompletionKind {
    Key,
    Value,
    Name,
    File,
    Folder,
    Tool,
}

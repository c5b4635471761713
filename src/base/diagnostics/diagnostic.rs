//! The results that callers see.

use serde::{Deserialize, Serialize};

use super::Rule;
use crate::base::secrets::mask;
use crate::base::text::lines::Range;

/// One mistake.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Diagnostic {
    /// Names the rule, as in `capability/undeclared-permission`.
    pub code: String,
    pub severity: Severity,
    pub message: String,
    /// A JSON Pointer to the value. For a missing key, to the object that lacks it.
    pub pointer: String,
    /// Absent only from the results of `validateValue`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    /// What to do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

impl Diagnostic {
    pub(crate) fn has_safe_fix(&self) -> bool {
        self.fix.as_ref().is_some_and(|fix| fix.safe)
    }
}

/// A diagnostic of a call that reads several documents.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct SourcedDiagnostic {
    /// What it is about, such as `id@version`, `lock`, `ours`, or the path or URL of a spec.
    pub source: String,
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
}

impl SourcedDiagnostic {
    pub(crate) fn all(source: &str, diagnostics: Vec<Diagnostic>) -> Vec<Self> {
        diagnostics.into_iter().map(|diagnostic| Self { source: source.into(), diagnostic }).collect()
    }

    pub(crate) fn of(rule: &Rule, source: String, message: String) -> Self {
        let (code, severity, message) = (rule.code.into(), rule.severity, mask(&message).into_owned());
        Self {
            source,
            diagnostic: Diagnostic {
                code,
                severity,
                message,
                pointer: String::new(),
                range: None,
                help: None,
                related: Vec::new(),
                fix: None,
            },
        }
    }
}

/// An error breaks the format, fails at run time or is unsafe. A warning is probably a mistake.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

/// Another place in the same document that takes part in a mistake.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Related {
    pub message: String,
    pub pointer: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Fix {
    pub title: String,
    /// True if it can be applied unseen. Otherwise it is a suggestion for a person to accept.
    pub safe: bool,
    pub edits: Vec<TextEdit>,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TextEdit {
    pub range: Range,
    pub new_text: String,
}

use serde::Serialize;

use super::{Finding, Place, Severity};

/// What is at stake when a rule is broken. Jobs decide by this, and never by the code.
#[derive(Serialize, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Category {
    /// A program cannot read the file as its format.
    Format,
    /// It can be read, but is refused or does not do what was meant when it is used.
    Runtime,
    /// It can harm or deceive whoever loads it.
    Safety,
    /// It works, and could be clearer.
    Style,
}

/// One kind of mistake. The reference, `capsift explain` and the tests of the examples all read this.
#[derive(Debug)]
pub struct Rule {
    pub code: &'static str,
    pub severity: Severity,
    pub category: Category,
    /// One line on what is wrong.
    pub summary: &'static str,
    /// Why it matters, and what the rule leaves alone.
    pub details: &'static str,
    /// Examples, which the reference makes into files.
    pub bad: &'static str,
    pub good: &'static str,
    /// The path of the examples, where it matters.
    pub path: &'static str,
}

impl Rule {
    #[cold]
    #[inline(never)]
    pub(crate) fn at(&'static self, place: impl Into<Place>, message: impl Into<String>) -> Finding {
        Finding::new(self, place.into(), message.into())
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// Declares a table of rules: a static for each, and `ALL`.
macro_rules! rules {
    ($(
        $name:ident $code:literal $severity:ident $category:ident $summary:literal $details:literal
        $(path: $path:literal)? bad: $bad:literal good: $good:literal
    )*) => {
        $(pub static $name: $crate::base::diagnostics::Rule = $crate::base::diagnostics::Rule {
            code: $code,
            severity: $crate::base::diagnostics::Severity::$severity,
            category: $crate::base::diagnostics::Category::$category,
            summary: $summary,
            details: $details,
            bad: $bad,
            good: $good,
            path: concat!($($path)?),
        };)*
        pub static ALL: &[&$crate::base::diagnostics::Rule] = &[$(&$name),*];
    };
}
pub(crate) use rules;

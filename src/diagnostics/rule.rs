use super::{Finding, Place, Severity};

/// One kind of mistake. The reference, `capsift explain` and the tests of the examples all read this.
#[derive(Debug)]
pub struct Rule {
    pub code: &'static str,
    pub severity: Severity,
    /// One line on what is wrong.
    pub summary: &'static str,
    /// Why it matters, and what the rule leaves alone.
    pub details: &'static str,
    /// Examples, which [`crate::catalog`] makes into files.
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
        $name:ident $code:literal $severity:ident $summary:literal $details:literal
        $(path: $path:literal)? bad: $bad:literal good: $good:literal
    )*) => {
        $(pub static $name: $crate::diagnostics::Rule = $crate::diagnostics::Rule {
            code: $code,
            severity: $crate::diagnostics::Severity::$severity,
            summary: $summary,
            details: $details,
            bad: $bad,
            good: $good,
            path: concat!($($path)?),
        };)*
        pub static ALL: &[&$crate::diagnostics::Rule] = &[$(&$name),*];
    };
}
pub(crate) use rules;

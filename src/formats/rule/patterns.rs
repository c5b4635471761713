//! The patterns that say which files a rule is for.

use super::codes;
use crate::base::diagnostics::{Findings, Place};
use crate::base::text::phrase::quote;
use crate::base::text::{Span, span_of};

/// What the hosts call them, and what authors take for that.
pub const KEYS: [&str; 6] = ["paths", "globs", "applyTo", "glob", "applies_to", "appliesTo"];

pub fn has_one_for_all(list: &str) -> bool {
    split(list)
        .any(|pattern| matches!(pattern.trim_matches(['"', '\'', '[', ']']), "*" | "**" | "**/*" | "**/*.*"))
}

pub fn check(list: &str, place: &dyn Fn(Span) -> Place, out: &mut Findings) {
    for pattern in split(list) {
        let at = |fault: &str| {
            let message = format!("{} {fault}, so it matches no file", quote(pattern));
            codes::NEVER_APPLIES.at(place(span_of(pattern, list)), message)
        };
        if pattern.matches('{').count() > pattern.matches('}').count() {
            out.add(at("has a brace that is never closed").help("Add the \"}\"."));
        } else if pattern.contains("\\**") || pattern.contains("**\\") {
            out.add(at("has a backslash for a slash").replace_with(&pattern.replace('\\', "/"), false));
        }
    }
}

/// At the commas outside braces.
fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let parts = move |c: char| {
        depth = (depth + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
        depth == 0 && c == ','
    };
    list.split(parts).map(str::trim)
}

//! The safety pass: hidden text, secrets and risky commands.
//!
//! It reads the raw text and not the tree, so that no other mistake, and no place that rules do not visit, can hide
//! anything from it.

pub mod codes;
mod commands;
mod hidden;
mod passage;
mod programs;
mod secrets;

use passage::Passage;

use crate::base::diagnostics::{Diagnostic, Findings, Position, Rule};
use crate::base::text::{BOM, Span, span_of};
use crate::formats::{Kind, agent_spec, capability, mcp_config};
use crate::syntax::{json, yaml};

/// A whole JSON text, or as much as there is of one.
pub fn check_json(source: &str, kind: Option<Kind>, out: &mut Findings) {
    let rule =
        if kind == Some(Kind::AgentSpec) { &agent_spec::codes::RISKY_STEP } else { &codes::RISKY_COMMAND };
    for passage in passage::of_json(source, after_bom(source)) {
        hidden::check_string(&passage, out);
        commands::check(&passage, rule, out);
    }
    secrets::check(source, out);
}

/// A text that a host parses, of which `escaped` is YAML in double quotes.
pub fn check_text(source: &str, escaped: &[Span], out: &mut Findings) {
    for passage in passage::of_text(source, after_bom(source), escaped) {
        hidden::check_lines(&passage, hidden::Notice::Everything, out);
        commands::check(&passage, &codes::RISKY_COMMAND, out);
    }
    secrets::check(source, out);
}

/// Any other file of a bundle. The text is what the findings refer to.
pub fn check_companion<'a>(path: &str, bytes: &'a [u8], out: &mut Findings) -> std::borrow::Cow<'a, str> {
    let is_prose = crate::base::paths::is_markdown(path);
    if !is_prose && is_binary(bytes) {
        return "".into();
    }
    let (text, undecodable) = crate::base::source::decode(bytes);
    let notice = match undecodable {
        Some(_) => hidden::Notice::Messages,
        // UTF-16 has a zero beside each letter.
        None if is_prose && !text.contains('\0') => hidden::Notice::StraysOnce,
        None => hidden::Notice::Deceit,
    };
    if let Some(mut cause) =
        undecodable.filter(|cause| is_prose || cause.rule.is(&crate::base::codes::TOO_LARGE))
    {
        cause.severity = if is_prose {
            crate::base::diagnostics::Severity::Warning
        } else {
            crate::base::diagnostics::Severity::Info
        };
        out.add(cause);
    }
    let passage = Passage::plain(&text, after_bom(&text));
    hidden::check_lines(&passage, notice, out);
    commands::check(&passage, &codes::RISKY_COMMAND, out);
    secrets::check(&text, out);
    text
}

/// It takes both signs, since one stray byte must not exempt a script.
fn is_binary(bytes: &[u8]) -> bool {
    memchr::memchr(0, bytes).is_some() && simdutf8::compat::from_utf8(bytes).is_err()
}

fn after_bom(source: &str) -> Span {
    span_of(source.strip_prefix(BOM).unwrap_or(source), source)
}

/// Drops what this pass found where a more exact rule has said the same. `diagnostics` is in the order of the text.
pub fn drop_echoes(diagnostics: &mut Vec<Diagnostic>) {
    use capability::codes::{CREDENTIAL_IN_URL, UNSAFE_PATH};
    use json::codes::{BAD_ESCAPE, ODD_SPACE};
    static SAID_BETTER_BY: [(&Rule, &[&Rule]); 3] = [
        (
            &codes::SECRET,
            &[&agent_spec::codes::LITERAL_SECRET, &mcp_config::codes::LITERAL_SECRET, &CREDENTIAL_IN_URL],
        ),
        (&codes::HIDDEN_TEXT, &[&UNSAFE_PATH]),
        (&codes::INVISIBLE_CHARACTER, &[&UNSAFE_PATH, &ODD_SPACE, &BAD_ESCAPE, &yaml::codes::SYNTAX]),
    ];
    for (echo, originals) in SAID_BETTER_BY {
        let mut covered_to = Position::default();
        diagnostics.retain(|found| {
            let range = found.range.unwrap_or_default();
            if originals.iter().any(|rule| rule.code == found.code) {
                covered_to = covered_to.max(range.end);
            }
            found.code != echo.code || range.start >= covered_to
        });
    }
}

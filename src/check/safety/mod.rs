//! The safety pass: hidden text, secrets and risky commands.
//!
//! It reads the raw text and not the tree, so that no other mistake, and no place that rules do not visit, can hide
//! anything from it.

pub mod codes;
mod commands;
mod hidden;
mod media;
mod passage;
pub mod programs;

use std::borrow::Cow;

use passage::Passage;

use crate::base::codes::TOO_LARGE;
use crate::base::diagnostics::{Diagnostic, Findings, Position, Rule, Severities, Severity};
use crate::base::limits::MAX_DIAGNOSTICS;
use crate::base::text::{BOM, Span, span_of};
use crate::base::{paths, secrets, source};
use crate::formats::codes::mcp;
use crate::formats::programs::scripts;
use crate::formats::{Kind, agent_spec, capability, requirements};
use crate::syntax::{json, yaml};

/// The rules that find a secret. The first reads any text, and the others know a format.
pub static SECRET_RULES: [&Rule; 5] = [
    &codes::SECRET,
    &agent_spec::codes::LITERAL_SECRET,
    &mcp::LITERAL_SECRET,
    &capability::codes::CREDENTIAL_IN_URL,
    &requirements::codes::CREDENTIAL_IN_URL,
];

/// A whole JSON text, or as much as there is of one.
pub fn check_json(source: &str, kind: Option<Kind>, out: &mut Findings) {
    let rule =
        if kind == Some(Kind::AgentSpec) { &agent_spec::codes::RISKY_STEP } else { &codes::RISKY_COMMAND };
    for passage in passage::of_json(source, after_bom(source)) {
        hidden::check_string(&passage, out);
        commands::check(&passage, rule, out);
    }
    check_secrets(source, out);
}

/// A text that a host parses, of which `escaped` is YAML or TOML in double quotes.
pub fn check_text(source: &str, escaped: &[Span], out: &mut Findings) {
    for passage in passage::of_text(source, after_bom(source), escaped) {
        hidden::check_lines(&passage, hidden::Notice::Everything, out);
        commands::check(&passage, &codes::RISKY_COMMAND, out);
    }
    check_secrets(source, out);
}

/// Any other file of a bundle. The text is what the findings refer to.
pub fn check_companion<'a>(path: &str, bytes: &'a [u8], out: &mut Findings) -> Cow<'a, str> {
    let (is_prose, wide) = (paths::is_markdown(path), source::utf16(bytes));
    let (bytes, data) = if wide.is_some() { (bytes, &[][..]) } else { media::split(path, bytes) };
    let (text, undecodable) = source::decode(bytes);
    let notice = match undecodable {
        Some(_) if wide.is_none() => hidden::Notice::Messages,
        _ if is_prose && (wide.is_some() || memchr::memchr(0, bytes).is_none()) => hidden::Notice::StraysOnce,
        _ => hidden::Notice::Deceit,
    };
    let fault = undecodable.or_else(|| wide.is_some().then(|| source::not_utf8("it is UTF-16", 0..0)));
    if let Some(mut cause) = fault.filter(|cause| is_prose || cause.rule.is(&TOO_LARGE)) {
        let is_obeyed = is_prose || scripts::is_script(path) || bytes.starts_with(b"#!");
        cause.severity = if is_obeyed { Severity::Warning } else { Severity::Info };
        out.add(cause);
    }
    if wide.is_some() {
        // A shell ignores the mark of UTF-16, and runs the bytes.
        check_unshown(&text, "The file starts as UTF-16 does, and has this in UTF-8.", out);
    } else if !data.is_empty() {
        check_unshown(&media::strings(data), "It lies among binary data, where \"strings\" shows it.", out);
    }
    let text = wide.map_or(text, Cow::from);
    check_plain(&text, notice, out);
    text
}

fn check_plain(text: &str, notice: hidden::Notice, out: &mut Findings) {
    let passage = Passage::plain(text, after_bom(text));
    hidden::check_lines(&passage, notice, out);
    commands::check(&passage, &codes::RISKY_COMMAND, out);
    check_secrets(text, out);
}

/// For text of a file that has no place in what is shown of it.
fn check_unshown(text: &str, help: &str, out: &mut Findings) {
    let mut own = Findings::new(Severities::DEFAULT, MAX_DIAGNOSTICS);
    check_plain(text, hidden::Notice::Messages, &mut own);
    for mut finding in own.finish().0 {
        (finding.place, finding.repair) = ((0..0).into(), None);
        out.add(finding.help(help));
    }
}

fn check_secrets(source: &str, out: &mut Findings) {
    for token in secrets::tokens(source).filter(|token| token.is_exact) {
        let message = format!("This is {}, and whoever gets the file can use it", token.name);
        let help = "Read it from the environment instead, and revoke it if this file was ever shared.";
        out.add(codes::SECRET.at(token.span, message).help(help));
    }
}

/// Whether a file is no text to show. It may be a script all the same, since a shell runs what lies among such bytes.
pub fn is_binary(bytes: &[u8]) -> bool {
    memchr::memchr(0, bytes).is_some() && simdutf8::compat::from_utf8(bytes).is_err()
}

fn after_bom(source: &str) -> Span {
    span_of(source.strip_prefix(BOM).unwrap_or(source), source)
}

/// Drops what this pass found where a more exact rule has said the same. `diagnostics` is in the order of the text.
pub fn drop_echoes(diagnostics: &mut Vec<Diagnostic>) {
    use capability::codes::UNSAFE_PATH;
    use json::codes::{BAD_ESCAPE, ODD_SPACE};
    static SAID_BETTER_BY: [(&Rule, &[&Rule]); 3] = [
        (&codes::SECRET, SECRET_RULES.split_at(1).1),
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

//! A document as a value that is true to the type of its kind.

use bumpalo::Bump;
use serde_json::Value;

use super::{Options, Report, Run};
use crate::base::diagnostics::{Diagnostic, Findings, Severities, Severity};
use crate::base::limits::MAX_DIAGNOSTICS;
use crate::formats::{Kind, Syntax, skill_file};
use crate::schema::codes::{MISSING_KEY, UNKNOWN_VALUE, WRONG_TYPE};
use crate::schema::{Checker, Schema, compiled};
use crate::syntax::document::Node;
use crate::syntax::json;

/// What a valid document holds.
pub struct Content {
    /// As JSON. Of Markdown, it is the frontmatter.
    pub value: String,
    pub body: Option<String>,
}

pub fn parse(source: &[u8], options: &Options) -> (Report, Option<Content>) {
    let (report, value) = Run::new(options).read(source, json::written);
    let Some((kind, value)) = report.kind.zip(value).filter(|_| report.valid) else { return (report, None) };
    // A file may have no frontmatter, or no keys.
    let value = if value == "null" { "{}".into() } else { value };
    let misfits = misfits(&value, kind.format().schema);
    if misfits.is_empty()
        || kind == Kind::AgentSpec && self::misfits(&value, &compiled::ALINEO_SPEC).is_empty()
    {
        let is_markdown = kind.syntax_at(options.path.as_deref().unwrap_or_default()) == Syntax::Markdown;
        let body = is_markdown.then(|| skill_file::body(&String::from_utf8_lossy(source), kind));
        let value = if kind == Kind::AgentSkill { without_ignored_keys(value) } else { value };
        return (report, Some(Content { value, body }));
    }
    let mut diagnostics = report.diagnostics;
    for misfit in Report::new(None, misfits).without_ranges().diagnostics {
        match diagnostics
            .iter_mut()
            .find(|found| found.pointer == misfit.pointer && !found.pointer.is_empty())
        {
            Some(warning) => warning.severity = Severity::Error,
            None => diagnostics.push(misfit),
        }
    }
    (Report::new(Some(kind), diagnostics), None)
}

/// A host ignores a key of its own that has the wrong type, and the report warns of it.
fn without_ignored_keys(frontmatter: String) -> String {
    let misfits = misfits(&frontmatter, &compiled::AGENT_SKILL_HOSTS);
    let ignored: Vec<&str> = misfits.iter().filter_map(|found| found.pointer.split('/').nth(1)).collect();
    let kept = |root: Node| {
        let members = root.children().filter_map(|member| Some((member.key()?, member)));
        let members = members.filter(|(key, _)| !ignored.contains(key));
        let members = members.map(|(key, member)| format!("{}:{}", Value::from(key), json::written(member)));
        format!("{{{}}}", members.collect::<Vec<_>>().join(","))
    };
    json::peek(frontmatter.as_bytes(), kept).unwrap_or(frontmatter)
}

/// What a lenient host or the caller's settings let pass, though the type rules it out.
fn misfits(value: &str, schema: &'static Schema) -> Vec<Diagnostic> {
    let (arena, mut out) = (Bump::new(), Findings::new(Severities::DEFAULT, MAX_DIAGNOSTICS));
    let (json, _) = json::read(value, &arena, &mut Findings::unheard());
    if let Some(root) = json.document.root() {
        Checker::verdict_only(&mut out).check(root, schema);
    }
    let mut diagnostics = json.diagnostics(out);
    diagnostics.retain(|found| {
        [&WRONG_TYPE, &MISSING_KEY, &UNKNOWN_VALUE].iter().any(|rule| rule.code == found.code)
    });
    diagnostics
}

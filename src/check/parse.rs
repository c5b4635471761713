//! A document as a value that is true to the type of its kind.

use bumpalo::Bump;

use super::{Options, Report, Run};
use crate::base::diagnostics::{Diagnostic, Findings, Severities, Severity};
use crate::base::limits::MAX_DIAGNOSTICS;
use crate::formats::Kind;
use crate::schema::codes::{MISSING_KEY, UNKNOWN_VALUE, WRONG_TYPE};
use crate::schema::{Checker, Schema, compiled};
use crate::syntax::json;

/// The value is JSON, and is only there if the report is valid. Of Markdown, it is the frontmatter.
pub fn parse(source: &[u8], options: &Options) -> (Report, Option<String>) {
    let (report, value) = Run::new(options).read(source, json::written);
    let Some((kind, value)) = report.kind.zip(value).filter(|_| report.valid) else { return (report, None) };
    // A file may have no frontmatter, or no keys.
    let value = if value == "null" { "{}".into() } else { value };
    let misfits = misfits(&value, kind.format().schema);
    if misfits.is_empty()
        || kind == Kind::AgentSpec && self::misfits(&value, &compiled::ALINEO_SPEC).is_empty()
    {
        return (report, Some(value));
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

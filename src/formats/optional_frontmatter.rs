//! Markdown that may start with frontmatter, as the rules, agents and commands of most hosts do.

use bumpalo::Bump;

use super::common::as_warnings;
use super::skill_file::{self, Parts};
use super::{Context, Kind};
use crate::base::diagnostics::Findings;
use crate::base::text::BOM;
use crate::schema::{Checker, Schema};
use crate::syntax::document::Node;
use crate::syntax::markdown::Body;
use crate::syntax::yaml::{Reader, Version, Yaml};

pub struct Reading {
    pub schema: &'static Schema,
    /// Whether the host refuses a faulty file. Otherwise each fault only warns.
    pub is_strict: bool,
    pub check: fn(Node, Context, &mut Findings),
}

/// Checks the frontmatter, and gives the body unless only the schema counts.
pub fn check_file<'a>(
    reading: Reading,
    source: &'a str,
    arena: &'a Bump,
    context: Context,
    out: &mut Findings,
) -> (Yaml<'a>, Option<Body<'a>>) {
    let mut reader = Reader::new(source, arena, Version::V1_2);
    let mut body = 0..source.len();
    let mut read = |out: &mut Findings| match source.trim_start_matches(BOM).trim() {
        "" => _ = reader.push_unread(0..0, None),
        // The frontmatter of a command is optional too.
        _ => Parts { body, .. } = skill_file::read(source, Kind::SlashCommand, &mut reader, context, out),
    };
    if context.is_schema_only {
        read(out);
        let yaml = reader.finish();
        yaml.document
            .root()
            .into_iter()
            .for_each(|root| Checker::verdict_only(out).check(root, reading.schema));
        return (yaml, None);
    }
    // Hosts fall back on looser readers of YAML, or on no frontmatter.
    as_warnings(out, &mut read);
    let yaml = reader.finish();
    // Gemini CLI takes a list of remote agents.
    if let Some(frontmatter) = yaml.document.root().filter(|root| !root.is_list()) {
        let mut check = |out: &mut Findings| {
            yaml.check_repeated_keys(true, out);
            if skill_file::is_mapping(frontmatter, out) {
                skill_file::check_cut_description(&yaml, frontmatter, out);
                (reading.check)(frontmatter, context, out);
            }
        };
        if reading.is_strict { check(out) } else { as_warnings(out, &mut check) }
    }
    (yaml, Some(Body::read(source, body)))
}

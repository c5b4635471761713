//! What skills, commands and subagents share: a body that a model reads, and keys that say how.

mod calls;
pub mod keys;
mod leftovers;
mod references;
mod substitutions;
pub mod tools;

use bumpalo::Bump;
pub use references::{PLUGIN_ROOT, SKILL_ROOTS, check_page, linked_pages};

use super::codes::instructions as codes;
use super::{Context, Format, Kind, skill_file};
use crate::base::diagnostics::{Findings, Rule};
use crate::base::text::Span;
use crate::hosts::SkillHost;
use crate::schema::Checker;
use crate::syntax::document::Node;
use crate::syntax::markdown::Body;
use crate::syntax::yaml::{self, Reader, Version, Yaml};

/// A file that only Claude Code reads.
pub fn check_file<'a>(
    (kind, format): (Kind, &Format),
    source: &'a str,
    arena: &'a Bump,
    context: Context,
    out: &mut Findings,
) -> Yaml<'a> {
    static TOLERATED: &[&Rule] =
        &[&yaml::codes::UNQUOTED_VALUE, &yaml::codes::DUPLICATE_KEY, &skill_file::codes::MISPLACED];
    let mut reader = Reader::new(source, arena, Version::V1_2);
    if !context.is_schema_only {
        out.tolerate(TOLERATED);
    }
    let parts = skill_file::read(source, kind, &mut reader, context, out);
    let yaml = reader.finish();
    let Some(frontmatter) = yaml.document.root() else { return yaml };
    if context.is_schema_only {
        Checker::verdict_only(out).check(frontmatter, format.schema);
    } else {
        yaml.check_repeated_keys(false, out);
        skill_file::check_cut_description(&yaml, frontmatter, out);
        (format.check)(frontmatter, context, out);
        check_body(kind, source, parts.body, frontmatter, context, out);
    }
    yaml
}

pub fn check_body(
    kind: Kind,
    source: &str,
    body: Span,
    frontmatter: Node,
    context: Context,
    out: &mut Findings,
) {
    let body = Body::read(source, body);
    leftovers::check(&body, out);
    references::check(kind, &body, context, out);
    if kind == Kind::AgentSkill {
        calls::check(&body, context, out);
    }
    if kind == Kind::SlashCommand || kind == Kind::AgentSkill && context.hosts().has(SkillHost::ClaudeCode) {
        substitutions::check(kind, &body, frontmatter, context, out);
    }
}

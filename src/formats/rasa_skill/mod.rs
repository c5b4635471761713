//! Rasa Mantle's `skill.md`: frontmatter, prose with conditions and `@` tokens, and ordered blocks.

mod blocks;
mod body;
mod frontmatter;
mod identity;
mod prose;
mod steps;

pub use body::OPENING as BLOCK_OPENING;
use bumpalo::Bump;
pub use identity::is_reserved_id;
pub use steps::{ACTIONS, END, takes as step_takes};

use super::codes::rasa_skill as codes;
use super::rasa_model::{Facts, NameKind, Summary};
use super::rasa_scope::{Passage, Scope};
use super::{Context, Kind, skill_file};
use crate::base::diagnostics::{Findings, Place};
use crate::base::index::Index;
use crate::formats::{Format, Signs, Syntax};
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;
use crate::syntax::yaml::{Reader, Version, Yaml};

pub static FORMAT: Format = Format {
    name: "rasa-skill",
    title: "Rasa skill",
    syntax: Syntax::Markdown,
    check_file: Some(|source, arena, context, out| read(source, arena, context, out).0),
    signs: Signs::NONE,
    schema: &compiled::RASA_SKILL,
    check,
    rules: codes::ALL,
    smallest: (
        "skills/check_balance/skill.md",
        "---\nname: Check balance\ndescription: Tells the balance of an account.\n---\nAsk which account.\n",
    ),
};

pub fn read<'a>(
    source: &'a str,
    arena: &'a Bump,
    context: Context,
    out: &mut Findings,
) -> (Yaml<'a>, Summary) {
    let mut reader = Reader::new(source, arena, Version::V1_1);
    let parts = skill_file::read(source, Kind::RasaSkill, &mut reader, context, out);
    let body = (!context.is_schema_only && parts.frontmatter.is_some())
        .then(|| body::read(source, parts.body.clone(), &mut reader, out));
    let yaml = reader.finish();
    let mut unread = Summary::default();
    unread.skill.is_broken = true;
    let Some(frontmatter) = yaml.document.root() else { return (yaml, unread) };
    let Some(body) = body else {
        Checker::verdict_only(out).check(frontmatter, &compiled::RASA_SKILL);
        return (yaml, unread);
    };

    yaml.check_repeated_keys(true, out);
    skill_file::check_cut_description(&yaml, frontmatter, out);
    let mut skill = Scope::new(context, out);
    skill.block_ids = Index::new(body.blocks.iter().filter_map(|block| block.id));
    skill.summary.skill.blocks = skill.block_ids.keys().iter().map(|&id| id.into()).collect();
    skill.has_unread_block = body.has_unread_block;
    skill.summary.skill.has_prose = !body.paragraphs.is_empty();
    if let Some(id) = skill.id {
        let place = frontmatter.member("name").map_or(parts.opening.clone().into(), Place::key);
        skill.declare(NameKind::Skill, "", id, place, Facts::default());
    }
    frontmatter::check(&mut skill, frontmatter);
    identity::check(&mut skill, frontmatter);
    identity::check_override(&mut skill, frontmatter, &body);
    for paragraph in &body.paragraphs {
        prose::check_paragraph(&mut skill, Passage::of_source(source, paragraph.clone()));
    }
    blocks::check(&mut skill, &body, &yaml, parts.opening);
    let summary = skill.finish();
    (yaml, summary)
}

/// Checks frontmatter that was given as a value.
pub fn check(frontmatter: Node, context: Context, out: &mut Findings) {
    let mut skill = Scope::new(context, out);
    frontmatter::check(&mut skill, frontmatter);
    identity::check(&mut skill, frontmatter);
    skill.finish();
}

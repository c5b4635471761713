//! Rasa Mantle's `skill.md`: frontmatter, prose with conditions and `@` tokens, and ordered blocks.

mod blocks;
mod body;
pub mod codes;
mod condition;
mod frontmatter;
mod identity;
mod memory;
mod names;
pub mod project;
mod prose;
mod release;
mod steps;
pub mod support_files;
pub mod vocabulary;

use bumpalo::Bump;
use project::RasaProject;
pub use release::RasaVersion;

use super::{Context, Kind, Surroundings, skill_file};
use crate::base::diagnostics::{Findings, Place};
use crate::base::index::Index;
use crate::base::text::Span;
use crate::base::text::dictionary::Dictionary;
use crate::formats::{Format, Signs, Syntax};
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;
use crate::syntax::yaml::{Reader, Version, Yaml};

pub static FORMAT: Format = Format {
    name: "rasa-skill",
    title: "Rasa skill",
    syntax: Syntax::Markdown(check_file),
    signs: Signs::NONE,
    schema: &compiled::RASA_SKILL,
    check,
    rules: codes::ALL,
    smallest: (
        "skills/check_balance/skill.md",
        "---\nname: Check balance\ndescription: Tells the balance of an account.\n---\nAsk which account.\n",
    ),
};

pub fn check_file<'a>(source: &'a str, arena: &'a Bump, context: Context, out: &mut Findings) -> Yaml<'a> {
    let mut reader = Reader::new(source, arena, Version::V1_1);
    let parts = skill_file::read(source, Kind::RasaSkill, &mut reader, context, out);
    let body = (!context.is_schema_only && parts.frontmatter.is_some())
        .then(|| body::read(source, parts.body.clone(), &mut reader, out));
    let yaml = reader.finish();
    let Some(frontmatter) = yaml.document.root() else { return yaml };
    let Some(body) = body else {
        Checker::verdict_only(out).check(frontmatter, &compiled::RASA_SKILL);
        return yaml;
    };

    yaml.check_repeated_keys(true, out);
    skill_file::check_cut_description(&yaml, frontmatter, out);
    let mut skill = Skill::new(context, out);
    skill.block_ids = Index::new(body.blocks.iter().filter_map(|block| block.id));
    skill.has_unread_block = body.has_unread_block;
    frontmatter::check(&mut skill, frontmatter);
    identity::check(&mut skill, frontmatter);
    for paragraph in &body.paragraphs {
        prose::check_paragraph(&mut skill, Passage::of_source(source, paragraph.clone()));
    }
    blocks::check(&mut skill, &body, &yaml, parts.opening);
    skill.finish();
    yaml
}

/// Checks frontmatter that was given as a value.
pub fn check(frontmatter: Node, context: Context, out: &mut Findings) {
    let mut skill = Skill::new(context, out);
    frontmatter::check(&mut skill, frontmatter);
    identity::check(&mut skill, frontmatter);
    skill.finish();
}

/// What the checks of one file share.
struct Skill<'a, 'f, 's> {
    out: &'f mut Findings<'s>,
    /// The name of its folder, if that is under `skills/`.
    id: Option<&'a str>,
    version: Option<RasaVersion>,
    project: Option<&'a RasaProject>,
    block_ids: Index<&'a str>,
    block_dictionary: Option<Dictionary>,
    /// A block that was reported could have had any id.
    has_unread_block: bool,
    roots: release::RootsSeen,
}

impl<'a, 'f, 's> Skill<'a, 'f, 's> {
    fn new(context: Context<'a>, out: &'f mut Findings<'s>) -> Self {
        let project = match context.surroundings {
            Surroundings::Rasa(project) => Some(project),
            _ => None,
        };
        let id = project::locate(context.path).and_then(|(_, id)| id);
        let (version, roots) = (context.rasa_version, Default::default());
        Self {
            out,
            id,
            version,
            project,
            block_ids: Index::new([]),
            block_dictionary: None,
            has_unread_block: false,
            roots,
        }
    }

    fn finish(self) {
        self.roots.report(self.version, self.out);
    }
}

/// Text to look into, which is either in the body or the value of a YAML string.
#[derive(Clone, Copy)]
struct Passage<'a> {
    text: &'a str,
    /// Where `text` starts, in the source or in the string.
    offset: usize,
    string: Option<Node<'a>>,
}

impl<'a> Passage<'a> {
    fn of_source(source: &'a str, span: Span) -> Self {
        Self { offset: span.start, text: &source[span], string: None }
    }

    fn of_string(node: Node<'a>) -> Option<Self> {
        Some(Self { text: node.as_str()?, offset: 0, string: Some(node) })
    }

    /// `part` must be a slice of the text.
    fn narrowed(self, part: &'a str) -> Self {
        Self { text: part, offset: self.offset + crate::base::text::span_of(part, self.text).start, ..self }
    }

    fn place(self, part: &'a str) -> Place {
        let start = self.narrowed(part).offset;
        let span = start..start + part.len();
        match self.string {
            Some(node) if self.offset == 0 && part.len() == self.text.len() => node.into(),
            Some(node) => Place::within(node, span),
            None => span.into(),
        }
    }
}

//! What the checks of one file share.

use super::release::RootsSeen;
use super::tools::ToolUse;
use super::{Facts, Mention, NameKind, RasaProject, RasaVersion, Summary, Use, locate};
use crate::base::diagnostics::{Findings, Place};
use crate::base::index::Index;
use crate::base::text::dictionary::Dictionary;
use crate::base::text::{Span, span_of};
use crate::formats::{Context, Surroundings};
use crate::syntax::document::Node;

pub struct Scope<'a, 'f, 's> {
    pub out: &'f mut Findings<'s>,
    /// The name of its folder, if that is under `skills/`.
    pub id: Option<&'a str>,
    pub version: Option<RasaVersion>,
    pub project: Option<&'a RasaProject>,
    /// Whether its path tells what part of a project it is.
    pub is_in_place: bool,
    pub summary: Summary,
    pub roots: RootsSeen,
    /// They are looked up at the end, since a block may declare what the prose above it names.
    pub tools: Vec<(Place, &'a str, ToolUse)>,
    pub block_ids: Index<&'a str>,
    pub block_dictionary: Option<Dictionary>,
    /// A block that was reported could have had any id.
    pub has_unread_block: bool,
}

impl<'a, 'f, 's> Scope<'a, 'f, 's> {
    pub fn new(context: Context<'a>, out: &'f mut Findings<'s>) -> Self {
        Self {
            out,
            id: locate(context.path).and_then(|(_, id)| id),
            version: context.rasa_version,
            project: if let Surroundings::Rasa(project) = context.surroundings {
                Some(project)
            } else {
                None
            },
            is_in_place: matches!(context.surroundings, Surroundings::Rasa(_) | Surroundings::InRasaProject),
            summary: Summary::default(),
            roots: RootsSeen::default(),
            tools: Vec::new(),
            block_ids: Index::new([]),
            block_dictionary: None,
            has_unread_block: false,
        }
    }

    pub fn finish(mut self) -> Summary {
        self.check_tools();
        self.roots.report(self.version, self.out);
        self.summary
    }

    /// Whether what a release brought applies. With no version set, it does.
    pub fn is_at_least(&self, release: RasaVersion) -> bool {
        self.version.is_none_or(|version| version >= release)
    }

    /// Whether nothing says that the file is for a release after 3.20, so that what only those refuse is no error.
    pub fn may_be_older(&self) -> bool {
        self.version.is_none() && !self.project.is_some_and(|project| project.is_whole)
    }

    pub fn mention(&mut self, kind: NameKind, owner: &str, name: &str, place: &Place, usage: Use) {
        let (owner, name, place) = (owner.into(), name.into(), place.clone());
        self.summary.mentions.push(Mention { kind, owner, name, place, usage, facts: None });
    }

    pub fn declare(&mut self, kind: NameKind, owner: &str, name: &str, place: Place, facts: Facts) {
        let (owner, name, facts) = (owner.into(), name.into(), Some(Box::new(facts)));
        self.summary.mentions.push(Mention { kind, owner, name, place, usage: Use::Checked, facts });
    }
}

/// Text to look into, which is either in the body of a skill or the value of a YAML string.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub text: &'a str,
    /// Where `text` starts, in the source or in the string.
    offset: usize,
    pub string: Option<Node<'a>>,
}

impl<'a> Passage<'a> {
    pub fn of_source(source: &'a str, span: Span) -> Self {
        Self { offset: span.start, text: &source[span], string: None }
    }

    pub fn of_string(node: Node<'a>) -> Option<Self> {
        Some(Self { text: node.as_str()?, offset: 0, string: Some(node) })
    }

    /// `part` must be a slice of the text.
    pub fn narrowed(self, part: &'a str) -> Self {
        Self { text: part, offset: self.offset + span_of(part, self.text).start, ..self }
    }

    pub fn place(self, part: &'a str) -> Place {
        let start = self.narrowed(part).offset;
        let span = start..start + part.len();
        match self.string {
            Some(node) if node.as_str().is_some_and(|whole| whole.len() == part.len()) => node.into(),
            Some(node) => Place::within(node, span),
            None => span.into(),
        }
    }
}

//! What one file says about names, whatever the other files are.

use std::collections::BTreeSet;

use super::{SkillFacts, bundled};
use crate::base::diagnostics::Place;

#[derive(Default)]
pub struct Summary {
    pub mentions: Vec<Mention>,
    /// Of a skill.md.
    pub skill: SkillFacts,
    /// The kinds of which a fault may hide a declaration.
    pub gaps: Vec<NameKind>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NameKind {
    Skill,
    Response,
    Field,
    Precondition,
    Server,
    ModelGroup,
}

/// Whether Rasa looks at the names in a place before it runs. Where it does not, a wrong one reads as `None`.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Checked,
    Unchecked,
}

pub struct Mention {
    pub kind: NameKind,
    /// The namespace of a field, if one is written or it is declared here.
    pub owner: String,
    pub name: String,
    pub place: Place,
    pub usage: Use,
    /// Only where the name is declared.
    pub facts: Option<Box<Facts>>,
}

/// What a declaration says. All but the first two are about fields.
#[derive(Clone, Default)]
pub struct Facts {
    /// It stands where Rasa does not read it.
    pub is_stray: bool,
    /// A response with nothing to say, or a field that nothing describes.
    pub is_blank: bool,
    pub is_private: bool,
    pub type_name: String,
    /// As Python writes them.
    pub choices: Vec<String>,
    /// `None` if every skill may set it.
    pub writers: Option<BTreeSet<String>>,
}

impl Facts {
    pub fn admits_writer(&self, id: &str) -> bool {
        let lists = |id: &str| self.writers.as_ref().is_none_or(|writers| writers.contains(id));
        lists(id) || bundled::other_id(id).is_some_and(|other| lists(&other))
    }
}

impl NameKind {
    pub fn noun(self) -> &'static str {
        ["skill", "response", "field", "precondition", "MCP server", "model group"][self as usize]
    }
}

//! What a skill costs a model.

use serde::Serialize;

use super::page::with_frontmatter;
use crate::base::text::tokens::estimate;
use crate::formats::agent_skill::listed_length;
use crate::syntax::document::Node;

/// Estimates, at four bytes to a token.
#[derive(Serialize, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Tokens {
    /// Its name and description, which every request carries. 0 if the model may not invoke it.
    pub listed: u32,
    /// The whole SKILL.md.
    pub loaded: u32,
}

impl Tokens {
    pub(crate) fn new(listed: u32, bytes: usize) -> Self {
        Self { listed, loaded: estimate(bytes) as u32 }
    }

    pub(crate) fn listed_of(frontmatter: Node) -> u32 {
        let texts = ["name", "description", "when_to_use"].into_iter().filter_map(|key| frontmatter.str(key));
        if listed_length(frontmatter) > 0 { estimate(texts.map(str::len).sum()) as u32 } else { 0 }
    }
}

pub fn tokens_of(skill_md: &[u8]) -> Tokens {
    let listed =
        with_frontmatter(&String::from_utf8_lossy(skill_md), |keys, _, _| keys.map(Tokens::listed_of));
    Tokens::new(listed.unwrap_or_default(), skill_md.len())
}

//! What a skill costs a model.

use serde::Serialize;

use super::page::with_frontmatter;
use crate::base::text::tokens::estimate;
use crate::formats::agent_skill::listed_length;

/// Estimates, at four bytes to a token.
#[derive(Serialize, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Tokens {
    /// Its name and description, which every request carries. 0 if the model may not invoke it.
    pub listed: u32,
    /// The whole SKILL.md.
    pub loaded: u32,
}

pub fn tokens_of(skill_md: &[u8]) -> Tokens {
    let listed = with_frontmatter(&String::from_utf8_lossy(skill_md), |frontmatter, _, _| {
        let listed = frontmatter.filter(|keys| listed_length(*keys) > 0);
        let texts = ["name", "description", "when_to_use"].into_iter().filter_map(|key| listed?.str(key));
        texts.map(str::len).sum()
    });
    Tokens { listed: estimate(listed) as u32, loaded: estimate(skill_md.len()) as u32 }
}

//! What a skill or a capability says of itself.

use super::passages::{of_body, passage};
use super::words::{Uses, Words};
use crate::syntax::document::Node;

/// How many words of a description a word of the name counts as.
const NAME_USES: u8 = 3;
/// Words further down a body than this are not searched.
const MOST_BODY_BYTES: usize = 256 * 1024;

pub struct About<'a> {
    pub name: &'a str,
    /// Its description and keywords.
    pub head: &'a str,
    pub body: &'a str,
}

impl About<'_> {
    /// The `head` of a skill.
    pub fn head_of(frontmatter: Node) -> String {
        let holders = [Some(frontmatter), frontmatter.get("metadata")].into_iter().flatten();
        let lists = holders.flat_map(|holder| ["keywords", "tags"].map(|key| holder.get(key))).flatten();
        let keywords = lists.flat_map(Node::descendants).filter_map(Node::as_str);
        let texts = ["description", "when_to_use"].into_iter().filter_map(|key| frontmatter.str(key));
        texts.chain(keywords).collect::<Vec<_>>().join(" ")
    }

    pub fn words(&self) -> Words {
        let mut words = Words::default();
        words.add(self.name, Uses { head: NAME_USES, body: 0 });
        words.add(self.head, Uses { head: 1, body: 0 });
        words.add(self.searched_body(), Uses { head: 0, body: 1 });
        words
    }

    /// The texts that a model makes vectors of, a line each.
    pub fn passages(&self) -> String {
        passage(self.name, self.head) + &of_body(self.name, self.searched_body())
    }

    fn searched_body(&self) -> &str {
        &self.body[..self.body.floor_char_boundary(MOST_BODY_BYTES)]
    }
}

//! Conditions: Python expressions, cut down to comparisons of memory joined by `and`, `or` and `not`.

mod lexer;
mod parser;

pub use parser::is_keyword;

use super::{Passage, Scope, Use};
use crate::formats::codes::rasa_skill as codes;
use crate::syntax::document::{Node, Value};

/// What is wrong with a part of a condition.
struct Mistake<'a> {
    part: &'a str,
    message: String,
    help: Option<&'static str>,
    /// What to write instead, and whether that is beyond doubt.
    replacement: Option<(String, bool)>,
}

impl<'a> Mistake<'a> {
    fn new(part: &'a str, message: impl Into<String>) -> Self {
        Self { part, message: message.into(), help: None, replacement: None }
    }

    fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }

    fn replace_with(self, text: impl Into<String>, is_safe: bool) -> Self {
        Self { replacement: Some((text.into(), is_safe)), ..self }
    }
}

/// `root.namespace.entry`, or `agent` and a path.
struct Reference<'a> {
    root: &'a str,
    memory: Option<(&'a str, &'a str)>,
}

/// Checks the condition under `key`, if there is one.
pub fn check_member<'a>(skill: &mut Scope<'a, '_, '_>, owner: Node<'a>, key: &str, usage: Use) {
    let Some(node) = owner.get(key) else { return };
    match Passage::of_string(node) {
        Some(passage) => check(skill, passage, usage),
        None if node.value() == Value::Null => {}
        None => skill.out.add(codes::INVALID_CONDITION.at(node, "A condition must be text")),
    }
}

pub fn check<'a>(skill: &mut Scope<'a, '_, '_>, passage: Passage<'a>, usage: Use) {
    let (references, mistakes) = parser::parse(passage.text.trim());
    for mistake in mistakes {
        let mut finding = codes::INVALID_CONDITION.at(
            passage.place(if mistake.part.is_empty() { passage.text } else { mistake.part }),
            mistake.message,
        );
        finding.help = mistake.help.map(str::to_owned);
        skill.out.add(match mistake.replacement {
            Some((text, is_safe)) => finding.replace_with(&text, is_safe),
            None => finding,
        });
    }
    for Reference { root, memory } in references {
        skill.roots.add(root, passage.place(root));
        if let Some((namespace, entry)) = memory {
            skill.refer_to_memory(passage, [root, namespace, entry], usage);
        }
    }
}

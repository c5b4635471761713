//! Lists of tools, such as `Read, Bash(git add *)`.

use super::codes;
use crate::base::diagnostics::{Edit, Findings, Place};
use crate::base::text::phrase::quote;
use crate::base::text::{span_of, spelling};
use crate::hosts::tools::TOOLS;
use crate::syntax::document::Node;

/// Other hosts have tools of their own, so a bare name is judged only for Claude Code.
pub fn check(list: Node, is_for_claude: bool, out: &mut Findings) {
    for (node, text) in [list].into_iter().chain(list.children()).filter_map(Node::with_text) {
        let mut previous = "";
        for rule in split(text) {
            let at = |part: &str, message: String| {
                codes::TOOL_RULE.at(Place::within(node, span_of(part, text)), message)
            };
            let (name, pattern) = rule.split_once('(').unwrap_or((rule, ""));
            let is_judged = is_for_claude || !pattern.is_empty();
            let guess = || spelling::guess(name, TOOLS).filter(|guess| guess.is_sure);
            if rule.matches('(').count() > rule.matches(')').count() {
                out.add(
                    at(rule, format!("{} is never closed, so it matches nothing", quote(rule)))
                        .help("Add the \")\"."),
                );
            } else if name.is_empty() && TOOLS.contains(&previous) {
                let both = &text[span_of(previous, text).start..span_of(rule, text).end];
                let finding = at(both, format!("With this space, the rule stands for all of {previous}"));
                let space = span_of(previous, text).end..span_of(rule, text).start;
                out.add(finding.suggest("Remove the space", Edit::Within(node.id(), space, String::new())));
            } else if let Some(guess) = (is_judged && !TOOLS.contains(&name)).then(guess).flatten() {
                out.add(
                    at(name, format!("Claude Code has no tool {}", quote(name)))
                        .did_you_perhaps_mean(Some(guess)),
                );
            } else if let Some(mended) = with_spaces(pattern).filter(|_| name == "Bash") {
                let finding =
                    at(rule, format!("{} has a colon for a space, so it matches no command", quote(rule)));
                // One for each colon, which needs no quotes in any style of YAML.
                let start = span_of(pattern, text).start;
                let colons =
                    pattern.bytes().zip(mended.bytes()).enumerate().filter(|(_, (old, new))| old != new);
                let edits =
                    colons.map(|(at, _)| Edit::Within(node.id(), start + at..start + at + 1, " ".into()));
                out.add(finding.repair(
                    format!("Change to {}", quote(&format!("Bash({mended}"))),
                    false,
                    edits.collect(),
                ));
            }
            previous = rule;
        }
    }
}

/// At spaces and commas outside parentheses.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let parts = move |c: char| {
        depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    text.split(parts).filter(|rule| !rule.is_empty())
}

/// `git:mv:*)` as `git mv:*)`. A colon after the first word may be part of an argument.
fn with_spaces(pattern: &str) -> Option<String> {
    let command = pattern.strip_suffix(":*)").or(pattern.strip_suffix(')'))?;
    let is_words = command.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":-_*".contains(&byte));
    (is_words && command.contains(':')).then(|| command.replace(':', " ") + &pattern[command.len()..])
}

//! A matcher is a list of whole names or, with any other sign in it, a regular expression of JavaScript.

use super::codes;
use crate::base::diagnostics::{Findings, Place};
use crate::base::text::phrase::quote;
use crate::base::text::regex::{self, Flaw};
use crate::base::text::{span_of, spelling};
use crate::hosts::tools::TOOLS;
use crate::syntax::document::Node;

pub fn check(node: Node, text: &str, is_of_tools: bool, ignored_by: Option<&str>, out: &mut Findings) {
    let is_list = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_- ,|".contains(&byte));
    if let Some(event) = ignored_by {
        let finding =
            codes::MATCHER.at(node, format!("{event} ignores its matcher, so these hooks always run"));
        out.add(finding.help("Remove it, and let the hook decide."));
    } else if is_list {
        for name in text.split([' ', ',', '|']).filter(|name| is_of_tools && !TOOLS.contains(name)) {
            let finding = || {
                codes::MATCHER.at(
                    Place::within(node, span_of(name, text)),
                    format!("No tool has the name {}", quote(name)),
                )
            };
            if name.starts_with("mcp__") && name.matches("__").count() == 1 {
                out.add(finding().replace_with(&format!("{name}__.*"), false));
            } else if let Some(guess) = spelling::guess(name, TOOLS).filter(|guess| guess.is_sure) {
                out.add(finding().did_you_perhaps_mean(Some(guess)));
            }
        }
    } else if is_of_tools
        && text.split_once('(').is_some_and(|(tool, rest)| {
            TOOLS.contains(&tool)
                && rest.contains([' ', ':', '*'])
                && rest.ends_with(')')
                && !rest.contains('|')
        })
    {
        let finding =
            codes::MATCHER.at(node, "A matcher sees only the name of a tool, and not its arguments");
        out.add(finding.help("Keep the name here, and put this rule in the \"if\" of each hook."));
    } else if let Some(Flaw::Always(flaw)) = regex::flaw_in(text) {
        let finding = codes::MATCHER.at(node, format!("{} is not a regular expression: {flaw}", quote(text)));
        out.add(finding.help("Its hooks never run. \".*\" stands for any text."));
    }
}

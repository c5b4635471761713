//! The command of a hook.

use super::variables;
use crate::base::diagnostics::{Findings, Place};
use crate::base::text::Span;
use crate::formats::Context;
use crate::formats::codes::plugin::UNDECLARED_SETTING;
use crate::formats::programs::{self, Word};
use crate::syntax::document::Node;
use crate::syntax::shell::{Script, unquoted};

pub fn check(hook: Node, environment: Option<Node>, context: Context, out: &mut Findings) {
    let Some((node, text)) = hook.text("command").filter(|_| hook.str("type") == Some("command")) else {
        return;
    };
    if hook.has("args") {
        return programs::check(&programs::words_of(hook), context, out);
    }
    if let Some(at) = text.find("${user_config.") {
        node.reject();
        let finding = UNDECLARED_SETTING
            .at(Place::within(node, at..at + 2), "Claude Code puts no setting into a line for the shell");
        out.add(finding.help("Give the program alone as \"command\", and the rest as \"args\"."));
    }
    if hook.str("shell") == Some("powershell") {
        return;
    }
    let script = Script::new(text);
    if variables::check_outside_plugin(node, text, context, out) {
        return;
    }
    variables::check_known(node, text, environment, out);
    variables::check_quotes(node, text, &script, out);
    for command in script.commands() {
        // What follows is run only if it is there, or from another folder.
        if ["[", "test ", "command -v", "cd "].iter().any(|start| command.starts_with(start)) {
            return;
        }
        let word =
            |span: Span| Word { text: unquoted(&text[span.clone()]), place: Place::within(node, span) };
        programs::check(&script.words(command).into_iter().map(word).collect::<Vec<_>>(), context, out);
    }
}

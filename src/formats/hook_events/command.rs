//! The command of a hook.

use super::codes;
use crate::base::diagnostics::{Edit, Findings, Place};
use crate::base::text::Span;
use crate::formats::Context;
use crate::formats::codes::plugin::UNDECLARED_SETTING;
use crate::formats::programs::{self, PLUGIN_ROOT, Word};
use crate::syntax::document::Node;
use crate::syntax::shell::{Script, quotations, unquoted};

pub fn check(hook: Node, context: Context, out: &mut Findings) {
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
    check_quotes(node, text, &script, out);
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

fn check_quotes(node: Node, text: &str, script: &Script, out: &mut Findings) {
    let uses = |text: &str| {
        PLUGIN_ROOT.iter().find_map(|variable| text.find(variable).map(|at| at..at + variable.len()))
    };
    // The shell does not split what is assigned to a variable.
    let bare =
        script.code.split_ascii_whitespace().filter(|word| !word.contains('=') || word.starts_with('-'));
    let bare: Vec<Span> = bare.filter_map(|word| Some(script.span_of(&word[uses(word)?]))).collect();
    if let Some(first) = bare.first() {
        let finding = codes::QUOTING.at(
            Place::within(node, first.clone()),
            "Without quotes, this fails where the path of the plugin has a space",
        );
        let quoting = bare
            .iter()
            .map(|span| Edit::Within(node.id(), span.clone(), format!("\"{}\"", &text[span.clone()])));
        out.add(finding.repair("Put it in double quotes", true, quoting.collect()));
    }
    let is_for_another_shell = |span: &Span| text[..span.start].trim_end().ends_with('c');
    let single = quotations(text).into_iter().find(|span| {
        text[span.clone()].starts_with('\'')
            && uses(&text[span.clone()]).is_some()
            && !is_for_another_shell(span)
    });
    if let Some(span) = single {
        let finding = codes::QUOTING.at(
            Place::within(node, span),
            "In single quotes, the shell does not fill in the path of the plugin",
        );
        out.add(finding.help("Use double quotes."));
    }
}

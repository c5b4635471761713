//! The variables in a hook's line for the shell.

use super::codes;
use crate::base::Kind;
use crate::base::diagnostics::{Edit, Findings, Place};
use crate::base::text::Span;
use crate::base::text::phrase::quote;
use crate::formats::Context;
use crate::formats::codes::instructions::NOT_REPLACED;
use crate::hosts::SkillHost;
use crate::hosts::paths::kind_in_settings;
use crate::syntax::document::Node;
use crate::syntax::shell::{Script, quotations};

const FOLDERS: [&str; 4] =
    ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR"];
/// Variables that one host alone sets. Several set those of Claude Code.
const OF_ONE_HOST: [(&str, SkillHost); 2] =
    [("CURSOR_PROJECT_DIR", SkillHost::Cursor), ("GEMINI_PROJECT_DIR", SkillHost::Gemini)];

/// Names that authors expect, each with what to use. Any other may be the user's own, or a later release's.
const NOT_SET: [(&str, &str); 5] = [
    (
        "CLAUDE_PROJECT_ROOT CLAUDE_PROJECT_PATH CLAUDE_WORKING_DIR CLAUDE_WORKSPACE",
        "Use \"CLAUDE_PROJECT_DIR\".",
    ),
    ("CLAUDE_PLUGIN_DIR CLAUDE_PLUGIN_PATH", "Use \"CLAUDE_PLUGIN_ROOT\"."),
    ("CLAUDE_SESSION_ID", "Use \"CLAUDE_CODE_SESSION_ID\"."),
    (
        "CLAUDE_FILE CLAUDE_FILE_PATH CLAUDE_FILE_PATHS CLAUDE_TOOL_FILE_PATH CLAUDE_TOOL_INPUT_FILE_PATH",
        "Read it from the JSON on standard input, as with: jq -r .tool_input.file_path",
    ),
    (
        "CLAUDE_TOOL_NAME CLAUDE_TOOL_INPUT CLAUDE_TOOL_OUTPUT CLAUDE_TOOL_RESULT CLAUDE_TOOL_ARGS CLAUDE_NOTIFICATION \
         CLAUDE_USER_PROMPT TOOL_NAME TOOL_INPUT TOOL_OUTPUT",
        "A hook gets its event as JSON on standard input.",
    ),
];

struct Variable<'a> {
    name: &'a str,
    /// With its `$` and its braces.
    span: Span,
    /// As in `${NAME:-default}`.
    has_operator: bool,
}

fn variables(text: &str) -> impl Iterator<Item = Variable<'_>> {
    text.match_indices('$').filter(|&(at, _)| !text[..at].ends_with('\\')).filter_map(|(at, _)| {
        let is_braced = text[at..].starts_with("${");
        let start = at + 1 + usize::from(is_braced);
        let name = text[start..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        let after = start + name.len();
        let has_operator = is_braced && !text[after..].starts_with('}');
        let end = after + usize::from(is_braced && !has_operator);
        Some(Variable { name, span: at..end, has_operator })
    })
}

/// Whether a command in settings starts from the folder of a plugin, which is reported.
pub fn check_outside_plugin(node: Node, text: &str, context: Context, out: &mut Findings) -> bool {
    let is_of_a_plugin = |it: &Variable| !it.has_operator && FOLDERS[..2].contains(&it.name);
    let is_in_settings = kind_in_settings(context.path) == Some(Kind::Hooks) && context.plugin().is_none();
    let Some(variable) = variables(text).find(is_of_a_plugin).filter(|_| is_in_settings) else {
        return false;
    };
    let message = format!("Only a plugin has {}", quote(variable.name));
    let finding = NOT_REPLACED.at(Place::within(node, variable.span), message);
    out.add(finding.help("Start from \"${CLAUDE_PROJECT_DIR}\"."));
    true
}

pub fn check_known(node: Node, text: &str, environment: Option<Node>, out: &mut Findings) {
    let is_set = |name: &str| {
        text.contains(&format!("{name}="))
            || text.contains(&format!(" {name}"))
            || environment.is_some_and(|environment| environment.has(name))
    };
    let used: Vec<Variable> = variables(text).filter(|it| !it.has_operator).collect();
    // The names of one row are one mistake.
    for (names, help) in NOT_SET {
        let unset = |name| used.iter().find(|it| it.name == name).filter(|_| !is_set(name));
        if let Some(variable) = names.split_ascii_whitespace().find_map(unset) {
            let message = format!("Claude Code does not set {}, so it is empty", quote(variable.name));
            out.add(codes::UNSET_VARIABLE.at(Place::within(node, variable.span.clone()), message).help(help));
        }
    }
}

/// Whether a path starts with another host's variable, which is reported. A command may well test for one.
pub fn check_of_other_host(node: Node, text: &str, host: SkillHost, out: &mut Findings) -> bool {
    let starts_a_path = |it: &Variable| text[it.span.end..].trim_start_matches('"').starts_with('/');
    let foreign = variables(text).filter(starts_a_path).find_map(|variable| {
        let &(name, owner) = OF_ONE_HOST.iter().find(|(name, _)| *name == variable.name)?;
        (owner != host && !text.contains(&format!("{name}="))).then_some((variable, owner))
    });
    let Some((variable, owner)) = foreign else { return false };
    let message =
        format!("Only {} sets {}, so here it is empty", owner.profile().title, quote(variable.name));
    out.add(codes::UNSET_VARIABLE.at(Place::within(node, variable.span), message));
    true
}

pub fn check_quotes(node: Node, text: &str, script: &Script, out: &mut Findings) {
    let is_folder = |it: &Variable| FOLDERS.contains(&it.name) && !it.has_operator;
    // The shell splits neither what is assigned to a variable, nor what stands in [[ ]].
    let mut is_in_test = false;
    let split = script.code.split_ascii_whitespace().filter(|word| {
        is_in_test = *word == "[[" || is_in_test && !word.starts_with("]]");
        !is_in_test && (!word.contains('=') || word.starts_with('-'))
    });
    let bare: Vec<Span> = split
        .flat_map(|word| variables(word).filter(is_folder).map(|it| script.span_of(&word[it.span])))
        .collect();
    if let Some(first) = bare.first() {
        let finding = codes::QUOTING
            .at(Place::within(node, first.clone()), "Without quotes, this fails where the path has a space");
        let quoting = bare
            .iter()
            .map(|span| Edit::Within(node.id(), span.clone(), format!("\"{}\"", &text[span.clone()])));
        out.add(finding.repair("Put it in double quotes", true, quoting.collect()));
    }
    let is_for_another_shell = |span: &Span| text[..span.start].trim_end().ends_with('c');
    let single = quotations(text).into_iter().find(|span| {
        let quoted = &text[span.clone()];
        quoted.starts_with('\'') && variables(quoted).any(|it| is_folder(&it)) && !is_for_another_shell(span)
    });
    if let Some(span) = single {
        let finding = codes::QUOTING
            .at(Place::within(node, span), "In single quotes, the shell does not fill in the path");
        out.add(finding.help("Use double quotes."));
    }
}

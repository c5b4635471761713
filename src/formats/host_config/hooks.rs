//! The hooks of Codex, Copilot, Cursor and Gemini CLI.

use crate::base::diagnostics::{Finding, Findings, Place};
use crate::base::paths::{ancestors, below_home, file_name, follow, parent};
use crate::base::text::phrase::quote;
use crate::formats::codes::hooks as codes;
use crate::formats::hook_events::variables;
use crate::formats::programs::{existing, scripts};
use crate::formats::{Context, FileKind};
use crate::hosts::SkillHost;
use crate::hosts::paths::host_at;
use crate::schema::{self, Schema};
use crate::syntax::document::Node;
use crate::syntax::shell::{Script, unquoted};

/// The names of one event in Claude Code, Gemini CLI, Cursor and Copilot.
const SYNONYMS: [[&str; 4]; 5] = [
    ["PreToolUse", "BeforeTool", "preToolUse", "preToolUse"],
    ["PostToolUse", "AfterTool", "postToolUse", "postToolUse"],
    ["UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt", "userPromptSubmitted"],
    ["Stop", "AfterAgent", "stop", "agentStop"],
    ["PreCompact", "PreCompress", "preCompact", "preCompact"],
];
const PROJECT_ROOTS: [&str; 5] = [
    "$GEMINI_PROJECT_DIR/",
    "${GEMINI_PROJECT_DIR}/",
    "$CURSOR_PROJECT_DIR/",
    "${CURSOR_PROJECT_DIR}/",
    "$(git rev-parse --show-toplevel)/",
];

pub fn check(file: Node, events: &Schema, context: Context, out: &mut Findings) {
    let Some(host) = host_at(context.path) else { return };
    for event in file.each("hooks") {
        check_name(event, events, host, out);
        for hook in event.descendants() {
            for (node, line) in ["command", "bash"].into_iter().filter_map(|key| hook.text(key)) {
                if variables::check_of_other_host(node, line, host, out) {
                    continue;
                }
                let script = Script::new(line);
                // Gemini CLI puts the path into the line itself, with quotes of its own.
                if host != SkillHost::Gemini {
                    variables::check_quotes(node, line, &script, out);
                }
                check_script(node, line, &script, hook.str("cwd").unwrap_or_default(), context, out);
            }
        }
    }
}

/// Copilot takes an event with a capital too, as VS Code writes it.
pub fn reword_for_copilot(finding: Finding, node: Node) -> Option<Finding> {
    let has_a_capital = node.key().is_some_and(|key| key.starts_with(char::is_uppercase));
    Some(finding).filter(|finding| !(has_a_capital && finding.rule.is(&schema::codes::MISSPELT_KEY)))
}

/// Only another host's name is reported, since any other may be new. The schema reports a misspelt one.
fn check_name(event: Node, events: &Schema, host: SkillHost, out: &mut Findings) {
    let Some(name) = event.key().filter(|name| events.property(name).is_none()) else { return };
    let Some(names) = SYNONYMS.iter().find(|names| names.contains(&name)) else { return };
    // Copilot takes the names of Claude Code too.
    let is_taken = host == SkillHost::Copilot && name == names[0];
    let own = names.iter().find(|own| events.property(own).is_some());
    if let Some(own) = own.filter(|own| !is_taken && !own.eq_ignore_ascii_case(name)) {
        let message =
            format!("{} calls this event {}, so these hooks never run", host.profile().title, quote(own));
        out.add(codes::UNKNOWN_EVENT.at(Place::key(event), message).replace_with(own, false));
    }
}

/// Looks for the script that a line starts with, and has the safety pass read it.
fn check_script(node: Node, line: &str, script: &Script, cwd: &str, context: Context, out: &mut Findings) {
    let project = ancestors(context.path).find(|folder| file_name(folder).starts_with('.')).map(parent);
    // The user's own hooks hold in every project.
    let project = project.filter(|project| below_home(project) != Some(""));
    let (Some(bundle), Some(project)) = (context.bundle(), project) else { return };
    for (number, command) in script.commands().enumerate() {
        let words = script.words(command).into_iter().map(|span| (unquoted(&line[span.clone()]), span));
        let mut operands = words.enumerate().filter(|(_, (word, _))| {
            !scripts::is_interpreter(word)
                && !word.starts_with('-')
                && !matches!(word.as_str(), "run" | "npx")
        });
        let Some((position, (word, span))) = operands.next() else { continue };
        let rooted = PROJECT_ROOTS.iter().find_map(|root| word.strip_prefix(root));
        let (path, cwd) = rooted.map_or((word.as_str(), cwd), |path| (path, ""));
        let Some(root) = follow(project, cwd).filter(|_| !cwd.contains('$')) else { continue };
        if !path.contains('/') || path.contains(['$', '*', '`', '\\', '=', '@', ':']) {
            continue;
        }
        let place = Place::within(node, span);
        // A later command may be run only if it is there, or from another folder.
        let is_needed = number == 0 && file_name(path).contains('.') && scripts::is_script(path);
        let file =
            if is_needed { existing(bundle, &root, path, place.clone(), out) } else { follow(&root, path) };
        if let Some(file) = file.filter(|file| bundle.files.file_kind(file) == Some(FileKind::File)) {
            bundle.files.include(&file);
            if position == 0 {
                scripts::check_direct_run(bundle, &file, place, out);
            }
        }
    }
}

//! The hooks of Claude Code under their events, as a file of hooks, a manifest and frontmatter all have them.

mod command;
mod matcher;
pub mod variables;

use super::codes::hooks as codes;
use super::{Context, programs};
use crate::base::diagnostics::{Finding, Findings, Place};
use crate::base::text::phrase::quote;
use crate::base::text::spelling;
use crate::schema::{self, Checker, Schema, compiled};
use crate::syntax::document::Node;

const OF_TOOLS: &str =
    "PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied PreSkillShellCommand";
const WITHOUT_A_MODEL: &str = "ConfigChange CwdChanged DirectoryAdded Elicitation ElicitationResult FileChanged InstructionsLoaded \
    MessageDisplay Notification PreCompact PostCompact SessionEnd StopFailure SubagentStart WorktreeCreate WorktreeRemove \
    SessionStart Setup";
const WITHOUT_HTTP: &str = "SessionStart Setup";
const WITHOUT_A_MATCHER: &str = "UserPromptSubmit PostToolBatch Stop TaskCreated TaskCompleted TeammateIdle CwdChanged \
    MessageDisplay WorktreeCreate WorktreeRemove";

pub fn events_schema() -> &'static Schema {
    compiled::HOOKS.property("hooks").expect("the schema has the events")
}

pub fn is_event(name: &str) -> bool {
    events_schema().property(name).is_some()
}

/// The events that a manifest has in the place of a path.
pub fn check_inline(events: Node, context: Context, out: &mut Findings) {
    match events.get("hooks").filter(|inner| inner.is_object()) {
        Some(inner) => {
            let finding = schema::codes::UNKNOWN_KEY
                .at(Place::key(inner), "In a manifest the events have no second \"hooks\" around them");
            out.add(finding.help("Move them one level up."));
        }
        None => check(events, context, out),
    }
}

pub fn check(events: Node, context: Context, out: &mut Findings) {
    Checker::rewording(out, reword).check(events, events_schema());
    check_rules(events, None, context, out);
}

/// A key that is near an event gets the finding of an unknown one.
pub fn reword(finding: Finding, node: Node) -> Option<Finding> {
    Some(finding).filter(|finding| !finding.rule.is(&schema::codes::MISSPELT_KEY) || !node.is_list())
}

/// `environment` has the variables that the same file sets.
pub fn check_rules(events: Node, environment: Option<Node>, context: Context, out: &mut Findings) {
    for (groups, event) in events.children().filter_map(|groups| Some((groups, groups.key()?))) {
        if !is_event(event) {
            let known =
                events_schema().properties().iter().map(|event| event.name).filter(|_| !out.is_full());
            let guess = spelling::guess(event, known.filter(|known| !events.has(known)));
            let finding = codes::UNKNOWN_EVENT
                .at(Place::key(groups), format!("Claude Code has no event {}", quote(event)));
            out.add(finding.did_you_perhaps_mean(guess));
            continue;
        }
        let is_among = |events: &str| events.split_ascii_whitespace().any(|one| one == event);
        for group in groups.children() {
            if let Some((node, text)) =
                group.text("matcher").filter(|(_, text)| !matches!(*text, "" | "*" | ".*"))
            {
                matcher::check(
                    node,
                    text,
                    is_among(OF_TOOLS),
                    is_among(WITHOUT_A_MATCHER).then_some(event),
                    out,
                );
            }
            for hook in group.each("hooks") {
                match (hook.text("type"), hook.get("if")) {
                    (Some((node, kind @ ("prompt" | "agent" | "http"))), _)
                        if is_among(if kind == "http" { WITHOUT_HTTP } else { WITHOUT_A_MODEL }) =>
                    {
                        let finding = codes::NEVER_RUNS
                            .at(node, format!("{event} does not run hooks of the type {}", quote(kind)));
                        out.add(finding.help("Use a \"command\"."));
                    }
                    (_, Some(condition)) if !is_among(OF_TOOLS) => {
                        let message =
                            format!("With \"if\" this hook never runs, since {event} is about no tool");
                        out.add(codes::NEVER_RUNS.at(Place::key(condition), message).help("Remove it."));
                    }
                    _ => {}
                }
                command::check(hook, environment, context, out);
                if let Some((node, url)) =
                    hook.text("url").filter(|(_, url)| hook.str("type") == Some("http") && !url.contains(':'))
                {
                    let finding = schema::codes::MALFORMED.at(node, format!("{} is not a URL", quote(url)));
                    out.add(finding.help("Start it with \"https://\"."));
                }
                programs::check_strings(hook, context, out);
            }
        }
    }
}

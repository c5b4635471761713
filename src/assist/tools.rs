//! Where the names of Claude Code's tools go.

use super::outline::{ITEM, Spot, Syntax};
use super::term::{CompletionKind, Term};
use crate::base::paths::{ancestors, file_name};
use crate::formats::Kind;
use crate::hosts::paths::is_host_folder;
use crate::hosts::tools::TOOLS;

/// The events whose matcher is held against the name of a tool.
const TOOL_EVENTS: [&str; 4] = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest"];

/// The tools that the list at the cursor does not have yet. Each replaces one word of it.
pub fn terms(kind: Option<Kind>, file: &str, spot: &Spot) -> Vec<Term> {
    let value = &spot.text[spot.cursor.span.clone()];
    let is_in_text =
        spot.syntax != Syntax::Json || value.starts_with('"') && spot.offset > spot.cursor.span.start;
    if !is_in_text || !takes_tools(kind, file, &spot.path()) {
        return Vec::new();
    }
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let (before, after) = spot.text.split_at(spot.offset);
    let line = before.rsplit('\n').next().unwrap_or_default();
    // What stands in parentheses is a pattern for the tool's input.
    if line.matches('(').count() > line.matches(')').count() {
        return Vec::new();
    }
    let end = spot.text.len() - after.trim_start_matches(is_in_name).len();
    let span = before.trim_end_matches(is_in_name).len()..end;

    let entry = &spot.outline.entries[spot.cursor.entry];
    let others = match entry.key {
        ITEM => spot.outline.entries.iter().filter(|other| other.parent == entry.parent).collect(),
        _ => vec![entry],
    };
    let listed: Vec<&str> = others.iter().flat_map(|other| other.scalar.split([',', ' ', '|'])).collect();
    let fits = |name: &&str| !listed.contains(name) || spot.text[span.clone()] == **name;
    let term =
        |name: &str| Term::new(name.into(), CompletionKind::Tool, "a tool of Claude Code", span.clone());
    TOOLS.into_iter().filter(fits).map(term).collect()
}

/// Other hosts have the same keys in their hooks and settings, and tools of their own.
fn takes_tools(kind: Option<Kind>, file: &str, path: &[&str]) -> bool {
    let is_for_claude =
        ancestors(file).map(file_name).find(|name| is_host_folder(name)).is_none_or(|host| host == ".claude");
    match (kind, path.strip_suffix(&[ITEM]).unwrap_or(path)) {
        (Some(Kind::AgentSkill | Kind::SlashCommand), ["allowed-tools" | "disallowed-tools"]) => true,
        (Some(Kind::Subagent), ["tools" | "disallowedTools"]) => true,
        (Some(_), ["permissions", "allow" | "ask" | "deny"]) => is_for_claude,
        (Some(_), [.., event, ITEM, "matcher"]) => is_for_claude && TOOL_EVENTS.contains(event),
        _ => false,
    }
}

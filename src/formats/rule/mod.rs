//! Instructions for some of a project's files: `.claude/rules`, `.cursor/rules` and Copilot's `NAME.instructions.md`.

mod cursor;
mod patterns;

use bumpalo::Bump;

use super::codes::host_files as codes;
use super::instructions::keys;
use super::optional_frontmatter::{self, Reading};
use super::{Context, Format, Signs, Syntax, imports};
use crate::base::diagnostics::{Findings, Place};
use crate::base::text::phrase::quote;
use crate::hosts::SkillHost;
use crate::hosts::paths::host_at;
use crate::schema::{Checker, Schema, compiled};
use crate::syntax::document::{Node, Value};
use crate::syntax::yaml::Yaml;

pub static FORMAT: Format = Format {
    name: "rule",
    title: "Rule",
    syntax: Syntax::Markdown,
    check_file: Some(check_file),
    signs: Signs::NONE,
    schema: &compiled::RULE,
    check,
    rules: &[],
    smallest: (
        ".claude/rules/sql.md",
        "---\npaths: [\"db/**/*.sql\"]\n---\nName each index after its table.\n",
    ),
};

pub fn schema_at(path: &str) -> &'static Schema {
    match host_at(path) {
        Some(SkillHost::Cursor) => &compiled::RULE_CURSOR,
        Some(SkillHost::Copilot) => &compiled::RULE_COPILOT,
        _ => FORMAT.schema,
    }
}

fn check_file<'a>(source: &'a str, arena: &'a Bump, context: Context, out: &mut Findings) -> Yaml<'a> {
    let host = host_at(context.path);
    if host == Some(SkillHost::Cursor) {
        return cursor::check_file(source, arena, context, out);
    }
    let reading = Reading { schema: schema_at(context.path), is_strict: false, check };
    let (yaml, body) = optional_frontmatter::check_file(reading, source, arena, context, out);
    if let Some(body) = body {
        imports::check(&body, host == Some(SkillHost::ClaudeCode), context, out);
    }
    yaml
}

fn check(frontmatter: Node, context: Context, out: &mut Findings) {
    let (host, own, rule, outcome) = match host_at(context.path) {
        Some(SkillHost::Copilot) => {
            ("Copilot", "applyTo", &codes::NEVER_APPLIES, "no file brings the rule in")
        }
        _ => ("Claude Code", "paths", &codes::ALWAYS_APPLIES, "the rule is always loaded"),
    };
    Checker::rewording(out, keys::as_ignored_value).check(frontmatter, schema_at(context.path));
    if let Some(patterns) = frontmatter.member(own) {
        for (node, text) in texts(patterns) {
            patterns::check(text, &|span| Place::within(node, span), out);
        }
        return;
    }
    let is_meant_for_all = |member: Node| {
        frontmatter.get("alwaysApply").is_some_and(|flag| flag.value() == Value::Boolean(true))
            || texts(member).any(|(_, text)| patterns::has_one_for_all(text))
    };
    for key in patterns::KEYS.into_iter().filter(|key| !context.allows_key(key)) {
        let Some(member) = frontmatter.get(key) else { continue };
        if texts(member).any(|(_, text)| !text.is_empty()) && !(own == "paths" && is_meant_for_all(member)) {
            let message = format!("{host} reads {} and not {}, so {outcome}", quote(own), quote(key));
            return out.add(rule.at(Place::key(member), message).replace_with(own, false));
        }
    }
}

/// One string, or those of a list.
fn texts(value: Node<'_>) -> impl Iterator<Item = (Node<'_>, &str)> {
    [value].into_iter().chain(value.children()).filter_map(Node::with_text)
}

//! An agent or a command of a host other than Claude Code. The place of the file says whose it is.

mod gemini;
mod opencode;

use bumpalo::Bump;

use super::codes::host_files as codes;
use super::instructions::keys;
use super::optional_frontmatter::{self, Reading};
use super::{Context, Format, Signs, Syntax, imports};
use crate::base::diagnostics::{Finding, Findings};
use crate::base::paths::{file_name, parent};
use crate::hosts::SkillHost::{Copilot, Cursor, Gemini, Opencode};
use crate::hosts::paths::{host_at, place_at};
use crate::schema::{Checker, Schema, compiled};
use crate::syntax::document::Node;
use crate::syntax::markdown::Body;
use crate::syntax::yaml::Yaml;

/// The most that Copilot on GitHub takes of the body of an agent.
const COPILOT_CHARACTERS: usize = 30_000;

pub static FORMAT: Format = Format {
    name: "prompt-file",
    title: "Agent or command",
    syntax: Syntax::Markdown,
    check_file: Some(check_file),
    signs: Signs::NONE,
    schema: &compiled::PROMPT_FILE,
    check,
    rules: &[],
    smallest: (
        ".github/agents/proofreader.agent.md",
        "---\ndescription: Finds misspelt words.\n---\nList each misspelt word.\n",
    ),
};

pub fn schema_at(path: &str) -> &'static Schema {
    let Some((host, place)) = place_at(path) else { return FORMAT.schema };
    match (host, place.contains("agent")) {
        (Copilot, true) => FORMAT.schema,
        (Copilot, false) => &compiled::PROMPT_FILE_COPILOT_PROMPT,
        (Opencode, true) => &compiled::PROMPT_FILE_OPENCODE_AGENT,
        (Opencode, false) => &compiled::PROMPT_FILE_OPENCODE_COMMAND,
        (Gemini, true) => &compiled::PROMPT_FILE_GEMINI_AGENT,
        (Gemini, false) => &compiled::PROMPT_FILE_GEMINI_COMMAND,
        (Cursor, true) => &compiled::PROMPT_FILE_CURSOR_AGENT,
        _ => &compiled::PROMPT_FILE_COMMAND,
    }
}

fn check_file<'a>(source: &'a str, arena: &'a Bump, context: Context, out: &mut Findings) -> Yaml<'a> {
    let (schema, host) = (schema_at(context.path), host_at(context.path));
    // Gemini CLI reads no subfolder, and no file that starts with an underscore.
    let is_loaded = file_name(parent(context.path)) == "agents" && !file_name(context.path).starts_with('_');
    let reading =
        Reading { schema, is_strict: host == Some(Opencode) || host == Some(Gemini) && is_loaded, check };
    let (yaml, body) = optional_frontmatter::check_file(reading, source, arena, context, out);
    let Some(body) = body else { return yaml };
    imports::check(&body, false, context, out);
    let target = yaml.document.root().and_then(|frontmatter| frontmatter.str("target"));
    if std::ptr::eq(schema, FORMAT.schema) && target != Some("vscode") && context.may_be_for(Copilot) {
        check_length(&body, out);
    }
    yaml
}

fn check(frontmatter: Node, context: Context, out: &mut Findings) {
    let schema = schema_at(context.path);
    match host_at(context.path) {
        Some(Opencode) => opencode::check(frontmatter, schema, out),
        Some(Gemini) => gemini::check(frontmatter, schema, context, out),
        _ => Checker::rewording(out, reword).check(frontmatter, schema),
    }
    // The key is Claude Code's, and an agent that ignores it has every tool.
    if schema.property("tools").is_some() && host_at(context.path) != Some(Gemini) {
        keys::check_borrowed(frontmatter, schema, &[("allowed-tools", "tools")], context, out);
    }
}

/// `mode` is an older key of VS Code and one of OpenCode, and no misspelt `model`.
fn reword(finding: Finding, node: Node) -> Option<Finding> {
    keys::as_ignored_value(finding, node).filter(|_| node.key() != Some("mode"))
}

fn check_length(body: &Body, out: &mut Findings) {
    let text = body.text.trim();
    if let Some((at, c)) = text.char_indices().nth(COPILOT_CHARACTERS) {
        let place = body.span_of(&text[at..at + c.len_utf8()]);
        let finding = codes::TOO_LONG
            .at(place, "Here the agent passes the 30,000 characters that Copilot takes on GitHub");
        out.add(finding.help("Shorten it or, if it is only for the editor, add \"target: vscode\"."));
    }
}

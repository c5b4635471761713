//! Servers, rules and commands that lie where their host does not look.

use crate::base::diagnostics::Finding;
use crate::base::paths::{ancestors, file_name, is_markdown, parent};
use crate::base::source;
use crate::base::text::lines::lines;
use crate::base::text::phrase::quote;
use crate::base::text::span_of;
use crate::check::{Options, Report, Run};
use crate::formats::Bundle;
use crate::formats::codes::host_files::NOT_READ;
use crate::hosts::SkillHost::{self, ClaudeCode, Codex, Copilot, Cursor, Gemini, Opencode, Vscode};
use crate::hosts::paths::{ends_with, is_prompt, kind_at};
use crate::syntax::document::Node;
use crate::syntax::json;

/// A file that servers are put in by mistake, its host, and where that reads them.
const SERVERS: [(&str, SkillHost, &str); 10] = [
    (".claude/settings.json", ClaudeCode, ".mcp.json"),
    (".claude/settings.local.json", ClaudeCode, ".mcp.json"),
    (".claude/mcp.json", ClaudeCode, ".mcp.json"),
    (".claude/.mcp.json", ClaudeCode, ".mcp.json"),
    (".claude/mcp_servers.json", ClaudeCode, ".mcp.json"),
    (".codex/mcp.json", Codex, ".codex/config.toml"),
    (".codex/config.json", Codex, ".codex/config.toml"),
    (".cursor/settings.json", Cursor, ".cursor/mcp.json"),
    (".gemini/mcp.json", Gemini, ".gemini/settings.json"),
    (".opencode/mcp.json", Opencode, "opencode.json"),
];

/// A folder, its host, the ending of the files that it reads there, and the keys which show that a file is meant as one.
const ENDINGS: [(&str, SkillHost, &str, &[&str]); 5] = [
    (".claude/rules", ClaudeCode, ".md", &["paths:", "globs:", "alwaysApply:"]),
    (".cursor/rules", Cursor, ".mdc", &["globs:", "alwaysApply:"]),
    (".github/instructions", Copilot, ".instructions.md", &["applyTo:"]),
    (".github/prompts", Vscode, ".prompt.md", &["agent:", "mode:", "tools:"]),
    (".gemini/commands", Gemini, ".toml", &["description:"]),
];

const INSTRUCTIONS: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];

/// Whether a walk reads a file to see if it was meant for a host.
pub fn may_be_meant(path: &str) -> bool {
    server_row(path).is_some() || ending_row(path).is_some() || true_name(path).is_some()
}

pub fn report(path: &str, source: &[u8], bundle: Bundle, options: &Options) -> Option<Report> {
    if !may_be_meant(path) || options.schema_only {
        return None;
    }
    let text = source::decode(source).0;
    let finding =
        servers(path, &text).or_else(|| ending(path, &text)).or_else(|| letter_case(path, bundle))?;
    Some(Run::new(options).report_in(&text, |out| out.add(finding)))
        .filter(|report| !report.diagnostics.is_empty())
}

fn server_row(path: &str) -> Option<(&'static str, &'static str)> {
    let (_, host, right) = SERVERS.iter().find(|(end, ..)| ends_with(path, end))?;
    Some((host.profile().title, right))
}

fn ending_row(path: &str) -> Option<(&'static str, &'static str, &'static [&'static str])> {
    // Some releases of Cursor read a RULE.md.
    let is_a_page = is_prompt(path) && file_name(path) != "RULE.md" || path.ends_with(".mdc");
    let mut folders = ancestors(path).take(if is_a_page { 2 } else { 0 });
    folders
        .find_map(|folder| ENDINGS.iter().find(|(end, ..)| ends_with(folder, end)))
        .filter(|_| kind_at(path).is_none())
        .map(|&(_, host, ending, keys)| (host.profile().title, ending, keys))
}

fn true_name(path: &str) -> Option<&'static str> {
    let name = file_name(path);
    INSTRUCTIONS.into_iter().find(|own| own.eq_ignore_ascii_case(name) && *own != name && is_markdown(name))
}

fn servers(path: &str, text: &str) -> Option<Finding> {
    let (host, right) = server_row(path)?;
    let has_servers = |root: Node| root.each("mcpServers").any(Node::is_object);
    json::peek(text.as_bytes(), has_servers).filter(|&has| has)?;
    let key = text.matches("\"mcpServers\"").next().map_or(0..0, |key| span_of(key, text));
    let finding = NOT_READ.at(key, format!("{host} does not read servers from this file"));
    Some(finding.help(format!("Move them to {right}, at the top of the project.")))
}

fn ending(path: &str, text: &str) -> Option<Finding> {
    let (host, ending, keys) = ending_row(path)?;
    let mut frontmatter = lines(text.strip_prefix("---")?).take_while(|line| line.trim() != "---");
    frontmatter.find(|line| keys.iter().any(|key| line.starts_with(key)))?;
    let finding =
        NOT_READ.at(0..0, format!("In this folder, {host} reads only files that end in {}", quote(ending)));
    Some(finding.help(if ending == ".toml" {
        "Write it as TOML, with the text as \"prompt\"."
    } else {
        "Rename it."
    }))
}

/// Below the top of a repository, `agents.md` is as likely a page about agents.
fn letter_case(path: &str, bundle: Bundle) -> Option<Finding> {
    let name =
        true_name(path).filter(|name| bundle.has(parent(path), ".git") && !bundle.has(parent(path), name))?;
    let finding = NOT_READ.at(0..0, format!("On Linux, hosts find this file only as {}", quote(name)));
    Some(finding.help("Rename it."))
}

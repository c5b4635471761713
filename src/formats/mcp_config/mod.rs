//! `.mcp.json`, the MCP servers of a project or a plugin.

use super::codes::host_files::NOT_READ;
use super::codes::mcp as codes;
use super::servers::{self, check_servers, forms};
use super::{Context, Evidence, Format, Signs, Syntax};
use crate::base::diagnostics::Findings;
use crate::hosts::{Hosts, SkillHost};
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;

pub static FORMAT: Format = Format {
    name: "mcp-config",
    title: "MCP servers",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        // Many hosts have this key, each with its own rules.
        keys: |root, _| (root.has("mcpServers") && !root.has("name")).then_some(Evidence::Hint),
        ..Signs::NONE
    },
    schema: &compiled::MCP_CONFIG,
    check,
    rules: codes::ALL,
    smallest: (
        ".mcp.json",
        r#"{
  "mcpServers": { "notes": { "command": "notes-server" } }
}
"#,
    ),
};

fn check(file: Node, context: Context, out: &mut Findings) {
    if !context.may_be_for(SkillHost::ClaudeCode) && context.plugin().is_none() {
        if ![SkillHost::Copilot, SkillHost::Vscode, SkillHost::Generic]
            .into_iter()
            .any(|host| context.may_be_for(host))
        {
            let message = format!("This file is not read by {}", Hosts::of(context.named_hosts).titles());
            out.add(NOT_READ.at(file, message).help("Each of them has a file of its own for servers."));
        }
        return check_for_copilot(file, context, out);
    }
    let is_server = |member: Node| member.has("command") || member.has("url");
    if let Some(servers) = file.get("mcpServers").filter(|servers| servers.is_object()) {
        file.get("$schema")
            .into_iter()
            .zip(FORMAT.schema.property("$schema"))
            .for_each(|(node, schema)| Checker::new(out).check(node, schema));
        return check_servers(servers, context, out);
    }
    Checker::new(out).check(file, FORMAT.schema);
    // Visual Studio reads "servers" from a project's file of this name.
    servers::check_list_key(file, &forms::CLAUDE_CODE, context.plugin().is_none(), out);
    if !file.has("mcpServers") && file.is_object() && file.children().any(is_server) {
        if context.bundle().is_some_and(|bundle| bundle.plugin.is_none()) {
            let finding =
                codes::FORM.at(file, "Only a plugin may leave out \"mcpServers\"").only_warn_if(true);
            out.add(finding.help("Put the servers inside that key."));
        }
        check_servers(file, context, out);
    }
}

/// Copilot and VS Code read the file too, and take servers that Claude Code drops.
fn check_for_copilot(file: Node, context: Context, out: &mut Findings) {
    Checker::rewording(out, servers::reword).check(file, &compiled::HOST_CONFIG_COPILOT_MCP);
    servers::check_file(file, &forms::COPILOT, context, out);
}

//! `.mcp.json`, the MCP servers of a project or a plugin.

use super::codes::mcp as codes;
use super::servers::check_servers;
use super::{Context, Evidence, Format, Signs, Syntax};
use crate::base::diagnostics::{Findings, Place};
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
    let is_server = |member: Node| member.has("command") || member.has("url");
    if let Some(servers) = file.get("mcpServers").filter(|servers| servers.is_object()) {
        file.get("$schema")
            .into_iter()
            .zip(FORMAT.schema.property("$schema"))
            .for_each(|(node, schema)| Checker::new(out).check(node, schema));
        return check_servers(servers, context, out);
    }
    Checker::new(out).check(file, FORMAT.schema);
    if let Some(servers) = file.get("servers").filter(|servers| servers.children().any(is_server)) {
        let finding = codes::FORM
            .at(Place::key(servers), "Claude Code does not read \"servers\", which is VS Code's key");
        out.add(finding.only_warn_if(context.plugin().is_none()).replace_with("mcpServers", false));
    } else if !file.has("mcpServers") && file.is_object() && file.children().any(is_server) {
        if context.bundle().is_some_and(|bundle| bundle.plugin.is_none()) {
            let finding =
                codes::FORM.at(file, "Only a plugin may leave out \"mcpServers\"").only_warn_if(true);
            out.add(finding.help("Put the servers inside that key."));
        }
        check_servers(file, context, out);
    }
}

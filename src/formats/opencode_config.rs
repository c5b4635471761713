//! `opencode.json` or `opencode.jsonc`, of which only the MCP servers are checked.

use super::codes::mcp as codes;
use super::servers::{self, forms};
use super::{Context, Format, Signs, Syntax};
use crate::base::diagnostics::{Edit, Findings, Place};
use crate::base::text::json_string;
use crate::base::text::phrase::quote;
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;

pub static FORMAT: Format = Format {
    name: "opencode-config",
    title: "OpenCode configuration",
    syntax: Syntax::Jsonc,
    check_file: None,
    signs: Signs::NONE,
    schema: &compiled::OPENCODE_CONFIG,
    check,
    rules: &[],
    smallest: (
        "opencode.jsonc",
        r#"{
  "mcp": { "notes": { "type": "local", "command": ["notes-server"] } }
}
"#,
    ),
};

fn check(file: Node, context: Context, out: &mut Findings) {
    for server in file.each("mcp") {
        check_type(server, out);
        check_arguments(server, out);
    }
    Checker::rewording(out, servers::reword).check(file, FORMAT.schema);
    servers::check_file(file, &forms::OPENCODE, context, out);
}

/// An entry with neither a program nor an address only turns a server of the user's on or off.
fn check_type(server: Node, out: &mut Findings) {
    let own = if server.has("command") { "local" } else { "remote" };
    if let Some((node, name @ ("stdio" | "http" | "sse" | "streamable-http"))) = server.text("type") {
        let finding =
            codes::FORM.at(node, format!("OpenCode has no type {}, and does not start with it", quote(name)));
        out.add(finding.replace_with(if name == "stdio" { "local" } else { "remote" }, false));
        node.reject();
    } else if !server.has("type") && (server.has("command") || server.has("url")) {
        let finding = codes::FORM.at(server, "OpenCode loads no server without a \"type\"");
        out.add(finding.help(format!("Add \"type\": \"{own}\".")));
    }
}

fn check_arguments(server: Node, out: &mut Findings) {
    let Some(arguments) = server.get("args") else { return };
    let mut finding = codes::FORM
        .at(Place::key(arguments), "OpenCode does not read \"args\"")
        .help("Make \"command\" one list of the program and its arguments.");
    if let Some((command, _)) = server.text("command") {
        let words =
            [command].into_iter().chain(arguments.children()).map(|word| word.as_str().map(json_string));
        if let Some(words) = words.collect::<Option<Vec<_>>>().filter(|_| arguments.is_list()) {
            let list = Edit::Literal(command.id(), format!("[{}]", words.join(", ")));
            finding = finding.repair("Make one list", false, vec![list, Edit::Remove(arguments.id())]);
        }
        // A command that is text is a part of the same mistake.
        command.reject();
    }
    out.add(finding);
}

//! `opencode.json` or `opencode.jsonc`, of which only the MCP servers are checked.

use super::codes::mcp as codes;
use super::common::without_lossy_fix;
use super::servers::{self, ServerForm};
use super::{Context, Format, Signs, Syntax};
use crate::base::diagnostics::{Findings, Place};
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

const FORM: ServerForm = ServerForm {
    settings: ["environment", "headers"],
    arguments: "command",
    variable: "{",
    instead_of_a_secret: "Write \"{env:NAME}\" to take it from the environment",
};

fn check(file: Node, _: Context, out: &mut Findings) {
    file.each("mcp").for_each(|server| check_form(server, out));
    Checker::rewording(out, without_lossy_fix).check(file, FORMAT.schema);
    file.each("mcp").for_each(|server| servers::check_exposure(server, &FORM, out));
}

/// Reports the keys that other hosts have.
fn check_form(server: Node, out: &mut Findings) {
    if let Some(arguments) = server.get("args") {
        let finding = codes::FORM.at(Place::key(arguments), "OpenCode does not read \"args\"");
        out.add(finding.help("Make \"command\" one list of the program and its arguments."));
        // A command that is text is a part of the same mistake.
        server.text("command").into_iter().for_each(|(command, _)| command.reject());
    }
    if let Some(settings) = server.get("env").filter(|_| !server.has("environment")) {
        let finding = codes::FORM.at(Place::key(settings), "OpenCode does not read \"env\"");
        out.add(finding.replace_with("environment", false));
    }
}

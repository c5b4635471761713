//! The JSON in which hosts other than Claude Code declare servers, hooks and packages. The place of the file says
//! whose it is.

mod hooks;
mod manifests;

use super::common::as_warnings;
use super::servers::{self, ServerForm, forms};
use super::{Context, Evidence, Format, Kind, Signs, Syntax};
use crate::base::diagnostics::Findings;
use crate::hosts::SkillHost::{Codex, Copilot, Cursor, Gemini, Pi};
use crate::hosts::paths::{host_at, kind_in_settings, place_at};
use crate::schema::{Checker, Schema, compiled};
use crate::syntax::document::Node;

pub static FORMAT: Format = Format {
    name: "host-config",
    title: "Host configuration",
    syntax: Syntax::Jsonc,
    check_file: None,
    signs: Signs {
        keys: |root, path| {
            let is_pis = root.get("pi").is_some_and(Node::is_object);
            (is_pis && kind_in_settings(path) == Some(Kind::HostConfig)).then_some(Evidence::Coined)
        },
        ..Signs::NONE
    },
    schema: &compiled::HOST_CONFIG,
    check,
    rules: &[],
    smallest: (
        ".vscode/mcp.json",
        r#"{
  "servers": { "notes": { "type": "stdio", "command": "notes-server" } }
}
"#,
    ),
};

pub fn schema_at(path: &str) -> &'static Schema {
    dialect_at(path).0
}

/// Whether the host of this file has been seen to refuse it for a comment.
pub fn forbids_comments(path: &str) -> bool {
    matches!(place_at(path), Some((_, ".github/mcp.json" | ".pi/mcp.json")))
}

/// The schema of a file, and the form of its servers if it has any.
fn dialect_at(path: &str) -> (&'static Schema, Option<&'static ServerForm>) {
    match place_at(path) {
        Some((Cursor, ".cursor/mcp.json")) => (&compiled::HOST_CONFIG_CURSOR_MCP, Some(&forms::CURSOR)),
        Some((Cursor, _)) => (&compiled::HOST_CONFIG_CURSOR_HOOKS, None),
        Some((Copilot, ".github/mcp.json")) => (&compiled::HOST_CONFIG_COPILOT_MCP, Some(&forms::COPILOT)),
        Some((Copilot, _)) => (&compiled::HOST_CONFIG_COPILOT_HOOKS, None),
        Some((Gemini, "gemini-extension.json")) => {
            (&compiled::HOST_CONFIG_GEMINI_EXTENSION, Some(&forms::GEMINI))
        }
        Some((Gemini, _)) => (&compiled::HOST_CONFIG_GEMINI_SETTINGS, Some(&forms::GEMINI)),
        Some((Codex, ".codex/hooks.json")) => (&compiled::HOST_CONFIG_CODEX_HOOKS, None),
        Some((Codex, _)) => (&compiled::HOST_CONFIG_CODEX_PLUGIN, None),
        Some((Pi, ".pi/mcp.json")) => (&compiled::HOST_CONFIG_PI_MCP, Some(&forms::PI)),
        Some((Pi, _)) => (&compiled::HOST_CONFIG_PI_PACKAGE, None),
        _ => (FORMAT.schema, Some(&forms::VSCODE)),
    }
}

fn check(file: Node, context: Context, out: &mut Findings) {
    let ((schema, form), host) = (dialect_at(context.path), host_at(context.path));
    let reword =
        if host == Some(Copilot) && form.is_none() { hooks::reword_for_copilot } else { servers::reword };
    let mut check_schema = |out: &mut Findings| Checker::rewording(out, reword).check(file, schema);
    // A folder of hooks may hold any other JSON, and what a host makes of a faulty hook is not known.
    if schema.property("hooks").is_some() {
        as_warnings(out, &mut check_schema)
    } else {
        check_schema(out)
    }
    if let Some(form) = form {
        servers::check_file(file, form, context, out);
    }
    if let Some(events) = schema.property("hooks").filter(|events| !events.properties().is_empty()) {
        as_warnings(out, &mut |out| hooks::check(file, events, context, out));
    } else {
        manifests::check(file, host, context, out);
    }
}

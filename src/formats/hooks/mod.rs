//! The hooks of Claude Code: `hooks/hooks.json` in a plugin, and the same under `hooks` in settings.

use super::codes::hooks as codes;
use super::hook_events::{check_rules, is_event, reword};
use super::{Context, Evidence, Format, Kind, Signs, Syntax};
use crate::base::diagnostics::Findings;
use crate::base::paths::file_name;
use crate::hosts::paths::kind_in_settings;
use crate::schema::{self, Checker, compiled};
use crate::syntax::document::Node;

pub static FORMAT: Format = Format {
    name: "hooks",
    title: "Claude Code hooks",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        // Cursor, Copilot, Codex and Gemini CLI have a hooks.json too, so outside a plugin its name proves nothing.
        keys: |root, path| {
            let has_an_event = root.each("hooks").any(|groups| groups.key().is_some_and(is_event));
            let is_named = file_name(path) == "hooks.json";
            let is_hinted = !root.has("version") && (has_an_event || is_named);
            Evidence::of(is_settings(path) && root.has("hooks"), false, is_hinted)
        },
        broken: |text, _, path| {
            Evidence::Coined.if_all_in(text, &["\"hooks\""]).filter(|_| is_settings(path))
        },
        ..Signs::NONE
    },
    schema: &compiled::HOOKS,
    check,
    rules: codes::ALL,
    smallest: (
        "hooks/hooks.json",
        r#"{
  "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "date" }] }] }
}
"#,
    ),
};

fn is_settings(path: &str) -> bool {
    kind_in_settings(path) == Some(Kind::Hooks)
}

fn check(file: Node, context: Context, out: &mut Findings) {
    Checker::rewording(out, reword).check(file, FORMAT.schema);
    if let Some(events) = file.get("hooks") {
        check_rules(events, file.get("env"), context, out);
    } else if file.is_object() && !file.has("hooks") && !file.has("modules") {
        out.add(schema::missing_key(file, FORMAT.schema.title, "hooks").help("The events go inside it."));
    }
}

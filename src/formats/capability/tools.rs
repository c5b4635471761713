//! That each tool says what to start.

use super::{codes, tool_schema};
use crate::base::diagnostics::{Edit, Findings, Place};
use crate::base::text::phrase::quote;
use crate::syntax::document::Node;

pub fn check(manifest: Node, out: &mut Findings) {
    for tool in manifest.each("tools") {
        if let Some(runtime) = tool.get("runtime") {
            entry_point(runtime, out);
        }
        for schema in ["inputSchema", "outputSchema"].into_iter().filter_map(|key| tool.get(key)) {
            tool_schema::check(schema, out);
        }
    }
}

fn entry_point(runtime: Node, out: &mut Findings) {
    let Some((type_node, kind)) = runtime.text("type") else { return };
    let (needed, other, help) = match kind {
        "node" | "python" | "wasm" => {
            ("entry", "entries", "Name the file to run, as in \"entry\": \"tools/run.js\".")
        }
        "binary" => (
            "entries",
            "entry",
            "Name an executable for each platform, as in \"entries\": {\"linux-x64\": \"bin/run\"}.",
        ),
        // The definition does not say how an mcp or http tool is found.
        _ => return,
    };
    let tool = format_args!("A \"{kind}\" tool");
    let finding = match (runtime.member(needed), runtime.member(other)) {
        (None, None) => {
            codes::MISSING_ENTRY.at(type_node, format!("{tool} needs {}", quote(needed))).help(help)
        }
        (None, Some(other_node)) => codes::MISSING_ENTRY
            .at(Place::key(other_node), format!("{tool} needs {}, not {}", quote(needed), quote(other)))
            .help(help),
        (Some(entries), _)
            if entries.is_object() && !entries.is_rejected() && entries.children().next().is_none() =>
        {
            codes::MISSING_ENTRY.at(entries, format!("{tool} needs at least one executable")).help(help)
        }
        (Some(_), Some(unused)) if !unused.is_rejected() => codes::UNUSED_ENTRY
            .at(
                Place::key(unused),
                format!("{tool} starts from {}, so {} is not used", quote(needed), quote(other)),
            )
            .suggest(format!("Remove {}", quote(other)), Edit::Remove(unused.id())),
        _ => return,
    };
    out.add(finding);
}

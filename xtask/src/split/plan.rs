//! Decides which part each function goes in. A poor choice loads a part sooner than need be, and changes no result.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use walrus::ir::{Visitor, dfs_in_order};
use walrus::{ElementItems, ExportItem, Function, FunctionId, FunctionKind, Module};

/// What passes a sound manifest, lock or other JSON document. It is the only part that is always loaded.
pub const CORE: usize = 0;
const LAST: usize = PARTS.len() - 1;

pub struct Part {
    pub name: &'static str,
    /// How the names of its exports start. The last part has all the others.
    exports: &'static [&'static str],
    /// How the names of functions start that no earlier part takes, though it may call them.
    modules: &'static [&'static str],
}

pub const PARTS: [Part; 3] = [
    Part {
        name: "core",
        exports: &[
            "validate",
            "parse",
            "checkJson",
            "verifyOptions",
            "kinds",
            "max",
            "start",
            "__wbindgen",
            "__externref",
        ],
        modules: &[],
    },
    Part {
        name: "checks",
        exports: &[
            "project_",
            "__wbg_project",
            "baseline_",
            "__wbg_baseline",
            "fix",
            "render",
            "rules",
            "explain",
            "formats",
            "read",
            "is",
            "hostDepth",
            "tidyPath",
        ],
        modules: &[
            // Markdown, YAML, plugins and folders.
            "granit_parser::",
            "capsift::syntax::yaml::",
            "capsift::syntax::markdown::",
            "capsift::check::project::",
            "capsift::formats::agent_skill::",
            "capsift::formats::claude_",
            "capsift::formats::hooks::",
            "capsift::formats::instructions::",
            "capsift::formats::mcp_config::",
            "capsift::formats::rasa_",
            "capsift::formats::slash_command::",
            "capsift::formats::subagent::",
            // Describing a mistake, and finding its place.
            "core::num::flt2dec::",
            "capsift::base::text::dictionary::",
            "capsift::schema::wording::",
            "capsift::syntax::json::notation::",
            "capsift::syntax::json::tolerant::",
            "capsift::syntax::locate::",
        ],
    },
    Part {
        name: "jobs",
        exports: &[],
        modules: &[
            "capsift::assist::",
            "capsift::wasm::assist::",
            "capsift::install::",
            "capsift::locks::",
            "capsift::resolve::",
            "capsift::sift::",
            "pubgrub::",
            "rust_stemmers::",
        ],
    },
];

/// Functions are known by their index, which is the same in each reading of the module.
pub struct Plan {
    /// The part of each function.
    pub parts: Vec<usize>,
    /// Those that are called across parts. The position of each is its place in the table that the parts share.
    pub entries: Vec<usize>,
}

impl Plan {
    pub fn of(module: &Module) -> Result<Self> {
        let tabled = tabled(module)?;
        let parts = assign(module, tabled.iter().map(|&id| (id, CORE)).chain(exported(module)).collect())?;
        let mut entries: BTreeSet<usize> =
            tabled.iter().map(|id| id.index()).filter(|&id| parts[id] != CORE).collect();
        for caller in module.funcs.iter() {
            let called = callees(caller).into_iter().map(|id| id.index());
            entries.extend(called.filter(|&id| parts[id] != parts[caller.id().index()]));
        }
        Ok(Self { parts, entries: entries.into_iter().collect() })
    }
}

/// Each with the first part that may need it.
fn exported(module: &Module) -> impl Iterator<Item = (FunctionId, usize)> {
    let exports = module.exports.iter().filter_map(|export| {
        let ExportItem::Function(id) = export.item else { return None };
        let has_it = |part: &Part| part.exports.iter().any(|start| export.name.starts_with(start));
        Some((id, PARTS.iter().position(has_it).unwrap_or(LAST)))
    });
    exports.chain(module.start.map(|start| (start, CORE)))
}

/// Any part may call what is in a table.
fn tabled(module: &Module) -> Result<Vec<FunctionId>> {
    let mut all = Vec::new();
    for element in module.elements.iter() {
        let ElementItems::Functions(ids) = &element.items else { bail!("a table holds expressions") };
        all.extend(ids);
    }
    Ok(all)
}

/// Each function goes in the first part that reaches it, unless its name says a later one.
fn assign(module: &Module, mut pending: Vec<(FunctionId, usize)>) -> Result<Vec<usize>> {
    let by_name = |function: &Function| {
        // wasm-opt merges small functions that are alike, under the name of any of them.
        let is_small = !matches!(&function.kind, FunctionKind::Local(local) if local.size() > 150);
        let name = function.name.as_deref().filter(|_| !is_small).unwrap_or_default();
        PARTS
            .iter()
            .rposition(|part| part.modules.iter().any(|own| name.trim_start_matches('<').starts_with(own)))
            .unwrap_or(CORE)
    };
    ensure!(module.funcs.iter().any(|function| by_name(function) == LAST), "the functions have no names");
    let is_local = |function: &Function| matches!(function.kind, FunctionKind::Local(_));
    let mut parts: Vec<usize> =
        module.funcs.iter().map(|own| if is_local(own) { PARTS.len() } else { CORE }).collect();
    while let Some((id, reached_from)) = pending.pop() {
        let function = module.funcs.get(id);
        let part = reached_from.max(by_name(function));
        if part < parts[id.index()] {
            parts[id.index()] = part;
            pending.extend(callees(function).into_iter().map(|callee| (callee, part)));
        }
    }
    Ok(parts.into_iter().map(|part| part.min(LAST)).collect())
}

fn callees(function: &Function) -> Vec<FunctionId> {
    struct Callees(Vec<FunctionId>);

    impl Visitor<'_> for Callees {
        fn visit_function_id(&mut self, &id: &FunctionId) {
            self.0.push(id);
        }
    }

    let mut callees = Callees(Vec::new());
    if let FunctionKind::Local(local) = &function.kind {
        dfs_in_order(&mut callees, local, local.entry_block());
    }
    callees.0
}

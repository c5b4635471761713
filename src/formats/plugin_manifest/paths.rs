//! The paths in a manifest, and the files that it leaves unread.

use super::codes;
use crate::base::diagnostics::{Finding, Findings, Place};
use crate::base::paths::{follow, is_markdown, join};
use crate::base::text::phrase::{all_of, count, quote};
use crate::formats::programs::existing;
use crate::formats::{Bundle, FileKind};
use crate::hosts::plugin::{FOLDER, Part, Plugin, declared_paths};
use crate::syntax::document::Node;

const KEYS: [&str; 9] = [
    "skills",
    "commands",
    "agents",
    "hooks",
    "mcpServers",
    "lspServers",
    "outputStyles",
    "workflows",
    "types",
];

pub fn check(manifest: Node, root: &str, bundle: Option<Bundle>, out: &mut Findings) {
    for key in KEYS {
        for (node, path) in declared_paths(manifest, key) {
            let is_package = key == "mcpServers" && (path.ends_with(".mcpb") || path.ends_with(".dxt"));
            if is_package && path.contains("://") {
                continue;
            }
            let wanted = match key {
                "agents" if !is_markdown(path) => Some("Markdown files, and no folder"),
                "skills" if is_markdown(path) => Some("folders, and no file"),
                "hooks" | "mcpServers" | "lspServers" if !is_package && !path.ends_with(".json") => {
                    Some("JSON files")
                }
                "types" if !path.ends_with(".d.ts") => Some("a .d.ts file"),
                _ => None,
            };
            let wrong_kind =
                wanted.map(|wanted| codes::PATH.at(node, format!("{} takes {wanted}", quote(key))));
            if let Some(finding) = misspelt(node, path).or(wrong_kind) {
                node.reject();
                out.add(finding);
            } else if let Some(bundle) = bundle
                && let Some(file) = existing(bundle, root, path, node.into(), out)
                && key != "skills"
            {
                bundle.files.include(&file);
            }
        }
    }
}

/// What is wrong with the way that a path is written.
pub fn misspelt(node: Node, path: &str) -> Option<Finding> {
    let at = |fault: &str| codes::PATH.at(node, format!("{} {fault}", quote(path)));
    if path.split(['/', '\\']).any(|step| step == "..") {
        Some(
            at("goes up a folder")
                .help("Paths start from the folder above .claude-plugin, and stay inside it."),
        )
    } else if path.contains('\\') {
        Some(at("has a backslash").replace_with(&path.replace('\\', "/"), false))
    } else if path.contains('*') {
        Some(at("is a pattern, which Claude Code does not expand").help("Name each file, or their folder."))
    } else if path.starts_with(['/', '~', '$']) || path.contains(':') || path.is_empty() {
        Some(at("is not a relative path").help("Start it with \"./\", from the folder above .claude-plugin."))
    } else if path != "." && !path.starts_with("./") {
        Some(at("does not start with \"./\"").replace_with(&format!("./{path}"), true))
    } else {
        None
    }
}

pub fn check_unread(manifest: Node, plugin: &Plugin, bundle: Bundle, out: &mut Findings) {
    let hidden = join(&plugin.root, FOLDER);
    let is_declared = |name: &str| {
        KEYS.iter()
            .flat_map(|key| declared_paths(manifest, key))
            .any(|(_, path)| path.contains(&join(FOLDER, name)))
    };
    let names = ["skills", "commands", "agents", "hooks", "hooks.json", ".mcp.json"].into_iter();
    let strays: Vec<&str> = names.filter(|name| bundle.has(&hidden, name) && !is_declared(name)).collect();
    if !strays.is_empty() {
        let finding = codes::NOT_LOADED
            .at(manifest, format!("Claude Code does not load {} from inside {FOLDER}", all_of(strays)));
        out.add(finding.help("Only the manifest goes there. Move the rest one folder up."));
    }
    let slips = [
        (Part::Hooks, "hooks.json"),
        (Part::Servers, "mcp.json"),
        (Part::Agents, "agent"),
        (Part::Commands, "command"),
        (Part::Skills, "Skills"),
    ];
    for (part, slip) in slips {
        let (_, key, usual) = Part::ALL[part as usize];
        if bundle.has(&plugin.root, slip) && !manifest.has(key) && !bundle.has(&plugin.root, usual) {
            let finding =
                codes::NOT_LOADED.at(manifest, format!("Claude Code does not load {}", quote(slip)));
            out.add(finding.help(format!("It looks for {}.", quote(usual))));
        }
    }
    // At the top of a repository it is for those who work on the plugin.
    if bundle.has(&plugin.root, "CLAUDE.md")
        && !bundle.has(&plugin.root, ".git")
        && !bundle.has(&hidden, "marketplace.json")
    {
        let finding = codes::NOT_LOADED.at(manifest, "Claude Code does not load the CLAUDE.md of a plugin");
        out.add(finding.help("Put what its users need in a skill."));
    }
    for (part, key) in [(Part::Commands, "commands"), (Part::Agents, "agents")] {
        let usual = join(&plugin.root, key);
        let is_sound = |list: &Node| list.descendants().all(|item| !item.is_rejected());
        let Some(list) = manifest.get(key).filter(is_sound).filter(|_| !plugin.declares(part, &usual)) else {
            continue;
        };
        let is_absent = |(_, path): &(Node, &str)| {
            follow(&plugin.root, path).is_none_or(|path| bundle.files.file_kind(&path).is_none())
        };
        let is_unread = |name: &&str| {
            let path = join(&usual, name);
            bundle.files.file_kind(&path) == Some(FileKind::File)
                && plugin.kind_of(&path).is_some()
                && !plugin.declares(part, &path)
        };
        let unread: Vec<&str> = bundle.files.names_in(&usual).into_iter().filter(is_unread).collect();
        if !unread.is_empty() && !declared_paths(manifest, key).iter().any(is_absent) {
            let message = format!(
                "This takes the place of the folder {key}/, which leaves out {}, starting with {}",
                count(unread.len(), "file"),
                quote(unread[0])
            );
            out.add(
                codes::NOT_LOADED.at(Place::key(list), message).help("List those too, or remove the key."),
            );
        }
    }
}

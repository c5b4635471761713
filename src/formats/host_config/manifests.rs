//! The manifests that say where a host finds skills: those of a Codex plugin, a Gemini extension and a Pi package.

use crate::base::diagnostics::{Findings, Severity};
use crate::base::paths::{file_name, parent};
use crate::base::text::phrase::quote;
use crate::formats::Context;
use crate::formats::codes::plugin as codes;
use crate::formats::common::as_warnings;
use crate::formats::programs::existing;
use crate::hosts::SkillHost;
use crate::hosts::plugin::declared_paths;
use crate::syntax::document::Node;

pub fn check(file: Node, host: Option<SkillHost>, context: Context, out: &mut Findings) {
    let folder = parent(context.path);
    let (manifest, root, keys): (_, _, &[&str]) = match host {
        Some(SkillHost::Codex) => (Some(file), parent(folder), &["skills", "mcpServers", "apps", "hooks"]),
        Some(SkillHost::Gemini) => (Some(file), folder, &["contextFileName"]),
        Some(SkillHost::Pi) => (file.get("pi"), folder, &["skills", "prompts", "extensions", "themes"]),
        _ => return,
    };
    let Some(manifest) = manifest else { return };
    if let Some((node, name)) =
        manifest.text("name").filter(|_| file_name(context.path) == "gemini-extension.json")
        && !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    {
        let finding =
            codes::NAME.at(node, "Gemini CLI refuses an extension with such a name").only_warn_if(true);
        out.add(finding.help("Use only letters, digits and hyphens."));
    }
    // A build may add a file before the package is published.
    as_warnings(out, &mut |out| {
        for (node, path) in keys.iter().flat_map(|key| declared_paths(manifest, key)) {
            check_path(node, path, root, host == Some(SkillHost::Codex), context, out);
        }
    });
}

fn check_path(node: Node, path: &str, root: &str, is_for_codex: bool, context: Context, out: &mut Findings) {
    if is_for_codex && !path.starts_with("./") {
        let message = format!("Codex ignores {}, since it does not start with \"./\"", quote(path));
        let finding = codes::PATH.at(node, message);
        let is_plain = !path.starts_with(['.', '/']) && !path.is_empty();
        return out.add(if is_plain { finding.replace_with(&format!("./{path}"), false) } else { finding });
    }
    let is_a_pattern = path.contains(['*', '?', '{', '!']) || path.starts_with(['+', '-']);
    let Some(bundle) = context.bundle().filter(|_| !is_a_pattern) else { return };
    // Templates name the usual folder, whether or not a plugin has skills.
    if is_for_codex && path.trim_end_matches('/') == "./skills" && !bundle.has(root, "skills") {
        let mut note =
            codes::MISSING_FILE.at(node, "There is no \"skills\", so Codex gets no skill from this plugin");
        note.severity = Severity::Info;
        out.add(note);
    } else if let Some(found) = existing(bundle, root, path, node.into(), out) {
        bundle.files.include(&found);
    }
}

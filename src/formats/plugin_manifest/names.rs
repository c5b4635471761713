//! The names that Claude Code refuses.

use super::codes;
use crate::base::diagnostics::Findings;
use crate::base::text::phrase::quote;
use crate::base::text::unicode::lower_case;
use crate::syntax::document::Node;

const KEPT_FOR_ANTHROPIC: &str = "agent-skills anthropic-agent-skills anthropic-marketplace anthropic-plugins \
    claude-code-marketplace claude-code-plugins claude-community claude-plugins-community claude-plugins-official \
    claude-for-legal claude-for-financial-services financial-services-plugins first-party-plugins healthcare \
    knowledge-work-plugins life-sciences claude-tag-plugins anthropic-plugin-directory claude-plugin-directory";
const LOOKS_OFFICIAL: &str = "it could be taken for one of Anthropic's";
const NOT_AN_ID: &str = "it may have only letters, digits, dots, hyphens and underscores";

pub fn check_plugin(manifest: Node, out: &mut Findings) {
    let Some((node, name)) = manifest.text("name") else { return };
    let lower = lower_case(name);
    let is_kebab = name
        .split('-')
        .all(|word| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9')));
    let is_reserved = matches!(lower.as_str(), "claude" | "anthropic" | "anthropics")
        || ["claude-", "anthropic-", "anthropics-", "cc-plugin-"]
            .iter()
            .any(|start| lower.starts_with(start))
        || claims_to_be_official(&lower);
    if is_reserved {
        // Anthropic's own plugins have such names.
        refuse(node, name, LOOKS_OFFICIAL, is_anthropic(manifest.get("author")), out);
    } else if !is_kebab {
        let words: Vec<&str> =
            lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let finding = codes::NAME.at(node, format!("{} is not in lower case with hyphens", quote(name)));
        let finding = finding.only_warn_if(!name.contains([' ', '@', '/']));
        out.add(if words.is_empty() { finding } else { finding.replace_with(&words.join("-"), false) });
    }
}

pub fn check_marketplace(marketplace: Node, out: &mut Findings) {
    let Some((node, name)) = marketplace.text("name") else { return };
    let lower = lower_case(name);
    let is_look_alike = ["anthropic", "claude"].iter().any(|owner| {
        let rest = lower.strip_prefix(owner).unwrap_or_default().trim_start_matches(['-', '_', '.']);
        rest.starts_with("marketplace") || rest.starts_with("plugins")
    });
    if !is_id(name) {
        refuse(node, name, NOT_AN_ID, false, out);
    } else if name.contains("..") {
        refuse(node, name, "it has two dots in a row", false, out);
    } else if matches!(lower.as_str(), "inline" | "builtin" | "skills-dir" | "synced" | "claude-plugin-test")
    {
        refuse(node, name, "it uses that for plugins from no marketplace", false, out);
    } else if KEPT_FOR_ANTHROPIC.split_ascii_whitespace().any(|kept| kept == lower) {
        if !is_anthropic(marketplace.get("owner")) {
            refuse(node, name, "only Anthropic's repositories may use it", true, out);
        }
    } else if is_look_alike || claims_to_be_official(&lower) {
        refuse(node, name, LOOKS_OFFICIAL, false, out);
    }
}

/// A plugin is installed by the name of its entry, so more is asked of that than of the name in plugin.json.
pub fn check_entry(entry: Node, out: &mut Findings) {
    match entry.text("name").filter(|(_, name)| !is_id(name) && !name.contains(' ')) {
        Some((node, name)) => refuse(node, name, NOT_AN_ID, false, out),
        None => check_plugin(entry, out),
    }
}

/// Whether a name can stand on either side of PLUGIN@MARKETPLACE.
pub fn is_id(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
}

pub fn is_anthropic(person: Option<Node>) -> bool {
    let has = |key: &str, part: &str| {
        person.and_then(|person| person.str(key)).is_some_and(|text| text.contains(part))
    };
    has("name", "Anthropic") || has("email", "@anthropic.com")
}

fn claims_to_be_official(name: &str) -> bool {
    let letters = name.replace(|c: char| !c.is_ascii_alphanumeric(), "");
    ["officialclaude", "officialanthropic", "claudeofficial", "anthropicofficial"]
        .iter()
        .any(|claim| letters.contains(claim))
}

fn refuse(node: Node, name: &str, reason: &str, may_be_allowed: bool, out: &mut Findings) {
    let finding =
        codes::NAME.at(node, format!("Claude Code refuses the name {}, since {reason}", quote(name)));
    out.add(finding.help("Choose another.").only_warn_if(may_be_allowed));
}

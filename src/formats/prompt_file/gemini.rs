//! The agents and commands of Gemini CLI, which skips a faulty one.

use crate::base::diagnostics::{Findings, Place};
use crate::base::text::phrase::quote;
use crate::formats::Context;
use crate::formats::codes::instructions::IGNORED_VALUE;
use crate::formats::common::without_lossy_fix;
use crate::hosts::tools::TOOLS;
use crate::schema::{self, Checker, Schema};
use crate::syntax::document::Node;

pub fn check(frontmatter: Node, schema: &'static Schema, context: Context, out: &mut Findings) {
    Checker::rewording(out, without_lossy_fix).check(frontmatter, schema);
    // A remote agent has other keys.
    let is_remote = frontmatter.str("kind") == Some("remote")
        || frontmatter.children().filter_map(Node::key).any(|key| key.starts_with("agent_card"));
    if schema.property("name").is_none() || is_remote || !frontmatter.has("name") {
        return;
    }
    if !frontmatter.has("description") {
        out.add(schema::missing_key(frontmatter, schema.title, "description"));
    }
    let is_slug =
        |name: &str| name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'));
    if let Some((node, _)) = frontmatter.text("name").filter(|(_, name)| !is_slug(name)) {
        let finding = schema::codes::MALFORMED.at(node, "Gemini CLI skips an agent with such a name");
        out.add(finding.help("Use only lower-case letters, digits, \"-\" and \"_\"."));
    }
    if let Some((node, tool)) = frontmatter.each_text("tools").find(|(_, tool)| TOOLS.contains(tool)) {
        let finding = IGNORED_VALUE
            .at(node, format!("{} is a tool of Claude Code, so Gemini CLI skips the agent", quote(tool)));
        out.add(finding.help("Use its own names, such as \"read_file\" and \"run_shell_command\"."));
    }
    for member in frontmatter.children() {
        if let Some(key) =
            member.sound_key().filter(|key| schema.property(key).is_none() && !context.allows_key(key))
            && crate::base::text::spelling::guess(key, schema.properties().iter().map(|known| known.name))
                .is_none()
        {
            let finding = IGNORED_VALUE
                .at(Place::key(member), format!("Gemini CLI skips an agent that has {}", quote(key)));
            out.add(finding.help("Remove it. Only a later release may know it."));
        }
    }
}

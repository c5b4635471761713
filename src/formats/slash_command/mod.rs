//! A command of Claude Code: `.claude/commands/NAME.md`, or `commands/NAME.md` in a plugin.

use super::instructions::{self, keys};
use super::{Context, Format, Kind, Signs, Syntax, skill_file};
use crate::base::diagnostics::Findings;
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;

pub static FORMAT: Format = Format {
    name: "slash-command",
    title: "Slash command",
    syntax: Syntax::Markdown,
    check_file: Some(|source, arena, context, out| {
        instructions::check_file((Kind::SlashCommand, &FORMAT), source, arena, context, out)
    }),
    signs: Signs::NONE,
    schema: &compiled::SLASH_COMMAND,
    check,
    rules: &[],
    smallest: (
        ".claude/commands/count-tasks.md",
        "---\ndescription: Counts the open tasks.\n---\nCount the unticked boxes.\n",
    ),
};

fn check(frontmatter: Node, context: Context, out: &mut Findings) {
    if skill_file::is_mapping(frontmatter, out) {
        let reword: crate::schema::Reword = |finding, node| match node.key() {
            Some("description") => Some(skill_file::reword_lost_text(finding, node)),
            _ => keys::as_ignored_value(finding, node),
        };
        Checker::rewording(out, reword).check(frontmatter, FORMAT.schema);
        keys::check(frontmatter, ["allowed-tools", "disallowed-tools"], true, context, out);
        keys::check_borrowed(frontmatter, FORMAT.schema, &[("tools", "allowed-tools")], context, out);
    }
}

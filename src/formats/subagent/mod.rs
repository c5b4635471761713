//! A subagent of Claude Code: `.claude/agents/NAME.md`, or `agents/NAME.md` in a plugin.

pub mod codes;

use super::codes::instructions::{IGNORED_VALUE, NO_EFFECT};
use super::instructions::{self, keys};
use super::{Context, Format, Kind, Signs, Syntax, skill_file};
use crate::base::diagnostics::{Finding, Findings, Place};
use crate::base::paths::{ancestors, join, parent};
use crate::base::text::phrase::{any_of, quote};
use crate::base::text::{span_of, spelling};
use crate::hosts::paths::{ends_with, kind_at};
use crate::schema::{self, Checker, compiled};
use crate::syntax::document::Node;

/// With more, each name would take long to look for.
const MOST_FOLDERS_SEARCHED: usize = 500;
const MODELS: [&str; 5] = ["sonnet", "opus", "haiku", "fable", "inherit"];

pub static FORMAT: Format = Format {
    name: "subagent",
    title: "Subagent",
    syntax: Syntax::Markdown,
    check_file: Some(|source, arena, context, out| {
        instructions::check_file((Kind::Subagent, &FORMAT), source, arena, context, out)
    }),
    signs: Signs::NONE,
    schema: &compiled::SUBAGENT,
    check,
    rules: codes::ALL,
    smallest: (
        ".claude/agents/proofreader.md",
        "---\nname: proofreader\ndescription: Finds misspelt words.\n---\n",
    ),
};

fn check(frontmatter: Node, context: Context, out: &mut Findings) {
    if !skill_file::is_mapping(frontmatter, out) {
        return;
    }
    let is_in_a_project = kind_at(context.path) == Some(Kind::Subagent) && context.plugin().is_none();
    // A plugin falls back on the name of the file, and on a description that says nothing.
    let reword: schema::Reword = match is_in_a_project {
        true => reword,
        false => |finding, node| {
            let is_optional = finding.rule.is(&schema::codes::MISSING_KEY);
            reword(finding.only_warn_if(is_optional), node)
        },
    };
    Checker::rewording(out, reword).check(frontmatter, FORMAT.schema);
    if let Some((node, name)) = frontmatter.text("name").filter(|(_, name)| name.contains(':')) {
        let finding = codes::INVALID_NAME.at(node, "Claude Code skips a subagent with a colon in its name");
        out.add(finding.only_warn_if(!is_in_a_project).replace_with(&name.replace(':', "-"), false));
    }
    if let Some((node, model)) = frontmatter.text("model").filter(|(_, model)| !is_model(model)) {
        let finding = IGNORED_VALUE.at(node, format!("Claude Code knows no model {}", quote(model)));
        let help = format!("Use {}, or a whole id.", any_of(MODELS));
        out.add(finding.help(help).did_you_perhaps_mean(spelling::guess(model, MODELS)));
    }
    for key in ["hooks", "mcpServers", "permissionMode"].into_iter().filter(|_| context.plugin().is_some()) {
        if let Some(member) = frontmatter.get(key) {
            let finding = NO_EFFECT.at(
                Place::key(member),
                format!("The subagent of a plugin may not have {}, so it is ignored", quote(key)),
            );
            out.add(finding.help("Remove it, or keep this subagent in .claude/agents."));
            member.reject();
        }
    }
    // Copilot loads such a file of a plugin too, and has its own names for tools.
    let is_only_for_claude = is_in_a_project || !context.path.ends_with(".agent.md");
    keys::check(frontmatter, ["tools", "disallowedTools"], is_only_for_claude, context, out);
    keys::check_borrowed(
        frontmatter,
        FORMAT.schema,
        &[("allowed-tools", "tools"), ("allowedTools", "tools")],
        context,
        out,
    );
    check_skills(frontmatter, context, out);
}

fn reword(finding: Finding, node: Node) -> Option<Finding> {
    match node.key() {
        None | Some("name" | "description") => Some(skill_file::reword_lost_text(finding, node)),
        _ => keys::as_ignored_value(finding, node),
    }
}

/// A whole id has a version in it, whoever serves the model.
fn is_model(model: &str) -> bool {
    MODELS.iter().any(|alias| model.eq_ignore_ascii_case(alias))
        || matches!(model, "default" | "best" | "opusplan")
        || model.contains(|c: char| c.is_ascii_digit())
}

fn check_skills(frontmatter: Node, context: Context, out: &mut Findings) {
    let (Some(bundle), Some(skills)) = (context.bundle(), frontmatter.get("skills")) else { return };
    let project = ancestors(context.path).find(|folder| ends_with(folder, ".claude/agents")).map(parent);
    let folders = match (bundle.plugin, project) {
        (Some(plugin), _) => plugin.folders_of_skills(),
        (None, Some(claude)) => vec![join(claude, "skills")],
        (None, None) => return,
    };
    if folders.len() > MOST_FOLDERS_SEARCHED {
        return;
    }
    let own_prefix = bundle.plugin.map(|plugin| format!("{}:", plugin.name)).unwrap_or_default();
    for (node, text) in [skills].into_iter().chain(skills.children()).filter_map(Node::with_text) {
        for name in text.split([',', ' ']).map(|name| name.strip_prefix(&own_prefix).unwrap_or(name)) {
            let holds_it =
                |folder: &String| bundle.has(folder, name) || folder.ends_with(&format!("/{name}"));
            if name.is_empty() || name.contains(':') || out.is_full() || folders.iter().any(holds_it) {
                continue;
            }
            let message = format!(
                "This {} has no skill {}",
                if bundle.plugin.is_some() { "plugin" } else { "project" },
                quote(name)
            );
            let guess = spelling::guess(name, bundle.files.names_in(&folders[0]));
            out.add(
                codes::MISSING_SKILL
                    .at(Place::within(node, span_of(name, text)), message)
                    .did_you_perhaps_mean(guess),
            );
        }
    }
}

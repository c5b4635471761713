//! `SKILL.md`, as the Agent Skills standard defines it and as its hosts read it.

pub mod codes;
mod keys;
mod leniency;
mod name;
pub mod place;

use bumpalo::Bump;
pub use keys::hosts_of;
pub use leniency::fatal_key;

use super::skill_file::{self, check_not_blank, reword_lost_text};
use super::{Context, Kind, instructions};
use crate::base::diagnostics::{Edit, Finding, Findings, Place, Severity};
use crate::base::text::phrase::quote;
use crate::formats::{Format, Signs, Syntax};
use crate::hosts::{Hosts, SkillHost};
use crate::schema;
use crate::schema::{Checker, compiled};
use crate::syntax::document::{Node, Value};
use crate::syntax::yaml::{Reader, Version, Yaml};

const MOST_ADVISED_LINES: usize = 500;
/// In characters, of `description` and `when_to_use` together.
pub const MOST_LISTED_BY_CLAUDE: usize = 1536;

pub static FORMAT: Format = Format {
    name: "agent-skill",
    title: "Agent Skill",
    syntax: Syntax::Markdown,
    check_file: Some(check_file),
    signs: Signs::NONE,
    schema: &compiled::AGENT_SKILL,
    check,
    rules: codes::ALL,
    smallest: (
        "tidy-receipts/SKILL.md",
        "---\nname: tidy-receipts\ndescription: Sorts receipts by month.\n---\n",
    ),
};

pub fn check_file<'a>(source: &'a str, arena: &'a Bump, context: Context, out: &mut Findings) -> Yaml<'a> {
    let mut reader = Reader::new(source, arena, Version::V1_2);
    out.tolerate(leniency::of_yaml(context.hosts(), source));
    let parts = skill_file::read(source, Kind::AgentSkill, &mut reader, context, out);
    out.tolerate(&[]);
    let yaml = reader.finish();
    let Some(frontmatter) = yaml.document.root() else { return yaml };
    if context.is_schema_only {
        Checker::verdict_only(out).check(frontmatter, &compiled::AGENT_SKILL);
        return yaml;
    }
    out.tolerate(leniency::of_repeated_keys(context.hosts(), &yaml.document));
    yaml.check_repeated_keys(false, out);
    out.tolerate(&[]);
    skill_file::check_cut_description(&yaml, frontmatter, out);
    if skill_file::is_mapping(frontmatter, out) {
        check_standard_keys(frontmatter, context, out);
        keys::check(frontmatter, Some(&yaml), context, out);
    }
    instructions::check_body(Kind::AgentSkill, source, parts.body, frontmatter, context, out);
    place::check(context, out);

    let is_long = parts.frontmatter.is_some()
        && memchr::memchr_iter(b'\n', source.as_bytes()).count() >= MOST_ADVISED_LINES;
    if let Some(excess) =
        is_long.then(|| crate::base::text::lines::lines(source).nth(MOST_ADVISED_LINES)).flatten()
    {
        let message = format!(
            "The file goes on past {MOST_ADVISED_LINES} lines here, and all of it is loaded with the skill"
        );
        let finding = codes::LONG_FILE.at(crate::base::text::span_of(excess.trim_end(), source), message);
        out.add(finding.help("Move reference material into files that it links to."));
    }
    yaml
}

/// Checks frontmatter that was given as a value.
pub fn check(frontmatter: Node, context: Context, out: &mut Findings) {
    if skill_file::is_mapping(frontmatter, out) {
        check_standard_keys(frontmatter, context, out);
        keys::check(frontmatter, None, context, out);
    }
}

fn check_standard_keys(frontmatter: Node, context: Context, out: &mut Findings) {
    let reword = |finding: Finding, node: Node| {
        // The check of the keys knows those of the hosts too.
        (!finding.rule.is(&schema::codes::MISSPELT_KEY)).then(|| reword_lost_text(finding, node))
    };
    let is_only_for_claude = context.hosts() == Hosts::CLAUDE_CODE;
    out.tolerate(leniency::of_keys(context.hosts(), frontmatter));
    Checker::rewording(out, reword).check(frontmatter, &compiled::AGENT_SKILL);
    for text in ["name", "description", "compatibility"].into_iter().filter_map(|key| frontmatter.get(key)) {
        check_not_blank(text, out);
    }
    out.tolerate(&[]);
    name::check(frontmatter, context, out);
    if let Some(more) = frontmatter.get("when_to_use").filter(|_| context.hosts().has(SkillHost::ClaudeCode))
        && listed_length(frontmatter) > MOST_LISTED_BY_CLAUDE
    {
        let message = format!(
            "With the description this passes {MOST_LISTED_BY_CLAUDE} characters, and Claude Code drops the rest"
        );
        out.add(
            codes::OVER_BUDGET
                .at(Place::key(more), message)
                .help("Keep what tells when to use the skill, and move the rest to the body."),
        );
    }
    if let Some((node, description)) = frontmatter.text("description")
        && let Some(at) = description.find(['<', '>'])
    {
        let finding = codes::ANGLE_BRACKETS.at(
            Place::within(node, at..at + 1),
            "claude.ai refuses an upload whose description has \"<\" or \">\"",
        );
        out.add(finding);
    }
    check_loose_types(frontmatter, is_only_for_claude, out);
}

/// How many characters of a skill a host puts in its list for the model.
pub fn listed_length(frontmatter: Node) -> usize {
    let texts = ["description", "when_to_use"].into_iter().filter_map(|key| frontmatter.str(key));
    if is_model_invocable(frontmatter) { texts.map(|text| text.chars().count()).sum() } else { 0 }
}

/// Whoever wrote "true" in quotes, or "yes", meant to keep the model out too.
pub fn is_model_invocable(frontmatter: Node) -> bool {
    match frontmatter.member("disable-model-invocation").map(Node::value) {
        Some(Value::Text(text)) => !["true", "yes", "on"].iter().any(|word| text.eq_ignore_ascii_case(word)),
        value => value != Some(Value::Boolean(true)),
    }
}

/// The standard wants text in these places. Some hosts take more, so they only warn.
fn check_loose_types(frontmatter: Node, is_only_for_claude: bool, out: &mut Findings) {
    let is_not_text = |node: &Node| !matches!(node.value(), Value::Text(_));
    let not_text = |node: Node, cause: &str| {
        let key = quote(node.key().unwrap_or_default());
        codes::NOT_TEXT
            .at(node, format!("YAML reads {key} as {}, but {cause}", skill_file::yaml_type_name(node)))
    };
    let quoting = |node: Node| vec![Edit::Quote(node.id())];
    match frontmatter.get("metadata") {
        Some(metadata) if metadata.is_object() => {
            for value in metadata.children().filter(is_not_text) {
                let mut finding = not_text(value, "the standard wants text under \"metadata\"");
                // A host may read a list or a flag of its own there.
                out.add(if value.is_object() || value.is_list() {
                    // Codex skips a skill for this one.
                    if value.key() != Some("short-description") {
                        finding.severity = Severity::Info;
                    }
                    finding
                } else {
                    finding.repair("Put it in quotes", value.as_number().is_some(), quoting(value))
                });
            }
        }
        Some(metadata) => out.add(not_text(metadata, "the standard wants keys with text under it")),
        None => {}
    }
    let is_refused = |node: &Node| is_not_text(node) && !(is_only_for_claude && node.is_list());
    if let Some(tools) = frontmatter.get("allowed-tools").filter(is_refused) {
        let finding = not_text(tools, "the standard wants one string, with spaces between the tools");
        let names: Option<Vec<&str>> = tools.children().map(Node::as_str).collect();
        out.add(finding.help(match names.filter(|names| !names.is_empty()) {
            Some(names) => {
                format!("Claude Code takes either. For other hosts, write {}.", quote(&names.join(" ")))
            }
            None => "Name the tools, or leave the key out.".into(),
        }));
    }
    if let Some(hint) = frontmatter.get("argument-hint").filter(is_refused) {
        out.add(not_text(hint, "Copilot CLI refuses the skill unless it is text").repair(
            "Put it in quotes",
            true,
            quoting(hint),
        ));
    }
}

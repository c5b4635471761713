//! Markdown with YAML frontmatter, which skills, commands and subagents are written in.

pub mod codes;

use super::{Context, Kind};
use crate::base::diagnostics::{Edit, Finding, Findings, Place, Severity};
use crate::base::text::lines::lines;
use crate::base::text::phrase::quote;
use crate::base::text::{BOM, Span, span_of};
use crate::hosts::Hosts;
use crate::schema;
use crate::syntax::document::{Node, Value};
use crate::syntax::yaml::{Reader, Yaml};

/// Where the parts of a skill file lie.
pub struct Parts {
    /// The opening `---`, or nothing.
    pub opening: Span,
    /// `None` if there is no frontmatter to read.
    pub frontmatter: Option<Span>,
    pub body: Span,
}

/// Splits the file, and reads its frontmatter as the first tree of `reader`.
pub fn read(source: &str, kind: Kind, reader: &mut Reader, context: Context, out: &mut Findings) -> Parts {
    let parts = split(source, kind, context, out);
    match parts.frontmatter.clone() {
        Some(frontmatter) => reader.read(parts.opening.clone(), frontmatter, None, out),
        None => reader.push_unread(parts.opening.clone(), None),
    };
    parts
}

/// All below the frontmatter, or the whole of a file that has none. Its lines end in `\n`.
pub fn body(source: &str, kind: Kind) -> String {
    let parts = split(source, kind, Context::ALONE, &mut Findings::unheard());
    let body = if parts.frontmatter.is_some() { &source[parts.body] } else { source.trim_start_matches(BOM) };
    body.replace("\r\n", "\n")
}

/// Finds the frontmatter as the loaders of `kind` do, and reports what they would trip over.
fn split(source: &str, kind: Kind, context: Context, out: &mut Findings) -> Parts {
    let is_rasa = kind == Kind::RasaSkill;
    let start = if source.starts_with(BOM) { BOM.len() } else { 0 };
    let unread = |opening| Parts { opening, frontmatter: None, body: source.len()..source.len() };
    if source[start..].trim().is_empty() {
        out.insist(crate::base::source::empty());
        return unread(0..0);
    }
    let mut lines = lines(&source[start..]).map(|line| (span_of(line, source), line));
    let Some((opening_line, written)) = find_opening(&mut lines)
        .filter(|(line, _)| kind != Kind::SlashCommand || source[start..line.start].trim().is_empty())
    else {
        if kind == Kind::SlashCommand {
            return Parts { opening: 0..0, frontmatter: Some(0..0), body: start..source.len() };
        }
        let first = source[start..].trim_start().lines().next().unwrap_or_default();
        let finding = codes::MISSING.at(span_of(first, source), "The file does not start with frontmatter");
        let finding = finding
            .help("Put the name and the description first, between two lines that each hold only ---.");
        // Claude Code loads a skill or a plugin's subagent without it, under the name of its folder or file.
        let is_skill_for_claude = kind == Kind::AgentSkill && context.hosts() == Hosts::CLAUDE_CODE;
        if is_skill_for_claude || kind == Kind::Subagent && context.plugin().is_some() {
            out.add(finding.only_warn_if(true));
        } else {
            out.insist(finding);
        }
        return unread(0..0);
    };
    let opening = span_of(written.trim(), source);
    let Some((closing_line, closing)) =
        lines.find(|(_, line)| if is_rasa { line.trim() } else { line.trim_end() } == "---")
    else {
        let finding = codes::UNCLOSED.at(opening.clone(), "This frontmatter is never closed");
        out.insist(finding.help("Add a line that holds only --- after its last key."));
        return unread(opening);
    };

    let frontmatter = opening_line.end..closing_line.start;
    check_first(source, start..opening.start, opening.clone(), is_rasa, out);
    let parts = Parts {
        opening: opening.clone(),
        frontmatter: Some(frontmatter.clone()),
        body: closing_line.end..source.len(),
    };
    // The advice is about readers other than Claude Code.
    if context.is_schema_only || matches!(kind, Kind::Subagent | Kind::SlashCommand) {
        return parts;
    }
    if start > 0 {
        let finding = codes::BOM.at(
            0..start,
            "The file starts with a byte order mark, which hides its frontmatter from many readers",
        );
        let finding = finding.help("Save it as UTF-8 without a BOM.").only_warn_if(!is_rasa);
        out.add(finding.suggest("Remove the byte order mark", Edit::Source(0..start, String::new())));
    }
    if is_rasa && closing.starts_with([' ', '\t']) && !written.starts_with([' ', '\t']) {
        let finding = codes::DELIMITER.at(
            span_of(closing.trim(), source),
            "Rasa ends the frontmatter at this line, though it is indented",
        );
        out.add(finding.help("If it is part of a value, take it out. Otherwise remove the indentation."));
    } else if !is_rasa {
        check_portable_delimiters(
            source,
            opening.end..span_of(written.trim_end_matches(['\r', '\n']), source).end,
            frontmatter,
            out,
        );
    }
    parts
}

/// The first line that is not blank or, since a heading is often put above, an early one before a key.
fn find_opening<'a>(lines: &mut (impl Iterator<Item = (Span, &'a str)> + Clone)) -> Option<(Span, &'a str)> {
    const MOST_LINES_ABOVE: usize = 20;
    for above in 0..MOST_LINES_ABOVE {
        let (span, line) = lines.find(|(_, line)| !line.trim().is_empty())?;
        let precedes_a_key = || {
            lines
                .clone()
                .next()
                .is_some_and(|(_, next)| next.starts_with("name:") || next.starts_with("description:"))
        };
        if line.trim() == "---" && (above == 0 || precedes_a_key()) {
            return Some((span, line));
        }
    }
    None
}

fn check_first(source: &str, before: Span, opening: Span, is_rasa: bool, out: &mut Findings) {
    let is_blank = source[before.clone()].trim().is_empty();
    let is_allowed = before.is_empty() || is_rasa && is_blank;
    if !is_allowed {
        let finding = codes::MISPLACED.at(opening, "The frontmatter must come first in the file");
        out.add(if is_blank {
            finding.fix("Remove the blank space above", Edit::Source(before, String::new()))
        } else {
            finding.help("Move what stands above it to below its closing ---.")
        });
    }
}

fn check_portable_delimiters(source: &str, padding: Span, frontmatter: Span, out: &mut Findings) {
    if !padding.is_empty() {
        let finding = codes::DELIMITER
            .at(padding.clone(), "Some installers skip a skill that has a space after its opening ---");
        out.add(finding.fix("Remove the space", Edit::Source(padding, String::new())));
    }
    if let Some(dashes) = source[frontmatter].matches("---").next() {
        let finding = codes::DELIMITER
            .at(span_of(dashes, source), "Some readers end the frontmatter at any ---, even inside a value");
        out.add(finding.help("Use a dash, or two hyphens."));
    }
}

/// Whether there is a mapping to check. Reports frontmatter that is something else.
pub fn is_mapping(frontmatter: Node, out: &mut Findings) -> bool {
    if !frontmatter.is_object() && !frontmatter.is_rejected() {
        let finding = codes::NOT_A_MAPPING.at(frontmatter, "The frontmatter has no keys");
        out.add(finding.help("Write one \"key: value\" to a line, with a space after the colon."));
    }
    frontmatter.is_object()
}

/// Says why text turned into something else, and makes quoting it a safe fix.
pub fn reword_lost_text(mut finding: Finding, node: Node) -> Finding {
    let is_text =
        matches!(node.key(), Some("name" | "description" | "compatibility" | "license" | "argument-hint"));
    if !is_text || !finding.rule.is(&schema::codes::WRONG_TYPE) {
        return finding;
    }
    let key = quote(node.key().unwrap_or_default());
    if node.value() == Value::Null {
        finding.message = format!("{key} is empty");
        finding.help = None;
        return finding;
    }
    finding.message = format!("{key} must be text, but YAML reads it as {}", yaml_type_name(node));
    finding.repair("Put it in quotes", !node.is_object(), vec![Edit::Quote(node.id())])
}

pub fn yaml_type_name(node: Node) -> &'static str {
    match node.value() {
        Value::List => "a list",
        Value::Object => "a mapping",
        value => value.type_name(),
    }
}

/// Reports a string that is only white space, which a schema's length lets through.
pub fn check_not_blank(node: Node, out: &mut Findings) -> bool {
    let is_blank = node.as_str().is_some_and(|text| text.trim().is_empty());
    if is_blank {
        let subject = node.key().map_or("This item".into(), quote);
        out.add(schema::codes::LENGTH.at(Place::from(node), format!("{subject} must not be empty")));
        node.reject();
    }
    !is_blank
}

/// A description is prose, where " #" is seldom meant to start a comment.
pub fn check_cut_description(yaml: &Yaml, frontmatter: Node, out: &mut Findings) {
    let Some(description) = frontmatter.get("description") else { return };
    if let Some(mut finding) = yaml.cut_by_comment(description) {
        // If nothing is left of it, this is the reason, and the schema need not say so again.
        if description.value() == Value::Null {
            finding.severity = Severity::Error;
            description.reject();
        }
        out.add(finding);
    }
}

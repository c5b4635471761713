//! The frontmatter, as Rasa's loader reads it: stricter than the published schema in places, and
//! looser in others.

use super::codes;
use crate::base::diagnostics::{Edit, Finding, Place};
use crate::base::index;
use crate::base::text::phrase::quote;
use crate::formats::rasa_model::{NameKind, RasaVersion, Use};
use crate::formats::rasa_scope::tools::{HANDOFF, RESERVED, ToolUse};
use crate::formats::rasa_scope::{Passage, Scope, condition, is_mcp_name, release};
use crate::formats::skill_file::{check_not_blank, is_mapping, reword_lost_text};
use crate::schema;
use crate::schema::{Checker, as_flag, compiled};
use crate::syntax::document::{Node, Value};

const LONGEST_TOOL_NAME: usize = 64;

pub fn check<'a>(skill: &mut Scope<'a, '_, '_>, frontmatter: Node<'a>) {
    if !is_mapping(frontmatter, skill.out) {
        skill.summary.skill.is_broken = true;
        return;
    }
    let ignores_unknown_keys = skill.version == Some(RasaVersion::V3_20);
    let reword_for_3_20 = |finding: Finding, node: Node| {
        let is_ignored = finding.rule.is(&schema::codes::UNKNOWN_KEY) && node.is_in_root();
        reword(finding.only_warn_if(is_ignored), node)
    };
    Checker::rewording(skill.out, if ignores_unknown_keys { reword_for_3_20 } else { reword })
        .check(frontmatter, &compiled::RASA_LOADER);
    release::check_keys(skill, frontmatter);
    summarise(skill, frontmatter);

    frontmatter.get("description").map(|description| check_not_blank(description, skill.out));
    if !frontmatter.has("name") {
        skill.out.add(
            codes::MISSING_NAME
                .at(frontmatter, "This skill has no \"name\" to show")
                .help("Rasa does not need one, but its logs and tools read better with one."),
        );
    }
    for flag in frontmatter.each("routing").filter(|flag| as_flag(*flag).is_none()) {
        skill.out.add(
            schema::codes::WRONG_TYPE
                .at(flag, format!("{} must be true or false", quote(flag.key().unwrap_or_default()))),
        );
    }
    condition::check_member(skill, frontmatter, "requires", Use::Unchecked);
    precondition(skill, frontmatter);
    complete_when(skill, frontmatter);
    imports(skill, frontmatter);
    tool_constraints(skill, frontmatter);
    utter(skill, frontmatter);
}

fn summarise(skill: &mut Scope, frontmatter: Node) {
    let is_on = |key| frontmatter.get("routing").and_then(|routing| as_flag(routing.get(key)?)) == Some(true);
    let has_gap = |key| {
        frontmatter
            .member(key)
            .is_some_and(|list| list.is_rejected() || list.children().any(Node::is_rejected))
    };
    let facts = &mut skill.summary.skill;
    facts.is_hidden = frontmatter.get("hidden").map(Node::value) == Some(Value::Boolean(true));
    facts.is_disabled = frontmatter.get("disabled").map(Node::value) == Some(Value::Boolean(true));
    facts.is_engine_managed = is_on("engine_managed") || is_on("is_default");
    facts.precondition = frontmatter.str("precondition").map(|name| name.trim().into());
    facts.is_broken = ["import_tools", "tool_constraints", "utter"].into_iter().any(has_gap);
}

fn reword(finding: Finding, node: Node) -> Option<Finding> {
    if !finding.rule.is(&schema::codes::WRONG_TYPE) {
        return Some(finding);
    }
    Some(match (node.key(), node.value()) {
        (Some("complete_when"), Value::Text(_)) => {
            finding.help("Put it on the next line, indented, after \"condition:\".")
        }
        (Some("requires_confirmation"), _) => {
            finding.help("Put \"enabled: true\" on the next line, indented.")
        }
        (None, Value::Text(name)) => finding.help(format!(
            "End the name with a colon, as in {}, and indent any options under it.",
            quote(&format!("- {name}:"))
        )),
        _ => reword_lost_text(finding, node),
    })
}

fn precondition<'a>(skill: &mut Scope<'a, '_, '_>, frontmatter: Node<'a>) {
    let Some((node, name)) =
        frontmatter.text("precondition").filter(|&(node, _)| check_not_blank(node, skill.out))
    else {
        return;
    };
    if name.trim().contains([' ', '=', '<', '>', '('])
        || name.starts_with("session.")
        || name.starts_with("memory.")
    {
        let finding = codes::PRECONDITION_EXPRESSION
            .at(node, "A precondition is a name, and this looks like a condition");
        skill.out.add(finding.help("Put the condition in agent.yml, as the \"satisfied_when\" of a name under orchestrator.preconditions."));
    } else if skill.version != Some(RasaVersion::V3_20) {
        skill.refer_to_setting(NameKind::Precondition, node.into(), name.trim());
    }
}

fn complete_when<'a>(skill: &mut Scope<'a, '_, '_>, frontmatter: Node<'a>) {
    let Some(section) = frontmatter.get("complete_when").filter(|section| section.is_object()) else {
        return;
    };
    let says_something =
        |part: Node| part.is_rejected() || part.as_str().is_some() || part.children().next().is_some();
    if !section.children().any(says_something) {
        skill.out.add(
            codes::INVALID_COMPLETE_WHEN
                .at(section, "\"complete_when\" needs a \"condition\" or some \"criteria\""),
        );
    }
    condition::check_member(skill, section, "condition", Use::Unchecked);
    section.each("criteria").for_each(|criterion| _ = check_not_blank(criterion, skill.out));
    let criteria: Vec<_> = section.each_text("criteria").map(|(node, text)| (node, text.trim())).collect();
    for (first, repeat) in repeats(&criteria) {
        let finding = codes::INVALID_COMPLETE_WHEN
            .at(repeat, "This criterion is already in the list")
            .related(first, "first listed here");
        skill.out.add(finding.repair(
            "Remove the repeat",
            first.value() == repeat.value(),
            vec![Edit::Remove(repeat.id())],
        ));
    }
}

fn imports<'a>(skill: &mut Scope<'a, '_, '_>, frontmatter: Node<'a>) {
    let mut names = Vec::new();
    for passage in frontmatter.each("import_tools").filter_map(Passage::of_string) {
        let import = passage.text.trim();
        let invalid = |part, message: String| codes::INVALID_IMPORT.at(passage.place(part), message);
        // Even a malformed import tells which tool the skill has.
        let tool = skill.declare_tool(import.rsplit([':', '/']).next().unwrap_or(import));
        (tool.is_imported, tool.is_mcp) = (true, import.starts_with("mcp/"));
        let Some(address) = import.strip_prefix("mcp/") else {
            if import.is_empty() || import.starts_with("mcp:") {
                skill.out.add(
                    invalid(passage.text, format!("{} is not the name of a tool", quote(import)))
                        .help(MCP_FORM),
                );
            } else {
                skill.tools.push((passage.place(import), import, ToolUse::Import));
            }
            names.push(((passage, false), import));
            continue;
        };
        match address.split_once(':') {
            None => skill.out.add(invalid(import, format!("{} names no tool", quote(import))).help(MCP_FORM)),
            Some((server, _)) if !is_mcp_name(server, "_.-") => skill.out.add(
                invalid(import, format!("{} is not the name of a server", quote(server))).help(MCP_FORM),
            ),
            Some((_, tool)) if !is_mcp_name(tool, "_-") || tool.len() > LONGEST_TOOL_NAME => {
                let help = "It takes up to 64 letters, digits, \"_\" and \"-\", and starts with a letter or a digit.";
                skill.out.add(
                    invalid(import, format!("{} is not the name of an MCP tool", quote(tool))).help(help),
                );
            }
            Some((_, tool))
                if RESERVED.contains(&tool)
                    || tool == HANDOFF && skill.version >= Some(RasaVersion::V3_22) =>
            {
                skill.out.add(
                    invalid(tool, format!("Rasa has a tool of its own called {}", quote(tool)))
                        .help("Give the tool another name on its server."),
                );
            }
            Some((server, tool)) => {
                if tool == HANDOFF && skill.version.is_none() {
                    skill.out.add(release::note(
                        passage.place(tool),
                        "From 3.22 Rasa has a tool of its own by this name".into(),
                    ));
                }
                skill.refer_to_setting(NameKind::Server, passage.place(server), server);
                names.push(((passage, true), tool));
            }
        }
    }
    for ((first, first_is_mcp), (repeat, is_mcp)) in index::repeats(names.into_iter()) {
        let finding = codes::INVALID_IMPORT
            .at(repeat.place(repeat.text), "A tool of this name is already imported")
            .related(first.place(first.text), "first imported here");
        skill.out.add(
            finding.help("The model calls a tool by its name alone.").only_warn_if(!first_is_mcp && !is_mcp),
        );
    }
}

const MCP_FORM: &str = "An MCP tool is imported as mcp/SERVER:TOOL, as in mcp/bank:get_balance.";

#[inline(never)]
fn repeats<'a>(named: &[(Node<'a>, &str)]) -> Vec<(Node<'a>, Node<'a>)> {
    index::repeats(named.iter().copied())
}

/// The one member of each item of a list such as `utter`. Reports those with no name.
fn named_items<'a>(skill: &mut Scope, frontmatter: Node<'a>, list: &str) -> Vec<(Node<'a>, &'a str)> {
    let items = frontmatter.each(list).filter_map(|item| item.children().next());
    let (named, nameless): (Vec<_>, Vec<_>) = items
        .map(|options| (options, options.key().unwrap_or_default().trim()))
        .partition(|(_, name)| !name.is_empty());
    for (options, _) in nameless {
        skill.out.add(schema::codes::LENGTH.at(Place::key(options), "This name must not be empty"));
    }
    named
}

fn tool_constraints<'a>(skill: &mut Scope<'a, '_, '_>, frontmatter: Node<'a>) {
    let tools = named_items(skill, frontmatter, "tool_constraints");
    for (first, repeat) in repeats(&tools) {
        let finding = codes::REPEATED_TOOL
            .at(
                Place::key(repeat),
                format!(
                    "{} is listed again, and only its last options count",
                    quote(repeat.key().unwrap_or_default())
                ),
            )
            .related(Place::key(first), "these options are dropped");
        skill.out.add(finding.help("Put all of them under one item."));
    }
    tools.into_iter().for_each(|(options, name)| constrain_tool(skill, Place::key(options), name, options));
}

/// An item of `tool_constraints`, or of the `tools` of a block.
pub fn constrain_tool<'a>(skill: &mut Scope<'a, '_, '_>, place: Place, name: &'a str, options: Node<'a>) {
    skill.tools.push((place, name, ToolUse::Constraint));
    condition::check_member(skill, options, "requires", Use::Unchecked);
    for (node, response) in [options.text("on_success"), options.text("on_failure")].into_iter().flatten() {
        skill.refer_to_response(node.into(), response);
    }
    let confirmation = options.get("requires_confirmation").filter(|section| section.is_object());
    let flag = confirmation.and_then(|section| section.member("enabled")).map(Node::value);
    skill.declare_tool(name).needs_confirmation |= flag == Some(Value::Boolean(true));
    let Some(confirmation) = confirmation else { return };
    let names_a_response = confirmation.children().any(|member| member.as_str().is_some());
    let is_off = flag.is_none_or(|flag| flag == Value::Boolean(false) && names_a_response)
        && confirmation.children().all(|member| !member.is_rejected());
    if is_off {
        let finding = codes::CONFIRMATION_OFF
            .at(confirmation, "The tool runs without asking, since this lacks \"enabled: true\"");
        skill.out.add(finding.help("Add it, or remove \"requires_confirmation\"."));
    }
    skill.refer_to_confirmation(confirmation, !is_off);
}

fn utter<'a>(skill: &mut Scope<'a, '_, '_>, frontmatter: Node<'a>) {
    let responses = named_items(skill, frontmatter, "utter");
    for (first, repeat) in repeats(&responses) {
        let finding = codes::INVALID_UTTER
            .at(Place::key(repeat), format!("{} is listed twice", quote(repeat.key().unwrap_or_default())))
            .related(Place::key(first), "first listed here");
        skill.out.add(finding.help("One item may have both \"on\" and \"when\"."));
        repeat.reject_key();
    }
    for (trigger, name) in responses.into_iter().filter(|(trigger, _)| !trigger.is_rejected()) {
        // To the loader an empty "on" means "activate".
        let fires = |member: Node| {
            member.is_rejected() || member.key() != Some("when") || member.value() != Value::Null
        };
        if !trigger.children().any(fires) {
            let finding = codes::INVALID_UTTER
                .at(Place::key(trigger), format!("Nothing says when to send {}", quote(name)));
            skill.out.add(finding.help("Add \"on: activate\", or \"when:\" and a condition."));
        }
        condition::check_member(skill, trigger, "when", Use::Unchecked);
        if trigger.sound_key().is_some() {
            skill.refer_to_response(Place::key(trigger), name);
        }
    }
}

//! The keys that say how a skill, a command or a subagent is run.

use super::{codes, tools};
use crate::base::diagnostics::{Finding, Findings, Place, Severity};
use crate::base::text::phrase::quote;
use crate::formats::{Context, hook_events};
use crate::schema::Schema;
use crate::syntax::document::{Node, Value};

/// A host loads the file all the same, so a wrong value only warns.
pub fn as_ignored_value(mut finding: Finding, node: Node) -> Option<Finding> {
    if !matches!(finding.place, Place::Key(_)) {
        (finding.rule, finding.severity) = (&codes::IGNORED_VALUE, Severity::Warning);
    }
    (node.value() != Value::Null).then_some(finding)
}

pub fn check(
    frontmatter: Node,
    tool_lists: [&str; 2],
    is_for_claude: bool,
    context: Context,
    out: &mut Findings,
) {
    for list in tool_lists.into_iter().filter_map(|key| frontmatter.get(key)) {
        tools::check(list, is_for_claude, out);
    }
    let flag =
        |key: &str, value: bool| frontmatter.get(key).filter(|node| node.value() == Value::Boolean(value));
    if let (Some(model), Some(user)) = (flag("disable-model-invocation", true), flag("user-invocable", false))
    {
        let finding = codes::NO_EFFECT.at(user, "Neither the user nor the model may start this");
        out.add(finding.related(model, "this rules out the model").help("Remove one of the two keys."));
    }
    if !is_for_claude {
        return;
    }
    if let Some(agent) = frontmatter.get("agent").filter(|_| !frontmatter.has("context")) {
        let finding = codes::NO_EFFECT.at(Place::key(agent), "\"agent\" is read only with \"context: fork\"");
        out.add(finding.help("Add that, to run this in the subagent."));
    }
    if let Some(events) = frontmatter.get("hooks").filter(|events| events.is_object()) {
        hook_events::check(events, context, out);
    }
}

/// Reports each key that another kind of file has, in the place of one of this schema's.
pub fn check_borrowed(
    frontmatter: Node,
    schema: &Schema,
    meant: &[(&str, &str)],
    context: Context,
    out: &mut Findings,
) {
    for &(theirs, ours) in
        meant.iter().filter(|(theirs, ours)| !frontmatter.has(ours) && !context.allows_key(theirs))
    {
        if let Some(member) = frontmatter.member(theirs) {
            let message = format!(
                "A {} has no {}, so this is ignored. Its key is {}",
                schema.title,
                quote(theirs),
                quote(ours)
            );
            out.add(codes::NO_EFFECT.at(Place::key(member), message).replace_with(ours, false));
        }
    }
}

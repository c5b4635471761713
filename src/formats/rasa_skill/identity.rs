//! The id of a skill, which is the name of its folder.

use super::release::{RasaVersion, note};
use super::{Skill, codes};
use crate::base::text::phrase::quote;
use crate::syntax::document::{Node, Value};

const BUNDLED: [&str; 7] = [
    "session_start",
    "completed",
    "continue_interrupted",
    "customer_satisfaction",
    "silence_timeout",
    "silence_timeout_hangup",
    "unsupported_request_handler",
];
const RESERVED_FROM_3_23: [&str; 4] = ["agent", "session_start", "session_end", "silence_timeout"];

/// Whether Rasa brings a skill of this id.
pub fn is_bundled(id: &str, version: Option<RasaVersion>) -> bool {
    let has_prefix = |prefix: &str| id.strip_prefix(prefix).is_some_and(|name| BUNDLED.contains(&name));
    match version {
        Some(RasaVersion::V3_23) => has_prefix("builtin_"),
        Some(_) => has_prefix("default_"),
        None => has_prefix("default_") || has_prefix("builtin_"),
    }
}

pub fn check(skill: &mut Skill, frontmatter: Node) {
    let Some(id) = skill.id else { return };
    let (quoted, rename) = (quote(id), "The id of a skill is the name of its folder, so rename that.");
    let refused_by_3_23 = if is_bundled(id, Some(RasaVersion::V3_21)) {
        Some(format!("calls this skill {}", quote(&id.replacen("default_", "builtin_", 1))))
    } else {
        (RESERVED_FROM_3_23.contains(&id) || id.starts_with("builtin_") && !is_bundled(id, None))
            .then(|| format!("reserves the id {quoted}"))
    };
    let finding = match (refused_by_3_23, skill.version) {
        _ if matches!(id, "project" | "system") => Some(
            codes::INVALID_ID.at(frontmatter, format!("The id {quoted} is reserved for memory")).help(rename),
        ),
        _ if id.contains('.') => Some(
            codes::INVALID_ID
                .at(
                    frontmatter,
                    format!("The id {quoted} has a dot, which separates the parts of a reference"),
                )
                .help(rename),
        ),
        (Some(what), Some(RasaVersion::V3_23)) => {
            Some(codes::WRONG_RELEASE.at(frontmatter, format!("Rasa 3.23 {what}")).help(rename))
        }
        (Some(what), None) => Some(note(frontmatter.into(), format!("Rasa 3.23 {what}"))),
        _ if id.contains('-') => {
            let message =
                format!("No condition can read the memory of {quoted}, since its hyphen reads as a minus");
            Some(
                codes::HYPHENATED_ID
                    .at(frontmatter, message)
                    .help(format!("Rename its folder to {}.", quote(&id.replace('-', "_")))),
            )
        }
        _ => None,
    };
    finding.into_iter().for_each(|finding| skill.out.add(finding));

    let flag = frontmatter.get("routing").and_then(|routing| routing.get("is_default"));
    if let Some(flag) = flag.filter(|flag| as_flag(*flag) == Some(true) && !is_bundled(id, None)) {
        let finding = codes::NOT_BUNDLED
            .at(flag, format!("Only a skill that comes with Rasa can be a default, and {quoted} does not"));
        skill.out.add(finding.help("To keep the model from choosing it, use \"engine_managed\"."));
    }
}

/// The two routing flags are coerced, unlike every other boolean.
pub fn as_flag(node: Node) -> Option<bool> {
    match node.value() {
        Value::Boolean(flag) => Some(flag),
        Value::Number(number @ (0.0 | 1.0)) => Some(number == 1.0),
        Value::Text(text) => match text.to_ascii_lowercase().as_str() {
            "1" | "on" | "t" | "true" | "y" | "yes" => Some(true),
            "0" | "off" | "f" | "false" | "n" | "no" => Some(false),
            _ => None,
        },
        _ => None,
    }
}

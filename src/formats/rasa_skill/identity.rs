//! The id of a skill, which is the name of its folder.

use super::body::Body;
use super::codes;
use crate::base::text::phrase::quote;
use crate::formats::rasa_model::{RasaVersion, State, bundled};
use crate::formats::rasa_scope::Scope;
use crate::formats::rasa_scope::release::note;
use crate::schema::as_flag;
use crate::syntax::document::Node;

const RESERVED_FROM_3_23: [&str; 4] = ["agent", "session_start", "session_end", "silence_timeout"];

/// In any release.
pub fn is_reserved_id(id: &str) -> bool {
    matches!(id, "project" | "system") || RESERVED_FROM_3_23.contains(&id) || id.starts_with("builtin_")
}

pub fn check(skill: &mut Scope, frontmatter: Node) {
    let Some(id) = skill.id else { return };
    let (quoted, rename) = (quote(id), "The id of a skill is the name of its folder, so rename that.");
    let refused_by_3_23 = if bundled::is_skill(id, Some(RasaVersion::V3_21)) {
        Some(format!("calls this skill {}", quote(&id.replacen("default_", "builtin_", 1))))
    } else {
        (RESERVED_FROM_3_23.contains(&id) || id.starts_with("builtin_") && !bundled::is_skill(id, None))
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
        (None, Some(version @ (RasaVersion::V3_20 | RasaVersion::V3_21)))
            if let Some(other) = bundled::other_id(id) =>
        {
            let message = format!("In {}, only {} replaces Rasa's own skill", version.name(), quote(&other));
            Some(codes::WRONG_RELEASE.at(frontmatter, message).help(rename).only_warn_if(true))
        }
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
    if let Some(flag) = flag.filter(|flag| as_flag(*flag) == Some(true) && !bundled::is_skill(id, None)) {
        let finding = codes::NOT_BUNDLED
            .at(flag, format!("Only a skill that comes with Rasa can be a default, and {quoted} does not"));
        skill.out.add(finding.help("To keep the model from choosing it, use \"engine_managed\"."));
    }
}

/// What Rasa demands of a skill that replaces one of its own.
pub fn check_override(skill: &mut Scope, frontmatter: Node, body: &Body) {
    let Some((project, id)) =
        skill.project.zip(skill.id).filter(|(_, id)| bundled::is_skill(id, skill.version))
    else {
        return;
    };
    match bundled::name_of(id) {
        Some("unsupported_request_handler") => {
            let flag = frontmatter.get("routing").and_then(|routing| routing.get("engine_managed"));
            if let Some(flag) = flag.filter(|flag| as_flag(*flag) == Some(false)) {
                skill.out.add(codes::INVALID_OVERRIDE.at(flag, "This skill must stay \"engine_managed\""));
            }
            let lacks_it = project.fields(id).is_some_and(|fields| {
                let is_known =
                    fields.state == State::Known || fields.state == State::Absent && project.is_whole;
                is_known && !fields.contains_key("request_type")
            });
            if lacks_it {
                let finding = codes::INVALID_OVERRIDE
                    .at(frontmatter, "This skill must declare the field \"request_type\"");
                skill.out.add(finding.help(
                    "Rasa sets it before the skill starts. Add it to the memory.yml beside this file.",
                ));
            }
        }
        Some("silence_timeout") if body.paragraphs.is_empty() && skill.is_at_least(RasaVersion::V3_21) => {
            if let Some(block) = body.blocks.iter().find(|block| block.id == Some("hangup")) {
                let finding = codes::INVALID_OVERRIDE
                    .at(block.opening.clone(), "This skill cannot have a block \"hangup\"");
                skill.out.add(finding.help(format!("Move its steps to the skill \"{id}_hangup\".")));
            }
        }
        _ => {}
    }
}

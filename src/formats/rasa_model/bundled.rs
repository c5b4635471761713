//! The skills and responses that come with Rasa.

use super::RasaVersion::{self, V3_20, V3_21, V3_23};

/// The id without its prefix, the public fields as `name:type`, and the responses that can set those.
pub(super) const SKILLS: [(&str, &str, &str); 7] = [
    ("session_start", "", ""),
    ("completed", "wants_to_continue:bool", "utter_ask_wants_to_continue"),
    ("continue_interrupted", "wants_to_resume:bool interrupted_task_name:text", "utter_ask_wants_to_resume"),
    ("customer_satisfaction", "csat_score:float", "utter_ask_csat_score"),
    ("silence_timeout", "", ""),
    ("silence_timeout_hangup", "", ""),
    ("unsupported_request_handler", "request_type:text", ""),
];

/// Each starts with `utter_`.
const RESPONSES: &str = "ask_csat_score ask_wants_to_continue ask_wants_to_resume decline_in_domain_out_of_scope \
    decline_out_of_domain_out_of_scope set_memory_button_skipped silence_timeout_check_in thank_you_for_feedback";
const RESPONSES_OF_3_20: &str = "ask_how_to_help greet";
const LATER_RESPONSES: &str = "hangup_goodbye incoming_message_rejected inform_hangup model_call_error \
    model_request_hook_error outgoing_text_rejected precondition_unmet tool_call_hook_error";

pub fn ids(prefix: &str) -> impl Iterator<Item = String> {
    SKILLS.iter().map(move |(name, ..)| [prefix, name].concat())
}

/// The id of one of Rasa's skills without its prefix, in whichever release.
pub fn name_of(id: &str) -> Option<&str> {
    id.strip_prefix("default_")
        .or(id.strip_prefix("builtin_"))
        .filter(|name| SKILLS.iter().any(|(own, ..)| own == name))
}

/// What the other releases call it.
pub fn other_id(id: &str) -> Option<String> {
    Some([if id.starts_with("default_") { "builtin_" } else { "default_" }, name_of(id)?].concat())
}

/// Previews of 3.22 have either prefix.
pub fn is_skill(id: &str, version: Option<RasaVersion>) -> bool {
    name_of(id).is_some_and(|name| match version {
        Some(V3_20) => id.starts_with("default_") && name != "silence_timeout_hangup",
        Some(V3_21) => id.starts_with("default_"),
        Some(V3_23) => id.starts_with("builtin_"),
        _ => true,
    })
}

pub fn is_field(id: &str, field: &str) -> bool {
    let own = SKILLS.iter().filter(|(name, ..)| Some(*name) == name_of(id));
    own.flat_map(|(_, fields, _)| fields.split(' ')).any(|own| own.split(':').next() == Some(field))
}

/// Without their `utter_`.
pub fn responses(version: Option<RasaVersion>) -> impl Iterator<Item = &'static str> {
    RESPONSES
        .split(' ')
        .chain(if version == Some(V3_20) { RESPONSES_OF_3_20 } else { LATER_RESPONSES }.split(' '))
}

pub fn is_response(name: &str, version: Option<RasaVersion>) -> bool {
    name.strip_prefix("utter_").is_some_and(|name| responses(version).any(|own| own == name))
}

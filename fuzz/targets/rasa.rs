//! The first line as the condition of a Rasa skill, and the rest as its body.

#![no_main]

use capsift::Kind;
use capsift_fuzz::{check, options};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (condition, body) = text.split_once('\n').unwrap_or((text, ""));
    let condition = serde_json::to_string(condition).unwrap();
    let skill = format!(
        "---\nname: Any\ndescription: Any.\ntool_constraints:\n  - pay:\n      requires: {condition}\n---\n{body}"
    );
    check(skill.as_bytes(), &options(Some(Kind::RasaSkill), "skills/any/skill.md"));
});

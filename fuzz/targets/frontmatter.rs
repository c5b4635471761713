//! Any bytes as a skill of either format.

#![no_main]

use capsift::Kind;
use capsift_fuzz::{assist, check, options};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    for kind in [Kind::AgentSkill, Kind::RasaSkill] {
        let options = options(Some(kind), "skills/any/SKILL.md");
        check(source, &options);
        assist(source, &options);
    }
});

//! No batch of fixes adds an error. Safe fixes also settle, and change no value but the one that they name.

#![no_main]

use capsift::{Kind, Options};
use capsift_fuzz::{check, law, options};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let skills = [Kind::AgentSkill, Kind::RasaSkill].map(|kind| options(Some(kind), "skills/any/SKILL.md"));
    let json = [options(None, "file.json")];
    for options in if source.starts_with(b"---") { &skills[..] } else { &json } {
        check(source, options);
        if let Ok(text) = std::str::from_utf8(source) {
            law::check_safe_fixes(text, options).unwrap_or_else(|breach| panic!("{breach}"));
        }
        for unsafe_fixes in [false, true] {
            let options = Options { unsafe_fixes, ..options.clone() };
            law::check_batch(source, &options).unwrap_or_else(|breach| panic!("{breach}"));
        }
        let fixed = capsift::fix(source, options);
        if fixed.applied > 0 {
            assert_eq!(capsift::fix(fixed.text.as_bytes(), options).applied, 0, "{fixed:#?}");
        }
    }
});

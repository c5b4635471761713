//! Safe fixes settle, add no error, and change no value but the one that they name.

#![no_main]

use capsift::{Kind, Report, Severity};
use capsift_fuzz::{check, law, options};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let skills = [Kind::AgentSkill, Kind::RasaSkill].map(|kind| options(Some(kind), "skills/any/SKILL.md"));
    let json = [options(None, "file.json")];
    for options in if source.starts_with(b"---") { &skills[..] } else { &json } {
        let before = check(source, options);
        if let Ok(text) = std::str::from_utf8(source) {
            law::check_safe_fixes(text, options).unwrap_or_else(|breach| panic!("{breach}"));
        }
        let fixed = capsift::fix(source, options);
        // What could not be read may have hidden other mistakes.
        let was_read = !errors(&before)
            .any(|code| ["json/", "yaml/", "frontmatter/"].iter().any(|family| code.starts_with(family)));
        if was_read {
            assert!(errors(&fixed.report).count() <= errors(&before).count(), "{before:#?} {fixed:#?}");
        }
        if fixed.applied > 0 {
            assert_eq!(capsift::fix(fixed.text.as_bytes(), options).applied, 0, "{fixed:#?}");
        }
    }
});

fn errors(report: &Report) -> impl Iterator<Item = &str> {
    let errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    errors.map(|error| error.code.as_str())
}

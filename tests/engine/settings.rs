use capsift::{Level, Options, read_config, validate};

use crate::support::findings;

const SPEC: &[u8] = br#"{ "name": "a", "cli": "pi", "image": "b", "packages": ["c;d"] }"#;

fn with(strict: bool, rules: &[(&str, Level)]) -> Options {
    Options {
        strict,
        rules: rules.iter().map(|&(code, level)| (code.into(), level)).collect(),
        ..Options::default()
    }
}

#[test]
fn rules_apply_first_and_then_strict() {
    let found = |options| findings(&validate(SPEC, &options));
    assert_eq!(found(with(false, &[])), ["no-effect?", "unpinned-version.", "unsafe-package"]);
    assert_eq!(found(with(true, &[])), ["no-effect", "unpinned-version.", "unsafe-package"]);
    let rules = [
        ("agent-spec/unsafe-package", Level::Off),
        ("agent-spec/unpinned-version", Level::Warning),
        ("agent-spec/no-effect", Level::Info),
    ];
    assert_eq!(found(with(false, &rules)), ["no-effect.", "unpinned-version?"]);
    assert_eq!(found(with(true, &rules)), ["no-effect.", "unpinned-version"]);
}

#[test]
fn no_setting_changes_the_verdict_of_the_schema_or_passes_an_unread_file() {
    let lenient = with(true, &[("schema/missing-key", Level::Off), ("json/syntax", Level::Off)]);
    assert!(!validate(br#"{ "cli": "pi", "#, &lenient).valid);
    let schema_only = Options { schema_only: true, ..lenient };
    assert_eq!(validate(SPEC, &schema_only).diagnostics, []);
    assert!(!validate(br#"{ "cli": "pi" }"#, &schema_only).valid);
}

#[test]
fn a_configuration_is_checked_like_any_file() {
    let result =
        read_config(br#"{ "ignores": [], "rules": { "json/boms": "off", "json/comment": "warn" } }"#);
    assert!(result.config.is_none());
    assert_eq!(findings(&result.report), ["unknown-key", "unknown-key", "unknown-value"]);
    assert!(read_config(b"\xef\xbb\xbf{ \"strict\": true }").config.unwrap().strict);
}

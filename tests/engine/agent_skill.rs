//! The first test holds one case for each kind of public report of a SKILL.md that failed or was misread.

use capsift::{Kind, Report, fix, validate};

use crate::support::{apply, at, findings};

const PATH: &str = "tidy-receipts/SKILL.md";

fn skill(lines: &str) -> String {
    format!("---\nname: tidy-receipts\n{lines}\n---\nSort them.\n")
}

#[track_caller]
fn check(text: &str, expected: &[&str]) -> Report {
    let report = validate(text.as_bytes(), &at(PATH));
    assert_eq!(findings(&report), expected, "{text}\n{:#?}", report.diagnostics);
    report
}

/// Expects one finding, at a line and a column from 0, whose fix gives `fixed`.
#[track_caller]
fn check_fix(lines: &str, code: &str, place: (u32, u32), fixed: &str) {
    let text = skill(lines);
    let report = validate(text.as_bytes(), &at(PATH));
    let [found] = &report
        .diagnostics
        .iter()
        .filter(|found| found.code != "agent-skill/host-key")
        .collect::<Vec<_>>()[..]
    else {
        panic!("{:#?}", report.diagnostics)
    };
    let start = found.range.unwrap().start;
    assert_eq!((found.code.as_str(), (start.line, start.character)), (code, place));
    assert_eq!(apply(&text, found.fix.as_ref().unwrap()), skill(fixed));
}

/// The name is quoted in a message, which shows what a value was read as.
#[track_caller]
fn check_value(written: &str, value: &str) {
    let report = validate(format!("---\nname: {written}\ndescription: a\n---\n").as_bytes(), &at(PATH));
    assert!(
        report.diagnostics[0].message.starts_with(&format!("\"{value}\" is not")),
        "{:#?}",
        report.diagnostics
    );
}

#[test]
fn public_reports() {
    let valid = "description: Sorts receipts by month.";
    let with = |more: &str| format!("{valid}\n{more}");
    // An unquoted colon.
    check_fix(
        "description: Sorts receipts. Use for: bills.",
        "yaml/unquoted-value",
        (2, 36),
        "description: \"Sorts receipts. Use for: bills.\"",
    );
    // A byte order mark, and CRLF.
    check(&format!("\u{feff}{}", skill(valid)), &["bom?"]);
    let faulty = skill("description: |\n  a\nversion: 1");
    assert_eq!(
        check(&faulty.replace('\n', "\r\n"), &["unknown-key."]).diagnostics[0].range,
        check(&faulty, &["unknown-key."]).diagnostics[0].range
    );
    check(&skill(valid).replace('\n', "\r\n"), &[]);
    // A block scalar, and a wrapped plain one.
    check_value(">-\n  Sorts receipts\n  by month.", "Sorts receipts by month.");
    check_value("Sorts receipts\n  by month.", "Sorts receipts by month.");
    // Length in code points.
    check(&skill(&format!("description: {}", "語".repeat(400))), &[]);
    check(&skill(&format!("description: {}", "🙂".repeat(1024))), &[]);
    let long = check(&skill(&format!("description: {}", "a".repeat(1025))), &["length"]);
    assert_eq!(long.diagnostics[0].message, "\"description\" has 1025 characters, and the limit is 1024");
    // A numeric name.
    let numeric = fix(b"---\nname: 2048\ndescription: Plays the tile game.\n---\n", &at("2048/SKILL.md"));
    assert_eq!((numeric.text.lines().nth(1), numeric.report.diagnostics), (Some("name: \"2048\""), vec![]));
    // Dashes in a value, and a rule in the body.
    check(&skill("description: Turns --- rules into page breaks.\nlicense: MIT"), &["delimiter?"]);
    check(&format!("{}---\nname: b\n---\n", skill(valid)), &[]);
    // A comment.
    check_fix(
        "description: Posts to the #finance channel.",
        "yaml/cut-by-comment",
        (2, 26),
        "description: \"Posts to the #finance channel.\"",
    );
    // A repeated key.
    let repeated =
        check(&skill(&with("description: Files receipts.")), &["duplicate-key"]).diagnostics.remove(0);
    assert_eq!((repeated.range.unwrap().start.line, repeated.related[0].range.unwrap().start.line), (3, 2));
    // One bracket group, and two.
    check_fix(
        &with("argument-hint: [month]"),
        "agent-skill/not-text",
        (3, 0),
        &with("argument-hint: \"[month]\""),
    );
    check_fix(
        &with("argument-hint: [month] [year]"),
        "yaml/unquoted-value",
        (3, 15),
        &with("argument-hint: \"[month] [year]\""),
    );
    // A top-level version.
    check_fix(
        &with("version: 1.4"),
        "agent-skill/unknown-key",
        (3, 0),
        &with("metadata:\n  version: \"1.4\""),
    );
    check_fix(
        &with("version: 1.4.0\nmetadata:\n   a: b"),
        "agent-skill/unknown-key",
        (3, 0),
        &with("metadata:\n   a: b\n   version: 1.4.0"),
    );
    // An opening that is not exact, or not first.
    check(&skill(valid).replacen("---", "--- ", 1), &["delimiter?"]);
    check(&format!("# Receipts\n{}", skill(valid)), &["misplaced"]);
}

#[test]
fn values_that_lack_quotes_are_quoted_whole() {
    for (written, quoted) in [
        ("Use when: \"a\" isn't C:\\b", "'Use when: \"a\" isn''t C:\\b'"),
        (
            "Sorts receipts\n  by month. Use for: bills\n\n  and more",
            "\"Sorts receipts\n  by month. Use for: bills\n\n  and more\"",
        ),
        ("{{name}} helper", "\"{{name}} helper\""),
        ("**Bold** start", "\"**Bold** start\""),
        ("`sort` them", "\"`sort` them\""),
        ("[Beta] Sorts them", "\"[Beta] Sorts them\""),
        ("Use when:", "\"Use when:\""),
    ] {
        for line_break in ["\n", "\r\n", "\r"] {
            let text =
                |value: &str| skill(&format!("description: {value}\nlicense: MIT")).replace('\n', line_break);
            let result = fix(text(written).as_bytes(), &at(PATH));
            assert_eq!((result.text, result.report.diagnostics), (text(quoted), vec![]));
        }
    }
}

#[test]
fn a_missing_quote_hides_no_other_mistake() {
    check(
        &skill("description: a: b\ncompatibility: c: d\nlicence: MIT"),
        &["unknown-key?", "unquoted-value", "unquoted-value"],
    );
    check(&format!("{}\u{202e}\n", skill("description: \"open")), &["hidden-text", "syntax"]);
}

#[test]
fn names() {
    let named = |name: &str, folder: &str| {
        findings(&validate(
            format!("---\nname: {name}\ndescription: a\n---\n").as_bytes(),
            &at(&format!("{folder}/SKILL.md")),
        ))
    };
    for invalid in ["Pdf", "a_b", "-a", "a-", "a--b", "a b", "Я"] {
        assert_eq!(named(invalid, "x"), ["invalid-name"], "{invalid}");
    }
    assert_eq!(named("caf\u{e9}", "cafe\u{301}"), ["non-ascii-name?"]);
    assert_eq!(named("yes", "yes"), [""; 0]);
    assert_eq!(named("a", "."), [""; 0]);
    assert_eq!(named("\" \"", "a"), ["length"]);
    assert_eq!(named(&"a".repeat(65), "a"), ["length"]);
}

#[test]
fn the_keys_of_hosts_are_one_note() {
    check(
        &skill("description: a\nmodel: b\nhooks: {}\nuser-invocable: false\nallowed-tools: [Read]"),
        &["host-key.", "not-text?"],
    );
}

#[test]
fn aliases_are_followed_within_limits() {
    check(&skill("description: &d a\nmetadata:\n  <<: *d\n  b: *d"), &[]);
    check(&skill("description: a\nmetadata: &m\n  a: *m"), &["syntax"]);
    let bomb: String =
        (1..30).map(|level| format!("  k{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1)).collect();
    check(&skill(&format!("description: &a0 a\nmetadata:\n{bomb}")), &["aliases"]);
    check(&skill(&format!("description: a\nhooks: {}", "[".repeat(100_000))), &["nesting"]);
    check(&skill(&format!("description: a\nhooks:\n{}x", "- ".repeat(100_000))), &["nesting"]);
}

#[test]
fn the_two_formats_are_told_apart() {
    let kind = |path: &str, more: &str, body: &str| {
        validate(format!("---\nname: a\ndescription: b\n{more}---\n{body}").as_bytes(), &at(path)).kind
    };
    assert_eq!(kind("a/SKILL.md", "utter: []\n", ""), Some(Kind::AgentSkill));
    assert_eq!(kind(".claude/skills/a/skill.md", "", ""), Some(Kind::AgentSkill));
    assert_eq!(kind("a/skill.md", "license: MIT\n", ""), Some(Kind::AgentSkill));
    assert_eq!(kind("a/skill.md", "license: MIT\nimport_tools: [\n", ""), Some(Kind::RasaSkill));
    assert_eq!(kind(".claude/worktrees/b/skills/a/skill.md", "", "Use @skill.b."), Some(Kind::RasaSkill));
    assert_eq!(kind("a/skill.md", "", ""), Some(Kind::AgentSkill));
    assert_eq!(kind("b/skill.md", "", ""), Some(Kind::RasaSkill));
    assert_eq!(kind("", "", ""), Some(Kind::AgentSkill));
    assert_eq!(validate(b"---\ntitle: A post\n---\n", &at("post.md")).kind, None);
}

#[test]
fn what_could_be_a_key_is_not_quoted_unseen() {
    for lines in [
        "description: Sorts.\n  License: MIT",
        "description: a\nmetadata:\n  Author: b\n    Version: 1",
        "description: !important do it",
    ] {
        let result = fix(skill(lines).as_bytes(), &at(PATH));
        assert_eq!((result.applied, findings(&result.report)), (0, vec!["unquoted-value".into()]), "{lines}");
    }
}

#[test]
fn slips_around_a_value_are_named_and_mended() {
    check_fix(
        "description:\n  Sorts them.\n  Use for: bills",
        "yaml/unquoted-value",
        (4, 9),
        "description:\n  \"Sorts them.\n  Use for: bills\"",
    );
    check_fix(
        "description:\n  Use for: bills",
        "schema/wrong-type",
        (2, 0),
        "description:\n  \"Use for: bills\"",
    );
    check_fix("description:\u{a0}Sorts.", "yaml/syntax", (2, 12), "description: Sorts.");
    check_fix("description: \"a\nb\"", "yaml/syntax", (3, 0), "description: \"a\n  b\"");
    check("---\n\"name\": tidy-receipts\n\"description\": a\n---\n", &[]);
}

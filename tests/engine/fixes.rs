use capsift::{Kind, fix, validate};

use crate::support::{apply, codes, of};

#[track_caller]
fn check(before: &str, after: &str) {
    let options = of(Kind::SiftInstallRequest);
    let result = fix(before.as_bytes(), &options);
    assert_eq!(result.text, after);
    assert_eq!(result.report, validate(after.as_bytes(), &options));
    assert_eq!(fix(after.as_bytes(), &options).applied, 0);
}

#[test]
fn the_layout_the_bom_and_line_ends_are_kept() {
    check(
        "\u{feff}{\r\n\t'plan_id' : \"🙂\"\r\n\t\"artifact_ids\":[ \"é\" , ],\r\n\t\"host\": \"Cursor\",\r\n}",
        "\u{feff}{\r\n\t\"plan_id\" : \"🙂\",\r\n\t\"artifact_ids\":[ \"é\"  ],\r\n\t\"host\": \"cursor\"\r\n}",
    );
}

#[test]
fn overlapping_fixes_take_several_passes() {
    check(
        "{ planId: 'a', 'artifact_ids': ['x', 'x', 'x',], }",
        "{ \"plan_id\": \"a\", \"artifact_ids\": [\"x\"] }",
    );
}

#[test]
fn nothing_that_an_author_wrote_is_lost() {
    for text in [
        "{ \"plan_id\": \"a\", \"plan_id\": \"b\", \"artifact_ids\": [\"x\"] }",
        "{ \"plan_id\": \"a\", \"artifact_ids\": [\"x\", /* again */ \"x\"] } // why",
        "{ \"plan_id\": \"C:\\data\\new\", \"artifact_ids\": [\"x\"] }",
    ] {
        check(text, text);
    }
}

#[test]
fn more_mistakes_than_a_report_shows_are_all_fixed() {
    let ids = |quote: char| (0..30_000).map(|id| format!("{quote}{id}{quote}")).collect::<Vec<_>>().join(",");
    let text = |quote| format!("{{ \"plan_id\": \"a\", \"artifact_ids\": [{}] }}", ids(quote));
    check(&text('\''), &text('"'));
}

#[test]
fn another_encoding_is_left_alone() {
    let result = fix(b"{ \"plan_id\": \"caf\xe9\", }", &of(Kind::SiftInstallRequest));
    assert_eq!((result.applied, codes(&result.report)), (0, vec!["file/encoding"]));
}

#[test]
fn syntax_errors_that_show_one_at_a_time_are_all_fixed() {
    let skill = |gap: &str| {
        let keys: String = (0..30).map(|number| format!("key{number}:{gap}value\n")).collect();
        format!("---\nname: a\ndescription: b\n{keys}---\n")
    };
    assert_eq!(fix(skill("").as_bytes(), &of(Kind::AgentSkill)).text, skill(" "));
}

#[test]
fn a_range_never_ends_inside_a_line_break() {
    let report = validate(b"---\r\nname: a\r\n-\r\nb\r\n---\r\n", &of(Kind::AgentSkill));
    assert!(!report.valid);
    let lengths = [3, 7, 1, 1, 3];
    for end in report.diagnostics.iter().map(|diagnostic| diagnostic.range.unwrap().end) {
        assert!(end.character <= lengths[end.line as usize], "{report:#?}");
    }
}

/// The one finding with `code` in `text`: whether its fix is safe, and what that fix gives.
#[track_caller]
fn offer(text: &str, kind: Kind, code: &str) -> Option<(bool, String)> {
    let report = validate(text.as_bytes(), &of(kind));
    let found: Vec<_> = report.diagnostics.iter().filter(|found| found.code == code).collect();
    assert_eq!(found.len(), 1, "{text}\n{report:#?}");
    found[0].fix.as_ref().map(|fix| (fix.safe, apply(text, fix)))
}

fn skill(lines: &str) -> String {
    format!("---\nname: a\ndescription: b\n{lines}\n---\nc\n")
}

#[track_caller]
fn is_safe_in_skill(lines: &str, code: &str) -> Option<bool> {
    offer(&skill(lines), Kind::AgentSkill, code).map(|(is_safe, _)| is_safe)
}

#[test]
fn a_list_stays_a_list_when_its_items_get_quotes() {
    for (written, quoted, is_safe) in [
        (" [**/*.ts]", r#" ["**/*.ts"]"#, true),
        (" [ *.md, src/a , 'b, ]''[', @c/d ] # e", r#" [ "*.md", src/a , 'b, ]''[', "@c/d" ] # e"#, true),
        (r#" ["\"],\\", *.[ch]]"#, r#" ["\"],\\", "*.[ch]"]"#, true),
        (" [a,\n  *.ts]", " [a,\n  \"*.ts\"]", true),
        ("\n  - **/*.ts\n  - a\n  - *.md", "\n  - \"**/*.ts\"\n  - a\n  - \"*.md\"", true),
        (" [*.{ts,js}]", r#" ["*.{ts,js}"]"#, false),
        (" [src/*.{ts,js}, a]", r#" ["src/*.{ts,js}", a]"#, false),
        (" [*.ts *.js]", r#" ["*.ts *.js"]"#, false),
        (" [*.ts\u{a0}]", " [\"*.ts\u{a0}\"]", false),
        (" [*sources]", r#" ["*sources"]"#, false),
    ] {
        let [before, after] = [written, quoted].map(|list| skill(&format!("paths:{list}")));
        assert_eq!(offer(&before, Kind::AgentSkill, "yaml/unquoted-value"), Some((is_safe, after)));
    }
}

#[test]
fn no_rule_takes_a_faulty_collection_for_a_string() {
    for lines in ["import_tools: [*.a]", "routing: {a: *.b}", "routing: &a\n  is_default: [*.a]\nrouting: *a"]
    {
        let report = validate(skill(lines).as_bytes(), &of(Kind::RasaSkill));
        let errors = codes(&report).into_iter().filter(|code| code.starts_with("schema/"));
        assert_eq!(errors.count(), 0, "{report:#?}");
    }
}

#[test]
fn what_may_be_meant_as_yaml_is_not_quoted_unseen() {
    for lines in [
        "paths: {*.ts}",
        "argument-hint: [@file]",
        "paths: *sources",
        "metadata:\n  two words: *.ts",
        "paths: &sources [*.ts]",
        "license: a: b\t# c",
        "metadata: {\n  a: *.ts,\n  b: c }",
    ] {
        assert_eq!(is_safe_in_skill(lines, "yaml/unquoted-value"), Some(false), "{lines}");
    }
    assert_eq!(is_safe_in_skill("metadata: {a: *.ts}", "yaml/unquoted-value"), None);
    assert_eq!(is_safe_in_skill("argument-hint: [file] [mode]", "yaml/unquoted-value"), Some(true));
}

#[test]
fn numbers_are_compared_without_rounding() {
    for (first, second, are_equal) in [
        ("9007199254740992", "9007199254740993", false),
        ("[-90071992547409920000]", "[-90071992547409920001]", false),
        ("0.1", "0.10000000000000000001", false),
        ("1e400", "1e401", false),
        ("0", "1e-400", false),
        ("9007199254740993", "9007199254740993", true),
        ("1.50", "15e-1", true),
        ("-0.0", "0", true),
    ] {
        // A trailing comma calls in the other reader.
        for (start, end) in [("", ""), ("\u{feff}", ""), ("", ",")] {
            let text = format!("{start}{{ \"b\": 7, \"a\": {first}, \"a\": {second}{end} }}");
            let is_safe = offer(&text, Kind::AgentSpec, "json/duplicate-key").map(|(is_safe, _)| is_safe);
            assert_eq!(is_safe, are_equal.then_some(true), "{text}");
        }
        let list = format!("{{ \"skills\": [{{ \"path\": {first} }}, {{ \"path\": {second} }}] }}");
        let report = validate(list.as_bytes(), &of(Kind::Capability));
        assert_eq!(codes(&report).contains(&"schema/duplicate-item"), are_equal, "{list}");
    }
}

#[test]
fn a_merge_sees_a_change_in_the_last_digit() {
    let lock = |number: &str| {
        format!(
            r#"{{"version": 1, "skills": {{"a": {{"source": "a/b", "sourceType": "github", "computedHash": "{}", "n": {number}}}}}}}"#,
            "a".repeat(64)
        )
    };
    let [base, theirs] = ["0.1", "0.10000000000000000001"].map(lock);
    let merged =
        capsift::merge_locks(base.as_bytes(), base.as_bytes(), theirs.as_bytes(), &Default::default());
    assert!(format!("{merged:?}").contains("0.10000000000000000001"), "{merged:#?}");
}

#[test]
fn a_repeat_in_yaml_is_removed_unseen_only_if_it_is_written_alike() {
    for (lines, is_safe) in [
        ("a: [1.10]\na: [1.10]", Some(true)),
        ("1: a\n\"1\": a", Some(false)),
        ("a: {1: b}\na: {\"1\": b}", Some(false)),
        ("a: yes\na: \"yes\"", Some(false)),
        ("a: 1.10\na: 1.1", None),
        ("a: 16\na: 0x10", None),
        ("b: &b 9007199254740992\na: *b\nc: &b 9007199254740993\na: *b", None),
    ] {
        assert_eq!(is_safe_in_skill(lines, "yaml/duplicate-key"), is_safe, "{lines}");
    }
}

#[test]
fn a_repeat_is_kept_while_it_hides_another_value() {
    let text = r#"{ "a": { "b": 2 }, "a": { "b": 1, "b": 2 } }"#;
    assert_eq!(fix(text.as_bytes(), &of(Kind::AgentSpec)).text, text);
    let text = r#"{ "a": { "b": 2 }, "a": { "b": 2, "b": 2 } }"#;
    assert_eq!(fix(text.as_bytes(), &of(Kind::AgentSpec)).text, r#"{ "a": { "b": 2 } }"#);
}

#[test]
fn a_near_repeat_is_not_removed_unseen() {
    let text = r#"{ "categories": ["Tools", "tools"] }"#;
    assert!(!offer(text, Kind::Capability, "schema/duplicate-item").unwrap().0);
    assert_eq!(fix(text.as_bytes(), &of(Kind::Capability)).text, r#"{ "categories": ["tools"] }"#);
    let text = skill("complete_when:\n  criteria:\n    - \" a\"\n    - a");
    assert!(!offer(&text, Kind::RasaSkill, "rasa-skill/invalid-complete-when").unwrap().0);
}

#[test]
fn a_value_that_an_alias_copies_is_not_changed_unseen() {
    for (lines, is_safe) in [
        ("metadata:\n  a: &a 1.0\nb: *a", false),
        ("metadata: &a\n  a: 1.0\nb:\n  <<: *a", false),
        ("argument-hint: [&a b]\nc: *a", false),
        ("metadata:\n  a: &a 1.0", true),
    ] {
        assert_eq!(is_safe_in_skill(lines, "agent-skill/not-text"), Some(is_safe), "{lines}");
    }
    assert_eq!(is_safe_in_skill("argument-hint: &a[b]", "agent-skill/not-text"), None);
    assert_eq!(is_safe_in_skill("metadata: &a\n  a: b: c\nd: *a", "yaml/unquoted-value"), Some(true));
}

#[test]
fn a_tab_inside_a_text_is_not_replaced_unseen() {
    for (lines, is_safe) in [("a: b\tc", false), ("a\tb: c", false), ("a:\tb", true), ("a: [b,\tc]", true)] {
        assert_eq!(offer(&skill(lines), Kind::RasaSkill, "yaml/tab").unwrap().0, is_safe, "{lines}");
    }
}

fn fixed_unsafely(text: &str, path: &str) -> capsift::FixResult {
    capsift::fix(text.as_bytes(), &capsift::Options { unsafe_fixes: true, ..crate::support::at(path) })
}

#[test]
fn unknown_keys_move_into_one_block_in_their_order() {
    for end in ["\n", "\r\n"] {
        let skill = |keys: &str| format!("---\nname: a\ndescription: A.\n{keys}---\n").replace('\n', end);
        let fixed = fixed_unsafely(&skill("origin: x\ncategory: y\nrank: 3\n"), "a/SKILL.md");
        assert_eq!(fixed.text, skill("metadata:\n  origin: x\n  category: y\n  rank: \"3\"\n"));
    }
}

#[test]
fn a_fix_that_would_add_an_error_is_left_out_and_the_others_are_made() {
    // Both keys are one slip from "license", and only one of them can become it.
    let skill = |keys: [&str; 3]| {
        format!("---\nname: a\ndescription: A.\n{}: MIT\n{}: ISC\n{}: Any\n---\n", keys[0], keys[1], keys[2])
    };
    let fixed = fixed_unsafely(&skill(["licence", "lisense", "compatibilty"]), "a/SKILL.md");
    assert!(
        fixed.report.valid
            && fixed.text.contains("license: MIT\n")
            && fixed.text.contains("compatibility: Any"),
        "{fixed:#?}"
    );

    // The list would have an empty item.
    let mut manifest = crate::support::example("prose-tools/capability.json");
    manifest["keywords"] = "".into();
    let fixed = fixed_unsafely(&format!("{manifest:#}"), "capability.json");
    assert_eq!(fixed.applied, 0, "{fixed:#?}");
    assert!(fixed.report.diagnostics.iter().all(|found| found.fix.as_ref().is_none_or(|fix| !fix.safe)));
}

#[test]
fn a_lost_line_break_is_suggested_and_never_quoted_away() {
    let skill = |line: &str| format!("---\nname: a\ndescription: {line}\n---\n");
    for (line, meant) in [
        ("Sorts mail.license: MIT", "Sorts mail.\nlicense: MIT"),
        ("Sorts maillicense: MIT", "Sorts mail\nlicense: MIT"),
        ("Sorts mail. allowed-tools: Read", "Sorts mail.\nallowed-tools: Read"),
        ("\"Sorts mail.\"license: MIT", "\"Sorts mail.\"\nlicense: MIT"),
        ("Sorts mail.metadata:\n  a: b", "Sorts mail.\nmetadata:\n  a: b"),
        ("Sorts mail.origin: here", "Sorts mail.\norigin: here"),
        ("Checks the license: MIT or none", "\"Checks the license: MIT or none\""),
    ] {
        let report = capsift::validate(skill(line).as_bytes(), &crate::support::at("a/SKILL.md"));
        let fix = report.diagnostics[0].fix.as_ref().unwrap();
        assert_eq!((report.diagnostics.len(), fix.safe), (1, false), "{report:#?}");
        assert_eq!(crate::support::apply(&skill(line), fix), skill(meant));
    }
    for prose in ["For Node.js: streams", "Finds a filename: any", "Use when: asked", "By name: any"] {
        let fixed = capsift::fix(skill(prose).as_bytes(), &crate::support::at("a/SKILL.md"));
        assert_eq!(fixed.text, skill(&format!("\"{prose}\"")));
    }
}

#[test]
fn a_body_is_rewritten_for_claude_code_only_where_no_other_host_loads_it() {
    let skill = "---\nname: a\ndescription: A.\n---\n```sh\nf() { echo $1; }\n```\n";
    let manifest = r#"{ "name": "p", "description": "P.", "version": "1.0.0", "author": { "name": "A" } }"#;
    let in_plugin = [("p/.claude-plugin/plugin.json", manifest), ("p/skills/a/SKILL.md", skill)];
    for (files, has_a_fix) in [
        (vec![("r/.claude/skills/a/SKILL.md", skill)], true),
        (vec![("r/.claude/skills/a/SKILL.md", skill), ("r/.codex/config.toml", "")], false),
        (in_plugin.to_vec(), true),
        ([&in_plugin[..], &[("p/.codex-plugin/plugin.json", "{}")]].concat(), false),
    ] {
        let checked = crate::support::check_folder(&files, &capsift::Options::default());
        let mut all = checked.reports.iter().flat_map(|file| &file.report.diagnostics);
        let found = all.find(|found| found.code == "body/not-an-argument").unwrap();
        assert_eq!(found.fix.is_some(), has_a_fix, "{files:?}");
    }
}

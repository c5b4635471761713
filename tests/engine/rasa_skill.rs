use capsift::RasaVersion::{V3_20, V3_21, V3_23};
use capsift::{Kind, Options, RasaVersion, fix, validate};

use crate::support::findings;

fn options(version: Option<RasaVersion>) -> Options {
    Options {
        path: Some("skills/pay/skill.md".into()),
        kind: Some(Kind::RasaSkill),
        rasa_version: version,
        ..Options::default()
    }
}

fn skill(keys: &str, body: &str) -> String {
    format!("---\nname: Pay\ndescription: Pays a bill.\n{keys}\n---\n{body}\n")
}

#[track_caller]
fn check_under(version: Option<RasaVersion>, text: &str, expected: &[&str]) {
    let report = validate(text.as_bytes(), &options(version));
    assert_eq!(findings(&report), expected, "{text}\n{:#?}", report.diagnostics);
}

#[track_caller]
fn check_keys(keys: &str, expected: &[&str]) {
    check_under(Some(V3_21), &skill(keys, "Pay it."), expected);
}

#[track_caller]
fn check_body(body: &str, expected: &[&str]) {
    check_under(Some(V3_21), &skill("", body), expected);
}

fn block(steps: &str) -> String {
    format!(":::ordered_block id=main\nsteps: [{steps}]\n:::")
}

#[test]
fn yaml_is_read_as_rasa_reads_it() {
    check_keys("hidden: yes\ndisabled: Off\nutter:\n  - utter_a:\n      on: activate", &[]);
    for not_text in ["No", "12:30", "010", "2026-01-01", "1_000"] {
        check_keys(&format!("precondition: {not_text}"), &["wrong-type"]);
    }
    check_keys("precondition: y\nimport_tools: [1e3]", &[]);
    check_keys("hidden: true\nhidden: false", &["duplicate-key?"]);
    check_keys("complete_when:\n  criteria:\n    - \"a\tb\" # c\td\n    - |\n      e\tf", &[]);
    check_under(Some(V3_21), &format!("\r\n{}", skill("", "Pay it.").replace("---\n", "--- \r\n")), &[]);
}

#[test]
fn the_loader_is_looser_than_the_schema_in_places() {
    let loose = "hidden:\nrouting:\n  engine_managed: \"yes\"\n  is_default: 0\nimport_tools:\ntool_constraints:\n  - a:\nutter:\n  - utter_a:\n      on:";
    check_keys(loose, &[]);
    let schema_only = Options { schema_only: true, ..options(None) };
    assert_eq!(validate(skill(loose, "").as_bytes(), &schema_only).diagnostics.len(), 5);
    check_keys("hidden: \"yes\"", &["wrong-type"]);
}

#[test]
fn and_stricter_in_others() {
    check_keys("tool_constraints:\n  - a:\n      requires_confirmation:", &["wrong-type"]);
    check_keys("tool_constraints:\n  - a:\n    requires: True", &["length"]);
    check_keys("tool_constraints:\n  - \"\":", &["length"]);
    check_keys("precondition: \" \"", &["length"]);
    check_keys("complete_when: {}", &["invalid-complete-when"]);
    check_keys("complete_when:\n  condition: \"\"", &["invalid-condition"]);
    check_keys("complete_when:\n  criteria: [a, \" \", a]", &["invalid-complete-when", "length"]);
    check_keys("utter:\n  - a: {on: activate}\n  - a: {when: \"True\"}", &["invalid-utter"]);
    check_keys("import_tools: [mcp/a:listen, mcp/-a:b, mcp/a:b.c, mcp/a:c, mcp/b:c]", &["invalid-import"; 4]);
    check_under(None, "---\nname: Pay\n---\nPay it.", &["missing-key"]);
}

#[test]
fn each_release_takes_its_own_spelling() {
    let old = "if: session.pay.a and session.pay.b\nPay.";
    let new = old.replace("session", "memory");
    let error = &["wrong-release"][..];
    let (ignored, note) = (&["wrong-release?"][..], &["release-note."][..]);
    for (keys, body, by_default, in_3_20, in_3_21, in_3_23) in [
        ("", old, note, &[][..], &[][..], error),
        ("", &new, note, error, error, &[]),
        ("", "if: agent.channel == 1\nPay.", note, error, error, &[]),
        ("references: {}", "Pay.", note, &[], error, error),
        ("knowledge_answering: {}", "Pay.", note, ignored, &[], &[]),
        ("unavailable: true", "Pay.", note, ignored, error, &[]),
        ("hidden: true", "Pay.", &[], ignored, &[], &[]),
        ("requires: \"True\"", "Pay.", error, &[], error, error),
        ("colour: red", "Pay.", &["unknown-key"], &["unknown-key?"], &["unknown-key"], &["unknown-key"]),
    ] {
        for (version, expected) in
            [(None, by_default), (Some(V3_20), in_3_20), (Some(V3_21), in_3_21), (Some(V3_23), in_3_23)]
        {
            check_under(version, &skill(keys, body), expected);
        }
    }
    check_under(None, &skill("", "if: session.pay.a or memory.pay.b\nPay."), error);
    let keys = "complete_when:\n  condition: session.pay.a";
    assert_eq!(
        fix(skill(keys, old).as_bytes(), &options(Some(V3_23))).text,
        skill(keys, old).replace("session", "memory")
    );
}

#[test]
fn a_condition_is_mended_inside_any_sort_of_string() {
    for style in ["{}", "\"{}\"", "'{}'", ">\n    {}", "|- # why\n    {}"] {
        let text = |condition: &str| {
            skill(&format!("complete_when:\n  condition: {}", style.replace("{}", condition)), "Pay.")
        };
        let result =
            fix(text("session.pay.é==true&&session.pay.b is not null").as_bytes(), &options(Some(V3_21)));
        assert_eq!(
            (result.text, result.report.diagnostics),
            (text("session.pay.é==True and session.pay.b != None"), vec![])
        );
    }
    let text = |word: &str| {
        skill(
            &format!("complete_when:\n  condition: \"session.pay.a == \\\"\\u00e9\\\"\n    or {word}\""),
            "Pay.",
        )
    };
    assert_eq!(fix(text("false").as_bytes(), &options(Some(V3_21))).text, text("False"));
}

#[test]
fn a_deep_condition_is_one_diagnostic() {
    check_body(&format!("if: {}\nPay.", "(".repeat(100_000)), &["invalid-condition"]);
    check_body(&format!("if: {}True\nPay.", "not ".repeat(100_000)), &[]);
}

#[test]
fn prose() {
    check_body("Mail a@skill.example, see @tool.pay-now. Or @someone, or my.session.a.b.", &[]);
    check_body("Use @skill, @block.a.b and @memory.a.", &["invalid-token"; 3]);
    check_body("```\n@tool\n```", &["invalid-token"]);
    check_body("Pay.\n \nif: True\nNow.\r\n\r\nif: False\r\nLater.", &[]);
    check_body("Pay.\nif: memory.pay.a\nNow.", &["if-in-paragraph?"]);
    check_body("if:\nNow.", &["empty-if"]);
}

#[test]
fn steps() {
    check_body(
        &block(
            "{id: a, collect: b, dtmf: {length: 4}, next: [{if: 'True', then: a}, {else: END}]}, {id: END}",
        ),
        &[],
    );
    check_body(&block("{id: a, collect: b, dtmf: {length: 4, finish_on_key: '#'}}"), &["conflicting-keys"]);
    check_body(&block("{id: a}"), &["invalid-step"]);
    check_body(&block("{id: a, colect: b}"), &["unknown-key"]);
    check_body(&block("{collect: b, next: c}"), &["missing-key"]);
    check_body(&block("{id: a, collect: b, action: utter_c}"), &["invalid-step"]);
    check_body(&block("{id: a, link: b, next: END}"), &["invalid-step"]);
    check_body(&block("{id: a, noop: true}, {id: a, noop: true}"), &["invalid-step"]);
    check_body(
        &block("{id: a, instructions: Say session.pay.a, complete_when: a b}"),
        &["invalid-condition", "invalid-condition", "session-in-prose"],
    );
    check_body(&block("{id: a, call: pay__main}"), &["entry-block"]);
}

#[test]
fn a_faulty_block_does_not_make_its_references_dangle() {
    check_body("Run @block.main.\n\n:::ordered_block id=\"main\"\nsteps: []\n:::", &["unread-block?"]);
    check_body("Run @block.main.\n\n:::ordered_block id=main\nsteps: []", &["unread-block?"]);
    check_body("Run @block.main.\n\n:::ordered_block id=main\nsteps: [\n:::", &["syntax"]);
    check_body("Run @block.main.\n\n:::ordered_block\nsteps: []\n:::", &["invalid-block"]);
}

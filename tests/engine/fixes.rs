use capsift::{Kind, fix, validate};

use crate::support::{codes, of};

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

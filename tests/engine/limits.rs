use capsift::limits::{MAX_COUNTED, MAX_DIAGNOSTICS, MAX_DOCUMENT_BYTES, MAX_SETTINGS_BYTES, MAX_VALUES};
use capsift::{Kind, Severity, validate};

use crate::support::{check_folder, codes, of};

#[test]
fn the_size_limit_is_exact() {
    let mut text = br#"{ "plan_id": "a", "artifact_ids": ["x"] }"#.to_vec();
    text.resize(MAX_DOCUMENT_BYTES, b' ');
    assert!(validate(&text, &of(Kind::SiftInstallRequest)).valid);
    text.push(b' ');
    assert_eq!(codes(&validate(&text, &of(Kind::SiftInstallRequest))), ["limit/size"]);
}

#[test]
fn endless_nesting_is_one_diagnostic() {
    for opening in ["[", "{\"a\":"] {
        assert_eq!(
            codes(&validate(opening.repeat(500_000).as_bytes(), &of(Kind::Capability))),
            ["limit/nesting"]
        );
    }
}

#[test]
fn a_flood_of_warnings_is_counted_and_hides_no_error() {
    let text = format!(r#"{{ "artifact_ids": [{}"x"], "plan_id": 1 }}"#, r#""x","#.repeat(5000));
    let report = validate(text.as_bytes(), &of(Kind::SiftInstallRequest));
    let [.., error, summary] = &report.diagnostics[..] else { panic!() };
    assert_eq!(report.diagnostics.len(), MAX_DIAGNOSTICS + 1);
    assert_eq!((error.pointer.as_str(), error.severity), ("/plan_id", Severity::Error));
    assert_eq!(summary.message, "4001 more diagnostics not shown: the limit is 1000 a file");
    assert_eq!(summary.severity, Severity::Warning);
}

#[test]
fn a_huge_key_is_not_repeated_in_every_pointer() {
    let text =
        format!(r#"{{ "plan_id": "a", "artifact_ids": ["x"], "a": {{ "{}": [1,] }} }}"#, "k".repeat(100_000));
    assert_eq!(validate(text.as_bytes(), &of(Kind::SiftInstallRequest)).diagnostics[0].pointer, "/a");
}

#[test]
fn past_a_flood_of_errors_the_report_is_as_it_would_have_been_but_for_its_count() {
    let start = r#"{ "plan_id": "a", "artifact_ids": ["#;
    for item in ["1,", "'a',"] {
        let check = |count| {
            let text = format!("{start}{}\"b\"] }}", item.repeat(count));
            validate(text.as_bytes(), &of(Kind::SiftInstallRequest)).diagnostics
        };
        let (few, flood) = (check(2 * MAX_DIAGNOSTICS), check(MAX_COUNTED + 5));
        assert_eq!(flood[MAX_DIAGNOSTICS - 1].range, few[MAX_DIAGNOSTICS - 1].range);
        assert_eq!(
            flood[MAX_DIAGNOSTICS].message,
            "Over 249000 more diagnostics not shown: the limit is 1000 a file"
        );
        assert_eq!(flood[MAX_DIAGNOSTICS].severity, Severity::Error);
    }
}

#[test]
fn a_flood_of_stray_characters_does_not_hide_a_smuggled_message() {
    let text = format!(
        "---\nname: a\ndescription: b\n---\n{}\u{e0068}\u{e0069}\n",
        "\u{7f}\n".repeat(MAX_COUNTED + 5)
    );
    assert!(codes(&validate(text.as_bytes(), &of(Kind::AgentSkill))).contains(&"text/hidden-text"));
}

#[test]
fn a_flood_does_not_hide_the_kind_of_a_file_that_was_found() {
    let text = "/**/".repeat(MAX_COUNTED + 5) + r#"{ "intent": "Add a lint step.", "budget_tokens": 2000 }"#;
    assert!(!check_folder(&[("thing.json", &text)], &Default::default()).valid);
}

#[test]
fn a_document_may_have_only_so_many_values() {
    let codes_with = |values: usize| {
        let text =
            format!(r#"{{ "plan_id": "a", "artifact_ids": ["b"], "x": [{}0] }}"#, "0,".repeat(values - 6));
        codes(&validate(text.as_bytes(), &of(Kind::SiftInstallRequest))).join(" ")
    };
    assert!(!codes_with(MAX_VALUES).contains("limit/size"));
    assert_eq!(codes_with(MAX_VALUES + 1), "limit/size");
}

#[test]
fn the_blocks_of_a_rasa_skill_share_the_limit_on_yaml() {
    let block =
        |id| format!(":::ordered_block id={id}\nsteps: []\n# {}\n:::\n", "a".repeat(MAX_SETTINGS_BYTES / 2));
    let text = format!("---\nname: A\ndescription: B.\n---\n{}", ["a", "b", "c"].map(block).concat());
    let report = validate(text.as_bytes(), &of(Kind::RasaSkill));
    assert_eq!(codes(&report).iter().filter(|code| **code == "limit/size").count(), 1);
}

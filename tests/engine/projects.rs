use capsift::{Options, Origin, Project};

use crate::support::{example, findings};

/// Each file that has findings, with them.
fn check(files: &[(String, String)]) -> Vec<String> {
    let mut project = Project::default();
    let options = Options { rasa_version: Some(capsift::RasaVersion::V3_21), ..Options::default() };
    for (path, text) in files {
        project.add(path, text.as_bytes(), &options, Origin::Found);
    }
    let reports = project.check().reports.into_iter().filter(|file| !file.report.diagnostics.is_empty());
    reports.map(|file| format!("{}: {}", file.path, findings(&file.report).join(" "))).collect()
}

const FILES: [&str; 7] = [
    "agent.yml",
    "integrations.yml",
    "memory.yml",
    "responses.yml",
    "skills/check_balance/skill.md",
    "skills/check_balance/memory.yml",
    "skills/sign_in/skill.md",
];

/// The example project under `root`, with `old` replaced by `new` in one file. With no `old`, that file is left out.
fn bank(root: &str, file: &str, old: &str, new: &str) -> Vec<(String, String)> {
    let read = |path: &str| {
        let text = std::fs::read_to_string(format!("examples/bank-assistant/{path}")).unwrap();
        assert!(path != file || text.contains(old));
        (format!("{root}{path}"), if path == file { text.replace(old, new) } else { text })
    };
    FILES.into_iter().filter(|path| *path != file || !old.is_empty()).map(read).collect()
}

#[track_caller]
fn check_bank(file: &str, old: &str, new: &str, expected: &[&str]) {
    assert_eq!(check(&bank("", file, old, new)), expected);
}

#[test]
fn names_are_looked_up_across_a_rasa_project() {
    let skill = FILES[4];
    check_bank("", "", "", &[]);
    check_bank("responses.yml", "This call is recorded.", "\" \"", &["responses.yml: empty-text"]);
    check_bank(skill, "utter_call_recorded", "utter_inform_hangup", &[]);
    check_bank(skill, "account != None", "acount != None", &[&format!("{skill}: unknown-memory?")]);
    check_bank(skill, "collect: account", "collect: customer_name", &[&format!("{skill}: invalid-step")]);
    check_bank(skill, "collect: account", "set_memory: {customer_name: a}", &[]);
    check_bank(
        skill,
        "collect: account",
        "instructions: Say order #5 is due",
        &[&format!("{skill}: cut-by-comment?")],
    );
    check_bank(skill, "collect: account", "instructions: Say it is due # soon", &[]);
    check_bank("responses.yml", "responses:", "response:", &["responses.yml: unknown-key"]);
    check_bank("responses.yml", "text: This", "text:\u{a0}This", &["responses.yml: invalid-variant?"]);
    check_bank(skill, "collect: account", "collect: iban", &[&format!("{skill}: unknown-memory")]);
    check_bank(skill, "collect: account", "call: sign_in", &[]);
    check_bank(skill, "collect: account", "call: default_completed", &[]);
    check_bank(FILES[5], "public", "private", &[]);
    check_bank(
        "integrations.yml",
        "  - name: bank\n    url",
        "  bank:\n    url",
        &["integrations.yml: invalid-integrations"],
    );
    check_bank("agent.yml", "with: sign_in", "with: check_balance", &["agent.yml: invalid-precondition"]);
    check_bank("agent.yml", "with: sign_in", "with: log_in", &["agent.yml: unknown-skill"]);
    check_bank("agent.yml", "!= None", "!= null", &["agent.yml: invalid-condition"]);

    let mut private = bank("", FILES[5], "public", "private");
    private[6].1 += "Say @memory.check_balance.account.";
    assert_eq!(check(&private), ["skills/sign_in/skill.md: unknown-memory"]);
}

#[test]
fn a_broken_file_has_its_own_error_and_causes_no_other() {
    check_bank("responses.yml", "responses:", "responses: [", &["responses.yml: syntax"]);
    check_bank(FILES[6], "name: Sign in", "name: \"Sign in", &["skills/sign_in/skill.md: syntax"]);
}

#[test]
fn projects_under_one_folder_stay_separate() {
    let files =
        [bank("a/", "", "", ""), bank("./a/b/", "responses.yml", "utter_call_recorded", "utter_other")]
            .concat();
    assert_eq!(check(&files), ["./a/b/skills/check_balance/skill.md: unknown-response"]);
}

#[test]
fn yaml_files_of_other_tools_are_passed_by() {
    assert_eq!(
        check(&[("agent.yml".into(), "[".into()), ("skills/a/memory.yml".into(), "[".into())]),
        [""; 0]
    );
}

#[test]
fn a_capability_is_checked_against_its_folder() {
    let mut manifest = example("prose-tools/capability.json");
    manifest.as_object_mut().unwrap().remove("files");
    manifest["knowledge"][0]["path"] = "knowledge".into();
    let with = |files: &[(&str, &str)]| {
        let files = files.iter().map(|(path, text)| (format!("c/{path}"), (*text).to_owned()));
        check(&files.chain([("c/capability.json".into(), manifest.to_string())]).collect::<Vec<_>>())
    };
    let (tool, style) = (("tools/count_words.py", ""), ("knowledge/a.md", ""));
    let skill = ("skills/edit-prose/SKILL.md", "---\nname: edit-prose\ndescription: a\n---\n");
    assert_eq!(with(&[tool, style, skill]), [""; 0]);
    assert_eq!(
        with(&[style, ("skills/edit-prose/README.md", "")]),
        ["c/capability.json: missing-file missing-file"]
    );
    assert_eq!(with(&[tool, style, (skill.0, "Edit.")]), ["c/skills/edit-prose/SKILL.md: missing"]);
}

#[test]
fn specs_share_a_name_only_within_a_folder() {
    let spec = |path: &str, name: &str| {
        (path.to_owned(), format!(r#"{{ "name": "{name}", "cli": "pi", "cliVersion": "1" }}"#))
    };
    assert_eq!(
        check(&[spec("a/1.json", "x"), spec("a/2.json", "X"), spec("b/1.json", "x")]),
        ["a/2.json: shared-name?"]
    );
}

use capsift::{Kind, Options, Origin, Project, Severity, validate};

use crate::support::{at, codes, example, of};

const EXAMPLES: [(&str, Kind); 9] = [
    ("prose-tools/capability.json", Kind::Capability),
    ("agents/reviewer.json", Kind::AgentSpec),
    ("locks/skills.lock.json", Kind::SkillsLock),
    ("locks/skills-lock.json", Kind::VercelLock),
    ("hub/index.json", Kind::HubIndex),
    ("sift/request.json", Kind::SiftRequest),
    ("sift/manifest.json", Kind::SiftManifest),
    ("sift/install-request.json", Kind::SiftInstallRequest),
    ("sift/install-response.json", Kind::SiftInstallResponse),
];

fn walk(path: &str, text: &[u8]) -> Vec<(Option<Kind>, Vec<Severity>)> {
    let mut project = Project::default();
    project.add(path, text, &Options::default(), Origin::Found);
    let reports = project.check().reports.into_iter().map(|file| file.report);
    reports
        .map(|report| (report.kind, report.diagnostics.iter().map(|found| found.severity).collect()))
        .collect()
}

#[test]
fn keys_tell_each_kind_even_with_one_missing_or_misspelt() {
    for (path, kind) in EXAMPLES {
        let document = example(path);
        let kind_of = |document: &serde_json::Value| {
            validate(document.to_string().as_bytes(), &Options::default()).kind
        };
        assert_eq!(kind_of(&document), Some(kind));
        // Without its list, a lock or a response is nothing but a name.
        for key in
            document.as_object().unwrap().keys().filter(|key| !["skills", "steps"].contains(&key.as_str()))
        {
            let mut faulty = document.clone();
            let value = faulty.as_object_mut().unwrap().remove(key).unwrap();
            assert_eq!(kind_of(&faulty), Some(kind), "{path} without {key}");
            faulty[format!("{key}x")] = value;
            assert_eq!(kind_of(&faulty), Some(kind), "{path} with {key} misspelt");
        }
    }
}

#[test]
fn the_schema_address_and_the_name_tell_a_kind() {
    let kind = |text: &str, path| validate(text.as_bytes(), &at(path)).kind;
    assert_eq!(
        kind(r#"{ "$schema": "https://registry.drej.dev/spec/agent.json" }"#, "a.json"),
        Some(Kind::AgentSpec)
    );
    assert_eq!(
        kind(r#"{ "$schema": "../schemas/capability.schema.json" }"#, "a.json"),
        Some(Kind::Capability)
    );
    assert_eq!(kind("{}", "a\\capability.json"), Some(Kind::Capability));
    assert_eq!(kind("[]", "skills.lock.json"), Some(Kind::SkillsLock));
    assert_eq!(kind("", ".agents/.skill-lock.json"), Some(Kind::VercelLock));
    assert_eq!(kind(r#"{ "name": "a" }"#, "agents/a.json"), Some(Kind::AgentSpec));
}

#[test]
fn a_walk_passes_by_the_json_of_other_tools() {
    for (path, text) in [
        (
            "package.json",
            r#"{ "name": "a", "version": "1.0.0", "description": "", "author": "", "license": "MIT", "main": "a" }"#,
        ),
        ("tsconfig.json", "{ // options\n \"compilerOptions\": {}, }"),
        ("angular.json", r#"{ "version": 1, "cli": { "analytics": false } }"#),
        (
            "button.json",
            r#"{ "name": "button", "type": "registry:ui", "registryDependencies": [], "files": [] }"#,
        ),
        ("bot.json", r#"{ "intent": "greet" }"#),
        ("billing.json", r#"{ "plan_id": "gold" }"#),
        ("agents/a.json", r#"{ "name": "a", "description": "b", "model": "c" }"#),
        ("package.json", r#"{ "name": "pi", "description": "a", "author": "b", "cli": "bin/a" }"#),
        ("service.json", r#"{ "name": "a", "resources": { "cpu": 1, "memory": 512 }, "setup": "make" }"#),
        ("a.json", r#"{ "$schema": "https://a.test/capability.schema.json", "a": 1 }"#),
        ("pipeline.json", r#"{ "steps": [{ "run": "make" }] }"#),
        (".kiro/agents/a.json", r#"{ "name": "a", "prompt": "Help.", "tools": [], "resources": [] }"#),
        ("constants.json", r#"{ "name": "pi", "value": 3.14, "symbol": "π" }"#),
        ("run.json", r#"{ "harness": "pi", "events": [], "exitCode": 0 }"#),
        ("log.json", "{ \"harness\": \"pi\", \"turn\": 1, \"cost\": 2 }\n{ \"harness\": \"pi\" }"),
        ("broken.json", "{ \"a\": "),
        ("empty.json", ""),
    ] {
        assert_eq!(walk(path, text.as_bytes()), [], "{path}");
    }
}

#[test]
fn naming_pi_is_not_enough_to_fail_a_walk() {
    for (path, text) in [
        ("case.json", r#"{ "name": "a", "harness": "pi", "prompt": "Help." }"#),
        ("settings.json", r#"{ "harness": "pi", "model": "a" }"#),
        ("tests/fixtures/agents/a.json", r#"{ "name": "A B", "harness": "pi", "setup": 1 }"#),
    ] {
        assert_eq!(walk(path, text.as_bytes()), [(Some(Kind::AgentSpec), vec![Severity::Info])], "{path}");
    }
    let spec = br#"{ "name": "a/b", "cli": "pi", "image": "node" }"#;
    assert!(walk("a.json", spec)[0].1.contains(&Severity::Error));
}

#[test]
fn a_walk_reports_ours_however_broken() {
    let broken = [(Some(Kind::AgentSpec), vec![Severity::Error])];
    assert_eq!(walk("a.json", br#"{ "name": "a", "cli": "pi", "env": { "#), broken);
    assert_eq!(walk("a.json", b"{ \"title\": \"caf\xe9\", \"name\": \"a\", \"cli\": \"pi\" }"), broken);
    assert_eq!(walk("a.json", b"{ \"name\": \"a,\n \"cli\": \"pi\" }"), broken);
    assert_eq!(walk("a.json", b"```json\n{ \"name\": \"a\", \"cli\": \"pi\" }\n```"), broken);
    assert_eq!(walk("agents/a.json", b"\xff\xfe{\0}\0"), broken);
    assert_eq!(walk("a.json", b"\xff\xfe{\0}\0"), [(None, vec![Severity::Info])]);
}

#[test]
fn another_tool_s_file_of_the_same_name_is_one_message() {
    for (path, text) in [
        ("skills.lock.json", r#"{ "skills": [] }"#),
        ("skills.lock.json", r#"{ "version": 1, "skills": { "a": { "rev": "b", "url": "c" } } }"#),
        ("skills-lock.json", r#"{ "lockfileVersion": 2, "packages": {} }"#),
        (
            "capability.json",
            r#"{ "identifier": "main", "description": "", "windows": [], "permissions": [] }"#,
        ),
    ] {
        assert_eq!(walk(path, text.as_bytes()), [(None, vec![Severity::Info])], "{text}");
        let named = validate(text.as_bytes(), &at(path));
        assert_eq!((named.valid, codes(&named)), (false, vec!["file/other-format"]));
    }
    let vercel = example("locks/skills-lock.json").to_string();
    assert_eq!(codes(&validate(vercel.as_bytes(), &of(Kind::SkillsLock))), ["file/other-format"]);
}

#[test]
fn the_address_of_a_shipped_schema_tells_its_kind() {
    for (position, &kind) in Kind::ALL.iter().enumerate() {
        assert_eq!(kind as usize, position);
        let name = serde_json::to_value(kind).unwrap();
        let text = format!(r#"{{ "$schema": "schemas/{}.schema.json" }}"#, name.as_str().unwrap());
        if capsift::formats()[position].path.ends_with(".json") {
            assert_eq!(validate(text.as_bytes(), &Options::default()).kind, Some(kind));
        }
    }
}

#[test]
fn a_walk_passes_by_a_page_about_skills() {
    assert_eq!(walk("docs/skill.md", b"# Skill\n\nAbout.\n"), []);
    assert_ne!(walk("skills/pay/skill.md", b"# Pay\n\nAsk for the amount.\n"), []);
}

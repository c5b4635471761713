//! The table of hosts, and what is held to it.

use capsift::{PlanOptions, Project, SiftHost, SkillHost, all_skill_folders, formats, hosts, skill_folders};
use serde_json::{Value, json};

use crate::support::at;

fn subsets<T: Clone>(all: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..1_usize << all.len()).map(|bits| {
        all.iter().enumerate().filter(|(at, _)| bits >> at & 1 == 1).map(|(_, one)| one.clone()).collect()
    })
}

fn read(path: &str) -> String {
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn no_fewer_folders_reach_the_hosts() {
    let (table, choices) = (hosts(), subsets(&all_skill_folders()).collect::<Vec<_>>());
    for mut chosen in subsets(SkillHost::ALL) {
        let reaches = |folders: &&Vec<&str>| {
            let mut rows = table.iter().filter(|row| chosen.contains(&row.host));
            rows.all(|row| row.skills.iter().chain(&row.borrows).any(|own| folders.contains(&own.as_str())))
        };
        let cost = |folders: &Vec<&str>| (folders.len(), !folders.contains(&".agents/skills"));
        let folders = skill_folders(&chosen);
        assert!(reaches(&&folders), "{chosen:?}");
        assert_eq!(Some(cost(&folders)), choices.iter().filter(reaches).map(cost).min(), "{chosen:?}");
        chosen.reverse();
        assert_eq!(skill_folders(&chosen.repeat(2)), folders);
    }
}

#[test]
fn the_usual_choices_of_hosts() {
    use SkillHost::*;
    assert_eq!(skill_folders(&[Cursor]), [".agents/skills"]);
    assert_eq!(skill_folders(&[ClaudeCode, Cursor, Copilot]), [".claude/skills"]);
    assert_eq!(skill_folders(&[ClaudeCode, Codex, Pi]), [".agents/skills", ".claude/skills"]);
}

#[test]
fn a_walk_reads_each_file_of_each_host_as_its_kind() {
    for (end, kind) in hosts().into_iter().flat_map(|row| row.files) {
        let text = formats().into_iter().find(|format| format.kind == kind).unwrap().text;
        let text = if end == "package.json" { r#"{ "pi": {} }"#.into() } else { text };
        let path = format!("app/{}", end.replace("**/*", "group/name"));
        for path in [path.replace('/', "\\"), path] {
            assert!(Project::wants(&path), "{path}");
            assert_eq!(capsift::validate(text.as_bytes(), &at(&path)).kind, Some(kind), "{path}");
        }
    }
    assert!(!Project::wants("app/my.claude/notes/a.md"));
}

#[test]
fn the_schemas_name_the_hosts_of_the_table() {
    let names = |schema: &str, pointer: &str| {
        let schema: Value = serde_json::from_str(&read(&format!("schemas/{schema}.schema.json"))).unwrap();
        schema.pointer(pointer).unwrap().as_array().unwrap().clone()
    };
    assert_eq!(json!(names("config", "/properties/hosts/items/enum")), json!(SkillHost::ALL));
    assert_eq!(json!(names("requirements", "/properties/skillsFor/items/enum")), json!(SkillHost::ALL));
    let of_protocol = names("sift-request", "/$defs/Host/enum");
    for &host in SkillHost::ALL {
        let expected = if of_protocol.contains(&json!(host)) { host } else { SkillHost::Generic };
        assert_eq!(json!(SiftHost::from(host)), json!(expected));
    }
}

#[test]
fn a_broker_may_write_only_the_folders_that_are_meant_for_the_host() {
    let verdict = |host, target: &str| {
        let step =
            json!({ "artifact_id": "a", "method": "file_write", "target": target, "sha256": "0".repeat(64) });
        let options = PlanOptions { artifact_ids: vec!["a".into()], host: Some(host) };
        json!(
            capsift::plan_install(json!({ "steps": [step] }).to_string().as_bytes(), &options).steps[0]
                .verdict
        )
    };
    assert_eq!(verdict(SkillHost::Pi, ".pi/skills/a/SKILL.md"), "ready");
    assert_eq!(verdict(SkillHost::Pi, ".agents/skills/a/SKILL.md"), "ready");
    assert_eq!(verdict(SkillHost::Pi, ".pi/skills-old/a/SKILL.md"), "needs-approval");
    assert_eq!(verdict(SkillHost::Cursor, ".claude/skills/a/SKILL.md"), "needs-approval");
}

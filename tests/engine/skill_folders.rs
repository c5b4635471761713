//! Where skills lie, what they do to each other, and their locks.

use capsift::{Kind, Options, SkillHost, validate};

use crate::support::{at, expect_in_folder};

const TIDY: &str = "---\nname: tidy\ndescription: Sorts receipts.\n---\n";

#[track_caller]
fn expect(files: &[(&str, &str)], expected: &[&str]) {
    expect_in_folder(files, &Options::default(), expected);
}

#[test]
fn each_host_finds_skills_in_its_own_places() {
    let lost = [
        ".claude/skills/a/tidy/SKILL.md",
        ".github/skills/.a/tidy/SKILL.md",
        ".claude/skills/tidy.md",
        "skills/tidy.md",
        ".claude/skill/tidy/SKILL.md",
    ];
    for path in lost {
        expect(&[(path, TIDY)], &[&format!("{path} not-found?")]);
    }
    for path in [
        ".cursor/skills/a/tidy/SKILL.md",
        ".agents/skills/a/tidy/SKILL.md",
        "skills/a/tidy/SKILL.md",
        ".pi/skills/tidy.md",
    ] {
        expect(&[(path, TIDY)], &[]);
    }
    expect(
        &[
            (".claude/skills/README.md", "# Ours"),
            ("docs/skills/tidy.md", "# Tidy"),
            (".claude/skills/_shared/a.md", ""),
        ],
        &[],
    );
    expect(&[(".claude/skills/tidy/README.md", TIDY)], &[".claude/skills/tidy not-found?"]);
    expect(
        &[("skills/tidy/SKILL.md.txt", TIDY), ("src/skills/plan/notes.md", "")],
        &["skills/tidy not-found?"],
    );
    expect(&[(".gemini/skills/tidy/skill.md", TIDY)], &[".gemini/skills/tidy/skill.md file-name?"]);
}

#[test]
fn a_host_that_is_named_must_read_the_folder() {
    let options = Options { hosts: vec![SkillHost::ClaudeCode, SkillHost::Codex], ..Options::default() };
    let (shared, own) = ((".agents/skills/tidy/SKILL.md", TIDY), (".claude/skills/tidy/SKILL.md", TIDY));
    expect_in_folder(&[shared], &options, &[".agents/skills/tidy/SKILL.md not-found?"]);
    expect_in_folder(&[shared, own], &options, &[]);
}

#[test]
fn a_project_that_is_a_skill_may_have_others() {
    expect(&[("tidy/SKILL.md", TIDY), ("tidy/.claude/skills/tidy/SKILL.md", TIDY)], &[]);
    expect(&[("tidy/SKILL.md", TIDY), ("tidy/old/tidy/SKILL.md", TIDY)], &["tidy/old/tidy/SKILL.md nested?"]);
}

#[test]
fn names_collide_only_where_they_load_together() {
    expect(
        &[("skills/a/tidy/SKILL.md", TIDY), ("skills/b/tidy/SKILL.md", TIDY)],
        &["skills/b/tidy/SKILL.md name-collision?"],
    );
    expect(
        &[(".claude/agents/a.md", TIDY), (".claude/agents/old/b.md", TIDY)],
        &[".claude/agents/old/b.md name-collision?"],
    );
    let apart = [
        "skills/tidy/SKILL.md",
        ".claude/skills/tidy/SKILL.md",
        ".agents/skills/tidy/SKILL.md",
        ".claude/agents/tidy.md",
        ".claude/commands/a/tidy.md",
    ];
    expect(&apart.map(|path| (path, TIDY)), &[]);
}

#[test]
fn descriptions_share_a_budget() {
    for (folder, keys, count, expected) in [
        (".claude/skills", "", 14, &[".claude/skills over-budget?"][..]),
        (".claude/skills", "", 13, &[]),
        (".claude/skills", "disable-model-invocation: true\n", 14, &[]),
        ("skills", "", 14, &[]),
    ] {
        let skill = |n| {
            (
                format!("{folder}/s{n}/SKILL.md"),
                format!("---\nname: s{n}\ndescription: {}\n{keys}---\n", "é".repeat(600)),
            )
        };
        let skills: Vec<_> = (0..count).map(skill).collect();
        expect(&skills.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn the_pages_of_a_skill_link_to_each_other() {
    let page = ("tidy/references/a.md", "[b](b.md) [c](references/b.md) [d](../SKILL.md) [e](gone.md)");
    let template = ("tidy/assets/readme.md", "[a](CONTRIBUTING.md)");
    expect(
        &[("tidy/SKILL.md", TIDY), page, ("tidy/references/b.md", ""), template],
        &["tidy/references/a.md dead-reference?"],
    );
    expect(&[page], &[]);
}

#[test]
fn other_markdown_is_not_taken_for_a_skill() {
    let kind = |path: &str, keys: &str| {
        validate(format!("---\nname: tidy-up\ndescription: Sorts.\n{keys}---\n").as_bytes(), &at(path)).kind
    };
    assert_eq!(kind("skills/tidy-up/skill.md", ""), Some(Kind::AgentSkill));
    assert_eq!(kind("skills/tidy_up/skill.md", ""), Some(Kind::RasaSkill));
    assert_eq!(validate(TIDY.as_bytes(), &at("skills/tidy/skill.md")).kind, Some(Kind::AgentSkill));
    assert_eq!(kind("agents/tidy.md", "model: opus\n"), Some(Kind::Subagent));
    assert_eq!(kind("tidy.md", "tools: Read\n"), Some(Kind::Subagent));
    assert_eq!(kind("commands/tidy.md", ""), Some(Kind::SlashCommand));
    assert_eq!(kind("agents/tidy.agent.md", "tools: [read]\n"), Some(Kind::PromptFile));
}

#[test]
fn a_lock_is_held_to_what_is_installed() {
    let lock = |keys: &[&str], hash: &str| {
        let entry = |key: &&str| {
            format!(
                r#""{key}": {{ "source": "acme/skills", "sourceType": "github", "computedHash": "{hash}" }}"#
            )
        };
        format!(
            r#"{{ "version": 1, "skills": {{ {} }} }}"#,
            keys.iter().map(entry).collect::<Vec<_>>().join(", ")
        )
    };
    let both = lock(&["Tidy", "plan"], &"0".repeat(64));
    expect(&[("skills-lock.json", &both)], &[]);
    expect(&[("skills-lock.json", &both), ("skills/tidy/SKILL.md", TIDY)], &[]);
    expect(
        &[("skills-lock.json", &both), (".claude/skills/tidy/SKILL.md", TIDY)],
        &["skills-lock.json stale-entry?"],
    );

    // The hash that `skills` 1.7.4 gives these files.
    let pinned = lock(&["vec"], "33e8547d481c2ab95364be49bdaefbd660cf64f99942cf79ae23c83dcd5f624e");
    for (end, expected) in [("\n", &[][..]), ("\r\n", &["skills-lock.json line-ends?"])] {
        let text = "---\nname: vec\ndescription: d\n---\n".replace('\n', end);
        let files = [
            ("skills-lock.json", &*pinned),
            (".agents/skills/vec/SKILL.md", &text),
            (".agents/skills/vec/_c.md", "3"),
            (".agents/skills/vec/a-b.md", "2"),
            (".agents/skills/vec/a/b.md", "1"),
        ];
        expect(&files, expected);
    }
}

use capsift::{Digest, Listing, SkillFile, SkillHost, SkillState};
use serde_json::json;

const PAGE: &str = "---\nname: tidy\ndescription: Sorts files.\n---\n";

fn sha256(text: &str) -> String {
    let mut digest = Digest::default();
    digest.update(text.as_bytes());
    digest.hex()
}

fn files(files: &[(&str, &str)]) -> Vec<SkillFile> {
    let file = |(path, text): &(&str, &str)| SkillFile {
        path: (*path).into(),
        sha256: sha256(text),
        bytes: (*text).into(),
    };
    files.iter().map(file).collect()
}

fn our_lock() -> Listing {
    let pin = json!({ "git": "https://a.dev/b", "commit": "c", "files": { "SKILL.md": sha256(PAGE), "a": sha256("") } });
    Listing::new(json!({ "skills": { "tidy": pin } }).to_string().as_bytes(), b"")
}

fn states(mut listing: Listing, definition: &str, own: &[(&str, &str)]) -> Vec<SkillState> {
    listing.add(definition, &[], files(own));
    listing.add_missing();
    listing.skills().iter().map(|skill| skill.state).collect()
}

#[test]
fn a_skill_is_held_to_our_lock() {
    let state = |own: &[_]| states(our_lock(), ".agents/skills/tidy/SKILL.md", own);
    let page = ("SKILL.md", PAGE);
    assert_eq!(state(&[page, ("a", ""), ("__pycache__/a.pyc", "")]), [SkillState::Locked]);
    for edited in [&[page][..], &[page, ("a", "x")], &[page, ("a", ""), ("b", "")]] {
        assert_eq!(state(edited), [SkillState::Edited]);
    }
    assert_eq!(
        states(our_lock(), "other/tidy/SKILL.md", &[page]),
        [SkillState::Missing, SkillState::Unlocked]
    );
}

#[test]
fn a_skill_is_held_to_a_skills_lock() {
    let lock = json!({ "skills": { "Tidy": { "source": "a/b", "computedHash": sha256(&format!("SKILL.md{PAGE}")) } } });
    let state = |page| {
        states(
            Listing::new(b"", lock.to_string().as_bytes()),
            ".claude/skills/tidy/SKILL.md",
            &[("SKILL.md", page)],
        )
    };
    assert_eq!(state(PAGE), [SkillState::Locked]);
    assert_eq!(state("Other."), [SkillState::Unverified]);
}

fn hosts_finding(path: &str) -> Vec<SkillHost> {
    let (top, below) = path.split_once("/skills/").unwrap();
    Listing::hosts_finding(&format!("{top}/skills"), &[(below.into(), false)]).remove(0)
}

#[test]
fn equal_copies_are_one_skill() {
    let mut listing = Listing::new(b"", b"");
    for (host, page) in [(".claude", PAGE), (".gemini", PAGE), (".pi", "Other.")] {
        let path = format!("{host}/skills/tidy/SKILL.md");
        listing.add(&path, &hosts_finding(&path), files(&[("SKILL.md", page)]));
    }
    let skills = listing.skills();
    assert_eq!(skills.len(), 2);
    assert_eq!(skills[0].paths, [".claude/skills/tidy", ".gemini/skills/tidy"]);
    assert!(skills[0].hosts.contains(&SkillHost::ClaudeCode) && skills[0].hosts.contains(&SkillHost::Gemini));
    assert_eq!(skills[1].hosts, [SkillHost::Pi]);
    assert!(listing.retain(&["tidi".into()]).unwrap_err().0.ends_with("Did you mean \"tidy\"?"));
}

#[test]
fn hosts_look_as_deep_as_the_table_says() {
    for path in [".agents/skills/a/b/SKILL.md", ".gemini/skills/SKILL.md", ".pi/skills/a.md"] {
        assert!(!hosts_finding(path).is_empty(), "{path}");
    }
    for path in [".github/skills/.a/b/SKILL.md", ".copilot/skills/a/SKILL.md", ".claude/skills/a.md"] {
        assert!(hosts_finding(path).is_empty(), "{path}");
    }
}

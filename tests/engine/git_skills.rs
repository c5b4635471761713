//! Skills from git, with no git: sources, refs, policies and hashes.

use capsift::skills::policy::refuse_source;
use capsift::skills::{ChosenRef, Folder, choose_ref, review};
use capsift::{Digest, GitSource, policy_of};
use serde_json::{from_value, json};

use crate::support::Random;

#[test]
fn reads_each_way_to_write_a_source() {
    const HUB: &str = "https://github.com/acme/skills.git";
    let cases = [
        ("acme/skills", HUB, "", "", ""),
        (" github:acme/skills#v1%2F2@pdf\n", HUB, "v1/2", "", "pdf"),
        ("acme/skills@pdf", HUB, "", "", "pdf"),
        ("acme/skills/docs/pdf/", HUB, "", "docs/pdf", ""),
        ("www.github.com/acme/skills/", HUB, "", "", ""),
        ("https://github.com/acme/skills?tab=readme-ov-file", HUB, "", "", ""),
        ("https://github.com/acme/skills/blob/main/a%20b/SKILL.md", HUB, "main", "a b", ""),
        ("https://ci:q7Lm2Xw9Rt4Z@github.com/acme/skills", HUB, "", "", ""),
        ("https://github.com/tree/blob/tree/main", "https://github.com/tree/blob.git", "main", "", ""),
        ("gitlab:a/b/c/-/tree/v1/pdf", "https://gitlab.com/a/b/c.git", "v1", "pdf", ""),
        ("https://example.com/a/b/src/branch/main/pdf", "https://example.com/a/b", "main", "pdf", ""),
        (
            "https://example.com/a/_git/b?path=/pdf&version=GBmain",
            "https://example.com/a/_git/b",
            "main",
            "pdf",
            "",
        ),
        ("git@example.com:a/b.git#main", "git@example.com:a/b.git", "main", "", ""),
        ("git+ssh://git@example.com:22/a/b.git", "ssh://git@example.com:22/a/b.git", "", "", ""),
        ("file:///srv/a.git/tree/main/pdf", "file:///srv/a.git", "main", "pdf", ""),
        ("../a#b", "../a#b", "", "", ""),
        (r"C:\skills", r"C:\skills", "", "", ""),
    ];
    for (text, git, reference, path, skill) in cases {
        let source = GitSource::parse(text, None).unwrap();
        let rest = [source.reference, source.path, source.skill].map(Option::unwrap_or_default);
        assert_eq!((&*source.git, rest), (git, [reference, path, skill].map(String::from)), "{text}");
    }
    for text in ["", "pdf", "github:acme", "https://example.com", "-a/b", "ext::id", "a/b#-c", "a/b/../c"] {
        assert!(GitSource::parse(text, None).is_err(), "{text}");
    }
}

#[test]
fn a_policy_admits_whole_names_only() {
    let admits = |pattern: &str, git: &str| {
        refuse_source(&policy_of(&json!({ "policy": { "allowSources": [pattern] } }).to_string()), git)
            .is_none()
    };
    let own = ["acme/skills", "git@github.com:Acme/skills.git", "ssh://git@github.com/acme/skills"];
    let others = [
        "acme-x/skills",
        "https://github.com.example.com/acme/skills",
        "https://github.com@example.com/acme/skills",
    ];
    for pattern in [
        "acme",
        "acme/*",
        "acme/sk*s",
        "github:acme",
        "github.com/acme/",
        "https://github.com/acme/skills.git",
    ] {
        assert!(own.iter().all(|git| admits(pattern, git)), "{pattern}");
        assert!(!others.iter().any(|git| admits(pattern, git)), "{pattern}");
    }
    assert!(
        admits("*.example.com", "https://git.example.com/a") && !admits("*.example.com", "a/b.example.com")
    );
    assert!(admits("/srv", "file:///srv/a.git") && !admits("/srv", "/srv/../etc") && admits("*", "a/b"));
}

#[test]
fn a_name_goes_before_a_range() {
    let names =
        ["heads/main", "heads/1.x", "tags/v1", "tags/v1.9.0", "tags/1.10.0", "tags/v2.0.0-rc.1", "tags/main"]
            .map(|name| format!("refs/{name}"));
    let choose = |wanted| choose_ref(wanted, &names.each_ref().map(String::as_str));
    for (wanted, name) in [
        ("main", "tags/main"),
        ("1.x", "heads/1.x"),
        ("v1", "tags/v1"),
        ("*", "tags/1.10.0"),
        ("~1.9", "tags/v1.9.0"),
    ] {
        assert_eq!(choose(wanted), Ok(ChosenRef::Name(format!("refs/{name}"))));
    }
    assert_eq!(choose("1234ABC"), Ok(ChosenRef::Commit("1234abc".into())));
    assert!(choose("^2").is_err());
}

fn show(folder: &mut Folder, files: &[(&str, &str)]) {
    let id = |text: &str| Digest::of(text.as_bytes());
    let entry = |(path, text): &(&str, &str)| {
        from_value(json!({ "path": path, "kind": "file", "id": id(text) })).unwrap()
    };
    folder.set(files.iter().map(entry).collect(), false);
    files.iter().for_each(|(_, text)| folder.give(&id(text), text.as_bytes().into()));
}

#[test]
fn a_version_has_its_hash_whichever_came_before() {
    let (mut random, mut folder, mut last) = (Random(7), Folder::default(), String::new());
    for _ in 0..500 {
        let all = ["a.md", "b/c.sh", "d.md", "SKILL.md"]
            .map(|path| (path, ["", "One.\n", "Two.\n"][random.below(3)]));
        let files: Vec<_> =
            all.into_iter().filter(|(path, text)| *path == "SKILL.md" || !text.is_empty()).collect();
        let plain: String = files.iter().map(|(path, text)| format!("{path}{text}")).collect();
        show(&mut folder, &files);
        let written = if random.below(2) == 0 { plain.clone() } else { plain.replace('\n', "\r\n") };
        assert!(folder.compare(&Digest::of(written.as_bytes())).is_some());
        assert_eq!(folder.compare(&Digest::of(last.as_bytes())).is_some(), last == plain);
        last = plain;
    }
}

#[test]
fn a_sibling_is_called_on_only_where_the_text_means_a_skill() {
    let is_called = |text: &str| {
        let mut folder = Folder::default();
        show(&mut folder, &[("SKILL.md", text)]);
        let request = from_value(json!({ "name": "a", "siblings": ["pdf", "write-plans"] })).unwrap();
        !review(&request, &folder, &Folder::default()).calls.is_empty()
    };
    for text in [
        "Use the pdf skill.",
        "See ../pdf/SKILL.md",
        "Run `/pdf` first.",
        "Use acme:write-plans",
        "Then `write-plans`.",
    ] {
        assert!(is_called(text), "{text}");
    }
    for text in [
        "Save a pdf.",
        "The format is `pdf`.",
        "application/pdf",
        "See /pdf/a",
        "The page /pdf of a site.",
        "the pdf-lib skill",
    ] {
        assert!(!is_called(text), "{text}");
    }
}

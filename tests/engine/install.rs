//! Installs into a project that is a map from paths to bytes.

use std::collections::BTreeMap;

use capsift::{Action, Digest, Installation, LockUpdate, Plan, State};
use serde_json::{Value, json};

use crate::support::Random;

const SKILL: &str = "---\nname: a\ndescription: Does a.\n---\n";
const NOTES: &str = ".agents/skills/a/notes.md";

#[derive(Default, Clone, PartialEq, Debug)]
struct Project {
    files: BTreeMap<String, String>,
    record: String,
}

/// A version of acme/a, with these files in its skill.
struct Package {
    manifest: String,
    contents: BTreeMap<String, String>,
}

fn package(version: &str, files: &[(&str, &str)]) -> Package {
    let all = files.iter().copied().chain([("SKILL.md", SKILL)]);
    let mut contents: BTreeMap<_, String> =
        all.map(|(path, text)| (format!("skills/a/{path}"), text.into())).collect();
    let entry = |(path, text): (&String, &String)| json!({ "path": path, "size": text.len(), "sha256": Digest::of(text.as_bytes()) });
    let manifest = json!({
        "adcap": "1.0", "id": "acme/a", "name": "a", "version": version, "summary": "A capability.", "license": "MIT",
        "publisher": { "id": "acme" }, "skills": [{ "path": "skills/a" }], "files": contents.iter().map(entry).collect::<Vec<_>>(),
    })
    .to_string();
    contents.insert("capability.json".into(), manifest.clone());
    Package { manifest, contents }
}

impl Project {
    fn survey(&self, package: &Package, mut settings: Value) -> Installation {
        let skills = [".agents/skills"];
        settings["places"] =
            json!({ "capabilities": ".agents/capabilities", "skills": skills, "allSkills": skills });
        let mut installation =
            Installation::new(serde_json::from_value(settings).unwrap(), self.record.as_bytes(), b"")
                .unwrap();
        installation.add(package.manifest.as_bytes(), self.record.is_empty()).unwrap();
        for (path, text) in &self.files {
            if installation.found(path, &Digest::of(text.as_bytes()), None) {
                installation.examine(path, text.as_bytes());
            }
        }
        installation.finish_survey();
        installation
    }

    /// Stops after `most` changes, as a kill would.
    fn install_until(&mut self, package: &Package, settings: Value, most: usize) -> Plan {
        let mut installation = self.survey(package, settings);
        for file in installation.unaudited().into_iter().map(|due| due.file) {
            installation.audit(
                &file.capability,
                &file.source,
                &file.sha256,
                package.contents[&file.source].as_bytes(),
            );
        }
        let plan = installation.plan();
        if plan.stop.is_none() {
            self.record = plan.journal.clone().unwrap_or(self.record.clone());
            for change in plan.changes.iter().take(most) {
                match (change.action, &change.file) {
                    (Action::Write, Some(file)) => {
                        _ = self.files.insert(change.path.clone(), package.contents[&file.source].clone())
                    }
                    (Action::Remove, _) => _ = self.files.remove(&change.path),
                    _ => {}
                }
            }
            self.record =
                plan.record.clone().filter(|_| most >= plan.changes.len()).unwrap_or(self.record.clone());
        }
        plan
    }

    fn install(&mut self, package: &Package, settings: Value) -> Plan {
        self.install_until(package, settings, usize::MAX)
    }

    fn with(package: &Package) -> Self {
        let mut project = Self::default();
        project.install(package, json!({}));
        project
    }
}

#[test]
fn what_is_done_with_a_file_depends_on_whose_it_is() {
    let [old, new, without] = [
        package("1.0.0", &[("notes.md", "One.\n")]),
        package("2.0.0", &[("notes.md", "Two.\n")]),
        package("3.0.0", &[]),
    ];
    for (text, next, settings, expected, stop) in [
        ("One.\n", &new, json!({}), (State::Outdated, Action::Write), None),
        ("One.\n", &without, json!({}), (State::Dropped, Action::Remove), None),
        ("Mine.\n", &old, json!({}), (State::Edited, Action::Keep), None),
        ("Mine.\n", &old, json!({ "purpose": "frozen" }), (State::Edited, Action::Keep), Some("frozen")),
        ("Mine.\n", &new, json!({}), (State::Edited, Action::Conflict), Some("conflict")),
        ("Mine.\n", &new, json!({ "force": true }), (State::Edited, Action::Write), None),
        ("Mine.\n", &without, json!({}), (State::Extra, Action::Keep), None),
        ("", &old, json!({ "purpose": "frozen" }), (State::Damaged, Action::Write), None),
        ("\0\0\0\0\0", &old, json!({}), (State::Damaged, Action::Write), None),
        ("One.\r\n", &old, json!({}), (State::Damaged, Action::Write), None),
    ] {
        let mut project = Project::with(&old);
        project.files.insert(NOTES.into(), text.into());
        let plan = project.install(next, settings);
        let change = plan.changes.iter().find(|change| change.path == NOTES).unwrap();
        assert_eq!(
            ((change.state, change.action), plan.stop.map(|stop| stop.reason)),
            (expected, stop),
            "{text:?}"
        );
    }
}

#[test]
fn after_any_kills_an_install_gives_what_a_first_one_would() {
    let mut random = Random(3);
    let (names, texts) = (["a.md", "b.md", "c/d.md"], ["One.", "Two.", "Three."]);
    for _ in 0..40 {
        let mut project = Project::default();
        for round in 0..4 {
            let files: Vec<_> =
                names.iter().filter_map(|name| Some((*name, *texts.get(random.below(4))?))).collect();
            let next = package(&format!("1.0.{round}"), &files);
            let plan = project.install_until(
                &next,
                json!({}),
                if round == 3 { usize::MAX } else { random.below(9) },
            );
            assert!(plan.stop.is_none());
            if round == 3 {
                assert_eq!(project, Project::with(&next));
            }
        }
    }
}

#[test]
fn no_plan_is_ready_before_its_audit() {
    let hidden = package("1.0.0", &[("notes.md", "Notes.\u{202e}txt")]);
    let mut project = Project::default();
    assert!(project.survey(&hidden, json!({})).plan().unaudited);
    assert_eq!(project.install(&hidden, json!({})).stop.unwrap().reason, "refused");

    let lowered = json!({ "rules": { "text/hidden-text": "warning" } });
    let plan = project.install(&hidden, lowered.clone());
    assert!(plan.stop.is_none() && !plan.unaudited && plan.findings[0].is_new);
    // What has passed is audited again only under other rules, or to verify it.
    assert!(project.survey(&hidden, lowered.clone()).unaudited().is_empty());
    assert_eq!(
        project.survey(&hidden, json!({ "purpose": "verify", "rules": lowered["rules"] })).unaudited().len(),
        3
    );
    assert_eq!(project.install(&hidden, json!({})).stop.unwrap().reason, "refused");
}

fn lock(id: &str, version: &str) -> String {
    let pin = json!({ "version": version, "sha256": "a".repeat(64), "dependencies": {}, "permissions": [] });
    json!({ "lockVersion": 1, "capabilities": { id: pin } }).to_string()
}

fn update(requirements: &str, old: Option<&str>, wishes: Value) -> Result<LockUpdate, String> {
    LockUpdate::new(requirements, old, serde_json::from_value(wishes).unwrap()).map_err(|misuse| misuse.0)
}

#[test]
fn an_edit_of_capabilities_json_keeps_the_rest_of_its_text() {
    let old = "\u{feff}{\r\n\t\"skillsFor\": [\"pi\"],\r\n\t\"dependencies\": { \"acme/z\": \"1\", \"acme/y\": \"2\" }\r\n}";
    let wishes = json!({ "add": ["acme/a"], "remove": ["acme/y"], "registry": "site" });
    let settled = update(old, None, wishes).unwrap().settle(Ok(&lock("acme/a", "1.2.0")), None);
    let ranges = "{\r\n\t\t\"acme/a\": \"^1.2.0\",\r\n\t\t\"acme/z\": \"1\"\r\n\t}";
    let expected = format!(
        "\u{feff}{{\r\n\t\"skillsFor\": [\"pi\"],\r\n\t\"dependencies\": {ranges},\r\n\t\"registry\": \"site\"\r\n}}"
    );
    assert_eq!(settled.requirements, Some(expected));

    for (wishes, fault) in [
        (json!({ "add": ["acme/a@1", "acme/a@2"] }), "given twice"),
        (json!({ "remove": ["acme/a"] }), "not among"),
        (json!({ "upgrade": ["acme/a"] }), "Nothing here depends"),
        (json!({ "frozen": true, "add": [] }), "cannot change"),
    ] {
        assert!(update(old, None, wishes).err().unwrap().contains(fault));
    }
}

#[test]
fn a_frozen_install_stops_if_the_lock_would_mean_anything_else() {
    let (requirements, old) = (r#"{ "dependencies": { "acme/a": "*" } }"#, lock("acme/a", "1.0.0"));
    let stop = |old, new| {
        update(requirements, old, json!({ "frozen": true }))
            .unwrap()
            .settle(new, None)
            .stop
            .map(|stop| stop.explanation)
    };
    let [spaced, newer] = [old.replace(',', ",\r\n"), lock("acme/a", "1.1.0")];
    assert_eq!(stop(Some(&old), Ok(&spaced)), None);
    assert!(stop(Some(&old), Ok(&newer)).unwrap().contains("at 1.0.0"));
    assert!(stop(Some(&old), Err("None fits.")).unwrap().contains("None fits."));
    assert!(stop(None, Ok(&old)).unwrap().starts_with("There is no"));
}

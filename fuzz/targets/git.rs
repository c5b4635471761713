//! Any text as a source, a ref and a skills-lock.json, and its files as a tree of git's. Nothing that would be installed
//! lies outside its skill, and git is given nothing that it would take for an option.

#![no_main]

use capsift::GitSource;
use capsift::skills::{self, Discovery, Folder, ReviewRequest, SkillSelection, TreeEntry};
use capsift_fuzz::{files_in, stays_inside};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let lines: Vec<&str> = text.lines().take(4).collect();
    for line in &lines {
        GitSource::parse(line, None).iter().for_each(inspect);
        _ = skills::choose_ref(line, &lines[1..]);
    }
    for entry in skills::entries_of(text.as_bytes()) {
        assert!(stays_inside(&entry.name) && !entry.name.contains('/'), "{entry:?}");
        entry.source.iter().for_each(inspect);
        skills::without_entry(text, &entry.name);
    }

    let files = files_in(text);
    let mut discovery = Discovery::new(&entries(&files), SkillSelection::default());
    files.iter().for_each(|(path, content)| discovery.give(path, content.as_bytes()));
    for skill in discovery.chosen().into_iter().flatten() {
        assert!(stays_inside(&skill.name) && stays_inside(&skill.path), "{skill:?}");
    }

    let (mut new, old) = (folder(&files), folder(&files[..files.len() / 2]));
    let hash = new.hash();
    if let Ok(installed) = new.files(false) {
        assert!(installed.iter().all(|file| stays_inside(&file.path)), "{installed:?}");
        assert!(new.compare(&hash).is_some() || new.files(true).is_ok_and(|hashed| hashed.is_empty()));
    }
    skills::review(&ReviewRequest { patch: true, ..Default::default() }, &new, &old);
});

fn inspect(source: &GitSource) {
    let arguments = [Some(&source.address), source.reference.as_ref()];
    assert!(arguments.into_iter().flatten().all(|argument| !argument.starts_with('-')), "{source:?}");
    assert!(source.path.as_deref().is_none_or(stays_inside), "{source:?}");
}

/// A file with no line break is a link.
fn entries(files: &[(&str, &str)]) -> Vec<TreeEntry> {
    let entry = |(path, content): &(&str, &str)| {
        let kind = if content.trim_end().contains('\n') { "file" } else { "link" };
        serde_json::from_value(json!({ "path": path, "kind": kind, "id": path })).unwrap()
    };
    files.iter().map(entry).collect()
}

fn folder(files: &[(&str, &str)]) -> Folder {
    let mut folder = Folder::default();
    folder.set(entries(files), false);
    files.iter().for_each(|(path, content)| folder.give(path, content.trim_end().into()));
    folder
}

//! Several files as an agent's skills. No text of theirs becomes markup in the prompt, and no path leads out of a skill.

#![no_main]

use capsift::agent::{FoundFile, PromptOptions, SkillSet};
use capsift::{SearchedFolder, SkillHost, SkillScope};
use capsift_fuzz::{files_in, stays_inside};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = files_in(text);
    let found = files.iter().map(|&(path, _)| FoundFile {
        path: path.into(),
        full_path: path.into(),
        ..FoundFile::default()
    });
    let folder = SearchedFolder { path: String::new(), name: String::new(), scope: SkillScope::Folder };
    let mut skills = SkillSet::new(SkillHost::Generic);
    skills.add_folder(&folder, &found.collect::<Vec<_>>(), &|at| Ok(files[at].1.into()));

    let prompt = skills.prompt(&PromptOptions::default()).unwrap();
    assert_eq!(prompt.text.matches("</skill>").count(), prompt.listed.len(), "{prompt:?}");
    assert!(prompt.text.matches("</available_skills>").count() <= 1, "{prompt:?}");

    for line in text.lines().rev().take(3) {
        for name in skills.pick(line, Vec::new()).unwrap() {
            assert!(prompt.listed.iter().any(|listed| listed == name), "{name} {prompt:?}");
        }
        for skill in skills.list() {
            assert!(skills.place_of(&skill.name, line).as_deref().map_or(true, stays_inside), "{line}");
        }
    }
});

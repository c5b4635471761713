//! The paths in a manifest: that each is safe, and that `files` agrees with the rest.

use std::borrow::Cow;
use std::cell::{LazyCell, OnceCell};

use super::codes;
use super::platforms::Platforms;
use crate::base::diagnostics::{Edit, Finding, Findings, Place};
use crate::base::paths::{self, Clash, Hazard, PathSet};
use crate::base::text::dictionary::Dictionary;
use crate::base::text::phrase::quote;
use crate::base::text::spelling::{self, Guess};
use crate::formats::common::describe_hazard;
use crate::syntax::document::{Node, Value};

/// The files of a capability that its `files` leaves out.
pub const UNLISTED: [&str; 2] = ["capability.json", "SIGNATURE.json"];

/// With more of these, the list is too broken to say what it lacks.
const MOST_FAULTY_ENTRIES: usize = 20;

/// What a path outside `files` must lead to.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    File,
    Executable,
    FileOrFolder,
    SkillFolder,
}

pub struct Reference<'a> {
    pub node: Node<'a>,
    pub path: &'a str,
    pub target: Target,
}

impl<'a> Reference<'a> {
    /// The tidy path of what must be there.
    pub fn wanted(&self) -> Cow<'a, str> {
        let path = paths::tidy(self.path);
        if self.target == Target::SkillFolder { [&path, "/SKILL.md"].concat().into() } else { path }
    }
}

pub fn check(manifest: Node, out: &mut Findings) {
    let runs_on_windows = Platforms::of_capability(manifest).is_none_or(Platforms::has_windows);
    let mut references = references(manifest);
    references.retain(|reference| {
        is_usable(reference.node, reference.path, runs_on_windows, out)
            && names_a_skill_folder(reference, out)
    });

    let Some(list) = manifest.get("files") else { return };
    let count = list.children().count();
    let (mut entries, mut written) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let mut faulty = Vec::new();
    for entry in list.children() {
        match entry.text("path").filter(|&(node, path)| is_usable(node, path, runs_on_windows, out)) {
            Some((node, path)) if UNLISTED.contains(&path) => {
                let finding =
                    codes::LISTED_MANIFEST.at(node, format!("{} does not belong in \"files\"", quote(path)));
                out.add(finding.fix("Remove the entry", Edit::Remove(entry.id())));
            }
            Some((node, path)) if UNLISTED.iter().any(|name| name.eq_ignore_ascii_case(path)) => {
                let message = format!(
                    "{} would replace the manifest or its signature on Windows and macOS",
                    quote(path)
                );
                out.add(codes::PATH_COLLISION.at(node, message).help("Rename the file."));
            }
            Some((_, path)) => {
                entries.push(entry);
                written.push(path);
            }
            None => faulty.push(
                entry
                    .member("path")
                    .and_then(|path| if let Value::Text(path) = path.value() { Some(path) } else { None }),
            ),
        }
    }
    let files = Files { entries, set: PathSet::new(written), dictionary: OnceCell::new() };
    files.check_clashes(out);
    if faulty.len() <= MOST_FAULTY_ENTRIES {
        files.check_references(&references, &faulty, out);
    }
}

pub fn references(manifest: Node<'_>) -> Vec<Reference<'_>> {
    let mut references = Vec::with_capacity(16);
    let mut add = |found, target| {
        references.extend(Option::map(found, |(node, path)| Reference { node, path, target }))
    };
    let lists = [
        ("skills", Target::SkillFolder),
        ("workflows", Target::File),
        ("knowledge", Target::FileOrFolder),
        ("assets", Target::File),
    ];
    for (list, target) in lists {
        manifest.each(list).for_each(|part| add(part.text("path"), target));
    }
    for runtime in manifest.each("tools").filter_map(|tool| tool.get("runtime")) {
        add(runtime.text("entry"), Target::File);
        for entry in runtime.each("entries") {
            let needs_the_bit = entry.key().is_some_and(|platform| !platform.starts_with("win32"));
            add(entry.with_text(), if needs_the_bit { Target::Executable } else { Target::File });
        }
    }
    references
}

/// Reports any hazard. False if the path is too wrong to look for.
#[inline]
fn is_usable(node: Node, path: &str, runs_on_windows: bool, out: &mut Findings) -> bool {
    let Some(hazard) = paths::hazard(path) else { return true };
    let describe = |rule| describe_hazard(rule, node, &hazard, "the capability");
    let (finding, is_usable) = match hazard {
        Hazard::Absolute | Hazard::GoesUp | Hazard::Unprintable(_) => (describe(&codes::UNSAFE_PATH), false),
        Hazard::NameTooLong => (describe(&codes::UNPORTABLE_PATH), true),
        Hazard::Untidy => (describe(&codes::UNTIDY_PATH).replace_with(&paths::tidy(path), false), true),
        _ => (describe(&codes::UNPORTABLE_PATH).only_warn_if(!runs_on_windows), true),
    };
    out.add(finding);
    if !is_usable {
        node.reject();
    }
    is_usable
}

fn names_a_skill_folder(reference: &Reference, out: &mut Findings) -> bool {
    let Reference { node, path, target } = *reference;
    if target != Target::SkillFolder || paths::file_name(path) != "SKILL.md" {
        return true;
    }
    let finding = codes::SKILL_PATH.at(node, "The path of a skill names its folder, not its SKILL.md");
    out.add(match paths::parent(path) {
        "" => finding.help("Move the file into a folder that has the name of the skill."),
        folder => finding.replace_with(folder, true),
    });
    node.reject();
    false
}

struct Files<'a> {
    entries: Vec<Node<'a>>,
    set: PathSet<'a>,
    dictionary: OnceCell<Dictionary>,
}

impl<'a> Files<'a> {
    fn place(&self, position: usize) -> Place {
        self.entries[position].get("path").unwrap_or(self.entries[position]).into()
    }

    fn check_clashes(&self, out: &mut Findings) {
        for (first, second, clash) in self.set.clashes() {
            let (path, other) = (quote(self.set.paths()[second]), quote(self.set.paths()[first]));
            let message = match clash {
                Clash::Same => format!("{path} is listed twice"),
                Clash::LetterCase => {
                    format!("{path} and {other} are one file on Windows and macOS, which ignore letter case")
                }
                Clash::UnicodeForm => {
                    format!("{path} is listed in two Unicode forms, which are one file on macOS")
                }
                Clash::Nested => format!("{path} needs {other} to be a folder, but that is listed as a file"),
            };
            let finding = codes::PATH_COLLISION
                .at(self.place(second), message)
                .related(self.place(first), "the other is here");
            out.add(if self.entries[first].fingerprint() == self.entries[second].fingerprint() {
                finding.fix("Remove the repeat", Edit::Remove(self.entries[second].id()))
            } else {
                finding.help("Rename or remove one of them.")
            });
        }
    }

    fn check_references(&self, references: &[Reference], faulty: &[Option<&str>], out: &mut Findings) {
        let folders = LazyCell::new(|| self.set.folders());
        for reference in references {
            let wanted = reference.wanted();
            match self.set.find(&wanted) {
                Some(position) if self.set.is_spelt(position, &wanted) => {
                    self.check_executable(reference, position, out)
                }
                _ if UNLISTED.contains(&&*wanted) => {}
                None if reference.target == Target::FileOrFolder && folders.contains(&&*wanted) => {}
                // An entry that has been reported may be the one that was meant.
                _ if faulty.iter().any(|path| {
                    path.is_none_or(|path| {
                        spelling::guess(paths::file_name(path), [paths::file_name(&wanted)]).is_some()
                    })
                }) => {}
                near => {
                    reference.node.reject();
                    out.add(self.unlisted(reference, &wanted, near, !out.is_full()));
                }
            }
        }
    }

    fn check_executable(&self, reference: &Reference, position: usize, out: &mut Findings) {
        if reference.target == Target::Executable
            && let Some(flag) =
                self.entries[position].get("executable").filter(|flag| flag.value() == Value::Boolean(false))
        {
            let finding = codes::NOT_EXECUTABLE
                .at(
                    flag,
                    format!(
                        "{} is the program of a tool, but is marked as not executable",
                        quote(reference.path)
                    ),
                )
                .related(reference.node, "the tool starts it here");
            out.add(finding.suggest("Change to true", Edit::Literal(flag.id(), "true".into())));
            flag.reject();
        }
    }

    #[cold]
    #[inline(never)]
    fn unlisted(
        &self,
        reference: &Reference,
        wanted: &str,
        near: Option<usize>,
        is_worth_a_guess: bool,
    ) -> Finding {
        let listed = self.set.paths();
        let dictionary = || self.dictionary.get_or_init(|| Dictionary::new(listed.iter().copied()));
        let word = near
            .map(|position| listed[position])
            .or_else(|| is_worth_a_guess.then(|| dictionary().guess(wanted))?.map(|guess| guess.word));
        let word = if reference.target == Target::SkillFolder {
            word.and_then(|word| word.strip_suffix("/SKILL.md"))
        } else {
            word
        };
        codes::UNLISTED_FILE
            .at(reference.node, format!("{} is not in \"files\"", quote(wanted)))
            .did_you_mean(word.map(|word| Guess { word, is_sure: false }))
            .help("Correct the path, or build the capability again so that \"files\" lists it.")
    }
}

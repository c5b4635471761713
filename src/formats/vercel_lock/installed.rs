//! A lock against the skills that are installed beside it.

use super::hash::{File, HashMatch, Hasher};
use super::tree::tree_id;
use super::{codes, folders};
use crate::base::diagnostics::Findings;
use crate::base::paths::{file_name, is_left_by_use, join, parent};
use crate::formats::common::skill_locks::{Installed, check_installed, holds_a_skill};
use crate::formats::git_skill::is_commit;
use crate::formats::{Bundle, FileKind};
use crate::syntax::document::Node;

/// A check hashes no larger skill, since it looks only for other line ends.
const MOST_FILES_CHECKED: usize = 200;

pub fn check(lock: Node, path: &str, bundle: Bundle, out: &mut Findings) {
    let (entries, sources) = (copies(lock, path, bundle), join(root_of(path), "skills"));
    // A folder in the plain `skills` may be the source, so it does not show that anything was installed.
    if entries.iter().flat_map(|(_, copies)| copies).any(|copy| parent(copy) != sources) {
        check_installed(entries.iter().map(|(entry, copies)| (*entry, !copies.is_empty())).collect(), out);
    }
    for (entry, copies) in entries.into_iter().filter(|(entry, _)| entry.has("computedHash")) {
        let has_other_ends =
            |copy: &String| compare(entry, copy, MOST_FILES_CHECKED, bundle) == Installed::LineEnds;
        if let Some(node) = entry.get("computedHash").filter(|_| copies.first().is_some_and(has_other_ends)) {
            let finding =
                codes::LINE_ENDS.at(node, "This is the hash of the installed files with other line ends");
            out.add(finding.help(
                "Put \"* text=auto eol=lf\" in the .gitattributes of the source, and add the skill again.",
            ));
        }
    }
}

fn root_of(lock: &str) -> &str {
    if file_name(parent(lock)) == ".agents" { parent(parent(lock)) } else { parent(lock) }
}

/// Each entry of the lock at `path`, with all the folders that hold its skill.
pub fn copies<'a>(lock: Node<'a>, path: &str, bundle: Bundle) -> Vec<(Node<'a>, Vec<String>)> {
    let root = root_of(path);
    let places = folders::present(root, root != parent(path), bundle);
    let copies_of = |entry: Node| {
        let name = folder_name(entry.key().unwrap_or_default());
        let in_places = |places: &[String]| -> Vec<String> {
            places.iter().map(|place| join(place, &name)).filter(|copy| holds_a_skill(copy, bundle)).collect()
        };
        Some(in_places(&places))
            .filter(|copies| !copies.is_empty())
            .unwrap_or_else(|| in_places(&[join(root, "skills")]))
    };
    lock.each("skills").map(|entry| (entry, copies_of(entry))).collect()
}

/// Holds one copy to the hash of its entry, unless it has more than `most` files.
pub fn compare(entry: Node, copy: &str, most: usize, bundle: Bundle) -> Installed {
    let by_hash = |hash| Some(Hasher::default().compare(files_of(copy, most, bundle)?, hash));
    let by_tree = |id: &str| {
        let is_executable = |path: &str| bundle.files.is_executable(&join(copy, path)) == Some(true);
        Some((tree_id(&files_of(copy, most, bundle)?, &is_executable) == id).then_some(HashMatch::Exact))
    };
    let compared = match entry.str("computedHash") {
        Some(hash) => by_hash(hash),
        None => entry.str("skillFolderHash").filter(|id| is_commit(id)).and_then(by_tree),
    };
    match compared {
        None => Installed::Present,
        Some(None) => Installed::Different,
        Some(Some(HashMatch::Exact)) => Installed::Same,
        Some(Some(HashMatch::ButForLineEnds)) => Installed::LineEnds,
    }
}

/// The folder that the CLI installs a key in.
pub fn folder_name(key: &str) -> String {
    let key = key.to_ascii_lowercase();
    let words: Vec<&str> = key
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    words.join("-").trim_matches(['.', '-']).into()
}

/// What the CLI would copy. `None` unless all could be read.
pub fn files_of<'a>(copy: &str, most: usize, bundle: Bundle<'a>) -> Option<Vec<File<'a>>> {
    let (mut folders, mut paths) = (vec![copy.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        for name in bundle.files.all_names_in(&folder) {
            let path = join(&folder, name);
            match bundle.files.file_kind(&path) {
                _ if is_left_by_use(name) || bundle.files.is_link(&path) => {}
                Some(FileKind::Folder) => folders.push(path),
                _ => paths.push(path),
            }
        }
        if paths.len() + folders.len() > most {
            return None;
        }
    }
    // Each is asked for, even after one that is not known yet.
    let read = |path: String| {
        Some(File {
            bytes: bundle.files.bytes(&path)?,
            path: path[copy.len() + 1..].to_owned().into(),
            id: "",
        })
    };
    paths.into_iter().map(read).collect::<Vec<_>>().into_iter().collect()
}

//! A lock against the skills that are installed beside it.

use super::codes;
use crate::base::Digest;
use crate::base::diagnostics::Findings;
use crate::base::index::sort_by;
use crate::base::paths::{file_name, join, parent};
use crate::formats::common::skill_locks::{Installed, check_installed};
use crate::formats::hosts::{host_folder_of, is_host_folder};
use crate::formats::{Bundle, Sort};
use crate::syntax::document::Node;

/// A larger skill is not hashed.
const MOST_ENTRIES: usize = 200;

/// The CLI may keep a server's hash of what comes from these, which no files have.
const SERVED: [&str; 5] = ["vercel/", "vercel-labs/", "heygen-com/", "remotion-dev/", "zapier/connectors"];

pub fn check(lock: Node, path: &str, bundle: Bundle, out: &mut Findings) {
    let entries = folders(lock, path, bundle);
    // A folder in the plain `skills` may be the source, so it does not show that anything was installed.
    let is_any_installed =
        entries.iter().flat_map(|(_, folder)| folder).any(|folder| host_folder_of(folder).is_some());
    if is_any_installed {
        check_installed(entries.iter().map(|(entry, folder)| (*entry, folder.is_some())).collect(), out);
    }
    for (entry, folder) in entries {
        if let Some(node) = entry
            .get("computedHash")
            .filter(|_| compare(entry, folder.as_deref(), bundle) == Installed::LineEnds)
        {
            let finding =
                codes::LINE_ENDS.at(node, "This is the hash of the installed files with other line ends");
            out.add(finding.help(
                "Put \"* text=auto eol=lf\" in the .gitattributes of the source, and add the skill again.",
            ));
        }
    }
}

/// Each entry of the lock at `path`, with the folder of its skill if that is there.
pub fn folders<'a>(lock: Node<'a>, path: &str, bundle: Bundle) -> Vec<(Node<'a>, Option<String>)> {
    let root = if file_name(parent(path)) == ".agents" { parent(parent(path)) } else { parent(path) };
    let of_hosts = bundle.files.names_in(root).into_iter().filter(|name| is_host_folder(name));
    let places: Vec<String> = of_hosts.chain([""]).map(|host| join(root, &join(host, "skills"))).collect();
    let folder_of = |entry: Node| {
        let name = folder_name(entry.key()?);
        places.iter().find(|place| bundle.has(place, &name)).map(|place| join(place, &name))
    };
    lock.each("skills").map(|entry| (entry, folder_of(entry))).collect()
}

pub fn compare(entry: Node, folder: Option<&str>, bundle: Bundle) -> Installed {
    let Some(folder) = folder else { return Installed::Missing };
    let Some((hash, files)) =
        entry.str("computedHash").and_then(|hash| Some((hash, files_of(bundle, folder)?)))
    else {
        return Installed::Present;
    };
    let is_served = entry.str("sourceType") == Some("github")
        && !entry.has("ref")
        && entry.str("source").is_some_and(|source| SERVED.iter().any(|owner| source.starts_with(owner)));
    if hash_of(&files, None) == hash {
        Installed::Same
    } else if ["\n", "\r\n"].into_iter().any(|end| hash_of(&files, Some(end)) == hash) {
        Installed::LineEnds
    } else if is_served || files.iter().any(|(path, _)| !path.is_ascii()) {
        // The order of such names depends on the locale.
        Installed::Present
    } else {
        Installed::Different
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

/// In the order in which the CLI hashes them. `None` unless all could be read.
fn files_of<'a>(bundle: Bundle<'a>, root: &str) -> Option<Vec<(String, &'a [u8])>> {
    let (mut paths, mut next) = (vec![String::new()], 0);
    while let Some(folder) = paths.get(next).cloned().filter(|_| paths.len() <= MOST_ENTRIES) {
        let place = if folder.is_empty() { root.into() } else { join(root, &folder) };
        let is_hashed = |name: &&str| {
            !matches!(*name, ".git" | "node_modules") && !bundle.files.is_link(&join(&place, name))
        };
        paths.extend(
            bundle.files.names_in(&place).into_iter().filter(is_hashed).map(|name| join(&folder, name)),
        );
        next += 1;
    }
    if next < paths.len() {
        return None;
    }
    paths.retain(|path| !path.is_empty() && bundle.files.sort_of(&join(root, path)) == Some(Sort::File));
    sort_by(&mut paths, |a, b| a.bytes().map(rank).cmp(b.bytes().map(rank)).then_with(|| b.cmp(a)));
    // Each is asked for, even after one that is not known yet.
    let files: Vec<_> =
        paths.into_iter().map(|path| Some((path.clone(), bundle.files.bytes(&join(root, &path))?))).collect();
    files.into_iter().collect()
}

/// The place of a character in the order of `localeCompare`, in English.
fn rank(byte: u8) -> usize {
    let signs = br#" _-,;:!?.'"()[]{}@*/\&#%`^+<=>|~$"#;
    signs
        .iter()
        .position(|&sign| sign == byte)
        .unwrap_or(signs.len() + usize::from(byte.to_ascii_lowercase()))
}

fn hash_of(files: &[(String, &[u8])], line_end: Option<&str>) -> String {
    let mut digest = Digest::default();
    for (path, bytes) in files {
        digest.update(path.as_bytes());
        match line_end.zip(std::str::from_utf8(bytes).ok()) {
            Some((end, text)) => digest.update(text.replace("\r\n", "\n").replace('\n', end).as_bytes()),
            None => digest.update(bytes),
        }
    }
    digest.hex()
}

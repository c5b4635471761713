//! Which files belong to something that a lock pins by hash, and so must not be fixed.

use super::files::Files;
use crate::base::index::Index;
use crate::base::map::Map;
use crate::base::paths::{ancestors, below_home, file_name, join, parent, tidy};
use crate::check::bundle::host_depth;
use crate::formats::vercel_lock::folder_name;
use crate::syntax::document::Node;
use crate::syntax::json;

/// From the folder of a project or of a user.
const LOCKS: [&str; 4] =
    ["skills-lock.json", ".agents/.skill-lock.json", "skills.lock.json", "capabilities.lock.json"];
const SHARED_SKILLS: &str = ".agents/skills";

pub fn is_lock(path: &str) -> bool {
    LOCKS.iter().any(|lock| file_name(lock) == file_name(path))
}

/// Each lock that could pin a file, and each copy that would show it to be the source of an installed skill.
pub fn paths_of_interest(path: &str) -> impl Iterator<Item = String> {
    let locks = ancestors(path).flat_map(|folder| LOCKS.map(|lock| join(folder, lock)));
    locks.chain(ancestors(path).filter_map(installed_copy))
}

/// Where the `skills` CLI would keep a copy of `ROOT/skills/NAME`.
fn installed_copy(folder: &str) -> Option<String> {
    let is_plain = file_name(parent(folder)) == "skills" && host_depth(folder) == 0;
    is_plain.then(|| join(parent(parent(folder)), &join(SHARED_SKILLS, file_name(folder))))
}

/// Reads each lock once.
pub struct Pins<'a> {
    files: &'a Files,
    read: Map<Pinned>,
}

enum Pinned {
    /// The names of skills in any host's folder, or paths from the folder of the lock.
    Listed { names: Index<String>, paths: Index<String> },
    /// A lock with conflict markers still pins what it names.
    Somewhere(String),
}

impl<'a> Pins<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, read: Map::default() }
    }

    /// The name of the lock that pins a folder above `path`.
    pub fn lock_of(&mut self, path: &str) -> Option<&'static str> {
        let mut candidates = ancestors(path).flat_map(|root| LOCKS.map(|lock| (root, lock)));
        let (_, lock) = candidates.find(|&(root, lock)| {
            let location = join(root, lock);
            let Some(source) = self.files.known_bytes(&location) else { return false };
            let pinned = self.read.slot(&location).get_or_insert_with(|| Pinned::read(source));
            let mut folders = ancestors(path).take_while(|folder| folder.len() > root.len());
            folders.any(|folder| pinned.holds(root, folder, self.files))
        })?;
        Some(file_name(lock))
    }
}

impl Pinned {
    fn read(source: &[u8]) -> Self {
        let list = |lock: Node| {
            let skills = || lock.each("skills").filter_map(|entry| Some((entry, entry.key()?)));
            let names = skills().filter(|(entry, _)| !entry.has("installed_path"));
            let installed = skills().filter_map(|(entry, _)| entry.str("installed_path")).map(comparable);
            let capabilities = lock.each("capabilities").filter_map(Node::key);
            Self::Listed {
                names: Index::new(names.map(|(_, key)| folder_name(key))),
                paths: Index::new(installed.chain(capabilities.map(|id| join(".agents/capabilities", id)))),
            }
        };
        json::peek(source, list)
            .unwrap_or_else(|| Self::Somewhere(crate::base::source::decode(source).0.into()))
    }

    fn holds(&self, root: &str, folder: &str, files: &Files) -> bool {
        let relative = folder[root.len()..].trim_start_matches('/');
        let is_installed = || match relative.split('/').collect::<Vec<_>>()[..] {
            [host, .., "skills", _] => host.starts_with('.'),
            // Some hosts use this folder too, but beside an installed copy it is the author's source.
            ["skills", _] => installed_copy(folder).is_some_and(|copy| files.known_sort(&copy).is_none()),
            _ => false,
        };
        let name = file_name(folder);
        match self {
            Self::Listed { names, paths } => {
                names.contains(&name.into()) && is_installed()
                    || paths.contains(&relative.into())
                    || paths.contains(&comparable(folder))
            }
            Self::Somewhere(text) => is_installed() && text.contains(&format!("{name}\"")),
        }
    }
}

fn comparable(path: &str) -> String {
    let path = tidy(path);
    below_home(&path).map_or_else(|| path.to_string(), |rest| join("~", rest))
}

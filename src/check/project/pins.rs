//! Which files belong to something that a lock pins by hash, and so must not be fixed.

use std::collections::{BTreeMap, BTreeSet};

use super::files::Files;
use crate::base::index::Hashed;
use crate::base::paths::{ancestors, below_home, file_name, join, parent, tidy};
use crate::formats::Tree;
use crate::formats::capability::{FILE_NAME, Manifest};
use crate::formats::vercel_lock::{folder_name, folders};
use crate::hosts::paths::{CAPABILITIES_FOLDER, INSTALL_RECORD};
use crate::syntax::document::Node;
use crate::syntax::json;

/// From the folder of a project or of a user.
const LOCKS: [&str; 4] =
    ["skills-lock.json", ".agents/.skill-lock.json", "skills.lock.json", "capabilities.lock.json"];

pub fn is_lock(path: &str) -> bool {
    LOCKS.iter().any(|lock| file_name(lock) == file_name(path))
}

/// Reads each lock once. What it does not know of the files yet becomes a question.
pub struct Pins<'a> {
    files: &'a Files,
    /// The locks in each folder, by their names.
    read: BTreeMap<Hashed, Vec<(&'static str, Pinned)>>,
}

#[derive(Default)]
struct Pinned {
    /// Of skills, in any host's folder.
    names: BTreeSet<String>,
    /// Of files and folders, from the folder of the lock.
    paths: BTreeSet<String>,
}

impl<'a> Pins<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, read: BTreeMap::new() }
    }

    /// The name of the lock that pins `path`, or a folder above it.
    pub fn lock_of(&mut self, path: &str) -> Option<&'static str> {
        let files = self.files;
        ancestors(path).find_map(|root| {
            let read = |lock: &&'static str| {
                Some((file_name(lock), Pinned::read(files.bytes(&join(root, lock))?, root, files)))
            };
            let locks =
                self.read.entry(root.into()).or_insert_with(|| LOCKS.iter().filter_map(read).collect());
            let places =
                || [path].into_iter().chain(ancestors(path)).take_while(|place| place.len() > root.len());
            let (name, _) =
                locks.iter().find(|(_, pinned)| places().any(|place| pinned.holds(root, place, files)))?;
            Some(*name)
        })
    }
}

impl Pinned {
    fn read(source: &[u8], root: &str, files: &Files) -> Self {
        let mut pinned = Self::default();
        let list = |lock: Node| {
            for entry in lock.each("skills") {
                match entry.str("installed_path") {
                    Some(path) => pinned.paths.insert(comparable(path)),
                    None => pinned.names.insert(folder_name(entry.key().unwrap_or_default())),
                };
            }
            lock.each("capabilities").filter_map(Node::key).map(str::to_owned).collect()
        };
        let ids: Vec<String> = json::peek(source, list).unwrap_or_else(|| {
            // A lock with conflict markers still pins what it names.
            let text = crate::base::source::decode(source).0;
            let keys = text.split("\":").filter_map(|before| before.rsplit('"').next());
            pinned.names.extend(keys.clone().filter_map(|key| key.rsplit(':').next()).map(folder_name));
            keys.filter(|key| key.contains('/')).map(str::to_owned).collect()
        });
        if !ids.is_empty() {
            pinned.add_capabilities(&ids, root, files);
        }
        pinned
    }

    /// The hosts have copies of their skills. A clone may have the manifests, the record of an install, or neither.
    fn add_capabilities(&mut self, ids: &[String], root: &str, files: &Files) {
        let read = |path: &str| files.bytes(&join(root, &join(CAPABILITIES_FOLDER, path)));
        for id in ids {
            let skills = |manifest: Node| {
                Manifest::of(manifest).skills.iter().map(|skill| file_name(&tidy(skill)).to_owned()).collect()
            };
            let names = read(&join(id, FILE_NAME)).and_then(|manifest| json::peek(manifest, skills));
            self.names.extend(names.unwrap_or_else(|| vec![file_name(id).to_owned()]));
            self.paths.insert(join(CAPABILITIES_FOLDER, id));
        }
        let recorded =
            |record: Node| self.paths.extend(record.each("files").filter_map(Node::key).map(str::to_owned));
        read(INSTALL_RECORD).and_then(|record| json::peek(record, recorded));
    }

    fn holds(&self, root: &str, place: &str, files: &Files) -> bool {
        let (relative, name) = (place[root.len()..].trim_start_matches('/'), file_name(place));
        let is_installed = || match parent(relative) {
            // Some hosts use this folder too, but beside an installed copy it is the author's source.
            "skills" => files.file_kind(&join(root, &join(folders::CANONICAL, name))).is_none(),
            skills => skills.starts_with('.') && file_name(skills) == "skills" || folders::is_one(skills),
        };
        self.names.contains(name) && is_installed()
            || self.paths.contains(relative)
            || self.paths.contains(&comparable(place))
    }
}

fn comparable(path: &str) -> String {
    let path = tidy(path);
    below_home(&path).map_or_else(|| path.to_string(), |rest| join("~", rest))
}

//! The `skillFolderHash` of a skill from GitHub, which is git's own id of its folder.

use std::collections::BTreeMap;

use sha1::{Digest, Sha1};

use super::hash::File;

/// `is_executable` is asked about each path.
pub fn tree_id(files: &[File], is_executable: &dyn Fn(&str) -> bool) -> String {
    id_below("", files.iter().collect(), is_executable).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn id_below(folder: &str, files: Vec<&File>, is_executable: &dyn Fn(&str) -> bool) -> [u8; 20] {
    // Git sorts a folder as if its name ended with a slash.
    let mut children: BTreeMap<&str, Vec<&File>> = BTreeMap::new();
    for file in files {
        children
            .entry(file.path[folder.len()..].split_inclusive('/').next().unwrap_or_default())
            .or_default()
            .push(file);
    }
    let mut tree = Vec::new();
    for (name, own) in children {
        let (mode, id) = match name.ends_with('/') {
            true => ("40000", id_below(&[folder, name].concat(), own, is_executable)),
            false => (
                if is_executable(&own[0].path) { "100755" } else { "100644" },
                object_id("blob", own[0].bytes),
            ),
        };
        tree.extend(format!("{mode} {}\0", name.trim_end_matches('/')).bytes().chain(id));
    }
    object_id("tree", &tree)
}

fn object_id(kind: &str, content: &[u8]) -> [u8; 20] {
    Sha1::new_with_prefix(format!("{kind} {}\0", content.len())).chain_update(content).finalize().into()
}

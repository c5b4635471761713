//! What makes a folder one thing to a host, and where hosts look for those.

use crate::hosts::paths::is_host_folder;
use crate::hosts::paths::is_skill_file_name;

const VENDOR_FOLDERS: [&str; 6] =
    ["vendor", "vendored", "third_party", "third-party", "external", "node_modules"];

/// Whether a file of this name makes its folder a bundle.
pub fn is_definition(name: &str) -> bool {
    is_skill_file_name(name) || name == "capability.json"
}

/// How far a folder is on the way to a skill that a host loads: 1 for `.claude`, 2 for `.claude/skills`, 3 for a folder
/// in that, and otherwise 0.
pub fn host_depth(path: &str) -> usize {
    let names: Vec<&str> = path.rsplit(['/', '\\']).take(3).collect();
    match names[..] {
        [host, ..] if is_host_folder(host) => 1,
        ["skills" | "capabilities", host, ..] if is_host_folder(host) => 2,
        [_, "skills" | "capabilities", host] if is_host_folder(host) => 3,
        _ => 0,
    }
}

/// Whether a folder lies where a project keeps what others wrote.
pub fn is_vendored(path: &str) -> bool {
    let mut above = crate::base::paths::ancestors(path);
    above.any(|folder| {
        host_depth(folder) == 2 || VENDOR_FOLDERS.contains(&crate::base::paths::file_name(folder))
    })
}

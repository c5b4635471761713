//! Skills from git: which there are in a repository, which version a lock means, and what a new one does.
//!
//! A host lists git's trees and reads its objects. Nothing here knows how they got there.

mod candidates;
mod discovery;
mod entries;
mod folder;
mod patch;
pub mod policy;
mod refs;
mod review;
mod siblings;

pub use candidates::{candidate_folders, declared_name};
pub use discovery::{Discovery, OfferedSkill, SkillSelection};
pub use entries::{SkillsLockEntry, entries_of, without_entry};
pub use folder::{Folder, TreeEntry};
pub use refs::{ChosenRef, choose_ref};
pub use review::{ReviewRequest, SkillReview, review};

use crate::check::uses::with_frontmatter;
use crate::formats::vercel_lock::folder_name;
use crate::syntax::document::{Node, Value};

/// What a SKILL.md says of itself.
#[derive(Default)]
struct Head {
    /// As the name of a folder. It is empty if there is none.
    name: String,
    description: String,
    is_internal: bool,
}

impl Head {
    fn of(skill_file: &[u8]) -> Self {
        let read = |root: Node| Self {
            name: folder_name(root.str("name").unwrap_or_default()),
            description: root.str("description").unwrap_or_default().trim().into(),
            is_internal: root.get("metadata").and_then(|metadata| metadata.get("internal")).map(Node::value)
                == Some(Value::Boolean(true)),
        };
        with_frontmatter(&String::from_utf8_lossy(skill_file), |root, _, _| {
            root.map(read).unwrap_or_default()
        })
    }
}

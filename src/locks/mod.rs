//! The jobs on lock files, and on what is installed beside them.

pub mod list;
pub mod merge;
pub mod outdated;
pub mod verify;

use crate::formats::Kind;

/// The names that locks go by.
pub fn lock_file_names() -> Vec<&'static str> {
    Kind::all()
        .filter(|(kind, _)| kind.is_lock())
        .flat_map(|(_, format)| format.signs.file_names)
        .copied()
        .collect()
}

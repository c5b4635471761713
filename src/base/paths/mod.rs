//! Paths that a file names. They are judged as text, the same on every system.

mod clashes;
mod home;
mod portability;
mod private;

pub use clashes::{Clash, PathSet};
pub use home::{below_home, holds_homes};
pub use portability::{Hazard, hazard, tidy};
pub use private::{holds_credentials, is_left_by_use};

/// The last part of a path or a URL.
pub fn file_name(path: &str) -> &str {
    last_separator(path).map_or(path, |separator| &path[separator + 1..])
}

/// All before the last part, without the separator.
pub fn parent(path: &str) -> &str {
    last_separator(path).map_or("", |separator| &path[..separator])
}

fn last_separator(path: &str) -> Option<usize> {
    memchr::memrchr2(b'/', b'\\', path.as_bytes())
}

pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// `folder` may be empty.
pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() { path.into() } else { [folder, "/", path].concat() }
}

/// The folders above a path, from the nearest to the empty one.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

pub fn is_markdown(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("md"))
}

/// Rasa, whose YAML files are the only ones that capsift checks, reads no other extension.
pub fn is_yaml(path: &str) -> bool {
    path.ends_with(".yml")
}

/// Whether a file manager writes files of this name into any folder that it shows.
pub fn is_litter(name: &str) -> bool {
    matches!(name, ".DS_Store" | "Thumbs.db")
}

/// Whether a folder of this name holds translations or fixtures, which nothing uses.
pub fn is_for_copies(name: &str) -> bool {
    const NAMES: [&str; 12] = [
        "test",
        "tests",
        "testdata",
        "test-data",
        "fixture",
        "fixtures",
        "test-fixtures",
        "doc",
        "docs",
        "i18n",
        "locales",
        "translations",
    ];
    let name = name.trim_matches('_');
    NAMES.iter().any(|one| name.eq_ignore_ascii_case(one))
}

/// Where a relative path leads from `folder`. `None` if it is absolute, or goes above the top.
pub fn follow(folder: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '~']) || has_drive(path) {
        return None;
    }
    path.split('/').try_fold(folder.to_owned(), |place, step| match step {
        "" | "." => Some(place),
        ".." => (!place.is_empty()).then(|| parent(&place).into()),
        name => Some(join(&place, name)),
    })
}

/// Whether `path` is `folder`, or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

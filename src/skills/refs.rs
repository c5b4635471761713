//! What a `ref` means, among the branches and tags of a repository.

use serde::Serialize;

use crate::base::range;
use crate::base::text::phrase::quote;
use crate::base::text::spelling;

#[derive(Serialize, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum ChosenRef {
    /// In full, as in `refs/tags/v1.2.0`.
    Name(String),
    /// The first digits of a commit.
    Commit(String),
}

/// As in git, a tag goes before a branch. Only what is neither is read as a commit or a range.
pub fn choose_ref(wanted: &str, names: &[&str]) -> Result<ChosenRef, String> {
    let spellings = ["", "refs/tags/", "refs/heads/"].map(|start| format!("{start}{wanted}"));
    if let Some(name) = spellings.into_iter().find(|name| names.contains(&&**name)) {
        return Ok(ChosenRef::Name(name));
    }
    if (7..=40).contains(&wanted.len()) && wanted.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(ChosenRef::Commit(wanted.to_ascii_lowercase()));
    }
    let Some(range) = range::parse(wanted) else {
        let guess = spelling::guess(wanted, names.iter().filter_map(|name| name.splitn(3, '/').nth(2)));
        let hint = guess.map(|guess| format!(". Did you mean {}?", quote(guess.word))).unwrap_or_default();
        return Err(format!("It has no branch or tag {}{hint}", quote(wanted)));
    };
    let tags = names.iter().filter_map(|name| Some((name.strip_prefix("refs/tags/")?, *name)));
    // A tag such as `v1` is moved with each release, and is no version.
    let versions = tags.filter_map(|(tag, name)| Some((range::ordered_version(tag)?, name)));
    let versions: Vec<_> = versions.filter(|(_, name)| name.contains('.')).collect();
    match versions.iter().filter(|(version, _)| range.satisfies(version)).max() {
        Some((_, name)) => Ok(ChosenRef::Name((*name).into())),
        None => {
            let newest = versions.iter().max().map(|(version, _)| format!(". The newest is {version}"));
            Err(format!("None of its tags is a version in {}{}", quote(wanted), newest.unwrap_or_default()))
        }
    }
}

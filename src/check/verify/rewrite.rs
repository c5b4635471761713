//! Writes a new `files` list into a manifest, and leaves the rest of its text alone.

use serde::Serialize;

use super::FolderEntry;
use crate::base::index::Index;
use crate::base::source;
use crate::formats::capability::UNLISTED;
use crate::syntax::document::{Node, Value};
use crate::syntax::json;

/// `None` if the manifest is not a JSON object, or the folder has something that cannot be listed.
pub fn rewrite_files(manifest: &[u8], entries: &[FolderEntry]) -> Option<String> {
    let (text, undecodable) = source::decode(manifest);
    let rewrite = |root: Node| {
        let files = listing(root, entries)?;
        // An up-to-date list keeps its order and its layout.
        match root.member("files").is_some_and(|list| is_same(list, &files)) {
            true => Some(text.to_string()),
            false => json::with_member(&text, "files", &files),
        }
    };
    json::peek(manifest, rewrite)?.filter(|_| undecodable.is_none())
}

#[derive(Serialize, Clone, Copy)]
struct Listed<'a> {
    path: &'a str,
    sha256: &'a str,
    size: u64,
    #[serde(rename = "executable", skip_serializing_if = "std::ops::Not::not")]
    is_executable: bool,
}

/// Sorted by path. Where the system has no executable bit, what the manifest says of it is kept.
fn listing<'a>(manifest: Node, entries: &'a [FolderEntry]) -> Option<Vec<Listed<'a>>> {
    let marked = Index::new(
        manifest.each("files").filter(|file| is_executable(*file)).filter_map(|file| file.str("path")),
    );
    let mut files = Vec::new();
    for entry in entries.iter().filter(|entry| !entry.is_in_repository()) {
        match entry {
            FolderEntry::File { path, size, sha256, executable } if !UNLISTED.contains(&path.as_str()) => {
                files.push(Listed {
                    path,
                    sha256,
                    size: *size as u64,
                    is_executable: executable.unwrap_or_else(|| marked.contains(&path.as_str())),
                });
            }
            FolderEntry::Refused { .. } => return None,
            _ => {}
        }
    }
    files.sort_by_key(|file| file.path);
    Some(files)
}

fn is_executable(file: Node) -> bool {
    file.get("executable").map(Node::value) == Some(Value::Boolean(true))
}

fn is_same(list: Node, files: &[Listed]) -> bool {
    let by_path = Index::new(list.children().map(|old| old.str("path")));
    let old: Vec<Node> = list.children().collect();
    let is_listed = |file: &Listed| {
        by_path.find(&Some(file.path)).map(|position| old[position]).is_some_and(|old| {
            old.str("sha256") == Some(file.sha256)
                && old.get("size").and_then(Node::as_number) == Some(file.size as f64)
                && is_executable(old) == file.is_executable
        })
    };
    list.is_list() && old.len() == files.len() && files.iter().all(is_listed)
}

//! Writes a new `files` list into a manifest, and leaves the rest of its text alone.

use bumpalo::Bump;

use super::FolderEntry;
use crate::base::diagnostics::Findings;
use crate::base::index::Index;
use crate::base::source;
use crate::base::text::json_string;
use crate::formats::capability::UNLISTED;
use crate::syntax::document::{Node, Value};
use crate::syntax::json;

/// `None` if the manifest is not a JSON object, or the folder has something that cannot be listed.
pub fn rewrite_files(manifest: &[u8], entries: &[FolderEntry]) -> Option<String> {
    let (text, undecodable) = source::decode(manifest);
    let arena = Bump::new();
    let (json, fault) = json::read(&text, &arena, &mut Findings::unheard());
    let root =
        json.document.root().filter(|root| root.is_object() && undecodable.is_none() && fault.is_none())?;
    let files = listing(root, entries)?;
    // An up-to-date list keeps its order and its layout.
    if root.member("files").is_some_and(|list| is_same(list, &files)) {
        return Some(text.to_string());
    }

    let spans = json.spans();
    let span = |node: Node| &spans[node.id().index()];
    let last = root.children().last()?;
    let before = text[..span(last).whole().start].trim_end_matches([' ', '\t']);
    let line_break = ["\r\n", "\n"].into_iter().find(|line_break| before.ends_with(line_break));
    let indent = if line_break.is_some() { &text[before.len()..span(last).whole().start] } else { "" };
    let new_line = |depth: usize| {
        line_break.map_or(String::new(), |line_break| line_break.to_owned() + &indent.repeat(depth))
    };
    let colon = if line_break.is_some() { ": " } else { ":" };

    let write = |file: &Listed| {
        let mut members = vec![
            ("path", json_string(file.path)),
            ("sha256", json_string(file.sha256)),
            ("size", file.size.to_string()),
        ];
        members.extend(file.is_executable.then(|| ("executable", "true".into())));
        let members: Vec<String> =
            members.iter().map(|(key, value)| format!("{}\"{key}\"{colon}{value}", new_line(3))).collect();
        format!("{0}{{{1}{0}}}", new_line(2), members.join(","))
    };
    let items: Vec<String> = files.iter().map(write).collect();
    let list = if items.is_empty() { "[]".into() } else { format!("[{}{}]", items.join(","), new_line(1)) };
    let mut rewritten = text.to_string();
    match root.member("files") {
        Some(old) => rewritten.replace_range(span(old).value(), &list),
        None => {
            rewritten.insert_str(span(last).whole().end, &format!(",{}\"files\"{colon}{list}", new_line(1)))
        }
    }
    Some(rewritten)
}

#[derive(Clone, Copy)]
struct Listed<'a> {
    path: &'a str,
    sha256: &'a str,
    size: f64,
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
                    size: *size,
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
                && old.get("size").and_then(Node::as_number) == Some(file.size)
                && is_executable(old) == file.is_executable
        })
    };
    list.is_list() && old.len() == files.len() && files.iter().all(is_listed)
}

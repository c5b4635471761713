//! A capability's `files` against what is in its folder.
//!
//! The host lists and hashes the folder. All that follows from that is decided here.

mod download;
mod locked;
mod rewrite;

use bumpalo::Bump;
pub use download::{Download, DownloadVerdict};
pub use locked::verify_locked;
pub use rewrite::rewrite_files;
use serde::Deserialize;

use crate::base::diagnostics::{Finding, Findings};
use crate::base::index::Index;
use crate::base::limits::MAX_DIAGNOSTICS;
use crate::base::paths::{self, PathSet};
use crate::base::source;
use crate::base::text::phrase::{escape, quote};
use crate::check::codes::publish::LEFT_OUT;
use crate::check::codes::verify as codes;
use crate::check::{Options, Report, safety};
use crate::formats::capability::{self, UNLISTED};
use crate::formats::{Context, Kind};
use crate::syntax::document::{Node, Value};
use crate::syntax::json;

/// Something in the folder of a capability.
#[derive(Deserialize, Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum FolderEntry {
    /// `executable` is null where the system has no such bit.
    File { path: String, size: f64, sha256: String, executable: Option<bool> },
    /// Anything that was not read, and why.
    Refused { path: String, cause: String },
    /// A file or a folder that is no part of the capability, and why.
    LeftOut { path: String, cause: String },
}

impl FolderEntry {
    fn path(&self) -> &str {
        let (Self::File { path, .. } | Self::Refused { path, .. } | Self::LeftOut { path, .. }) = self;
        path
    }

    /// The `.git` at the top is no part of a capability, and a host need not look into it.
    fn is_in_repository(&self) -> bool {
        self.path().split('/').next() == Some(".git")
    }
}

/// Checks the manifest as [`crate::check::validate`] does, and then its `files` against `entries`.
pub fn verify(manifest: &[u8], entries: &[FolderEntry], options: &Options) -> Report {
    let options = Options { kind: Some(Kind::Capability), schema_only: false, ..options.clone() };
    let (text, undecodable) = source::decode(manifest);
    let arena = Bump::new();
    let mut out = Findings::new(options.severities(), MAX_DIAGNOSTICS);
    let (json, fault) = json::read(&text, &arena, &mut out);
    let Some(root) = json.document.root().filter(|_| undecodable.is_none() && fault.is_none()) else {
        return crate::check::validate(manifest, &options);
    };
    json.check_pitfalls(&mut out);
    capability::check(root, Context::ALONE, &mut out);
    match root.member("files") {
        Some(list) if list.is_rejected() => {
            out.insist(codes::NO_FILES.at(list, "Nothing was verified, since \"files\" is not a list"))
        }
        Some(list) => compare(list, entries, &mut out),
        None => {
            let finding =
                codes::NO_FILES.at(root, "The manifest has no \"files\", so nothing can be verified");
            out.insist(finding.help("If the capability is yours, \"capsift verify --write\" adds the list."));
        }
    }
    safety::check_json(&text, options.kind, &mut out);
    let mut diagnostics = json.diagnostics(out);
    safety::drop_echoes(&mut diagnostics);
    Report::new(options.kind, diagnostics)
}

/// No setting can turn these findings off: a folder that differs never verifies.
fn compare(list: Node, entries: &[FolderEntry], out: &mut Findings) {
    if entries.iter().any(FolderEntry::is_in_repository) {
        out.add(codes::REPOSITORY.at(list, "The folder has a \".git\", which was not looked into"));
    }
    let entries: Vec<_> =
        entries.iter().filter(|entry| !entry.is_in_repository()).map(|entry| (entry.path(), entry)).collect();
    let is_left_out = |position: &usize| matches!(entries[*position].1, FolderEntry::LeftOut { .. });
    let present = Index::new(entries.iter().map(|(path, _)| *path));
    let alike = PathSet::new(present.keys().to_vec());
    let mut is_listed = vec![false; entries.len()];
    for listed in list.children() {
        // As it is written, so that a path which has been reported does not make its file an extra one.
        let Some((node, Value::Text(path))) = listed.member("path").map(|node| (node, node.value())) else {
            continue;
        };
        let left_out_above =
            || paths::ancestors(path).filter_map(|folder| present.find(&folder)).find(is_left_out);
        let exact =
            present.find(&path).or_else(|| present.find(&&*paths::tidy(path))).or_else(left_out_above);
        let found = exact.or_else(|| alike.find(path));
        found.into_iter().for_each(|position| is_listed[position] = true);
        let finding = match (exact.map(|position| entries[position].1), found) {
            _ if UNLISTED.contains(&path) => None,
            (Some(entry), _) => difference(listed, node, entry),
            (None, Some(near)) => Some(
                codes::MISSING_FILE
                    .at(node, format!("{} is spelt {} in the folder", quote(path), quote(entries[near].0))),
            ),
            (None, None) => {
                Some(codes::MISSING_FILE.at(node, format!("{} is not in the folder", quote(path))))
            }
        };
        finding.into_iter().for_each(|finding| out.insist(finding));
    }
    for ((path, entry), _) in
        entries.iter().zip(is_listed).filter(|((path, _), is_listed)| !is_listed && !UNLISTED.contains(path))
    {
        match entry {
            FolderEntry::Refused { cause, .. } => out.insist(unverifiable(list, path, cause)),
            FolderEntry::File { .. } if !paths::is_litter(paths::file_name(path)) => out.insist(
                codes::EXTRA_FILE.at(list, format!("{} is in the folder, but not in \"files\"", quote(path))),
            ),
            _ => {}
        }
    }
}

fn difference(listed: Node, path_node: Node, entry: &FolderEntry) -> Option<Finding> {
    let (path, size, sha256, executable) = match entry {
        FolderEntry::File { path, size, sha256, executable } => (quote(path), *size, sha256, *executable),
        FolderEntry::Refused { path, cause } => return Some(unverifiable(path_node, path, cause)),
        FolderEntry::LeftOut { path, cause } => {
            let finding =
                LEFT_OUT.at(path_node, format!("{} is not published, since {}", quote(path), escape(cause)));
            return Some(finding.help("\"capsift verify --write\" takes it off the list."));
        }
    };
    let written = |key: &str| listed.member(key).map_or((listed, Value::Null), |node| (node, node.value()));
    let (flag_node, flag) = written("executable");
    match (written("size"), written("sha256")) {
        ((node, Value::Number(listed)), _) if listed != size => {
            Some(codes::CHANGED_FILE.at(node, format!("The size of {path} is {size}, not {listed}")))
        }
        (_, (node, hash)) if !matches!(hash, Value::Text(hash) if hash.eq_ignore_ascii_case(sha256)) => Some(
            codes::CHANGED_FILE
                .at(node, format!("{path} does not have this hash"))
                .help(format!("Its SHA-256 is {}.", escape(sha256))),
        ),
        _ => executable.filter(|&actual| actual != (flag == Value::Boolean(true))).map(|actual| {
            let message = if actual {
                "is executable, but is not listed so"
            } else {
                "is listed as executable, but is not"
            };
            codes::EXECUTABLE_BIT
                .at(if flag == Value::Null { path_node } else { flag_node }, format!("{path} {message}"))
        }),
    }
}

fn unverifiable(node: Node, path: &str, cause: &str) -> Finding {
    codes::UNVERIFIABLE.at(node, format!("{} was not read: {}", quote(path), escape(cause)))
}

//! A file that a manifest, a hook or a server names.

use crate::base::diagnostics::{Findings, Place};
use crate::base::paths::{file_name, follow, join, parent};
use crate::base::text::phrase::quote;
use crate::base::text::spelling;
use crate::formats::Bundle;
use crate::formats::codes::plugin as codes;

const BUILT: [&str; 8] = ["vendor", "venv", "dist", "build", "out", "target", "node_modules", ".venv"];

/// Where a path leads from `root`, or else a finding that nothing is there.
pub fn existing(bundle: Bundle, root: &str, path: &str, place: Place, out: &mut Findings) -> Option<String> {
    let full = follow(root, path)?;
    if bundle.files.file_kind(&full).is_some() {
        if bundle.plugin.is_some() {
            check_shipped(bundle, root, &full, place, out);
        }
        return Some(full);
    }
    let at = |message: String| codes::MISSING_FILE.at(place.clone(), message);
    let finding = match bundle.in_true_case(root, path) {
        Some(real) => {
            at(format!("{} is not found on Linux, where its name is {}", quote(path), quote(&real)))
        }
        None => {
            let names = if out.is_full() { Vec::new() } else { bundle.files.names_in(parent(&full)) };
            let near = spelling::guess(file_name(&full), names)
                .map(|guess| join(parent(path.trim_end_matches('/')), guess.word));
            let moved = || {
                ["scripts", "hooks", "bin"]
                    .into_iter()
                    .map(|folder| join(folder, file_name(&full)))
                    .find(|other| bundle.has(root, other))
            };
            let finding = at(format!("There is no {}", quote(path)));
            match near.or_else(moved) {
                Some(other) => finding.help(format!("There is {}.", quote(&other))),
                None => finding.help(format!("It starts from the folder {}.", quote(file_name(root)))),
            }
        }
    };
    out.add(finding.only_warn_if(path.split('/').any(|step| BUILT.contains(&step))));
    None
}

/// A plugin is installed from git, unless it is a package of npm or is itself the output of a build.
fn check_shipped(bundle: Bundle, root: &str, file: &str, place: Place, out: &mut Findings) {
    let is_installed_later = file[root.len().min(file.len())..]
        .split('/')
        .any(|step| matches!(step, "node_modules" | ".venv" | "venv"));
    if is_installed_later || !bundle.files.is_git_ignored(file) || bundle.files.is_git_ignored(root) {
        return;
    }
    let lists_files = |package| memchr::memmem::find(package, b"\"files\"").is_some();
    let is_packed = bundle.files.bytes(&join(root, "package.json")).is_some_and(lists_files);
    let message =
        format!("Git ignores {}, so a plugin that is installed from git lacks it", quote(file_name(file)));
    out.add(
        codes::MISSING_FILE
            .at(place, message)
            .only_warn_if(is_packed)
            .help("Commit it, or start a published package."),
    );
}

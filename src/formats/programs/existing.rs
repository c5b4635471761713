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

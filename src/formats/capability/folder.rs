//! That what the manifest refers to is in its folder.

use super::codes;
use super::files::{Reference, Target, references};
use crate::base::diagnostics::Findings;
use crate::base::paths::{self, Hazard};
use crate::base::text::phrase::quote;
use crate::formats::FileKind;
use crate::syntax::document::Node;

/// The paths to look for. None of them leaves the folder.
pub fn referenced_paths(manifest: Node) -> Vec<String> {
    references(manifest)
        .iter()
        .filter(|reference| stays_inside(reference))
        .map(|reference| reference.wanted().into())
        .collect()
}

pub fn check(manifest: Node, file_kind: &dyn Fn(&str) -> Option<FileKind>, out: &mut Findings) {
    for reference in references(manifest).iter().filter(|reference| stays_inside(reference)) {
        let wanted = reference.wanted();
        let (problem, help) = match (file_kind(&wanted), reference.target) {
            (Some(FileKind::File), _) | (Some(FileKind::Folder), Target::FileOrFolder) => continue,
            (Some(FileKind::Folder), _) => ("is a folder", "Name a file in it."),
            (None, Target::SkillFolder) => {
                ("does not exist", "The folder of a skill must hold a SKILL.md, in capitals.")
            }
            (None, _) => ("does not exist", "Paths start from the folder of capability.json."),
        };
        out.add(codes::MISSING_FILE.at(reference.node, format!("{} {problem}", quote(&wanted))).help(help));
    }
}

fn stays_inside(reference: &Reference) -> bool {
    !matches!(paths::hazard(reference.path), Some(Hazard::Absolute | Hazard::GoesUp | Hazard::Unprintable(_)))
}

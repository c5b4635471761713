//! What is wrong with a project that has too few files, or too many.

use super::{RasaProject, RasaVersion, Scope, State, bundled, codes};
use crate::base::diagnostics::Finding;
use crate::base::text::phrase::all_of;
use crate::formats::codes::rasa_skill::{MISSING_SKILL_FILE, WRONG_RELEASE};

/// The fault of a folder under `skills/` that Rasa cannot load.
pub fn folder_without_skill(has_upper_case_file: bool) -> Finding {
    let help = if has_upper_case_file {
        "Rename its SKILL.md to skill.md."
    } else {
        "Add one, or start the name of the folder with \"_\"."
    };
    MISSING_SKILL_FILE.at(0..0, "This folder has no skill.md, so Rasa cannot load the project").help(help)
}

/// A file that is not there has no report, so agent.yml has these findings, or else integrations.yml.
pub(super) fn check(file: &mut Scope, project: &RasaProject) {
    for (is_faulty, fault, help) in [
        (
            project.preconditions.state == State::Absent,
            "no agent.yml",
            "Add one beside this file, with an \"agent\" and an \"orchestrator\".",
        ),
        (
            project.servers.state == State::Absent,
            "no integrations.yml",
            "Add one beside this file, with the \"model_groups\".",
        ),
        (project.skills.keys().next().is_none(), "no skill", "Add one as skills/ID/skill.md."),
        (
            project.has_domain,
            "a domain.yml",
            "That file is for Rasa's other engine. Move it out of the folder.",
        ),
    ] {
        if is_faulty {
            let message = format!("This project has {fault}, so Rasa does not train it");
            file.out.add(codes::LAYOUT.at(0..0, message).help(help));
        }
    }
    if file.version == Some(RasaVersion::V3_23) {
        // A folder under its old name has a finding of its own.
        let is_absent = |id: &String| project.skill(id).is_none();
        let absent: Vec<String> = bundled::ids("builtin_").filter(is_absent).collect();
        if !absent.is_empty() {
            let names = all_of(absent.iter().map(String::as_str));
            let finding = WRONG_RELEASE
                .at(0..0, format!("Rasa 3.23 needs its built-in skills in skills/, which lacks {names}"))
                .help("Copy them from a project that \"rasa init\" of that release makes.");
            // The list is that of earlier releases, so a project that has copied some may have them all.
            file.out.add(finding.only_warn_if(project.built_ins() > 1));
        }
    }
}

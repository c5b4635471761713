//! Sorts files into Rasa projects, and checks each against its own.

use std::collections::BTreeMap;

use super::{Checked, FileReport, Origin, Project};
use crate::base::paths::{file_name, join, parent};
use crate::check::{Report, Run};
use crate::formats::rasa_skill::project::{ROOT_FILES, RasaProject, SKILL_FILES, SkillFacts, locate};
use crate::formats::rasa_skill::support_files;
use crate::formats::skill_file::detect::{self, Told};
use crate::formats::{Kind, Surroundings};

pub fn may_depend_on_project(path: &str) -> bool {
    file_name(path) == "skill.md" && crate::formats::detect::by_place(path).is_none()
        || path.ends_with(".yml") && locate(path).is_some()
}

/// Rasa does not load `skills/_draft/`.
pub fn is_passed_by(path: &str) -> bool {
    may_depend_on_project(path)
        && file_name(parent(path)).starts_with('_')
        && file_name(parent(parent(path))) == "skills"
}

/// The files whose reports wait for their project, under the root of that project.
fn waiting(project: &Project) -> BTreeMap<Option<&str>, Vec<(&str, &Checked)>> {
    let mut by_root: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (key, file) in project.waiting().filter(|(key, _)| may_depend_on_project(key)) {
        by_root.entry(locate(key).map(|(root, _)| root)).or_default().push((key, file));
    }
    by_root
}

/// Every file that the project at `root` could have, with each `skill.md` before its neighbours.
fn members(project: &Project, root: &str) -> Vec<String> {
    let skills = join(root, "skills");
    let folders = project.files.folders_in(&skills).into_iter().filter(|id| !id.starts_with('_'));
    let of_skills = folders.flat_map(|id| SKILL_FILES.map(|name| format!("{skills}/{id}/{name}")));
    ROOT_FILES.iter().map(|name| join(root, name)).chain(of_skills).collect()
}

pub fn paths_of_interest(project: &Project) -> Vec<String> {
    let mut paths = Vec::new();
    for (root, files) in waiting(project) {
        match root {
            Some(root) => paths.extend(members(project, root).into_iter().chain([join(root, "skills")])),
            None => paths
                .extend(files.iter().flat_map(|(key, _)| SKILL_FILES.map(|name| join(parent(key), name)))),
        }
    }
    paths
}

pub fn reports(project: &Project) -> Vec<(String, FileReport)> {
    let mut reports = Vec::new();
    let mut record = |key: &str, path: &str, report: Report| {
        reports.push((key.to_owned(), FileReport { path: path.into(), report }))
    };
    for (root, files) in waiting(project) {
        let rasa = root.and_then(|root| read_project(project, root, &files));
        for &(key, file) in &files {
            let surroundings = match &rasa {
                Some(rasa) => Surroundings::Rasa(rasa),
                None if has_rasa_neighbours(project, key) => Surroundings::BesideRasaFiles,
                None => Surroundings::None,
            };
            let report =
                file.run(key, surroundings).report(project.files.known_bytes(key).unwrap_or_default());
            if report.kind.is_some() || !report.diagnostics.is_empty() || file.origin == Origin::Named {
                record(key, &file.path, report);
            }
        }
        let walked = files.iter().find(|(key, file)| {
            file.origin == Origin::Found && Some(parent(key)) == root && !file.options.schema_only
        });
        if let (Some(root), Some(_), Some((_, file))) =
            (root.filter(|root| has_rasa_root(project, root)), &rasa, walked)
        {
            let skills = join(root, "skills");
            for folder in project
                .files
                .folders_in(&skills)
                .into_iter()
                .filter(|id| !id.starts_with(['_', '.']))
                .map(|id| join(&skills, id))
            {
                if !project.files.has_file(&folder, "skill.md") {
                    let finding =
                        support_files::folder_without_skill(project.files.has_file(&folder, "SKILL.md"));
                    record(&folder, &folder, Run::new(&file.options).report_only(finding));
                }
            }
        }
    }
    reports
}

/// `None` if nothing under `root` is a Rasa skill.
pub(super) fn read_project(project: &Project, root: &str, files: &[(&str, &Checked)]) -> Option<RasaProject> {
    let members: Vec<String> =
        members(project, root).into_iter().filter(|path| project.files.known_sort(path).is_some()).collect();
    let is_said_to_be = files.iter().any(|(_, file)| file.options.kind == Some(Kind::RasaSkill));
    let is_rasa_skill = |path: &&String| {
        let told = || {
            detect::detect(&project.text(path).unwrap_or_default(), path, has_rasa_neighbours(project, path))
        };
        is_said_to_be || told() == Some(Told::Surely(Kind::RasaSkill))
    };
    members.iter().filter(|path| file_name(path) == "skill.md").find(is_rasa_skill)?;
    let mut rasa = RasaProject::default();
    // A skill with its file in capitals is reported as such, and not at each mention.
    let skills = join(root, "skills");
    let misnamed = project
        .files
        .folders_in(&skills)
        .into_iter()
        .filter(|id| project.files.has_file(&join(&skills, id), "SKILL.md"));
    rasa.skills.extend(misnamed.map(|id| (id.into(), SkillFacts::default())));
    members
        .iter()
        .for_each(|path| rasa.learn(path, project.text(path).as_deref(), project.checked.contains(path)));
    Some(rasa)
}

fn has_rasa_neighbours(project: &Project, path: &str) -> bool {
    ["memory.yml", "responses.yml"].iter().any(|name| project.files.has_file(parent(path), name))
        && file_name(path) == "skill.md"
        || locate(path).is_some_and(|(root, id)| id.is_some() && has_rasa_root(project, root))
}

fn has_rasa_root(project: &Project, root: &str) -> bool {
    ["integrations.yml", "agent.yml"].iter().any(|name| project.files.has_file(root, name))
}

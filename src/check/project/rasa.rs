//! Sorts files into Rasa projects, and checks each against its own.

use std::collections::BTreeMap;

use super::{Checked, FileReport, Need, Origin, Project};
use crate::base::paths::{file_name, is_yaml, join, parent};
use crate::check::{Report, Run};
use crate::formats::detect::markdown::{self, Told};
use crate::formats::rasa_model::layout::{DOMAIN, ROOT_FILES, SKILL_FILES};
use crate::formats::rasa_model::{RasaProject, RasaVersion, locate};
use crate::formats::rasa_project::files::{learn, summarise};
use crate::formats::rasa_scope::layout::folder_without_skill;
use crate::formats::{FileKind, Kind, Surroundings};
use crate::hosts::paths::kind_at;

pub fn may_depend_on_project(path: &str) -> bool {
    file_name(path) == "skill.md" && kind_at(path).is_none() || is_yaml(path) && locate(path).is_some()
}

/// Rasa does not load `skills/_draft/`.
pub fn is_passed_by(path: &str) -> bool {
    may_depend_on_project(path)
        && file_name(parent(path)).starts_with('_')
        && file_name(parent(parent(path))) == "skills"
}

pub fn root_of(path: &str) -> Option<&str> {
    locate(path).filter(|_| may_depend_on_project(path)).map(|(root, _)| root)
}

/// Stands for the root of a skill.md that lies in no project.
const NO_ROOT: &str = "\0";

/// The files whose reports wait for their project, under the root of that project.
fn waiting(project: &Project) -> BTreeMap<String, Vec<(&str, &Checked)>> {
    let mut by_root = BTreeMap::<String, Vec<_>>::default();
    for (key, file) in project.waiting().filter(|(key, _)| may_depend_on_project(key)) {
        by_root.entry(root_of(key).unwrap_or(NO_ROOT).into()).or_default().push((key, file));
    }
    by_root
}

/// The folders that Rasa loads as skills.
fn skill_folders(project: &Project, root: &str) -> Vec<String> {
    let skills = join(root, "skills");
    let ids = project.files.folders_in(&skills).into_iter().filter(|id| !id.starts_with('_'));
    ids.map(|id| join(&skills, id)).collect()
}

/// Every file that a project could have, in the order in which it is learnt.
fn members(root: &str, folders: &[String]) -> Vec<String> {
    let of_skills = folders.iter().flat_map(|folder| SKILL_FILES.map(|name| join(folder, name)));
    of_skills.chain(ROOT_FILES.map(|name| join(root, name))).collect()
}

fn python_in(project: &Project, folder: &str) -> Vec<String> {
    let names = project.files.files_in(folder).into_iter();
    names
        .filter(|name| name.ends_with(".py") && *name != "__init__.py")
        .map(|name| join(folder, name))
        .collect()
}

/// The files that a project has, and then perhaps the Python that may name what they declare.
pub fn files_of(project: &Project, root: &str, with_python: bool) -> Vec<String> {
    let folders = skill_folders(project, root);
    let mut paths = members(root, &folders);
    paths.retain(|path| project.files.known_kind(path) == Some(FileKind::File));
    if !with_python {
        return paths;
    }
    let own = ["tools", "hooks", "lib"].map(|name| join(root, name));
    let of_skills = folders.iter().flat_map(|folder| [folder.clone(), join(folder, "tools")]);
    for folder in of_skills.chain(own).chain([root.into()]) {
        project.files.ask(&folder, Need::Presence);
        paths.extend(python_in(project, &folder));
    }
    paths
}

pub fn paths_of_interest(project: &Project) -> Vec<String> {
    let mut paths = Vec::new();
    for (root, files) in waiting(project).iter() {
        if root == NO_ROOT {
            paths.extend(files.iter().flat_map(|(key, _)| SKILL_FILES.map(|name| join(parent(key), name))));
            continue;
        }
        let folders = skill_folders(project, root);
        paths.extend(members(root, &folders));
        paths.extend(["skills", "skill.md", "tools", DOMAIN].map(|name| join(root, name)));
        paths.extend(folders.iter().flat_map(|folder| ["tools.py", "tools"].map(|name| join(folder, name))));
    }
    paths
}

pub fn reports(project: &Project) -> Vec<(String, FileReport)> {
    let mut reports = Vec::new();
    let mut record = |key: &str, path: &str, report: Report| {
        reports.push((key.to_owned(), FileReport { path: path.into(), report }))
    };
    for (root, files) in waiting(project).iter() {
        let version = files.iter().find_map(|(_, file)| file.options.rasa_version);
        let rasa = if root == NO_ROOT { None } else { read_project(project, root, files, version) };
        for &(key, file) in files {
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
        let Some(rasa) = rasa else { continue };
        let mut has_only_skills = true;
        if let Some(file) = walked(root, files).filter(|_| rasa.is_whole) {
            for folder in skill_folders(project, root) {
                if !project.files.has_file(&folder, "skill.md") {
                    let finding = folder_without_skill(project.files.has_file(&folder, "SKILL.md"));
                    record(&folder, &folder, Run::new(&file.options).report_only(finding));
                    has_only_skills = false;
                }
            }
        }
        // A folder that is reported here stands in as a skill, which an editor must not offer.
        if has_only_skills {
            project.share(root, version, Some(rasa));
        }
    }
    reports
}

/// A file that shows that a walk went through the root, so that the folders of the project get reports too.
fn walked<'a>(root: &str, files: &[(&str, &'a Checked)]) -> Option<&'a Checked> {
    let mut at_root = files.iter().filter(|(key, _)| parent(key) == root).map(|(_, file)| *file);
    at_root.find(|file| file.origin == Origin::Found && !file.options.schema_only)
}

/// `None` if nothing shows that `root` is Rasa's.
pub(super) fn read_project(
    project: &Project,
    root: &str,
    files: &[(&str, &Checked)],
    version: Option<RasaVersion>,
) -> Option<RasaProject> {
    let (known, folders) = (&project.files, skill_folders(project, root));
    let mut members = members(root, &folders);
    members.retain(|path| known.known_kind(path).is_some());
    let is_said_to_be = files.iter().any(|(_, file)| file.options.kind == Some(Kind::RasaSkill));
    let is_rasa_skill = |path: &String| {
        let told = || {
            markdown::detect(
                &project.text(path).unwrap_or_default(),
                path,
                has_rasa_neighbours(project, path),
            )
        };
        file_name(path) == "skill.md" && (is_said_to_be || told() == Some(Told::Surely(Kind::RasaSkill)))
    };
    let has_skill = members.iter().any(is_rasa_skill);
    let mut rasa = RasaProject::default();
    // Rasa takes a folder for a project if it has two of the three.
    rasa.is_whole = usize::from(has_skill) + count_root_files(project, root) >= 2;
    if !rasa.is_whole && !has_skill {
        return None;
    }
    rasa.has_domain = known.has_file(root, DOMAIN);
    rasa.has_shared_tools = !python_in(project, &join(root, "tools")).is_empty();
    // A folder without its skill.md is reported as such, and not at each mention.
    let are_folders_reported = rasa.is_whole && walked(root, files).is_some();
    for folder in folders.iter().filter(|folder| are_folders_reported || known.has_file(folder, "SKILL.md")) {
        rasa.add_skill(file_name(folder));
    }
    for path in &members {
        let summary =
            known.summary(path, version, || summarise(path, project.text(path).as_deref(), version));
        learn(&mut rasa, path, &summary, project.checked.contains_key(path));
    }
    for folder in &folders {
        if rasa.skills.contains_key(file_name(folder)) {
            rasa.add_skill(file_name(folder)).has_python =
                known.has_file(folder, "tools.py") || !python_in(project, &join(folder, "tools")).is_empty();
        }
    }
    rasa.add_bundled();
    Some(rasa)
}

fn has_rasa_neighbours(project: &Project, path: &str) -> bool {
    let has = |name: &&str| project.files.has_file(parent(path), name);
    match file_name(path) {
        "skill.md" => {
            SKILL_FILES[1..].iter().any(has)
                || locate(path).is_some_and(|(root, _)| count_root_files(project, root) > 0)
        }
        _ => has(&"skill.md") && may_depend_on_project(&join(parent(path), "skill.md")),
    }
}

fn count_root_files(project: &Project, root: &str) -> usize {
    ["integrations.yml", "agent.yml"].iter().filter(|name| project.files.has_file(root, name)).count()
}

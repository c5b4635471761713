//! Many files at once, and the checks that span them.
//!
//! A host adds what it finds. It then answers [`Project::questions`] until there are none, which is
//! how the engine learns about files that were not walked without doing any I/O.

mod files;
mod rasa;

use std::collections::BTreeMap;

use files::{Content, Files};
use serde::Serialize;

use crate::diagnostics::Report;
use crate::fix::{FixResult, fix_as};
use crate::formats::rasa_skill::project::RasaProject;
use crate::formats::skill_file::detect::is_skill_file_name;
use crate::formats::{Kind, Surroundings, capability, rasa_skill};
use crate::index::sort_by_text;
use crate::options::Options;
use crate::paths::{self, file_name, join, parent};
use crate::validate::{self, Run};
use crate::{json, source};

/// How a file came to be checked.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Origin {
    /// The user asked for it, so it fails if it is not ours.
    Named,
    /// A walk came across it, so it is passed by if it is not ours.
    Found,
}

#[derive(Serialize, Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct FileReport {
    pub path: String,
    #[serde(flatten)]
    pub report: Report,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct ProjectReport {
    /// True if every file is valid.
    pub valid: bool,
    /// In the order of their paths. Files of no known kind have none, unless something is wrong with them.
    pub reports: Vec<FileReport>,
}

/// A path that the host should look at.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub path: String,
    /// Whether the bytes of a file there are needed, or only that there is one.
    pub needs_content: bool,
}

#[derive(Default)]
pub struct Project {
    files: Files,
    /// The files to report on, under the same keys.
    checked: BTreeMap<String, Checked>,
}

#[derive(Clone)]
struct Checked {
    /// As the caller wrote it.
    path: String,
    options: Options,
    origin: Origin,
    /// Its report as a file on its own, unless its kind depends on the others.
    alone: Option<Report>,
    /// The name of an agent spec.
    spec_name: Option<String>,
    /// What a capability refers to, from its folder.
    references: Vec<String>,
}

impl Project {
    /// Whether a walk should read a file of this name.
    pub fn wants(name: &str) -> bool {
        name.ends_with(".json") && name != crate::config::FILE_NAME
            || is_skill_file_name(name)
            || rasa_skill::project::ROOT_FILES.contains(&name)
    }

    /// Adds or replaces a file. False if it is sure to get no diagnostics, so that the caller can drop its text.
    pub fn add(&mut self, path: &str, source: &[u8], options: &Options, origin: Origin) -> bool {
        let key = paths::tidy(path).into_owned();
        self.files.insert(&key, Content::Unread);
        if origin == Origin::Found && (!Self::wants(file_name(&key)) || rasa::is_passed_by(&key)) {
            return false;
        }
        let mut file = Checked {
            path: path.into(),
            options: options.clone(),
            origin,
            alone: None,
            spec_name: None,
            references: Vec::new(),
        };
        if !rasa::may_depend_on_project(&key) {
            let is_config = file_name(&key) == crate::config::FILE_NAME && options.kind.is_none();
            let mut report = if is_config {
                crate::read_config(source).report
            } else {
                file.run(&key, Surroundings::None).report(source)
            };
            if origin == Origin::Found && report.kind.is_none() && report.diagnostics.is_empty() {
                return false;
            }
            // A file of no known kind may be another tool's, which allows what we would mend.
            if report.kind.is_none() {
                report
                    .diagnostics
                    .iter_mut()
                    .filter_map(|diagnostic| diagnostic.fix.as_mut())
                    .for_each(|fix| fix.safe = false);
            }
            match report.kind.filter(|_| !options.schema_only) {
                Some(Kind::AgentSpec) => {
                    file.spec_name = json::peek(source, |spec| spec.str("name").map(str::to_owned)).flatten()
                }
                // A manifest that is named may have been downloaded without its files.
                Some(Kind::Capability) if origin == Origin::Found && file_name(&key) == "capability.json" => {
                    file.references = json::peek(source, capability::referenced_paths).unwrap_or_default();
                }
                _ => {}
            }
            file.alone = Some(report);
        }
        let depends_on_others =
            file.alone.is_none() || file.spec_name.is_some() || !file.references.is_empty();
        let has_findings = file.alone.as_ref().is_some_and(|report| !report.diagnostics.is_empty());
        if depends_on_others {
            self.files.insert(&key, Content::Bytes(source.into()));
        }
        self.checked.insert(key, file);
        depends_on_others || has_findings
    }

    /// Applies the safe fixes to a file whose report has some. No safe fix depends on another file.
    pub fn fix(source: &[u8], options: &Options) -> FixResult {
        let project = RasaProject::default();
        let surroundings =
            if options.kind.is_none() { Surroundings::Rasa(&project) } else { Surroundings::None };
        fix_as(Run { surroundings, ..Run::new(options) }, source)
    }

    /// Adds a file or a folder that is reported as unreadable.
    pub fn add_unreadable(&mut self, path: &str, cause: &str) {
        let key = paths::tidy(path).into_owned();
        self.files.insert(&key, Content::Unread);
        let alone = Some(validate::unreadable(cause));
        let file = Checked {
            path: path.into(),
            options: Options::default(),
            origin: Origin::Named,
            alone,
            spec_name: None,
            references: Vec::new(),
        };
        self.checked.insert(key, file);
    }

    /// Tells of a file that gets no report for its own sake. `None` if it was not, or could not be, read.
    pub fn supply_file(&mut self, path: &str, source: Option<&[u8]>) {
        self.files.insert(
            &paths::tidy(path),
            source.map_or(Content::Unread, |source| Content::Bytes(source.into())),
        );
    }

    pub fn supply_folder(&mut self, path: &str) {
        self.files.insert(&paths::tidy(path), Content::Folder);
    }

    /// What has not been asked yet. For a folder, the host supplies it and the folders in it; for a
    /// path with nothing there, it does nothing.
    pub fn questions(&mut self) -> Vec<Question> {
        let mut paths = rasa::paths_of_interest(self);
        for (key, file) in &self.checked {
            paths.extend(file.references.iter().map(|reference| join(parent(key), reference)));
        }
        paths.retain(|path| self.files.is_open_question(path));
        paths
            .into_iter()
            .map(|path| Question {
                needs_content: Self::wants(file_name(&path)) && !path.ends_with(".json"),
                path,
            })
            .collect()
    }

    pub fn check(&self) -> ProjectReport {
        let mut reports: Vec<(String, FileReport)> = rasa::reports(self);
        let mut first_with_name: BTreeMap<(&str, String), &str> = BTreeMap::new();
        for (key, file) in &self.checked {
            let Some(alone) = &file.alone else { continue };
            let folder = parent(key);
            let namesake = file
                .spec_name
                .as_ref()
                .map(|name| *first_with_name.entry((folder, name.to_lowercase())).or_insert(key));
            let exists = |reference: &str| self.files.sort_of(&join(folder, reference));
            let surroundings = match namesake.filter(|first| first != key) {
                Some(first) => Surroundings::Namesake(file_name(first)),
                None if !file.references.is_empty() => Surroundings::Folder(&exists),
                None => Surroundings::None,
            };
            let report = match (surroundings, self.files.bytes(key)) {
                (Surroundings::None, _) | (_, None) => alone.clone(),
                (_, Some(source)) => file.run(key, surroundings).report(source),
            };
            reports.push((key.clone(), FileReport { path: file.path.clone(), report }));
            reports.extend(self.skills_not_walked(key, file));
        }
        sort_by_text(&mut reports, |(key, _)| key);
        reports.dedup_by(|(a, _), (b, _)| a == b);
        let reports: Vec<FileReport> = reports.into_iter().map(|(_, file)| file).collect();
        ProjectReport { valid: reports.iter().all(|file| file.report.valid), reports }
    }

    /// What the Rasa project that a file is part of declares.
    pub(crate) fn rasa_project_of(&self, path: &str) -> Option<RasaProject> {
        let key = paths::tidy(path);
        let (root, _) = rasa_skill::project::locate(&key).filter(|_| rasa::may_depend_on_project(&key))?;
        rasa::read_project(self, root, &[])
    }

    /// The skills of a capability count even where an ignore file hid them from the walk.
    fn skills_not_walked(&self, key: &str, capability: &Checked) -> Vec<(String, FileReport)> {
        let options = Options { kind: None, ..capability.options.clone() };
        let skills = capability
            .references
            .iter()
            .filter(|path| file_name(path) == "SKILL.md")
            .map(|path| join(parent(key), path));
        let report = |path: String| {
            let source = self.files.bytes(&path).filter(|_| !self.checked.contains_key(&path))?;
            let report = Run { path: &path, ..Run::new(&options) }.report(source);
            Some((path.clone(), FileReport { path, report }))
        };
        skills.filter_map(report).collect()
    }

    fn text(&self, key: &str) -> Option<std::borrow::Cow<'_, str>> {
        let (text, fault) = source::decode(self.files.bytes(key)?);
        fault.is_none().then_some(text)
    }
}

impl Checked {
    fn run<'a>(&'a self, key: &'a str, surroundings: Surroundings<'a>) -> Run<'a> {
        Run { path: key, origin: self.origin, surroundings, ..Run::new(&self.options) }
    }
}

//! Many files at once, and the checks that span them.
//!
//! A host adds what it finds. It then answers [`Project::questions`] until there are none, which is
//! how the engine learns about files that were not walked without doing any I/O.

pub mod codes;
mod companions;
mod files;
mod pins;
mod rasa;

use std::collections::{BTreeMap, BTreeSet};

use files::{Content, Files};
use pins::Pins;
use serde::Serialize;

use crate::base::codes::{ENCODING, GUESSED_KIND};
use crate::base::paths::{self, file_name, join, parent};
use crate::base::source;
use crate::base::text::phrase::escape;
use crate::check::fix::{FixResult, fix_as};
use crate::check::{Options, Report, Run};
use crate::formats::rasa_skill::project::RasaProject;
use crate::formats::skill_file::detect::is_skill_file_name;
use crate::formats::{Kind, Origin, Surroundings, capability, rasa_skill};
use crate::syntax::document::Node;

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
    pub need: Need,
}

#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Need {
    /// Only whether there is a file or a folder.
    Presence,
    /// The bytes of a file too.
    Content,
    /// A stranger's text names it. The host adds it as a file that was found, if it is among what the user asked for.
    Check,
}

#[derive(Default)]
pub struct Project {
    files: Files,
    /// The files to report on, under the same keys.
    checked: BTreeMap<String, Checked>,
    /// What the safety pass found in files of no sure format. It counts for those that a model may come to read.
    companions: BTreeMap<String, FileReport>,
    /// Where files that were reached through a link really are.
    links: BTreeMap<String, Link>,
}

struct Link {
    real: String,
    leaves_the_walk: bool,
}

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
    /// The paths of the files that a skill names.
    mentions: Vec<String>,
}

impl Project {
    /// Whether a walk should read a file of this name.
    pub fn wants(name: &str) -> bool {
        name.ends_with(".json") && name != crate::check::config::FILE_NAME
            || is_skill_file_name(name)
            || rasa_skill::project::ROOT_FILES.contains(&name)
    }

    /// Adds or replaces a file. False if it is sure to get no diagnostics, so that the caller can drop its text.
    pub fn add(&mut self, path: &str, source: &[u8], options: &Options, origin: Origin) -> bool {
        let key = paths::tidy(path).into_owned();
        let is_wanted = origin == Origin::Named || Self::wants(file_name(&key)) && !rasa::is_passed_by(&key);
        let file = is_wanted.then(|| Checked::read(path, &key, source, options, origin)).flatten();
        let depends_on_others = file.as_ref().is_some_and(Checked::depends_on_others);
        let is_needed = depends_on_others || pins::is_lock(&key);
        self.files.insert(&key, if is_needed { Content::Bytes(source.into()) } else { Content::Unread });

        let alone = file.as_ref().and_then(|file| file.alone.as_ref());
        let mut has_findings = alone.is_some_and(|report| !report.diagnostics.is_empty());
        self.companions.remove(&key);
        if !options.schema_only && !alone.is_some_and(is_sure) {
            let report = Run { path: &key, ..Run::new(options) }.companion(source);
            if !report.diagnostics.is_empty() {
                self.companions.insert(key.clone(), FileReport { path: path.into(), report });
                has_findings = true;
            }
        }
        self.checked.extend(file.map(|file| (key, file)));
        depends_on_others || has_findings
    }

    /// Tells where a file that was added really is, if a link led to it.
    pub fn add_link(&mut self, path: &str, real: &str, leaves_the_walk: bool) {
        self.links.insert(paths::tidy(path).into(), Link { real: paths::tidy(real).into(), leaves_the_walk });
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
        self.add_report(path, crate::check::document::unreadable(cause));
    }

    /// Adds a link or a folder that a walk did not look into, since it is what `description` says.
    pub fn add_not_entered(&mut self, path: &str, description: &str, options: &Options) {
        let finding =
            codes::NOT_ENTERED.at(0..0, format!("This was not checked, since it is {}", escape(description)));
        let report = Run::new(options).report_only(finding.help("To check it, name it on the command line."));
        if !report.diagnostics.is_empty() {
            self.add_report(path, report);
        }
    }

    fn add_report(&mut self, path: &str, report: Report) {
        let file = Checked { alone: Some(report), ..Checked::new(path, &Options::default(), Origin::Named) };
        self.checked.insert(paths::tidy(path).into(), file);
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
        let (mut paths, mut mentioned) = (rasa::paths_of_interest(self), Vec::new());
        for (key, file) in &self.checked {
            paths.extend(file.references.iter().map(|reference| join(parent(key), reference)));
            if file.alone.as_ref().is_some_and(Report::has_safe_fix) {
                paths.extend(self.places_of(key).flat_map(pins::paths_of_interest));
            }
            mentioned
                .extend(file.mentions.iter().map(|path| Question { path: path.clone(), need: Need::Check }));
        }
        let question = |path: String| {
            let is_read = pins::is_lock(&path) || Self::wants(file_name(&path)) && !path.ends_with(".json");
            Question { need: if is_read { Need::Content } else { Need::Presence }, path }
        };
        let all = mentioned.into_iter().chain(paths.into_iter().map(question));
        all.filter(|question| self.files.is_open_question(&question.path)).collect()
    }

    pub fn check(&self) -> ProjectReport {
        let mut reports: BTreeMap<String, FileReport> = rasa::reports(self).into_iter().collect();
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
            reports.insert(key.clone(), FileReport { path: file.path.clone(), report });
            reports.extend(self.skills_not_walked(key, file));
        }
        let named = self.checked.iter().filter(|(_, file)| file.origin == Origin::Named).map(|(key, _)| key);
        let mentions = self.checked.values().flat_map(|file| &file.mentions);
        let mentioned: BTreeSet<&str> = named.chain(mentions).map(String::as_str).collect();
        companions::report(&self.companions, &mentioned, &mut reports);
        self.withhold_fixes(&mut reports);
        let reports: Vec<FileReport> = reports.into_values().collect();
        ProjectReport { valid: reports.iter().all(|file| file.report.valid), reports }
    }

    /// Keeps `--fix` away from the files that are not the user's to change, and says so.
    fn withhold_fixes(&self, reports: &mut BTreeMap<String, FileReport>) {
        let mut pins = Pins::new(&self.files);
        for (key, FileReport { report, .. }) in
            reports.iter_mut().filter(|(_, file)| file.report.has_safe_fix())
        {
            let (reason, help) = match self.places_of(key).find_map(|place| pins.lock_of(place)) {
                Some(lock) => {
                    (format!("{lock} pins it by a hash"), "Mend it at its source, and install it again.")
                }
                None if self.links.get(key).is_some_and(|link| link.leaves_the_walk) => (
                    "a link leads to it from the folder being checked".into(),
                    "To fix it, name it on the command line.",
                ),
                None => continue,
            };
            let note = codes::PINNED.at(0..0, format!("This file is never fixed, since {reason}")).help(help);
            let defaults = Options::default();
            let options = self.checked.get(key).map_or(&defaults, |file| &file.options);
            report.withhold_fixes();
            let notes = Run::new(options).report_only(note).diagnostics;
            *report = Report::new(report.kind, [notes, std::mem::take(&mut report.diagnostics)].concat());
        }
    }

    fn places_of<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        [key].into_iter().chain(self.links.get(key).map(|link| link.real.as_str()))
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

/// Whether the file was checked as a format, and so has had the safety pass.
fn is_sure(report: &Report) -> bool {
    let is_doubt = |code: &str| code == GUESSED_KIND.code || code == ENCODING.code;
    report.kind.is_some() && !report.diagnostics.iter().any(|found| is_doubt(&found.code))
}

impl Checked {
    fn new(path: &str, options: &Options, origin: Origin) -> Self {
        let (references, mentions) = Default::default();
        Self {
            path: path.into(),
            options: options.clone(),
            origin,
            alone: None,
            spec_name: None,
            references,
            mentions,
        }
    }

    /// `None` for a file that was found, and is not ours.
    fn read(path: &str, key: &str, source: &[u8], options: &Options, origin: Origin) -> Option<Self> {
        let mut file = Self::new(path, options, origin);
        if rasa::may_depend_on_project(key) {
            return Some(file);
        }
        let is_config = file_name(key) == crate::check::config::FILE_NAME && options.kind.is_none();
        let links = |root: Node| (root.str("name").map(str::to_owned), capability::referenced_paths(root));
        let (mut report, links) = match is_config {
            true => (crate::check::read_config(source).report, None),
            false => file.run(key, Surroundings::None).read(source, links),
        };
        let (name, references) = links.unwrap_or_default();
        match report.kind {
            None if origin == Origin::Found && report.diagnostics.is_empty() => return None,
            // It may be another tool's, which allows what we would mend.
            None => report.withhold_fixes(),
            _ if options.schema_only => {}
            Some(Kind::AgentSpec) => file.spec_name = name,
            // A manifest that is named may have been downloaded without its files.
            Some(Kind::Capability) if origin == Origin::Found && file_name(key) == "capability.json" => {
                file.references = references;
            }
            Some(Kind::AgentSkill) => {
                file.mentions = companions::mentions(&source::decode(source).0, key, origin)
            }
            Some(_) => {}
        }
        Some(Self { alone: Some(report), ..file })
    }

    fn depends_on_others(&self) -> bool {
        self.alone.is_none() || self.spec_name.is_some() || !self.references.is_empty()
    }

    fn run<'a>(&'a self, key: &'a str, surroundings: Surroundings<'a>) -> Run<'a> {
        Run { path: key, origin: self.origin, surroundings, ..Run::new(&self.options) }
    }
}

//! Many files at once, and the checks that span them.
//!
//! A host adds what it finds. It then answers [`Project::questions`] until there are none, which is
//! how the engine learns about files that were not walked without doing any I/O.

mod checked;
mod companions;
mod files;
mod layout;
mod neighbours;
mod pages;
mod pins;
mod placed;
mod plugins;
mod rasa;
mod undeclared;
mod unread;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use checked::Checked;
use files::Files;
pub use files::{Need, Question};
use layout::Symlink;
use pages::Page;
use pins::Pins;
use placed::Placed;
use plugins::Plugins;
use serde::Serialize;

use crate::base::codes::{ENCODING, GUESSED_KIND};
use crate::base::limits::MAX_BUNDLE_FILES;
use crate::base::paths::{self, file_name, join, parent};
use crate::base::source;
use crate::base::text::phrase::{escape, quote};
use crate::base::text::unicode::lower_case;
use crate::check::bundle::is_definition;
use crate::check::codes::project as codes;
use crate::check::fix::{FixResult, fix_as};
use crate::check::{Options, Report, Run};
use crate::formats::rasa_model::{self, RasaProject, RasaVersion};
use crate::formats::{Bundle, Kind, Origin, Surroundings, Tree};
use crate::hosts::paths::{is_skill_file_name, kind_at};
use crate::hosts::plugin::may_be_a_prompt;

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

#[derive(Default)]
pub struct Project {
    files: Files,
    /// The files to report on, under the same keys.
    checked: BTreeMap<String, Checked>,
    /// What the safety pass found in files of no sure format. It counts for those that a model may come to read.
    companions: BTreeMap<String, FileReport>,
    /// The texts that no rule needs again, and a report does.
    shown: BTreeMap<String, Vec<u8>>,
    /// Where files that were reached through a link really are.
    links: BTreeMap<String, Link>,
    symlinks: BTreeMap<String, Symlink>,
    pages: BTreeMap<String, Page>,
    /// The options in each folder just under one named `skills`.
    folders_among_skills: BTreeMap<String, Options>,
    /// The files that were checked in their place with no question left open.
    placed: BTreeMap<String, Placed>,
    /// The Rasa projects that files have been fixed in since the last check, by their roots.
    fixed_in: RefCell<BTreeMap<String, Option<RasaProject>>>,
    last_shared: RefCell<Option<SharedRasaProject>>,
}

struct SharedRasaProject {
    /// Its root, the release, and the revision of the files.
    key: (String, Option<RasaVersion>, u64),
    project: Option<Rc<RasaProject>>,
}

struct Link {
    real: String,
    leaves_the_walk: bool,
}

impl Project {
    /// Whether a walk should read the file at this path, though it lies in no skill or capability.
    pub fn wants(path: &str) -> bool {
        may_be_a_document(path) || layout::is_among_skills(&paths::tidy(path))
    }

    /// Adds or replaces a file.
    pub fn add(&mut self, path: &str, source: &[u8], options: &Options, origin: Origin) {
        let key = paths::tidy(path).into_owned();
        if !self.files.was_asked(&key, Need::Check) {
            self.placed = BTreeMap::new();
        }
        if let Some(report) = layout::link_as_file(&key, source, options) {
            self.shown.insert(key, source.into());
            return self.add_report(path, report);
        }
        let is_included = self.files.included().contains(&key);
        let is_ours = || {
            may_be_a_document(&key) && !rasa::is_passed_by(&key)
                || paths::is_markdown(&key) && (is_included || file_name(parent(&key)) == "skills")
        };
        let file = (origin == Origin::Named || is_ours()).then(|| Checked::new(path, options, origin));
        let file = file.and_then(|file| file.read(&key, source, is_included));
        let is_a_page =
            !is_skill_file_name(&key) && file.as_ref().is_none_or(|file| file.origin == Origin::Found);
        let page = is_a_page.then(|| Page::read(&key, source, options)).flatten();
        let depends_on_others = page.is_some() || file.as_ref().is_some_and(Checked::depends_on_others);
        self.pages.remove(&key);
        self.pages.extend(page.map(|page| (key.clone(), page)));
        let entry = self.files.entry(&key);
        entry.was_added = true;
        if depends_on_others || entry.bytes.is_some() {
            entry.bytes = Some(source.into());
        }
        if let Some(folder) = layout::folder_among_skills(&key).filter(|_| origin == Origin::Found)
            && !self.folders_among_skills.contains_key(folder)
        {
            self.folders_among_skills.insert(folder.into(), options.clone());
        }

        let alone = file.as_ref().map(|file| file.alone.as_ref());
        let mut has_findings = alone.flatten().is_some_and(|report| !report.diagnostics.is_empty());
        self.companions.remove(&key);
        // A file that waits gets the safety pass once its kind is known.
        if alone.is_none_or(|alone| alone.is_some_and(|report| !is_sure(report))) {
            let companion = companions::check(&key, path, source, options);
            has_findings |= companion.is_some();
            self.companions.extend(companion.map(|report| (key.clone(), report)));
        }
        self.shown.remove(&key);
        if has_findings && !depends_on_others {
            self.shown.insert(key.clone(), source.into());
        }
        self.checked.extend(file.map(|file| (key, file)));
    }

    /// The bytes of a file that has diagnostics, or that was supplied. Those of others may be gone.
    pub fn source(&self, path: &str) -> Option<&[u8]> {
        let key = paths::tidy(path);
        self.shown.get(&*key).map(Vec::as_slice).or_else(|| self.files.known_bytes(&key))
    }

    /// Takes back the text of a file, and any report on it. The file is still there, and may be supplied again.
    pub fn forget(&mut self, path: &str) {
        let key = paths::tidy(path);
        self.checked.remove(&*key);
        self.companions.remove(&*key);
        self.pages.remove(&*key);
        self.shown.remove(&*key);
        self.placed.clear();
        let entry = self.files.entry(&key);
        (entry.was_added, entry.bytes) = (false, None);
    }

    /// Tells of a symbolic link, and why it leads nowhere if it does.
    pub fn add_symlink(&mut self, path: &str, target: &str, fault: Option<String>, options: &Options) {
        match fault {
            Some(fault) if is_definition(file_name(path)) || path.ends_with(".json") => {
                self.add_unreadable(
                    path,
                    &format!("This file cannot be read, since it is a link to {}: {fault}", quote(target)),
                );
            }
            _ => {
                let link = Symlink { target: target.into(), fault, options: options.clone() };
                self.symlinks.insert(paths::tidy(path).into(), link);
            }
        }
    }

    /// Tells where a file that was added really is, if a link led to it.
    pub fn add_link(&mut self, path: &str, real: &str, leaves_the_walk: bool) {
        self.links.insert(paths::tidy(path).into(), Link { real: paths::tidy(real).into(), leaves_the_walk });
    }

    /// Applies the safe fixes to one of the files, whose path and kind `options` gives. What the others declare is
    /// read once after each check, however many are fixed.
    pub fn fix(&self, source: &[u8], options: &Options) -> FixResult {
        let key = paths::tidy(options.path.as_deref().unwrap_or_default());
        let mut projects = self.fixed_in.borrow_mut();
        let project = rasa::root_of(&key).and_then(|root| {
            projects
                .entry(root.into())
                .or_insert_with(|| self.rasa_project_of(&key, options.rasa_version))
                .as_ref()
        });
        let (around, _) = Plugins::new(&self.files).around(&key);
        let bundle = Bundle::of(&self.files, plugins::role(&around, &key).map(|(plugin, _)| plugin), &key);
        let exists = |reference: &str| self.files.file_kind(&join(parent(&key), reference));
        let surroundings = match project {
            Some(project) => Surroundings::Rasa(project),
            None if self.checked.get(&*key).is_some_and(|file| !file.references.is_empty()) => {
                Surroundings::Folder(&exists)
            }
            None => Surroundings::Bundle(bundle),
        };
        fix_as(Run { path: &key, surroundings, ..Run::new(options) }, source)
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

    /// Adds the folder of a bundle that had more files than a walk reads.
    pub fn add_overfull(&mut self, path: &str, options: &Options) {
        let message = format!("Only {MAX_BUNDLE_FILES} of the files in this folder were checked");
        let finding = codes::TOO_MANY_FILES
            .at(0..0, message)
            .help("Check its folders one by one, or ignore those that do not ship.");
        self.add_report(path, Run::new(options).report_only(finding));
    }

    fn add_report(&mut self, path: &str, report: Report) {
        let file = Checked { alone: Some(report), ..Checked::new(path, &Options::default(), Origin::Named) };
        self.checked.insert(paths::tidy(path).into(), file);
    }

    /// Tells of a file that gets no report for its own sake. `source` is `None` if it was not, or could not be, read.
    pub fn supply_file(&mut self, path: &str, source: Option<&[u8]>, is_executable: Option<bool>) {
        let entry = self.files.entry(&paths::tidy(path));
        entry.is_executable = is_executable;
        entry.bytes = entry.bytes.take().or(source.map(Vec::from));
    }

    /// Tells that git ignores a path that was asked about.
    pub fn supply_ignored(&mut self, path: &str) {
        self.files.entry(&paths::tidy(path)).is_git_ignored = true;
    }

    /// Tells of a folder, all of whose names the host adds or supplies.
    pub fn supply_folder(&mut self, path: &str) {
        self.files.mark_listed(&paths::tidy(path));
    }

    /// Tells of one name in a folder that was asked about.
    pub fn supply_name(&mut self, path: &str, is_folder: bool, is_link: bool) {
        let entry = self.files.entry(&paths::tidy(path));
        (entry.is_folder, entry.is_link) = (is_folder, is_link);
    }

    /// What has not been asked yet. For a path with nothing there, the host does nothing.
    pub fn questions(&mut self) -> Vec<Question> {
        let mut plugins = Plugins::new(&self.files);
        let mut settled = Vec::new();
        for (key, file) in self.waiting().filter(|(key, _)| !self.placed.contains_key(*key)) {
            let before = self.files.open_count();
            let placed = placed::check(self, &mut plugins, key, file, true);
            settled.extend(
                placed.filter(|_| self.files.open_count() == before).map(|placed| (key.to_owned(), placed)),
            );
        }
        layout::reports(self, &mut plugins);
        pages::reports(self);
        undeclared::ask(self);
        self.placed.extend(settled);

        let (mut paths, mut pins) = (rasa::paths_of_interest(self), Pins::new(&self.files));
        for (key, file) in self.checked.iter() {
            paths.extend(file.references.iter().map(|reference| join(parent(key), reference)));
            let placed = self.placed.get(key).and_then(|placed| placed.report.as_ref());
            // The report on a file of Rasa's is not made before the end.
            let is_fixable = file.alone.as_ref().or(placed).is_some_and(Report::has_safe_fix);
            if is_fixable || rasa::may_depend_on_project(key) {
                self.places_of(key).for_each(|place| _ = pins.lock_of(place));
            }
        }
        for path in paths {
            let is_read = may_be_a_document(file_name(&path)) && !path.ends_with(".json");
            self.files.ask(&path, if is_read { Need::Content } else { Need::Presence });
        }
        let mentioned = self.placed.values().flat_map(|placed| &placed.mentions);
        for path in mentioned.chain(self.files.included().iter()) {
            if !self.checked.contains_key(path) {
                self.files.ask(path, Need::Check);
            }
        }
        self.files.take_questions()
    }

    /// Only what a job that looks at the files has wanted to know, and not what a check would.
    pub fn open_questions(&mut self) -> Vec<Question> {
        self.files.take_questions()
    }

    /// The files that are checked once their surroundings are known.
    fn waiting(&self) -> impl Iterator<Item = (&str, &Checked)> {
        self.checked.iter().filter(|(_, file)| file.alone.is_none()).map(|(key, file)| (key.as_str(), file))
    }

    pub fn check(&self) -> ProjectReport {
        self.fixed_in.take();
        let mut reports = BTreeMap::from_iter(rasa::reports(self));
        self.report_alone(&mut reports);
        let mentioned = self.report_in_place(&mut reports);
        companions::report(self, mentioned, &mut reports);
        self.withhold_fixes(&mut reports);
        let reports: Vec<FileReport> = reports.into_values().collect();
        ProjectReport { valid: reports.iter().all(|file| file.report.valid), reports }
    }

    fn report_alone(&self, reports: &mut BTreeMap<String, FileReport>) {
        let mut first_with_name = BTreeMap::new();
        for (key, file) in self.checked.iter() {
            let Some(alone) = &file.alone else { continue };
            let folder = parent(key);
            let namesake = file
                .spec_name
                .as_ref()
                .map(|name| *first_with_name.entry(format!("{folder}\0{}", lower_case(name))).or_insert(key));
            let exists = |reference: &str| self.files.known_kind(&join(folder, reference));
            let surroundings = match namesake.filter(|first| *first != key) {
                Some(first) => Surroundings::Namesake(file_name(first)),
                None if !file.references.is_empty() => Surroundings::Folder(&exists),
                None => Surroundings::None,
            };
            let report = match (surroundings, self.files.known_bytes(key)) {
                (Surroundings::None, _) | (_, None) => alone.clone(),
                (_, Some(source)) => file.run(key, surroundings).report(source),
            };
            reports.insert(key.into(), FileReport { path: file.path.clone(), report });
            reports.extend(self.skills_not_walked(key, file));
        }
    }

    /// Gives the paths of the files that skills name.
    fn report_in_place(&self, reports: &mut BTreeMap<String, FileReport>) -> BTreeSet<String> {
        let mut plugins = Plugins::new(&self.files);
        let unsettled = self.waiting().filter(|(key, _)| !self.placed.contains_key(*key));
        let late: Vec<(&str, Placed)> = unsettled
            .filter_map(|(key, file)| Some((key, placed::check(self, &mut plugins, key, file, false)?)))
            .collect();
        let (mut all, mut mentioned) = (BTreeMap::new(), BTreeSet::new());
        let settled = self.placed.iter().map(|(key, placed)| (key.as_str(), placed));
        for (key, placed) in settled.chain(late.iter().map(|(key, placed)| (*key, placed))) {
            all.insert(key, placed);
            mentioned.extend(placed.mentions.iter().cloned());
            if let Some((report, file)) = placed.report.clone().zip(self.checked.get(key)) {
                reports.insert(key.into(), FileReport { path: file.path.clone(), report });
            }
        }
        for (key, report) in neighbours::reports(self, &all)
            .into_iter()
            .chain(layout::reports(self, &mut plugins))
            .chain(pages::reports(self))
            .chain(undeclared::reports(self))
        {
            let own = reports.entry(key).or_insert_with_key(|key| FileReport {
                path: key.clone(),
                report: Report::new(None, Vec::new()),
            });
            // What is wrong with a link is also why it was not entered.
            own.report.diagnostics.retain(|found| found.code != codes::NOT_ENTERED.code);
            own.report = own.report.with(&report);
        }
        mentioned
    }

    /// Keeps `--fix` away from the files that are not the user's to change, and says so.
    fn withhold_fixes(&self, reports: &mut BTreeMap<String, FileReport>) {
        let mut pins = Pins::new(&self.files);
        let fixable =
            reports.iter().filter(|(_, file)| file.report.has_safe_fix()).map(|(key, _)| key.to_owned());
        for key in &fixable.collect::<Vec<_>>() {
            let Some(FileReport { report, .. }) = reports.get_mut(key) else { continue };
            let (reason, help) = match self.places_of(key).find_map(|place| pins.lock_of(place)) {
                Some(lock) => {
                    (format!("{lock} pins it by a hash"), "Mend it at its source, and install it again.")
                }
                None if self.links.get(key).is_some_and(|link| link.leaves_the_walk) => (
                    "a link leads to it from the folder being checked".into(),
                    "To fix it, name it on the command line.",
                ),
                None => {
                    // A fix that suits the name of a link could break the file under its own name.
                    if self.links.get(key).is_some_and(|link| self.checked.contains_key(&link.real)) {
                        report.withhold_fixes();
                    }
                    continue;
                }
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

    /// For a job that looks at the files. What it wants to know comes up in the next questions.
    pub(crate) fn bundle(&self) -> Bundle<'_> {
        Bundle::of(&self.files, None, "")
    }

    pub(crate) fn kind_in_plugin(&self, path: &str) -> Option<Kind> {
        let key = paths::tidy(path);
        plugins::role(&Plugins::new(&self.files).around(&key).0, &key).map(|(_, kind)| kind)
    }

    /// What the Rasa project that a file is part of declares.
    pub(crate) fn rasa_project_of(&self, path: &str, version: Option<RasaVersion>) -> Option<RasaProject> {
        rasa::read_project(self, rasa::root_of(&paths::tidy(path))?, &[], version)
    }

    /// The same, put together only once while no file changes. An editor asks at each move of the pointer.
    pub(crate) fn shared_rasa_project_of(
        &self,
        path: &str,
        version: Option<RasaVersion>,
    ) -> Option<Rc<RasaProject>> {
        let path = paths::tidy(path);
        let key = (rasa::root_of(&path)?.to_owned(), version, self.files.revision);
        if self.last_shared.borrow().as_ref().is_none_or(|last| last.key != key) {
            self.share(&key.0, version, self.rasa_project_of(&path, version));
        }
        self.last_shared.borrow().as_ref()?.project.clone()
    }

    fn share(&self, root: &str, version: Option<RasaVersion>, project: Option<RasaProject>) {
        let key = (root.into(), version, self.files.revision);
        self.last_shared.replace(Some(SharedRasaProject { key, project: project.map(Rc::new) }));
    }

    /// The files of that project that Rasa reads, with their texts if they can be read, and then perhaps its Python.
    pub(crate) fn rasa_files_of(
        &self,
        path: &str,
        with_python: bool,
    ) -> Vec<(String, Option<std::borrow::Cow<'_, str>>)> {
        let paths = rasa::root_of(&paths::tidy(path)).map(|root| rasa::files_of(self, root, with_python));
        let read = |path: String| {
            self.files.ask(&path, Need::Content);
            let text = self.text(&path);
            (path, text)
        };
        paths.into_iter().flatten().map(read).collect()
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
            let source = self.files.known_bytes(&path).filter(|_| !self.checked.contains_key(&path))?;
            let report = Run { path: &path, ..Run::new(&options) }.report(source);
            Some((path.clone(), FileReport { path, report }))
        };
        skills.filter_map(report).collect()
    }

    fn text(&self, key: &str) -> Option<std::borrow::Cow<'_, str>> {
        let (text, fault) = source::decode(self.files.known_bytes(key)?);
        fault.is_none().then_some(text)
    }
}

/// Whether a host reads the file, or its name is one that a format may have. Any JSON may show its kind by its keys.
fn may_be_a_document(path: &str) -> bool {
    let name = file_name(path);
    name.ends_with(".json") && name != crate::check::config::FILE_NAME
        || is_skill_file_name(name)
        || rasa_model::layout::ROOT_FILES.contains(&name)
        || kind_at(path).is_some()
        || may_be_a_prompt(path)
        || unread::may_be_meant(path)
}

/// Whether the file was checked as a format, and so has had the safety pass.
fn is_sure(report: &Report) -> bool {
    let is_doubt = |code: &str| code == GUESSED_KIND.code || code == ENCODING.code;
    report.kind.is_some() && !report.diagnostics.iter().any(|found| is_doubt(&found.code))
}

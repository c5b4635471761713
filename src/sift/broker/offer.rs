//! Makes an artifact of one skill or one capability, or says why it is not offered.

use super::analysis::{Analysis, first_error};
use super::trust::{Tally, concerns};
use crate::base::paths;
use crate::base::text::phrase::quote;
use crate::base::text::tokens;
use crate::check::{FolderEntry, Options, Report, Run};
use crate::formats::capability::{Manifest, Tool};
use crate::formats::{FileKind, Kind, Surroundings};
use crate::hosts::paths::SKILL_FILE;
use crate::rank::{About, Words};
use crate::sift::protocol::{Artifact, ArtifactType};
use crate::syntax::document::Node;
use crate::syntax::json;

pub struct File {
    /// How many were added before it.
    pub number: usize,
    pub path: String,
    pub sha256: String,
    pub size: usize,
    pub analysis: Vec<u8>,
}

#[derive(Default)]
pub struct Offer {
    pub artifact: Artifact,
    /// Of its SKILL.md or capability.json.
    pub path: String,
    /// Why it is withheld, or nothing. It is still ranked, so that nobody takes the next best for the best.
    pub fault: String,
    /// Why only the lenient hosts load it, or nothing.
    pub leniency: String,
    /// Why it is offered only to a plan that names it, or nothing.
    pub reserve: String,
    /// The text of a capability's.
    pub manifest: String,
    /// The range for each of `artifact.requires`.
    pub ranges: Vec<String>,
    pub skills: Vec<Skill>,
    pub words: Words,
    /// A line each.
    pub passages: String,
}

pub struct Skill {
    pub folder: String,
    /// As it is written.
    pub name: String,
}

impl Offer {
    pub fn version(&self) -> &str {
        self.artifact.version.as_deref().unwrap_or_default()
    }

    pub fn is_capability(&self) -> bool {
        self.artifact.version.is_some()
    }

    /// The first cause stands.
    #[inline(never)]
    pub fn withhold(&mut self, cause: &str) {
        if self.fault.is_empty() {
            self.fault = cause.into();
        }
    }

    fn add_skill(&mut self, file: &File, analysis: &Analysis, tally: &mut Tally) {
        self.artifact.tokens_est += tokens::estimate(file.size);
        self.skills.push(Skill { folder: paths::parent(&file.path).into(), name: analysis.name.into() });
        self.words.add_bytes(analysis.rest);
        self.passages += analysis.passages;
        if self.leniency.is_empty() {
            self.leniency = analysis.leniency.into();
        }
        tally.add(analysis.concerns, false);
    }

    /// Each file of the bundle must be safe, and possible to install.
    fn add_bundle(&mut self, files: &[File], mut tally: Tally) {
        for (path, file) in files_in(files, paths::parent(&self.path)) {
            let analysis = Analysis::from_bytes(&file.analysis);
            if !analysis.hazard.is_empty() {
                self.withhold(&format!("In {}: {}", quote(path), analysis.hazard));
            } else if paths::hazard(path).is_some() {
                self.withhold(&format!("The name of its file {} is not portable", quote(path)));
            }
            tally.add(analysis.concerns, paths::file_name(path) == SKILL_FILE);
        }
        self.artifact.trust = tally.trust();
    }
}

/// The versions that have this id. `offers` is sorted by id.
#[inline(never)]
pub fn positions(offers: &[Offer], id: &str) -> std::ops::Range<usize> {
    let start = offers.partition_point(|offer| offer.artifact.id.as_str() < id);
    start..start + offers[start..].iter().take_while(|offer| offer.artifact.id == id).count()
}

/// Each file below `folder`, with its path from there. `files` is sorted by path.
#[inline(never)]
pub fn files_in<'f>(files: &'f [File], folder: &str) -> Vec<(&'f str, &'f File)> {
    let prefix = paths::join(folder, "");
    let from = files.partition_point(|file| file.path < prefix);
    files[from..].iter().map_while(|file| Some((file.path.strip_prefix(&prefix)?, file))).collect()
}

pub fn file_at<'f>(files: &'f [File], path: &str) -> Option<&'f File> {
    files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|at| &files[at])
}

/// It has no id yet, since that depends on the other skills.
pub fn of_skill(file: &File, files: &[File]) -> Offer {
    let (analysis, mut tally) = (Analysis::from_bytes(&file.analysis), Tally::default());
    let mut offer = Offer { path: file.path.clone(), fault: analysis.fault.into(), ..Offer::default() };
    (offer.artifact.name, offer.artifact.summary) = (analysis.name.into(), analysis.description.into());
    offer.reserve = analysis.reserve.into();
    offer.add_skill(file, &analysis, &mut tally);
    offer.add_bundle(files, tally);
    offer
}

pub fn of_capability(file: &File, files: &[File]) -> Offer {
    let (text, folder) = (Analysis::from_bytes(&file.analysis).rest, paths::parent(&file.path));
    let diagnostics = check_capability(text, folder, files).diagnostics;
    let start =
        || Offer { path: file.path.clone(), fault: first_error(&diagnostics, &|_| true), ..Offer::default() };
    let read = |root: Node| {
        let (manifest, mut offer, mut tally) = (Manifest::of(root), start(), Tally::default());
        let head = &[manifest.summary, manifest.description, &manifest.keywords.join(" ")].join(" ");
        let about = About { name: manifest.name, head, body: "" };
        offer.manifest = String::from_utf8_lossy(text).into();
        (offer.words, offer.passages) = (about.words(), about.passages());
        let artifact = &mut offer.artifact;
        (artifact.id, artifact.name) = (manifest.id.into(), manifest.name.into());
        (artifact.summary, artifact.version) = (manifest.summary.into(), Some(manifest.version.into()));
        for (id, range) in manifest.dependencies {
            artifact.requires.push(id.into());
            offer.ranges.push(range.into());
        }
        artifact.tokens_est = tokens::estimate(manifest.tools.iter().map(Tool::bytes_shown).sum());
        if manifest.skills.is_empty() || manifest.has_more_than_skills {
            artifact.r#type = ArtifactType::Plugin;
        }
        tally.add(&concerns(&diagnostics), false);
        for place in manifest.skills {
            let path = paths::join(folder, &format!("{place}/{SKILL_FILE}"));
            let fault = file_at(files, &paths::tidy(&path)).map_or("It does not exist", |file| {
                let analysis = Analysis::from_bytes(&file.analysis);
                offer.add_skill(file, &analysis, &mut tally);
                analysis.fault
            });
            if !fault.is_empty() {
                offer.withhold(&format!("Its skill {} cannot be offered. {fault}", quote(place)));
            }
        }
        offer.add_bundle(files, tally);
        offer
    };
    json::peek(text, read).unwrap_or_else(|| {
        let mut offer = start();
        offer.withhold("It cannot be read");
        offer
    })
}

/// Against its list of files if it has one, and otherwise for the files that it refers to.
fn check_capability(manifest: &[u8], folder: &str, files: &[File]) -> Report {
    let options = Options::of(Kind::Capability);
    if json::peek(manifest, |manifest| manifest.has("files")) == Some(true) {
        let entry = |(path, file): (&str, &File)| FolderEntry::File {
            path: path.into(),
            size: file.size as f64,
            sha256: file.sha256.clone(),
            executable: None,
        };
        let entries: Vec<_> = files_in(files, folder).into_iter().map(entry).collect();
        return crate::check::verify(manifest, &entries, &options);
    }
    let kind_of = |reference: &str| {
        let path = paths::join(folder, reference);
        file_at(files, &path)
            .map(|_| FileKind::File)
            .or_else(|| files_in(files, &path).first().map(|_| FileKind::Folder))
    };
    Run { surroundings: Surroundings::Folder(&kind_of), ..Run::new(&options) }.report(manifest)
}

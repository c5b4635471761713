//! Makes an artifact of one skill or one capability, or says why it is not offered.

use crate::base::diagnostics::{Diagnostic, Severity};
use crate::base::paths;
use crate::base::text::phrase::quote;
use crate::check::{FolderEntry, Options, Report, Run};
use crate::formats::capability::{Manifest, Tool};
use crate::formats::{Kind, Sort, Surroundings};
use crate::sift::protocol::{Artifact, ArtifactType, Trust};
use crate::syntax::document::Node;
use crate::syntax::json;

pub const SKILL_FILE: &str = "SKILL.md";
pub const MANIFEST_FILE: &str = "capability.json";

const BYTES_PER_TOKEN: usize = 4;
const POINTS_PER_WARNING: usize = 10;

pub struct File {
    /// How many were added before it.
    pub number: usize,
    pub path: String,
    pub sha256: String,
    pub size: usize,
    /// What the safety pass found, unless it is a skill or a manifest.
    pub findings: Vec<Diagnostic>,
    /// Only that of a skill or a manifest is kept.
    pub content: Vec<u8>,
}

pub struct Offer {
    pub artifact: Artifact,
    /// Of its SKILL.md or capability.json.
    pub path: String,
    pub version: String,
    /// The range for each of `artifact.requires`.
    pub ranges: Vec<String>,
    pub skills: Vec<Skill>,
    pub keywords: String,
    /// What describes it beyond its summary.
    pub more_text: String,
}

pub struct Skill {
    pub folder: String,
    pub name: String,
}

/// `offers` is sorted by id.
pub fn position(offers: &[Offer], id: &str) -> Option<usize> {
    offers.binary_search_by(|offer| offer.artifact.id.as_str().cmp(id)).ok()
}

/// Each file below `folder`, with its path from there. `files` is sorted by path.
pub fn files_in<'f>(files: &'f [File], folder: &str) -> impl Iterator<Item = (&'f str, &'f File)> + use<'f> {
    let prefix = paths::join(folder, "");
    let from = files.partition_point(|file| file.path < prefix);
    files[from..].iter().map_while(move |file| Some((file.path.strip_prefix(&prefix)?, file)))
}

pub fn file_at<'f>(files: &'f [File], path: &str) -> Option<&'f File> {
    files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|at| &files[at])
}

pub fn of_skill(file: &File, files: &[File]) -> Result<Offer, String> {
    let read = |frontmatter: Node| {
        let holders = [Some(frontmatter), frontmatter.get("metadata")].into_iter().flatten();
        let keywords = text_in(holders.flat_map(|holder| [holder.get("keywords"), holder.get("tags")]));
        (["name", "description"].map(|key| frontmatter.str(key).unwrap_or_default().to_owned()), keywords)
    };
    let options = Options::of(Kind::AgentSkill);
    let (report, texts) = Run { path: &file.path, ..Run::new(&options) }.read(&file.content, read);
    let ([name, description], keywords) = texts.unwrap_or_default();
    let mut offer = Offer { keywords, ..start(file, files, &report)? };
    (offer.artifact.id, offer.artifact.name) = (name.clone(), name.clone());
    offer.artifact.summary = description.trim().into();
    offer.artifact.tokens_est = file.size.div_ceil(BYTES_PER_TOKEN);
    offer.skills.push(Skill { folder: paths::parent(&file.path).into(), name });
    Ok(offer)
}

pub fn of_capability(file: &File, files: &[File]) -> Result<Offer, String> {
    let mut offer = start(file, files, &check_capability(file, files))?;
    let read = |root: Node| {
        let (manifest, artifact) = (Manifest::of(root), &mut offer.artifact);
        (artifact.id, artifact.name) = (manifest.id.into(), manifest.name.into());
        (artifact.summary, offer.more_text) = (manifest.summary.into(), manifest.description.into());
        (offer.version, offer.keywords) = (manifest.version.into(), manifest.keywords.join(" "));
        for (id, range) in manifest.dependencies {
            artifact.requires.push(id.into());
            offer.ranges.push(range.into());
        }
        artifact.tokens_est =
            manifest.tools.iter().map(Tool::bytes_shown).sum::<usize>().div_ceil(BYTES_PER_TOKEN);

        for folder in manifest.skills {
            let path =
                paths::tidy(&paths::join(paths::parent(&file.path), &format!("{folder}/{SKILL_FILE}")))
                    .into_owned();
            let skill =
                file_at(files, &path).map_or(Err("It does not exist".into()), |skill| of_skill(skill, files));
            let skill =
                skill.map_err(|cause| format!("Its skill {} cannot be offered. {cause}", quote(folder)))?;
            artifact.tokens_est += skill.artifact.tokens_est;
            artifact.trust.score = artifact.trust.score.min(skill.artifact.trust.score);
            offer.more_text += &format!(" {} {}", skill.artifact.name, skill.artifact.summary);
            offer.skills.extend(skill.skills);
        }
        if offer.skills.is_empty() || manifest.has_more_than_skills {
            artifact.r#type = ArtifactType::Plugin;
        }
        Ok(offer)
    };
    json::peek(&file.content, read).unwrap_or_else(|| Err("It cannot be read".into()))
}

/// Against its list of files if it has one, and otherwise for the files that it refers to.
fn check_capability(file: &File, files: &[File]) -> Report {
    let folder = paths::parent(&file.path);
    let options = Options::of(Kind::Capability);
    if json::peek(&file.content, |manifest| manifest.has("files")) == Some(true) {
        let entry = |(path, file): (&str, &File)| FolderEntry::File {
            path: path.into(),
            size: file.size as f64,
            sha256: file.sha256.clone(),
            executable: None,
        };
        return crate::check::verify(
            &file.content,
            &files_in(files, folder).map(entry).collect::<Vec<_>>(),
            &options,
        );
    }
    let sort_of = |reference: &str| {
        let path = paths::join(folder, reference);
        file_at(files, &path)
            .map(|_| Sort::File)
            .or_else(|| files_in(files, &path).next().map(|_| Sort::Folder))
    };
    Run { surroundings: Surroundings::Folder(&sort_of), ..Run::new(&options) }.report(&file.content)
}

/// An offer with only its trust, if it is valid and all its files can be installed.
fn start(file: &File, files: &[File], report: &Report) -> Result<Offer, String> {
    let own_files = || files_in(files, paths::parent(&file.path));
    let having = |severity| {
        let in_others =
            own_files().flat_map(|(path, file)| file.findings.iter().map(move |found| (Some(path), found)));
        let all = report.diagnostics.iter().map(|found| (None, found)).chain(in_others);
        all.filter(move |(_, found)| found.severity == severity)
    };
    if let Some((path, error)) = having(Severity::Error).next() {
        let place = path.map(|path| format!("In {}: ", quote(path))).unwrap_or_default();
        return Err(format!("{place}{} ({})", error.message, error.code));
    }
    if let Some(path) = own_files().map(|(path, _)| path).find(|path| paths::hazard(path).is_some()) {
        return Err(format!("The name of its file {} is not portable", quote(path)));
    }
    let score = 100_usize.saturating_sub(POINTS_PER_WARNING * having(Severity::Warning).count());
    Ok(Offer {
        artifact: Artifact {
            id: String::new(),
            r#type: ArtifactType::Skill,
            name: String::new(),
            summary: String::new(),
            source_url: String::new(),
            tokens_est: 0,
            requires: Vec::new(),
            trust: Trust { score, verified: false, scanned_at: None },
        },
        path: file.path.clone(),
        version: String::new(),
        ranges: Vec::new(),
        skills: Vec::new(),
        keywords: String::new(),
        more_text: String::new(),
    })
}

fn text_in<'a>(nodes: impl Iterator<Item = Option<Node<'a>>>) -> String {
    nodes.flatten().flat_map(Node::descendants).filter_map(Node::as_str).collect::<Vec<_>>().join(" ")
}

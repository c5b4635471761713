//! Where each file of a capability lands, and which capabilities cannot be installed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Installation;
use crate::base::Digest;
use crate::base::diagnostics::{Category, Diagnostic, Severity};
use crate::base::limits::{MAX_INSTALLED_BYTES, MAX_INSTALLED_FILES};
use crate::base::paths::{self, file_name, join};
use crate::base::text::phrase::quote;
use crate::base::text::unicode::lower_case;
use crate::check::safety::codes::HIDDEN_TEXT;
use crate::check::{Options, Run, reference};
use crate::formats::Kind;
use crate::formats::capability::codes::{LISTED_MANIFEST, PATH_COLLISION, SKILL_PATH, UNPORTABLE_PATH};
use crate::formats::capability::{FILE_NAME, Manifest};
use crate::syntax::document::{Node, Value};

/// Folders of a project, from its root and with every link followed.
#[derive(Deserialize, Clone, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Places {
    pub capabilities: String,
    /// Those that get the skills.
    pub skills: Vec<String>,
    /// Those of every host, since an earlier install may have used any.
    pub all_skills: Vec<String>,
    /// For each of the project's hosts, those that it reads.
    #[serde(default)]
    pub of_hosts: Vec<Vec<String>>,
    /// The own folder of each of them, unless a link leads there. Behind one may be the sources of a skill.
    #[serde(default)]
    pub own: Vec<String>,
    /// Where each link leads that lies directly in one of `skills`.
    #[serde(default)]
    pub links: BTreeMap<String, String>,
}

#[derive(Serialize, Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct WantedFile {
    /// The id of the capability, or the name of the skill from git.
    pub capability: String,
    /// Its path in the capability.
    pub source: String,
    pub sha256: String,
    /// It is 0 where the source states none.
    pub size: u32,
    pub executable: bool,
}

impl Places {
    /// Where a skill lies for the hosts of `base`. The `skills` CLI links one host's copy to another's, which then serves.
    pub(super) fn skill_folder(&self, base: &str, name: &str) -> String {
        let own = format!("{base}/{name}");
        let is_a_copy = |target: &&String| {
            !self.links.contains_key(*target)
                && self.all_skills.iter().any(|other| **target == format!("{other}/{name}"))
        };
        self.links.get(&own).filter(is_a_copy).cloned().unwrap_or(own)
    }

    /// The folder of the capability or the skill that a path lies in. Nothing outside one is ever touched.
    pub fn folder_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        let bases = [(&self.capabilities, 2)].into_iter().chain(self.all_skills.iter().map(|base| (base, 1)));
        bases.into_iter().find_map(|(base, depth)| {
            let rest = path.strip_prefix(base.as_str())?.strip_prefix('/')?;
            let (end, _) = rest.match_indices('/').nth(depth - 1)?;
            Some(&path[..base.len() + 1 + end])
        })
    }
}

impl Installation {
    /// Takes in a file whose place its source has chosen.
    pub fn add_file(&mut self, path: &str, file: WantedFile) {
        self.gained.insert(file.capability.clone());
        self.wanted.insert(path.into(), file);
    }

    /// `files` has each with its path in the skill.
    pub(super) fn place_skill<'f>(
        &mut self,
        name: &str,
        files: impl Iterator<Item = (&'f WantedFile, &'f str)>,
    ) {
        let places = &self.settings.places;
        let folders: Vec<String> = places.skills.iter().map(|base| places.skill_folder(base, name)).collect();
        let spare = places
            .own
            .iter()
            .filter(|base| !places.skills.contains(base))
            .map(|base| format!("{base}/{name}"));
        let spare: Vec<String> = spare.filter(|folder| !folders.contains(folder)).collect();
        for (file, path) in files {
            let copy = |folder: &String| (format!("{folder}/{path}"), file.clone());
            self.wanted.extend(folders.iter().map(copy));
            self.spare.extend(spare.iter().map(copy));
        }
    }

    /// Takes in a manifest, whose bytes become its capability.json, or says why it cannot be installed. `is_gained`
    /// is whether the lock lacks it so far.
    pub fn add(&mut self, manifest: &[u8], is_gained: bool) -> Result<(), String> {
        let options = Options::of(Kind::Capability);
        let (report, contents) = Run::new(&options).read(manifest, Contents::of);
        let Contents { id, version, files, skills } = contents.unwrap_or_default();
        let refusal = |cause: &str| format!("{id} {version} cannot be installed. {cause}.");
        if let Some(fault) = report.diagnostics.iter().find(|found| is_fatal(found)) {
            return Err(refusal(&fault.message));
        }
        let mut files = files
            .ok_or_else(|| refusal("Its manifest has no \"files\", so nothing of it can be verified"))?;
        if let Some(file) = files.iter().find(|file| file.size as usize > MAX_INSTALLED_BYTES) {
            return Err(refusal(&format!(
                "{} is larger than 256 MiB, which only a resource may be",
                quote(&file.source)
            )));
        }
        // Git takes such a folder for a repository, and runs the programs that its settings name.
        let is_of_git =
            |file: &&WantedFile| file.source.split('/').any(|name| name.eq_ignore_ascii_case(".git"));
        if let Some(file) = files.iter().find(is_of_git) {
            return Err(refusal(&format!("{} would be taken for git's own", quote(&file.source))));
        }
        let has_hosts = !self.places().skills.is_empty();
        for folder in &skills {
            let name = file_name(if folder.is_empty() { &id } else { folder });
            if let Some(other) = self.skills.insert(lower_case(name), id.clone()).filter(|_| has_hosts) {
                return Err(refusal(&format!("It has a skill {}, and so has {other}", quote(name))));
            }
            let prefix = join(folder, "");
            let own = files.iter().filter_map(|file| Some((file, file.source.strip_prefix(&prefix)?)));
            if own.clone().next().is_none() {
                return Err(refusal(&format!("None of its files is in the skill {}", quote(folder))));
            }
            self.place_skill(name, own);
        }
        let (sha256, size) = (Digest::of(manifest), manifest.len() as u32);
        files.push(WantedFile {
            capability: id.clone(),
            source: FILE_NAME.into(),
            sha256,
            size,
            executable: false,
        });
        for file in files {
            self.wanted.insert(format!("{}/{id}/{}", self.places().capabilities, file.source), file);
        }
        if self.wanted.len() > MAX_INSTALLED_FILES {
            return Err(refusal("With it there would be more than 100,000 files"));
        }
        self.gained.extend(is_gained.then_some(id));
        Ok(())
    }
}

/// The audit judges the text. Other rules only report, so that a new one never stops an install that worked.
fn is_fatal(found: &Diagnostic) -> bool {
    let is_of_paths = [&UNPORTABLE_PATH, &PATH_COLLISION, &LISTED_MANIFEST, &SKILL_PATH]
        .iter()
        .any(|rule| rule.code == found.code);
    found.severity == Severity::Error
        && found.code != HIDDEN_TEXT.code
        && (is_of_paths || reference::category_of(&found.code) != Some(Category::Runtime))
}

#[derive(Default)]
struct Contents {
    id: String,
    version: String,
    files: Option<Vec<WantedFile>>,
    skills: Vec<String>,
}

impl Contents {
    fn of(root: Node) -> Self {
        let manifest = Manifest::of(root);
        let file = |entry: Node| WantedFile {
            capability: manifest.id.into(),
            source: paths::tidy(entry.str("path").unwrap_or_default()).into(),
            sha256: entry.str("sha256").unwrap_or_default().into(),
            size: entry.get("size").and_then(Node::as_number).unwrap_or_default() as u32,
            executable: entry.get("executable").map(Node::value) == Some(Value::Boolean(true)),
        };
        Self {
            id: manifest.id.into(),
            version: manifest.version.into(),
            files: root.has("files").then(|| root.each("files").map(file).collect()),
            skills: manifest.skills.iter().map(|folder| paths::tidy(folder).into()).collect(),
        }
    }
}

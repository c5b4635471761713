//! All that a catalog needs of one file, as bytes that a host can keep until the file changes.

use std::collections::BTreeMap;

use super::trust::concerns;
use crate::base::diagnostics::{Diagnostic, Severity};
use crate::base::index::with_prefix;
use crate::base::paths::{file_name, join, parent};
use crate::check::{Options, Report, Run};
use crate::formats::agent_skill::codes::{INVALID_NAME, NAME_MISMATCH};
use crate::formats::agent_skill::is_model_invocable;
use crate::formats::{Bundle, FileKind, Kind, Surroundings, Tree, skill_file};
use crate::hosts::SkillHost;
use crate::hosts::paths::SKILL_FILE;
use crate::rank::About;
use crate::syntax::document::Node;

pub const MANIFEST_FILE: &str = "capability.json";

/// No UTF-8 has this byte.
const SEPARATOR: u8 = 0xFF;

#[derive(Default)]
pub struct Analysis<'a> {
    /// What makes it unsafe in any bundle.
    pub hazard: &'a str,
    pub concerns: &'a str,
    /// Why no host loads it as a skill.
    pub fault: &'a str,
    /// Why only the lenient hosts do.
    pub leniency: &'a str,
    /// Why it is offered only to a plan that names it.
    pub reserve: &'a str,
    pub name: &'a str,
    pub description: &'a str,
    /// A line each.
    pub passages: &'a str,
    /// The words of a skill, or the whole of a manifest, which is checked against the files around it.
    pub rest: &'a [u8],
}

impl<'a> Analysis<'a> {
    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        let mut rest = bytes;
        let [hazard, concerns, fault, leniency, reserve, name, description, passages] =
            [(); 8].map(|()| next_text(&mut rest));
        Self { hazard, concerns, fault, leniency, reserve, name, description, passages, rest }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let Self { hazard, concerns, fault, leniency, reserve, name, description, passages, rest } = self;
        let mut bytes = Vec::new();
        for text in [hazard, concerns, fault, leniency, reserve, name, description, passages] {
            bytes.extend_from_slice(text.as_bytes());
            bytes.push(SEPARATOR);
        }
        bytes.extend_from_slice(rest);
        bytes
    }
}

#[inline(never)]
fn next_text<'a>(rest: &mut &'a [u8]) -> &'a str {
    let (text, after) = rest.split_at(memchr::memchr(SEPARATOR, rest).unwrap_or(rest.len()));
    *rest = after.get(1..).unwrap_or_default();
    std::str::from_utf8(text).unwrap_or_default()
}

/// It depends on the content, the last two names of the path and, for a skill, `neighbours`: the paths below its folder.
pub fn analyze(path: &str, content: &[u8], neighbours: &[&str]) -> Vec<u8> {
    // A skill is judged as it will be once it is installed, wherever it lies now.
    let (folder, name) = (file_name(parent(path)), file_name(path));
    let path = &join(folder, name);
    // By itself, so that no flood of other findings can crowd one of these out.
    let mut diagnostics = Run { path, ..Run::new(&Options::default()) }.companion(content).diagnostics;
    let hazard = &first_error(&diagnostics, &|_| true);
    if name != SKILL_FILE {
        let rest = if name == MANIFEST_FILE { content } else { &[] };
        return Analysis { hazard, concerns: &concerns(&diagnostics), rest, ..Analysis::default() }
            .to_bytes();
    }

    let files = Listing::of(folder, neighbours);
    let (report, [name, description, head, reserve]) = check_skill(path, content, None, &files);
    let mut fault = match report.valid {
        true => String::new(),
        false => first_error(
            &check_skill(path, content, Some(SkillHost::ClaudeCode), &files).0.diagnostics,
            &|_| true,
        ),
    };
    if fault.is_empty() && description.is_empty() {
        fault = first_error(&report.diagnostics, &|_| true);
    }
    let leniency = &first_error(&report.diagnostics, &|error| !is_of_name(error));
    diagnostics.extend(report.diagnostics);

    let body = &skill_file::body(&String::from_utf8_lossy(content), Kind::AgentSkill);
    let about = About { name: if name.is_empty() { folder } else { &name }, head: &head, body };
    Analysis {
        hazard,
        concerns: &concerns(&diagnostics),
        fault: &fault,
        leniency,
        reserve: &reserve,
        name: &name,
        description: &description,
        passages: &about.passages(),
        rest: &about.words().to_bytes(),
    }
    .to_bytes()
}

/// The report, and its name, its description, all that it says of itself and its reserve.
pub fn check_skill(
    path: &str,
    content: &[u8],
    host: Option<SkillHost>,
    files: &Listing,
) -> (Report, [String; 4]) {
    let read = |frontmatter: Node| {
        let text = |key| frontmatter.str(key).unwrap_or_default().trim().to_owned();
        let reserve = if is_model_invocable(frontmatter) { "" } else { "has disable-model-invocation" };
        [text("name"), text("description"), About::head_of(frontmatter), reserve.into()]
    };
    let options = Options { hosts: host.into_iter().collect(), ..Options::of(Kind::AgentSkill) };
    let surroundings = Surroundings::Bundle(Bundle::of(files, None, path));
    let (report, texts) = Run { path, surroundings, ..Run::new(&options) }.read(content, read);
    (report, texts.unwrap_or_default())
}

/// An install mends these, since it chooses the folder and the name.
pub fn is_of_name(found: &Diagnostic) -> bool {
    found.code == NAME_MISMATCH.code || found.code == INVALID_NAME.code
}

/// In words, or nothing.
pub fn first_error(diagnostics: &[Diagnostic], counts: &dyn Fn(&Diagnostic) -> bool) -> String {
    let error = diagnostics.iter().find(|found| found.severity == Severity::Error && counts(found));
    error.map(|error| format!("{} ({})", error.message, error.code)).unwrap_or_default()
}

/// The folder of a skill, of which only the paths are known.
#[derive(Default)]
pub struct Listing(BTreeMap<String, FileKind>);

impl Listing {
    fn of(folder: &str, paths: &[&str]) -> Self {
        Self(paths.iter().map(|path| (join(folder, path), FileKind::File)).collect())
    }
}

impl Tree for Listing {
    fn file_kind(&self, path: &str) -> Option<FileKind> {
        let as_folder = || with_prefix(&self.0, join(path, "")).next().map(|_| FileKind::Folder);
        self.0.get(path).copied().or_else(as_folder)
    }
    fn names_in(&self, _: &str) -> Vec<&str> {
        Vec::new()
    }
    fn in_any_case(&self, _: &str, _: &str) -> Option<&str> {
        None
    }
    fn bytes(&self, _: &str) -> Option<&[u8]> {
        None
    }
    fn is_executable(&self, _: &str) -> Option<bool> {
        None
    }
    fn is_link(&self, _: &str) -> bool {
        false
    }
    fn include(&self, _: &str) {}
}

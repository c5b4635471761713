//! All that a catalog needs of one file, as bytes that a host can keep until the file changes.

use std::collections::BTreeMap;

use super::passages::{self, passage};
use super::trust::concerns;
use super::words::{Uses, Words, telling};
use crate::base::diagnostics::{Diagnostic, Severity};
use crate::base::index::with_prefix;
use crate::base::paths::{file_name, join, parent};
use crate::base::text::unicode::lower_case;
use crate::check::{Options, Report, Run};
use crate::formats::agent_skill::codes::{INVALID_NAME, NAME_MISMATCH};
use crate::formats::{Bundle, FileKind, Kind, Surroundings, Tree};
use crate::hosts::SkillHost;
use crate::hosts::paths::SKILL_FILE;
use crate::syntax::document::Node;

pub const MANIFEST_FILE: &str = "capability.json";

/// No UTF-8 has this byte.
const SEPARATOR: u8 = 0xFF;
/// Words further down a body than this are not searched.
const MOST_BODY_BYTES: usize = 256 * 1024;

#[derive(Default)]
pub struct Analysis<'a> {
    /// What makes it unsafe in any bundle.
    pub hazard: &'a str,
    pub concerns: &'a str,
    /// Why no host loads it as a skill.
    pub fault: &'a str,
    /// Why only the lenient hosts do.
    pub leniency: &'a str,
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
        let [hazard, concerns, fault, leniency, name, description, passages] =
            [(); 7].map(|()| next_text(&mut rest));
        Self { hazard, concerns, fault, leniency, name, description, passages, rest }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let Self { hazard, concerns, fault, leniency, name, description, passages, rest } = self;
        let mut bytes = Vec::new();
        for text in [hazard, concerns, fault, leniency, name, description, passages] {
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
    let (report, [name, description, keywords, when]) = check_skill(path, content, None, &files);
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

    let title = if name.is_empty() { folder } else { &name };
    let (text, about) = (String::from_utf8_lossy(content), format!("{description} {when}"));
    let body =
        text.split_once("\n---").map_or("", |(_, body)| &body[..body.floor_char_boundary(MOST_BODY_BYTES)]);
    let mut words = head_words(title, &keywords, &about);
    words.add(body, Uses { body: 1, ..Uses::default() });
    Analysis {
        hazard,
        concerns: &concerns(&diagnostics),
        fault: &fault,
        leniency,
        name: &name,
        description: &description,
        passages: &(passage(title, &format!("{about} {keywords}")) + &passages::of_body(title, body)),
        rest: &words.to_bytes(),
    }
    .to_bytes()
}

/// A keyword, or half of a name, is prominent.
pub fn head_words(name: &str, keywords: &str, description: &str) -> Words {
    let is_short = telling(&lower_case(name)).len() <= 2;
    let mut words = Words::default();
    for (text, head, prominent) in [(name, 3, is_short.into()), (keywords, 2, 1), (description, 1, 0)] {
        words.add(text, Uses { head, body: 0, prominent });
    }
    words
}

/// The report, and its name, description, keywords and `when_to_use`.
pub fn check_skill(
    path: &str,
    content: &[u8],
    host: Option<SkillHost>,
    files: &Listing,
) -> (Report, [String; 4]) {
    let read = |frontmatter: Node| {
        let mut keywords = String::new();
        for holder in [Some(frontmatter), frontmatter.get("metadata")].into_iter().flatten() {
            for list in ["keywords", "tags"].into_iter().filter_map(|key| holder.get(key)) {
                list.descendants().filter_map(Node::as_str).for_each(|word| keywords += &format!("{word} "));
            }
        }
        let text = |key| frontmatter.str(key).unwrap_or_default().trim().to_owned();
        [text("name"), text("description"), keywords, text("when_to_use")]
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

//! Where a name of a Rasa project is declared, and where it is used.
//!
//! The names are those that the checks come across, so the two cannot disagree.

use std::borrow::Cow;

use serde::Serialize;

use crate::base::diagnostics::{Category, Finding, Findings, Position, Range, Severities, Severity};
use crate::base::limits::MAX_DIAGNOSTICS;
use crate::base::text::Span;
use crate::base::text::lines::Lines;
use crate::base::{paths, source};
use crate::check::{Options, Project};
use crate::formats::codes::rasa_skill as codes;
use crate::formats::rasa_model::{Mention, NameKind, RasaProject, RasaVersion, locate};
use crate::formats::rasa_project::files::locate_names;
use crate::formats::rasa_scope::is_word_character;

/// A skill, a response, a field, a precondition, an MCP server or a model group.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Uses {
    pub name: String,
    /// Where it stands under the cursor.
    pub range: Range,
    /// The one that counts comes first. There is none for what comes with Rasa.
    pub definitions: Vec<Location>,
    pub uses: Vec<Location>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Location {
    pub path: String,
    pub range: Range,
}

/// Finds the name at `position` throughout its project. `project` has the files, this one among them.
pub fn find_uses(source: &[u8], position: Position, options: &Options, project: &Project) -> Option<Uses> {
    let search = Search::at(source, position, options, project, false)?;
    let (mut definitions, mut uses) = (Vec::new(), Vec::new());
    for (path, text) in &search.files {
        for found in search.in_file(path, text.as_deref().unwrap_or_default()).0 {
            let list = if found.is_definition { &mut definitions } else { &mut uses };
            list.push(Location { path: path.clone(), range: found.range });
        }
    }
    definitions.reverse();
    Some(Uses { name: search.name, range: search.range, definitions, uses })
}

pub(super) struct Search<'a> {
    pub rasa: RasaProject,
    pub version: Option<RasaVersion>,
    pub files: Vec<(String, Option<Cow<'a, str>>)>,
    pub kind: NameKind,
    /// The namespace of a field.
    pub owner: String,
    pub name: String,
    pub range: Range,
}

pub(super) struct Found {
    pub range: Range,
    pub is_definition: bool,
    /// The name can be replaced here, and that changes nothing else.
    pub is_plain: bool,
    /// A field without its namespace.
    pub is_bare: bool,
}

impl<'a> Search<'a> {
    pub fn at(
        source: &[u8],
        position: Position,
        options: &Options,
        project: &'a Project,
        with_python: bool,
    ) -> Option<Self> {
        let (text, None) = source::decode(source) else { return None };
        let (path, version) = (paths::tidy(options.path.as_deref()?), options.rasa_version);
        let (rasa, lines) = (project.rasa_project_of(&path, version)?, Lines::new(&text));
        let offset = lines.offset(position);
        let mut names = locate_names(&path, &text, version, &mut Findings::unheard());
        let at = |offset| names.iter().position(|(_, (span, _))| (span.start..=span.end).contains(&offset));
        // On `@skill` or `session.project`, it is the name that ends the token.
        let after_token = text[offset..].trim_start_matches(|c| is_word_character(c) || c == '@' || c == '.');
        let end = text[..text.len() - after_token.len()].trim_end_matches('.').len();
        let (mention, (span, _)) = names.swap_remove(at(offset).or_else(|| at(end.max(offset)))?);
        let owner = owner_of(&rasa, &mention, &path).into();
        let (files, range) = (project.rasa_files_of(&path, with_python), lines.range(span));
        Some(Self { rasa, version, files, kind: mention.kind, owner, name: mention.name, range })
    }

    /// Also tells whether a fault in the file may hide a use.
    pub fn in_file(&self, path: &str, text: &str) -> (Vec<Found>, bool) {
        let is_its_folder =
            self.kind == NameKind::Skill && paths::file_name(paths::parent(path)) == self.name;
        if path.ends_with(".py") || !is_its_folder && !has_word(text, &self.name) {
            return (Vec::new(), false);
        }
        let (mut out, lines) = (Findings::new(Severities::DEFAULT, MAX_DIAGNOSTICS), Lines::new(text));
        let is_it = |(mention, _): &(Mention, (Span, bool))| {
            mention.kind == self.kind
                && mention.name == self.name
                && owner_of(&self.rasa, mention, path) == self.owner
        };
        let found = locate_names(path, text, self.version, &mut out).into_iter().filter(is_it);
        let found = found.map(|(mention, (span, is_alone))| Found {
            is_definition: mention.facts.is_some(),
            is_plain: is_alone && text[span.clone()] == self.name,
            is_bare: mention.kind == NameKind::Field && mention.owner.is_empty(),
            range: lines.range(span),
        });
        (found.collect(), out.finish().0.iter().any(may_hide_a_name))
    }
}

/// The namespace of a field. A placeholder at the root may mean the field of any skill, if only one has it.
fn owner_of<'a>(rasa: &'a RasaProject, mention: &'a Mention, path: &'a str) -> &'a str {
    if mention.kind != NameKind::Field || !mention.owner.is_empty() {
        return &mention.owner;
    }
    let skill = locate(path).and_then(|(_, id)| id);
    let only = || match rasa.declarers(&mention.name) {
        [id] if skill.is_none() => Some(id.as_str()),
        _ => skill,
    };
    rasa.owner_of(&mention.name, skill.unwrap_or_default()).or_else(only).unwrap_or_default()
}

fn may_hide_a_name(finding: &Finding) -> bool {
    let stop_the_reading = [
        &codes::INVALID_CONDITION,
        &codes::UNREAD_BLOCK,
        &codes::ELSE_PARAGRAPH,
        &codes::IF_IN_PARAGRAPH,
        &codes::INVALID_STEP,
        &crate::formats::rasa_responses::codes::INVALID_PAYLOAD,
        &crate::syntax::yaml::codes::DUPLICATE_KEY,
    ];
    finding.rule.category == Category::Format && finding.severity == Severity::Error
        || stop_the_reading.iter().any(|rule| rule.is(finding.rule))
}

/// An underscore may join it to more, as in `skill__block` and in the names of Python's hooks.
pub(super) fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    })
}

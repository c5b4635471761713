//! Hover, completion, links and the uses of names, for editors and the playground.
//!
//! Text that is being typed is seldom valid, so it is not parsed. A lenient scan gives its outline
//! and the spot of the cursor. Completion lists the terms that fit that spot, and hover describes the
//! one that is there.

mod completion;
mod json;
mod outline;
mod paths;
mod rasa;
mod rasa_yaml;
mod rename;
mod schemas;
mod skill;
mod term;
mod toml;
mod tools;
mod uses;
mod vocabulary;
mod yaml;

pub use completion::Completion;
use outline::Spot;
pub use paths::{Link, find_links};
pub use rename::{FileEdit, Renaming, rename};
use serde::Serialize;
pub use term::CompletionKind;
pub use uses::{Location, Uses, find_uses};
use vocabulary::Vocabulary;

use crate::base::diagnostics::{Position, Range};
use crate::base::paths::{file_name, is_yaml};
use crate::base::source;
use crate::base::text::lines::Lines;
use crate::check::{Options, Project, Run};
use crate::formats::{Surroundings, Syntax};

/// What is under the cursor. All of it is plain text.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Hover {
    pub range: Range,
    /// The key, or the name.
    pub label: String,
    /// In a few words: the values that a key takes, or what a name stands for.
    pub detail: String,
    /// It may be empty.
    pub documentation: String,
}

/// Describes the key, value or name at `position`. `project` has the files around this one, if any.
pub fn hover(source: &[u8], position: Position, options: &Options, project: &Project) -> Option<Hover> {
    at(source, position, options, project, &|spot, vocabulary| {
        let term = vocabulary.term_at(spot)?;
        let range = Lines::new(spot.text).range(term.span);
        Some(Hover { range, label: term.label, detail: term.detail, documentation: term.documentation })
    })
}

/// All that may be written at `position`, with required keys first. The editor filters it by what is typed.
pub fn complete(source: &[u8], position: Position, options: &Options, project: &Project) -> Vec<Completion> {
    let list = |spot: &Spot, vocabulary: &Vocabulary| {
        let lines = Lines::new(spot.text);
        Some(vocabulary.terms_for(spot).into_iter().map(|term| Completion::new(term, spot, &lines)).collect())
    };
    let mut completions: Vec<Completion> = at(source, position, options, project, &list).unwrap_or_default();
    completions.extend(complete_path(source, position, options, project));
    completions
}

/// Only the files and folders of `project` that may be written at `position`. It suits a file of no format too.
pub fn complete_path(
    source: &[u8],
    position: Position,
    options: &Options,
    project: &Project,
) -> Vec<Completion> {
    let ((text, None), Some(path)) = (source::decode(source), &options.path) else { return Vec::new() };
    let lines = Lines::new(&text);
    let terms = paths::terms(&text, lines.offset(position), path, project);
    terms.into_iter().map(|term| Completion::as_labelled(term, &lines)).collect()
}

fn at<T>(
    source: &[u8],
    position: Position,
    options: &Options,
    project: &Project,
    answer: &dyn Fn(&Spot, &Vocabulary) -> Option<T>,
) -> Option<T> {
    let (text, None) = source::decode(source) else { return None };
    let path = options.path.as_deref().unwrap_or_default();
    let rasa = project.shared_rasa_project_of(path, options.rasa_version);
    let is_rasa_yaml = rasa.is_some() && is_yaml(path);
    let kind = match options.kind {
        None if file_name(path) == crate::check::config::FILE_NAME => None,
        None if is_rasa_yaml => crate::formats::detect::by_name(file_name(path)),
        None => {
            let in_plugin = project.kind_in_plugin(path);
            let surroundings = rasa.as_deref().map_or(Surroundings::None, Surroundings::Rasa);
            Some(
                Run { kind: in_plugin, surroundings, most_diagnostics: 1, ..Run::new(options) }
                    .report(source)
                    .kind?,
            )
        }
        kind => kind,
    };
    let offset = Lines::new(&text).offset(position);
    let without_kind = if is_rasa_yaml { Syntax::Yaml } else { Syntax::Json };
    let spot = match kind.map_or(without_kind, |kind| kind.syntax_at(path)) {
        Syntax::Markdown => skill::spot(&text, offset)?,
        Syntax::Yaml => yaml::spot(&text, offset)?,
        Syntax::Json | Syntax::Jsonc => json::spot(&text, offset)?,
        Syntax::Toml => toml::spot(&text, offset)?,
    };
    answer(&spot, &Vocabulary::new(kind, options, rasa.as_deref(), &spot))
}

//! Renames a name throughout a Rasa project, or says why that would break something.

use serde::Serialize;

use super::uses::{Search, has_word};
use crate::base::diagnostics::{Position, Range};
use crate::base::paths::{join, parent};
use crate::base::text::is_identifier;
use crate::base::text::phrase::{escape, quote};
use crate::check::{Options, Project};
use crate::formats::rasa_model::{NameKind, bundled, locate};
use crate::formats::rasa_scope::condition;
use crate::formats::rasa_skill::is_reserved_id;
use crate::syntax::yaml;

#[derive(Serialize, Debug, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Renaming {
    /// Why it cannot be done. All else is then empty.
    pub refusal: Option<String>,
    pub edits: Vec<FileEdit>,
    /// The folder of a skill, and the path to move it to after the edits.
    pub folder: Option<(String, String)>,
    /// The files that may have the old name in a place that is not changed, such as Python.
    pub review: Vec<String>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FileEdit {
    pub path: String,
    pub range: Range,
    pub new_text: String,
}

/// `project` has the files, this one among them.
pub fn rename(
    source: &[u8],
    position: Position,
    new: &str,
    options: &Options,
    project: &Project,
) -> Renaming {
    let search = Search::at(source, position, options, project, true);
    let search = search.ok_or_else(|| "There is no name of a Rasa project here.".to_owned());
    let outcome = search.and_then(|search| plan(&search, new, project));
    outcome.unwrap_or_else(|refusal| Renaming { refusal: Some(refusal), ..Renaming::default() })
}

fn plan(search: &Search, new: &str, project: &Project) -> Result<Renaming, String> {
    let (Search { rasa, kind, owner, name, .. }, mut renaming) = (search, Renaming::default());
    if new == name {
        return Ok(renaming);
    }
    if let Some(fault) = fault_of_name(search, new) {
        return Err(format!("{} cannot be renamed to {}: {fault}.", quote(name), quote(new)));
    }
    let mut is_declared = false;
    for (path, text) in &search.files {
        let refusal =
            |fault: &str| Err(format!("{} cannot be renamed, since {} {fault}.", quote(name), escape(path)));
        let is_python = path.ends_with(".py");
        let (found, has_faults) = search.in_file(path, text.as_deref().unwrap_or_default());
        if has_faults || text.is_none() && !is_python {
            return refusal("has a fault that may hide a use. Mend that first");
        }
        // Rasa looks for a field without a namespace in the skill, and then in the project.
        let id = locate(path).and_then(|(_, id)| id);
        let is_hidden = id.and_then(|id| rasa.owner_of(new, id)).is_some_and(|other| other != "project");
        if is_hidden && found.iter().any(|one| one.is_bare) {
            return refusal("would then mean the field of its own skill");
        }
        let may_name_it = |text: &str| match is_python {
            true => has_word(text, name),
            false => id.is_none() && rasa.declarers(name).len() > 1 && text.contains(&format!("{{{name}}}")),
        };
        if text.as_deref().is_none_or(may_name_it)
            && (is_python || *kind == NameKind::Field && owner != "project")
        {
            renaming.review.push(path.clone());
        }
        for one in found {
            is_declared |= one.is_definition;
            if one.is_definition && *kind == NameKind::Skill {
                let target = join(parent(parent(path)), new);
                if project.bundle().files.file_kind(&target).is_some() {
                    return Err(format!("There is already a {}.", escape(&target)));
                }
                renaming.folder = Some((parent(path).into(), target));
            } else if one.is_plain {
                renaming.edits.push(FileEdit { path: path.clone(), range: one.range, new_text: new.into() });
            } else {
                return refusal("writes it with a YAML alias or an escape");
            }
        }
    }
    if is_declared { Ok(renaming) } else { Err(format!("This project does not declare {}.", quote(name))) }
}

fn fault_of_name(
    Search { rasa, version, kind, owner, name, .. }: &Search,
    new: &str,
) -> Option<&'static str> {
    let is_rasas = |name: &str| match kind {
        NameKind::Skill => bundled::is_skill(name, None),
        NameKind::Response => bundled::is_response(name, *version),
        NameKind::Field => bundled::is_field(owner, name),
        _ => false,
    };
    let is_taken = match kind {
        NameKind::Skill => rasa.skills.contains_key(new),
        NameKind::Response => rasa.responses.contains_key(new),
        // A field of a skill would hide that of the project from its steps and its placeholders.
        NameKind::Field => rasa.owner_of(new, owner).is_some(),
        NameKind::Precondition => rasa.preconditions.contains_key(new),
        NameKind::Server => rasa.servers.contains_key(new),
        NameKind::ModelGroup => rasa.model_groups.contains_key(new),
    };
    let is_in_conditions = matches!(kind, NameKind::Skill | NameKind::Field);
    let spelling = if is_in_conditions { new.into() } else { new.replace('-', "_") };
    Some(match kind {
        _ if is_rasas(name) => "Rasa knows it by this name",
        _ if !is_identifier(&spelling) || !new.starts_with(char::is_alphabetic) => {
            "a name is a letter and then letters, digits and underscores"
        }
        _ if !yaml::is_text(new) => "YAML does not read that as text",
        _ if is_in_conditions && condition::is_keyword(new) => "no condition can read a keyword of Python",
        _ if is_taken => "that name is taken",
        _ if is_rasas(new) => "Rasa has that name for its own",
        NameKind::Skill if is_reserved_id(new) || new.contains("__") => "Rasa reserves such an id",
        // A step looks among the blocks of its file first.
        NameKind::Skill
            if rasa
                .users(*kind, "", name)
                .iter()
                .any(|id| rasa.skills.get(id).is_some_and(|own| own.blocks.contains(new))) =>
        {
            "a skill that uses it has a block of that name"
        }
        NameKind::Response if name.starts_with("utter_") && !new.starts_with("utter_") => {
            "a step sends only a response that starts with \"utter_\""
        }
        _ => return None,
    })
}

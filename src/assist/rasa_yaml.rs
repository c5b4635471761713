//! Where in the YAML files of a Rasa project its names go.

use super::CompletionKind;
use super::outline::{ITEM, Spot};
use super::rasa::{Names, Rasa, word_at};
use crate::formats::Kind;
use crate::formats::rasa_model::{NameKind, bundled};
use crate::formats::rasa_project::vocabulary::TYPES;

impl Rasa<'_> {
    /// What the project uses and does not declare yet, and the responses of Rasa's that it can replace.
    pub(super) fn keys_in_yaml(&self, path: &[&str], names: &mut Names) {
        let (kind, owner) = match (self.kind, path) {
            (Some(Kind::RasaResponses), ["responses"]) => (NameKind::Response, ""),
            (Some(Kind::RasaMemory), ["schema", "public" | "private"]) => (NameKind::Field, self.id),
            (None, ["orchestrator", "preconditions"]) => (NameKind::Precondition, ""),
            _ => return,
        };
        if let Some(project) = self.project {
            let is_declared = |name: &&str| match kind {
                NameKind::Response => {
                    project.responses.contains_key(*name) || bundled::is_response(name, None)
                }
                NameKind::Field => project.owner_of(name, owner).is_some(),
                _ => project.preconditions.contains_key(*name),
            };
            for name in project.used(kind, owner).filter(|name| !is_declared(name)) {
                names.add("", name, "used in this project, and not declared yet");
            }
        }
        for name in bundled::responses(self.version).filter(|_| kind == NameKind::Response) {
            names.add("utter_", name, "a response that comes with Rasa");
        }
    }

    pub(super) fn values_in_yaml(&self, spot: &Spot, path: &[&str], names: &mut Names) {
        match (self.kind, path) {
            (Some(Kind::RasaMemory), [.., owner, "type"]) if *owner != "anonymization" => {
                names.kind = CompletionKind::Value;
                TYPES.iter().for_each(|name| names.add("", name, ""));
            }
            (_, [.., "writable_by", ITEM] | [.., "resolve_with"]) => self.skills("", true, names),
            (_, [.., "condition" | "satisfied_when"]) => self.condition(spot, names),
            (_, [.., "utter_for_confirmation" | "utter_on_user_denial"]) => self.responses(names),
            (None, [.., "model_group" | "embeddings"]) => {
                names.add_all(self.project.map(|own| &own.model_groups), "a model group in integrations.yml");
            }
            (Some(Kind::RasaResponses), [_, _, ITEM, ..]) => self.in_text(spot, names),
            _ => {}
        }
    }

    /// A field in a placeholder or a payload, or the value that a payload gives it.
    fn in_text(&self, spot: &Spot, names: &mut Names) {
        names.span = word_at(spot);
        let before = &spot.text[spot.cursor.span.start..names.span.start.max(spot.cursor.span.start)];
        if before == "set:" || before.ends_with('{') {
            return self.memory(self.root(), before == "set:", names);
        }
        let facts = || {
            let (owner, name) =
                before.strip_prefix("set:")?.strip_suffix('=')?.split_once('.')?.1.split_once('.')?;
            self.project?.fields(owner)?.get(name)
        };
        let Some(facts) = facts() else { return };
        let flags = ["true", "false"].into_iter().filter(|_| facts.type_name == "bool");
        names.kind = CompletionKind::Value;
        facts.choices.iter().map(String::as_str).chain(flags).for_each(|value| names.add("", value, ""));
    }
}

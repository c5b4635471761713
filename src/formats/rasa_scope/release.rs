//! What differs between releases of Rasa.
//!
//! With no version set, the published shape and all later ones pass, and what only some of them take
//! gets a note.

use super::RasaVersion::{self, V3_20, V3_21, V3_22, V3_23};
use super::Scope;
use crate::base::diagnostics::{Edit, Finding, Findings, Place};
use crate::base::text::phrase::quote;
use crate::formats::codes::rasa_skill as codes;
use crate::syntax::document::Node;

pub fn note(place: Place, message: String) -> Finding {
    codes::RELEASE_NOTE
        .at(place, message)
        .help("Set \"rasaVersion\" in capsift.config.json to hold the project to one release.")
}

/// A top-level key that not every release reads.
struct Key {
    name: &'static str,
    read_by: &'static [RasaVersion],
    /// For the note. Nothing if the published shape and all later ones have it.
    releases: &'static str,
    /// What the other releases call it.
    other_name: Option<&'static str>,
}

const KEYS: [Key; 5] = [
    Key {
        name: "references",
        read_by: &[V3_20],
        releases: "Rasa 3.20 and previews of 3.21",
        other_name: Some("knowledge_answering"),
    },
    Key {
        name: "knowledge_answering",
        read_by: &[V3_21, V3_22, V3_23],
        releases: "Rasa 3.21 and later",
        other_name: Some("references"),
    },
    Key { name: "unavailable", read_by: &[V3_23], releases: "Rasa 3.23", other_name: None },
    Key { name: "precondition", read_by: &[V3_21, V3_22, V3_23], releases: "", other_name: None },
    Key { name: "hidden", read_by: &[V3_21, V3_22, V3_23], releases: "", other_name: None },
];

/// Whether a release reads a top-level key that some release does.
pub fn reads(version: RasaVersion, name: &str) -> bool {
    match KEYS.iter().find(|key| key.name == name) {
        Some(key) => key.read_by.contains(&version),
        None => name != "requires" || version == V3_20,
    }
}

pub fn check_keys(skill: &mut Scope, frontmatter: Node) {
    for key in &KEYS {
        let Some(member) = frontmatter.get(key.name) else { continue };
        let (place, name) = (Place::key(member), quote(key.name));
        let other_key = key.other_name.filter(|other| frontmatter.has(other));
        let finding = match skill.version {
            Some(version) if key.read_by.contains(&version) => continue,
            // It ignores the keys that it does not know.
            Some(V3_20) => {
                codes::WRONG_RELEASE.at(place, format!("Rasa 3.20 ignores {name}")).only_warn_if(true)
            }
            Some(version) => codes::WRONG_RELEASE.at(place, format!("{} refuses {name}", version.name())),
            None if other_key == Some("knowledge_answering") => codes::WRONG_RELEASE.at(
                place,
                "No release reads both \"references\" and \"knowledge_answering\", its later name",
            ),
            None if key.releases.is_empty() || other_key.is_some() => continue,
            None => note(place, format!("{name} is read only by {}", key.releases)),
        };
        skill.out.add(match key.other_name.filter(|_| skill.version.is_some() && other_key.is_none()) {
            Some(other) => finding.replace_with(other, true),
            None => finding,
        });
    }
    if let Some(member) = frontmatter.get("requires").filter(|_| skill.version != Some(V3_20)) {
        let finding = codes::WRONG_RELEASE
            .at(Place::key(member), "A skill cannot have \"requires\" since Rasa 3.21")
            .help("Name a \"precondition\" and bind it in agent.yml, or set \"rasaVersion\" to \"3.20\".");
        member.reject();
        skill.out.add(finding);
    }
}

/// Where conditions start with `session.`, and where with `memory.` or `agent.`, which replace it.
/// A file that uses the wrong one has made one mistake, however often.
#[derive(Default)]
pub struct RootsSeen {
    old: Vec<Place>,
    new: Vec<Place>,
    agent: Option<Place>,
    /// In placeholders and payloads, whose spelling in 3.23 is not documented.
    old_in_responses: Vec<Place>,
}

impl RootsSeen {
    pub fn add(&mut self, root: &str, place: Place) {
        match root {
            "session" => self.old.push(place),
            "memory" => self.new.push(place),
            _ => _ = self.agent.get_or_insert(place),
        }
    }

    pub fn add_in_response(&mut self, root: &str, place: Place) {
        if root == "session" { &mut self.old_in_responses } else { &mut self.new }.push(place);
    }

    pub fn report(self, version: Option<RasaVersion>, out: &mut Findings) {
        let renamed = |places: &[Place], message: String, root: &str, is_safe: bool| {
            let edits = places.iter().map(|place| Edit::replacing(place.clone(), root)).collect();
            codes::WRONG_RELEASE.at(places[0].clone(), message).repair(
                format!("Write \"{root}.\" throughout the file"),
                is_safe,
                edits,
            )
        };
        for place in self.old_in_responses.into_iter().filter(|_| version == Some(V3_23)) {
            let finding = codes::WRONG_RELEASE
                .at(place, "Rasa 3.23 has \"memory.\" in conditions, and may want it here too")
                .help(
                    "capsift does not know how that release spells this. Look it up, and change it by hand.",
                );
            out.add(finding.replace_with("memory", false).only_warn_if(true));
        }
        let first_new = self.new.first().or(self.agent.as_ref()).cloned();
        match (version, self.old.first().cloned(), first_new) {
            (Some(V3_23), Some(_), _) => out.add(renamed(
                &self.old,
                "Rasa 3.23 refuses \"session.\", which is now \"memory.\"".into(),
                "memory",
                true,
            )),
            (Some(version @ (V3_20 | V3_21 | V3_22)), _, Some(_)) => {
                if !self.new.is_empty() {
                    out.add(renamed(
                        &self.new,
                        format!("{} has \"session.\", and not yet \"memory.\"", version.name()),
                        "session",
                        true,
                    ));
                }
                if let Some(place) = self.agent {
                    out.add(
                        codes::WRONG_RELEASE
                            .at(place, format!("{} cannot read \"agent.\" in a condition", version.name())),
                    );
                }
            }
            (None, Some(_), Some(new)) => {
                let message =
                    "This file mixes \"session.\" with the spelling of Rasa 3.23, and no release takes both"
                        .into();
                out.add(renamed(&self.old, message, "memory", false).related(new, "the later spelling"));
            }
            (None, Some(old), None) => {
                out.add(note(old, "\"session.\" works up to Rasa 3.22, and is \"memory.\" from 3.23".into()))
            }
            (None, None, Some(new)) => out.add(note(
                new,
                "This spelling needs Rasa 3.23; earlier releases have only \"session.\"".into(),
            )),
            _ => {}
        }
    }
}

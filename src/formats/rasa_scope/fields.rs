//! References to fields of memory.

use super::{Facts, NameKind, Passage, RasaProject, RasaVersion, Scope, State, Use, bundled};
use crate::base::diagnostics::Place;
use crate::base::text::phrase::{escape, quote};
use crate::base::text::spelling::guess;
use crate::formats::codes::rasa_memory::{MISSING_DESCRIPTION, NOT_WRITABLE};
use crate::formats::codes::rasa_skill as codes;
use crate::schema::as_flag;
use crate::syntax::document::Node;

impl<'a> Scope<'a, '_, '_> {
    pub fn collect_field(&mut self, step: Node, node: Node, name: &str) {
        let collected = self.summary.skill.collected.entry(name.into()).or_default();
        collected.is_described = step.str("description").is_some_and(|text| !text.trim().is_empty());
        collected.may_skip |= step.member("ask_before_filling").and_then(as_flag) != Some(true);
        let Some(((owner, facts), project)) = self.refer_to_field(node.into(), name).zip(self.project) else {
            return;
        };
        if owner == "project" {
            let finding = codes::INVALID_STEP
                .at(node, format!("Rasa cannot collect {}, which is a field of the project", quote(name)));
            self.out.add(finding.help("Collect a field of this skill instead."));
        } else if let Some(skill) = project.skills.get(owner).filter(|skill| !skill.memory.is_reported)
            && facts.is_blank
            && skill.collected.get(name).is_some_and(|last| !last.is_described)
            && project.is_first_time(&format!("{owner} collects {name}"))
        {
            demand_description(self, node.into(), name);
        }
    }

    pub fn set_field(&mut self, place: Place, name: &str) {
        if let Some((("project", facts), id)) = self.refer_to_field(place.clone(), name).zip(self.id) {
            self.check_writer(place, name, facts, id);
        }
    }

    /// False if the skill may not set this field of the project. `""` stands for no skill.
    pub fn check_writer(&mut self, place: Place, name: &str, facts: &Facts, id: &str) -> bool {
        // A writer that is no skill has been reported, and may be a slip for this one.
        let is_misspelt = |project: &RasaProject| {
            let mut writers = facts.writers.iter().flatten();
            project.memory.is_reported
                && writers.any(|writer| project.skill(writer).is_none() && guess(writer, [id]).is_some())
        };
        let may_write = !self.is_at_least(RasaVersion::V3_22)
            || facts.admits_writer(id)
            || self.project.is_some_and(is_misspelt);
        if !may_write {
            let who = if id.is_empty() { "a response that no skill uses".into() } else { quote(id) };
            let finding = NOT_WRITABLE.at(place, format!("{} cannot be set by {who}", quote(name)));
            self.out.add(finding.help("Only the skills in its \"writable_by\" may set it."));
        }
        may_write
    }

    /// A field that a step collects or sets is the skill's own or the project's. Gives its namespace too.
    fn refer_to_field(&mut self, place: Place, name: &str) -> Option<(&'a str, &'a Facts)> {
        self.mention(NameKind::Field, "", name, &place, Use::Checked);
        let (project, id) = self.project.zip(self.id)?;
        let own = project.fields(id)?;
        if let Some(owner) = project.owner_of(name, id) {
            let facts = project.fields(owner)?.get(name)?;
            return Some((owner, facts)).filter(|_| own.state != State::Unreadable);
        }
        let is_sure = (project.memory.state != State::Unreadable
            || self.can_consult(&project.memory, "memory.yml", "Memory fields", &place))
            && self.can_consult(own, &format!("skills/{id}/memory.yml"), "Memory fields", &place);
        if is_sure {
            let last = name.rsplit('.').next().unwrap_or(name);
            let nearest =
                || Some(guess(last, [own, &project.memory].iter().filter_map(|all| all.nearest(last)))?.word);
            let start = "No memory.yml declares the field";
            let finding = self.unknown(&codes::UNKNOWN_MEMORY, place, start, name, &nearest);
            self.out.add(finding.help(if last == name {
                "Declare it in the memory.yml of this skill, or of the project."
            } else {
                "A step names a field with nothing in front of it."
            }));
        }
        None
    }

    /// `root.namespace.entry`, all of them parts of the passage. Gives the field if this file can read it.
    pub fn refer_to_memory(
        &mut self,
        passage: Passage<'a>,
        parts: [&'a str; 3],
        usage: Use,
    ) -> Option<&'a Facts> {
        let (facts, [_, namespace, entry]) = (self.look_up_memory(passage, parts, usage)?, parts);
        if !facts.is_private || self.id == Some(namespace) {
            return Some(facts);
        }
        let message = format!("{} is private to the skill {}", quote(entry), quote(namespace));
        let finding = codes::UNKNOWN_MEMORY.at(passage.place(entry), message);
        self.out.add(finding.help("Move it under \"public\" there.").only_warn_if(usage == Use::Unchecked));
        None
    }

    /// As [`Self::refer_to_memory`], whichever skill reads it.
    pub fn look_up_memory(
        &mut self,
        passage: Passage<'a>,
        [root, namespace, entry]: [&'a str; 3],
        usage: Use,
    ) -> Option<&'a Facts> {
        let (owner, place) = (passage.place(namespace), passage.place(entry));
        self.mention(NameKind::Field, namespace, entry, &place, usage);
        let is_known =
            matches!(namespace, "project" | "system") || self.knows_skill(&owner, namespace, usage);
        let project = self.project?;
        let finding = if namespace == "system" {
            // A release that has `memory.` lets skills read some of it.
            let may_be_later =
                root == "memory" || root == "@memory" && (!project.is_whole || project.built_ins() > 0);
            if self.version.map_or(may_be_later, |version| version == RasaVersion::V3_23) {
                return None;
            }
            codes::UNKNOWN_MEMORY.at(owner, "Up to Rasa 3.22, no skill can read system memory")
        } else if is_known {
            let fields = project.fields(namespace)?;
            let file = if namespace == "project" {
                "memory.yml".into()
            } else {
                format!("skills/{namespace}/memory.yml")
            };
            if fields.contains_key(entry) || !self.can_consult(fields, &file, "Memory fields", &place) {
                return fields.get(entry);
            }
            let start = match fields.state {
                State::Absent => format!("There is no {} to declare", escape(&file)),
                _ if project.bundled.contains_key(namespace) => "This skill of Rasa's has no field".into(),
                _ => format!("{} does not declare", escape(&file)),
            };
            self.unknown(&codes::UNKNOWN_MEMORY, place, &start, entry, &|| fields.nearest(entry))
        } else {
            let nearest = || {
                Some(guess(namespace, project.skills.nearest(namespace).into_iter().chain(["project"]))?.word)
            };
            self.unknown(&codes::UNKNOWN_MEMORY, owner, "This project has no skill", namespace, &nearest)
        };
        self.out.add(finding.only_warn_if(usage == Use::Unchecked));
        None
    }
}

/// For a field that the model can set, and that nothing describes.
pub fn demand_description(file: &mut Scope, place: Place, name: &str) {
    if file.is_at_least(RasaVersion::V3_21) && !file.id.is_some_and(|id| bundled::is_skill(id, file.version))
    {
        let finding = MISSING_DESCRIPTION
            .at(place, format!("The model can set {}, and nothing tells it what to store", quote(name)))
            .help("Give a \"description\" to the field, or to the last step that collects it.");
        file.out.add(finding.only_warn_if(file.may_be_older()));
    }
}

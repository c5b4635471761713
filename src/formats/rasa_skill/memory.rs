//! References from a skill to fields of memory.

use super::identity::is_bundled;
use super::project::{Declared, Memory, RasaProject};
use super::{Passage, RasaVersion, Skill, codes};
use crate::base::diagnostics::Place;
use crate::base::text::phrase::quote;
use crate::base::text::spelling::guess;
use crate::syntax::document::Node;

/// Whether Rasa looks at the names in a place before it runs. Where it does not, a wrong one reads as `None`.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Checked,
    Unchecked,
}

impl<'a> Skill<'a, '_, '_> {
    pub(super) fn refer_to_collected_field(&mut self, node: Node, name: &str) {
        let has = |memory: &Declared<Memory>| memory.known().map(|fields| fields.contains(name));
        let is_the_projects = |(project, id): (&RasaProject, &str)| {
            has(&project.memory) == Some(true)
                && project.skills.get(id).is_some_and(|skill| {
                    matches!(skill.memory, Declared::Absent) || has(&skill.memory) == Some(false)
                })
        };
        if self.version == Some(RasaVersion::V3_20) || !self.project.zip(self.id).is_some_and(is_the_projects)
        {
            return self.refer_to_field(node.into(), name);
        }
        let finding = codes::INVALID_STEP
            .at(node, format!("Rasa 3.21 cannot collect {}, which is a field of the project", quote(name)));
        let finding = finding.help("Collect a field of this skill instead.");
        self.out.add(finding.only_warn_if(self.version != Some(RasaVersion::V3_21)));
    }

    /// A field that a step collects or sets is the skill's own or the project's.
    pub(super) fn refer_to_field(&mut self, place: Place, name: &str) {
        let Some((project, id)) = self.project.zip(self.id) else { return };
        let Some(own) = project.skills.get(id).map(|skill| &skill.memory) else { return };
        let declared = || [own, &project.memory].into_iter().filter_map(Declared::known);
        if declared().any(|fields| fields.contains(name))
            || matches!(project.memory, Declared::Unreadable { .. })
        {
            return;
        }
        if self.consult(project, own, &format!("skills/{id}/memory.yml"), "Memory fields", &place).is_some() {
            let finding =
                self.unknown(&codes::UNKNOWN_MEMORY, place, "No memory.yml declares the field", name, || {
                    Some(guess(name, declared().filter_map(|fields| fields.nearest(name)))?.word)
                });
            self.out.add(finding.help("Declare it in the memory.yml of this skill, or of the project."));
        }
    }

    pub(super) fn refer_to_memory(
        &mut self,
        passage: Passage<'a>,
        namespace: &'a str,
        entry: &'a str,
        usage: Use,
    ) {
        let Some(project) = self.project else { return };
        let (memory, file) = match project.skills.get(namespace) {
            _ if namespace == "project" => (&project.memory, "memory.yml".to_owned()),
            Some(skill) => (&skill.memory, format!("skills/{namespace}/memory.yml")),
            None if is_bundled(namespace, self.version) => return,
            None if namespace == "system" => {
                if self.version == Some(RasaVersion::V3_21) {
                    let finding = codes::UNKNOWN_MEMORY
                        .at(passage.place(namespace), "Rasa 3.21 lets no skill read system memory");
                    self.out.add(finding.only_warn_if(usage == Use::Unchecked));
                }
                return;
            }
            None => {
                let known = || project.skills.nearest(namespace).into_iter().chain(["project"]);
                let finding = self.unknown(
                    &codes::UNKNOWN_MEMORY,
                    passage.place(namespace),
                    "This project has no skill",
                    namespace,
                    || Some(guess(namespace, known())?.word),
                );
                return self.out.add(finding.only_warn_if(usage == Use::Unchecked));
            }
        };
        let place = passage.place(entry);
        let Some(fields) = self.consult(project, memory, &file, "Memory fields", &place) else { return };
        let finding = match fields.get(entry) {
            Some(&is_public) if is_public || self.id == Some(namespace) => return,
            Some(_) => codes::UNKNOWN_MEMORY
                .at(place, format!("{} is private to the skill {}", quote(entry), quote(namespace)))
                .help("Move it under \"public\" there."),
            None => self.unknown(
                &codes::UNKNOWN_MEMORY,
                place,
                &format!("{} does not declare", crate::base::text::phrase::escape(&file)),
                entry,
                || fields.nearest(entry),
            ),
        };
        self.out.add(finding.only_warn_if(usage == Use::Unchecked));
    }
}

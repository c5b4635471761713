//! References to the responses, skills, servers, preconditions and model groups of a project.

use super::{Declared, NameKind, Passage, RasaVersion, Scope, State, Use, bundled, is_word_character};
use crate::base::diagnostics::{Finding, Place, Rule};
use crate::base::text::phrase::{escape, quote};
use crate::base::text::span_of;
use crate::base::text::spelling::Guess;
use crate::formats::codes::rasa_skill as codes;
use crate::syntax::document::Node;

impl<'a> Scope<'a, '_, '_> {
    pub fn refer_to_response(&mut self, place: Place, name: &str) {
        self.mention(NameKind::Response, "", name, &place, Use::Checked);
        let Some(responses) = self.project.map(|project| &project.responses) else { return };
        let finding = match responses.get(name) {
            Some(facts) if facts.is_blank => {
                codes::UNKNOWN_RESPONSE.at(place, format!("The response {} has no text", quote(name)))
            }
            None if !bundled::is_response(name, self.version)
                && self.can_consult(responses, "responses.yml", "Responses", &place) =>
            {
                let start = "No responses.yml has the response";
                self.unknown(&codes::UNKNOWN_RESPONSE, place, start, name, &|| responses.nearest(name))
            }
            _ => return,
        };
        self.out.add(finding);
    }

    /// The responses of a `requires_confirmation`, which Rasa drops unless that is enabled.
    pub fn refer_to_confirmation(&mut self, confirmation: Node, is_enabled: bool) {
        for key in ["utter_for_confirmation", "utter_on_user_denial"] {
            match confirmation.text(key) {
                Some((node, name)) if is_enabled => self.refer_to_response(node.into(), name),
                Some((node, name)) => {
                    self.mention(NameKind::Response, "", name, &node.into(), Use::Unchecked)
                }
                None => {}
            }
        }
    }

    /// A precondition, an MCP server or a model group.
    pub fn refer_to_setting(&mut self, kind: NameKind, place: Place, name: &str) {
        self.mention(kind, "", name, &place, Use::Checked);
        let Some(project) = self.project else { return };
        let (declared, rule, file, what, start, help) = match kind {
            NameKind::Precondition => (
                &project.preconditions,
                &codes::INVALID_PRECONDITION,
                "agent.yml",
                "Preconditions",
                "agent.yml does not bind the precondition",
                "Add it under orchestrator.preconditions there, with \"satisfied_when\" and \"resolve_with\".",
            ),
            NameKind::Server => (
                &project.servers,
                &codes::UNKNOWN_SERVER,
                "integrations.yml",
                "MCP servers",
                "integrations.yml has no MCP server",
                "List it under \"mcp_servers\" there.",
            ),
            _ => (
                &project.model_groups,
                &super::codes::UNKNOWN_MODEL_GROUP,
                "integrations.yml",
                "Model groups",
                "integrations.yml has no model group",
                "List it under \"model_groups\" there.",
            ),
        };
        if !declared.contains_key(name) && self.can_consult(declared, file, what, &place) {
            let finding = self.unknown(rule, place, start, name, &|| declared.nearest(name));
            self.out.add(finding.help(help));
        }
    }

    pub fn refer_to_skill_in_prose(&mut self, passage: Passage<'a>) {
        let (id, project) = (passage.text, self.project);
        let (place, skill) = (passage.place(id), |id| project?.skills.get(id));
        // Prose, unlike a step, can name the block of another skill.
        if let Some((owner, block)) = id.split_once("__").filter(|_| skill(id).is_none())
            && (project.is_none()
                || skill(owner).is_some_and(|own| own.is_broken || own.blocks.contains(block)))
        {
            self.mention(NameKind::Skill, "", owner, &passage.place(owner), Use::Checked);
            self.mention(NameKind::Skill, "", id, &place, Use::Unchecked);
        } else if skill(id).is_some_and(|own| own.is_hidden) && self.is_at_least(RasaVersion::V3_21) {
            self.mention(NameKind::Skill, "", id, &place, Use::Checked);
            let finding = codes::HIDDEN_SKILL
                .at(place, format!("The skill {} is hidden, so the model cannot start it", quote(id)));
            self.out.add(finding.help("Start it from a step with \"call\" or \"link\", or stop hiding it."));
        } else {
            self.refer_to_skill(place, id);
        }
    }

    pub fn refer_to_skill(&mut self, place: Place, id: &str) {
        if !self.knows_skill(&place, id, Use::Checked)
            && let Some(project) = self.project
        {
            let start = "This project has no skill";
            let finding =
                self.unknown(&codes::UNKNOWN_SKILL, place, start, id, &|| project.skills.nearest(id));
            self.out.add(finding.help("A skill is known by the name of its folder."));
        }
    }

    /// Notes the id, and reports that of a skill which the release calls otherwise.
    pub fn knows_skill(&mut self, place: &Place, id: &str, usage: Use) -> bool {
        self.mention(NameKind::Skill, "", id, place, usage);
        let is_own = self.project.map(|project| project.skills.contains_key(id));
        if bundled::is_skill(id, self.version) {
            return true;
        }
        match self.version.zip(bundled::other_id(id)) {
            // Before 3.23, `builtin_` is free for the ids of a project.
            Some((version, other))
                if bundled::is_skill(&other, self.version)
                    && (version == RasaVersion::V3_23 || is_own == Some(false)) =>
            {
                let message = format!("{} calls this skill {}", version.name(), quote(&other));
                self.out.add(codes::WRONG_RELEASE.at(place.clone(), message).replace_with(&other, true));
                true
            }
            _ => is_own == Some(true),
        }
    }

    /// The position of the block of this file that a `call` or a `link` names.
    pub fn local_block(&self, target: &'a str) -> Option<usize> {
        let qualified = || target.strip_prefix(self.id?)?.strip_prefix("__");
        self.block_ids.find(&target).or_else(|| self.block_ids.find(&qualified()?))
    }

    /// A target is a skill, or a block of this one, as `block` or `skill__block`.
    pub fn refer_to_target(&mut self, passage: Passage<'a>) {
        let target = passage.text;
        let (place, qualified) = (passage.place(target), target.split_once("__"));
        if let Some((id, _)) = qualified.filter(|_| !self.block_ids.contains(&target)) {
            self.mention(NameKind::Skill, "", id, &passage.place(id), Use::Checked);
        }
        let (rule, message, help) = match (self.local_block(target), qualified) {
            (Some(_), _) if self.summary.skill.has_prose && self.project.is_some() => (
                &codes::INVALID_TARGET,
                "In a skill with prose, a step cannot start a block",
                "Name it in the prose with \"@block.\", or move its steps into this block.",
            ),
            (Some(_), _) => return,
            _ if self.has_unread_block => return,
            _ if self.id == Some(target) => {
                self.mention(NameKind::Skill, "", target, &place, Use::Checked);
                (
                    &codes::SELF_CALL,
                    "A step cannot start the skill that it is part of",
                    "Name one of its blocks instead, or go back to a step with \"next\".",
                )
            }
            (_, Some((id, _))) if self.project.is_some() && self.id == Some(id) => {
                (&codes::UNKNOWN_BLOCK, "This file has no such block", "Name one of its blocks, or a skill.")
            }
            (_, Some(_)) if self.project.is_some() => (
                &codes::INVALID_TARGET,
                "Rasa reads a name with \"__\" as a block of another skill, which a step cannot start",
                "Name that skill alone.",
            ),
            _ => return self.refer_to_skill(place, target),
        };
        self.out.add(rule.at(place, message).help(help));
    }

    /// Without `@skill.`, the model interrupts this skill with the other, instead of handing over to it.
    pub fn check_bare_mentions(&mut self, passage: Passage<'a>) {
        let Some((project, own_id)) = self.project.zip(self.id) else { return };
        let is_chosen_by_model = |id: &str| {
            project.skills.get(id).is_some_and(|skill| !skill.is_engine_managed && !skill.is_broken)
                && !bundled::is_skill(id, None)
        };
        let words = passage
            .text
            .split(|c| !is_word_character(c) && c != '.' && c != '-')
            .map(|word| word.trim_matches('.'));
        for id in
            words.filter(|word| *word != own_id && is_chosen_by_model(word) && is_chosen_by_model(own_id))
        {
            if !passage.text[..span_of(id, passage.text).start].ends_with('@')
                && project.is_first_time(&format!("{own_id} mentions {id}"))
            {
                let finding = codes::BARE_SKILL.at(
                    passage.place(id),
                    format!("{} is the id of a skill, but without \"@skill.\" it is only a word", quote(id)),
                );
                self.out.add(
                    finding
                        .help("If the skill is meant, mark it. Otherwise say it in other words.")
                        .replace_with(&format!("@skill.{id}"), false),
                );
            }
        }
    }

    /// Whether a name that a file lacks is surely missing. If not, says once that such names go unchecked.
    pub(super) fn can_consult(&mut self, declared: &Declared, file: &str, what: &str, place: &Place) -> bool {
        let Some(project) = self.project else { return false };
        let cause = match declared.state {
            State::Known => return true,
            // A whole project lacks one of the two at most, and the report on the other says so.
            State::Absent if project.is_whole => {
                let is_needed = matches!(file, "agent.yml" | "integrations.yml");
                return !(is_needed && (project.preconditions.is_reported || project.servers.is_reported));
            }
            State::Absent => "the project has no",
            State::Unreadable if declared.is_reported => return false,
            State::Unreadable => "there is a fault in",
        };
        if project.is_first_time(file) {
            let message = format!("{what} were not checked here, since {cause} {}", escape(file));
            self.out.add(codes::CHECK_SKIPPED.at(place.clone(), message));
        }
        false
    }

    pub(super) fn unknown<'k>(
        &self,
        rule: &'static Rule,
        place: Place,
        start: &str,
        name: &str,
        nearest: &dyn Fn() -> Option<&'k str>,
    ) -> Finding {
        let guess =
            if self.out.is_full() { None } else { nearest().map(|word| Guess { word, is_sure: false }) };
        rule.at(place, format!("{start} {}", quote(name))).did_you_mean(guess)
    }
}

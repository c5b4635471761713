//! References from a skill to the responses, servers, preconditions and other skills of its project.

use super::body::is_word_character;
use super::identity::is_bundled;
use super::project::{Declared, RasaProject};
use super::{Passage, RasaVersion, Skill, codes};
use crate::base::diagnostics::{Finding, Place, Rule};
use crate::base::text::phrase::quote;
use crate::base::text::span_of;
use crate::base::text::spelling::Guess;
use crate::syntax::document::Node;

/// Each starts with `utter_`.
const BUNDLED_RESPONSES: &str = "ask_csat_score ask_wants_to_continue ask_wants_to_resume decline_in_domain_out_of_scope \
    decline_out_of_domain_out_of_scope hangup_goodbye incoming_message_rejected inform_hangup model_call_error \
    model_request_hook_error outgoing_text_rejected precondition_unmet set_memory_button_skipped silence_timeout_check_in \
    thank_you_for_feedback tool_call_hook_error";

pub fn bundled_responses() -> impl Iterator<Item = String> {
    BUNDLED_RESPONSES.split(' ').map(|name| format!("utter_{name}"))
}

impl<'a> Skill<'a, '_, '_> {
    pub(super) fn refer_to_response(&mut self, place: Place, name: &str) {
        let is_bundled = name
            .strip_prefix("utter_")
            .is_some_and(|name| BUNDLED_RESPONSES.split(' ').any(|bundled| bundled == name));
        let Some(project) = self
            .project
            .filter(|project| !is_bundled || project.responses.known().is_some_and(|all| all.contains(name)))
        else {
            return;
        };
        let Some(responses) = self.consult(project, &project.responses, "responses.yml", "Responses", &place)
        else {
            return;
        };
        let finding = match responses.get(name) {
            Some(true) => return,
            Some(false) => {
                codes::UNKNOWN_RESPONSE.at(place, format!("The response {} has no text", quote(name)))
            }
            None => self.unknown(
                &codes::UNKNOWN_RESPONSE,
                place,
                "No responses.yml has the response",
                name,
                || responses.nearest(name),
            ),
        };
        self.out.add(finding);
    }

    pub(super) fn refer_to_server(&mut self, place: Place, name: &str) {
        let Some(project) = self.project else { return };
        if let Some(servers) = self
            .consult(project, &project.servers, "integrations.yml", "MCP servers", &place)
            .filter(|servers| !servers.contains(name))
        {
            let finding = self.unknown(
                &codes::UNKNOWN_SERVER,
                place,
                "integrations.yml has no MCP server",
                name,
                || servers.nearest(name),
            );
            self.out.add(finding.help("List it under \"mcp_servers\" there."));
        }
    }

    pub(super) fn refer_to_precondition(&mut self, node: Node, name: &str) {
        let Some(project) = self.project else { return };
        if let Some(bound) = self
            .consult(project, &project.preconditions, "agent.yml", "Preconditions", &node.into())
            .filter(|bound| !bound.contains(name))
        {
            let finding = self.unknown(
                &codes::INVALID_PRECONDITION,
                node.into(),
                "agent.yml does not bind the precondition",
                name,
                || bound.nearest(name),
            );
            self.out.add(finding.help("Add it under orchestrator.preconditions there, with \"satisfied_when\" and \"resolve_with\"."));
        }
    }

    pub(super) fn refer_to_skill_in_prose(&mut self, place: Place, id: &str) {
        if self.project.and_then(|project| project.skills.get(id)).is_some_and(|skill| skill.is_hidden)
            && self.version != Some(RasaVersion::V3_20)
        {
            let finding = codes::HIDDEN_SKILL
                .at(place, format!("The skill {} is hidden, so the model cannot start it", quote(id)));
            self.out.add(finding.help("Start it from a step with \"call\" or \"link\", or stop hiding it."));
        } else {
            self.refer_to_skill(place, id);
        }
    }

    pub(super) fn refer_to_skill(&mut self, place: Place, id: &str) {
        if let Some(project) =
            self.project.filter(|project| !project.skills.contains(id) && !is_bundled(id, self.version))
        {
            let finding = self.unknown(&codes::UNKNOWN_SKILL, place, "This project has no skill", id, || {
                project.skills.nearest(id)
            });
            self.out.add(finding.help("A skill is known by the name of its folder."));
        }
    }

    /// The position of the block of this file that a `call` or a `link` names.
    pub(super) fn local_block(&self, target: &'a str) -> Option<usize> {
        let qualified = || target.strip_prefix(self.id?)?.strip_prefix("__");
        self.block_ids.find(&target).or_else(|| self.block_ids.find(&qualified()?))
    }

    /// A target is a block of this skill, a skill, or `skill__block`.
    pub(super) fn refer_to_target(&mut self, node: Node, target: &'a str) {
        if self.local_block(target).is_some() || self.has_unread_block {
            return;
        }
        if self.id == Some(target) {
            let finding = codes::SELF_CALL.at(node, "A step cannot start the skill that it is part of");
            return self
                .out
                .add(finding.help("Name one of its blocks instead, or go back to a step with \"next\"."));
        }
        let has_block = |project: &RasaProject| {
            target.split_once("__").is_some_and(|(id, block)| {
                project.skills.get(id).is_some_and(|skill| skill.blocks.contains(block))
            })
        };
        if !self.project.is_some_and(has_block) {
            self.refer_to_skill(node.into(), target);
        }
    }

    /// Without `@skill.`, the model interrupts this skill with the other, instead of handing over to it.
    pub(super) fn check_bare_mentions(&mut self, passage: Passage<'a>) {
        let Some((project, own_id)) = self.project.zip(self.id) else { return };
        let is_chosen_by_model = |id: &str| {
            project.skills.get(id).is_some_and(|skill| !skill.is_engine_managed) && !is_bundled(id, None)
        };
        let words = passage
            .text
            .split(|c| !is_word_character(c) && c != '.' && c != '-')
            .map(|word| word.trim_matches('.'));
        for id in
            words.filter(|word| *word != own_id && is_chosen_by_model(word) && is_chosen_by_model(own_id))
        {
            if !passage.text[..span_of(id, passage.text).start].ends_with('@')
                && project.is_first_time(format!("{own_id} mentions {id}"))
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

    /// What a file declares. If it is not there, says once that such names go unchecked.
    pub(super) fn consult<'d, T>(
        &mut self,
        project: &RasaProject,
        declared: &'d Declared<T>,
        file: &str,
        what: &str,
        place: &Place,
    ) -> Option<&'d T> {
        let cause = match declared {
            Declared::Absent => Some("the project has no"),
            Declared::Unreadable { is_reported: false } => Some("there is a fault in"),
            _ => None,
        };
        if let Some(cause) = cause.filter(|_| project.is_first_time(file.into())) {
            let message = format!(
                "{what} were not checked here, since {cause} {}",
                crate::base::text::phrase::escape(file)
            );
            self.out.add(codes::CHECK_SKIPPED.at(place.clone(), message));
        }
        declared.known()
    }

    pub(super) fn unknown<'k>(
        &self,
        rule: &'static Rule,
        place: Place,
        start: &str,
        name: &str,
        nearest: impl FnOnce() -> Option<&'k str>,
    ) -> Finding {
        let guess =
            if self.out.is_full() { None } else { nearest().map(|word| Guess { word, is_sure: false }) };
        rule.at(place, format!("{start} {}", quote(name))).did_you_mean(guess)
    }
}

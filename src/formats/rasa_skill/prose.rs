//! Text for the model: `if:` paragraphs, `@` tokens, and what only looks like either.

use super::codes;
use crate::base::text::dictionary::Dictionary;
use crate::base::text::phrase::quote;
use crate::base::text::span_of;
use crate::formats::rasa_model::{NameKind, Use};
use crate::formats::rasa_scope::is_word_character;
use crate::formats::rasa_scope::tools::ToolUse;
use crate::formats::rasa_scope::{Passage, Scope, condition};

pub fn check_paragraph<'a>(skill: &mut Scope<'a, '_, '_>, paragraph: Passage<'a>) {
    let (first, rest) =
        paragraph.text.split_at(paragraph.text.find(['\n', '\r']).unwrap_or(paragraph.text.len()));
    let mut text = paragraph.text;
    if let Some(written) = first.strip_prefix("if:") {
        let marker = paragraph.place(&first[.."if:".len()]);
        if written.trim().is_empty() {
            skill.out.add(
                codes::EMPTY_IF
                    .at(marker, "This \"if:\" has no condition")
                    .help("Write the condition on the same line."),
            );
            return;
        } else if rest.is_empty() {
            let finding = codes::EMPTY_IF.at(marker, "This \"if:\" has no text to show");
            skill.out.add(finding.help("Write the text on the next line, with no blank line between."));
        }
        condition::check(skill, paragraph.narrowed(written.trim()), Use::Checked);
        text = rest;
    } else if let Some(marker) = ["else:", "elif:"]
        .into_iter()
        .find_map(|marker| first.matches(marker).next().filter(|_| first.starts_with(marker)))
    {
        let finding =
            codes::ELSE_PARAGRAPH.at(paragraph.place(marker), format!("Prose has no {}", quote(marker)));
        skill.out.add(finding.help("Write another \"if:\" paragraph with its whole condition."));
        text = rest;
    }
    for line in text.lines() {
        if let Some(marker) =
            line.trim_start().get(.."if:".len()).filter(|marker| *marker == "if:" && line.contains('.'))
        {
            let finding = codes::IF_IN_PARAGRAPH.at(
                paragraph.place(marker),
                "This \"if:\" is ordinary text, since it does not start a paragraph",
            );
            // Rasa itself refuses a reference in ordinary text.
            let is_refused = line.contains("session.");
            skill.out.add(finding.help("Put a blank line above it.").only_warn_if(!is_refused));
        } else {
            check_instructions(skill, paragraph.narrowed(line));
            skill.check_bare_mentions(paragraph.narrowed(line));
        }
    }
}

/// Checks prose, or the instructions of a step.
pub fn check_instructions<'a>(skill: &mut Scope<'a, '_, '_>, passage: Passage<'a>) {
    let text = passage.text;
    for (at, _) in text.match_indices('@').filter(|&(at, _)| !text[..at].ends_with(is_word_character)) {
        let token = &text[at..at + 1 + dotted_name(&text[at + 1..]).len()];
        check_token(skill, passage, token);
    }
    let mut seen_up_to = 0;
    for (at, _) in text
        .match_indices("session.")
        .filter(|&(at, _)| !text[..at].ends_with(|c| is_word_character(c) || c == '.'))
    {
        if at < seen_up_to {
            continue;
        }
        let name = dotted_name(&text[at..]);
        seen_up_to = at + name.len();
        let [_, namespace, entry, ..] = name.splitn(4, '.').collect::<Vec<_>>()[..] else { continue };
        skill.mention(NameKind::Skill, "", namespace, &passage.place(namespace), Use::Unchecked);
        skill.mention(NameKind::Field, namespace, entry, &passage.place(entry), Use::Unchecked);
        let finding = codes::SESSION_IN_PROSE.at(
            passage.place(name),
            format!("Rasa refuses {} in instructions, where it is never filled in", quote(name)),
        );
        skill.out.add(if passage.string.is_some() && starts_an_if(&text[..at]) {
            seen_up_to = crate::base::text::lines::line_end(text, at);
            finding.help("\"if:\" works only in prose. To branch in a block, give a step a \"next\" with \"if\" and \"then\".")
        } else {
            finding.help("To show the model a value, use an @memory token.").replace_with(&name.replacen("session", "@memory", 1), false)
        });
    }
}

fn starts_an_if(before: &str) -> bool {
    before.trim_end_matches([' ', '(']).trim_end_matches("not").trim_end().ends_with("if:")
}

/// The names joined by dots that `text` starts with. A sentence's full stop is not part of it.
fn dotted_name(text: &str) -> &str {
    let is_in_name = |c: char| is_word_character(c) || c == '-';
    let mut rest = text.trim_start_matches(is_in_name);
    while let Some(next) = rest.strip_prefix('.').filter(|next| next.starts_with(is_in_name)) {
        rest = next.trim_start_matches(is_in_name);
    }
    &text[..span_of(rest, text).start]
}

fn check_token<'a>(skill: &mut Scope<'a, '_, '_>, passage: Passage<'a>, token: &'a str) {
    let parts: Vec<&str> = token[1..].splitn(5, '.').collect();
    let form = match parts[..] {
        ["skill", id] => return skill.refer_to_skill_in_prose(passage.narrowed(id)),
        ["block", id] if skill.has_unread_block || skill.block_ids.contains(&id) => return,
        ["block", id] => {
            let guess = if skill.out.is_full() {
                None
            } else {
                let ids = skill.block_ids.keys().iter().copied();
                skill.block_dictionary.get_or_insert_with(|| Dictionary::new(ids)).guess(id)
            };
            let finding =
                codes::UNKNOWN_BLOCK.at(passage.place(id), format!("This file has no block {}", quote(id)));
            return skill.out.add(finding.did_you_perhaps_mean(guess));
        }
        ["tool", name] => return skill.tools.push((passage.place(name), name, ToolUse::Prose)),
        ["memory", namespace, entry] => {
            skill.refer_to_memory(passage, ["@memory", namespace, entry], Use::Checked);
            return;
        }
        ["skill", ..] => "@skill.ID",
        ["block", ..] => "@block.ID",
        ["tool", ..] => "@tool.NAME",
        ["memory", ..] => "@memory.SKILL.ENTRY or @memory.project.ENTRY",
        _ => return,
    };
    let finding = codes::INVALID_TOKEN
        .at(passage.place(token), format!("{} has the wrong number of parts", quote(token)));
    skill.out.add(finding.help(format!("Write {form}.")));
}

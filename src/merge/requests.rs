//! Keeps capabilities.json in step with the skills of a merged lock. Git merges the two files apart, so a skill that one
//! side removed is gone from capabilities.json before anyone has chosen to keep the other side's upgrade.

use std::collections::BTreeMap;

use super::codes::SKILL_NOT_AS_ASKED;
use super::decide::{ChangeReason, Verdict};
use super::lock::{Held, is_requirements};
use super::rows::Row;
use crate::base::diagnostics::SourcedDiagnostic;
use crate::base::text::phrase::quote;
use crate::formats::git_skill::WantedSkill;
use crate::syntax::document::Node;
use crate::syntax::json;

type Requests<'a> = BTreeMap<&'a str, WantedSkill>;

fn request_behind(pin: Option<Held>) -> Option<WantedSkill> {
    WantedSkill::of(pin?.node)
}

fn words(WantedSkill { git, path, reference }: &WantedSkill) -> String {
    let reference = reference.as_ref().map(|name| format!(" at {}", quote(name))).unwrap_or_default();
    format!("{} in {}{reference}", quote(path), quote(git))
}

/// The text of capabilities.json with each chosen skill as the lock has it, if that is a change. What is left
/// contradicting the lock, or may be, is added to `out`.
pub fn follow(
    skills: &[Row],
    requirements: Option<&str>,
    out: &mut Vec<SourcedDiagnostic>,
) -> Option<String> {
    let edited = requirements.and_then(|text| {
        let edit = |root: Node| {
            let mut requests = requests_in(root)?;
            let is_changed = adopt_choices(skills, &mut requests, out);
            Some(is_changed.then(|| json::with_member(text, "skills", &requests)).flatten())
        };
        json::peek(text.as_bytes(), edit)?
    });
    if edited.is_none() {
        for skill in skills.iter().filter(|skill| is_chosen(skill) && skill.requests_differ()) {
            let name = quote(skill.key);
            let message = match request_behind(skill.merged()) {
                Some(chosen) => {
                    format!("capabilities.json must ask for the skill {name} as {}", words(&chosen))
                }
                None => format!("capabilities.json must not ask for the skill {name}"),
            };
            out.push(warning(message, "See that it does, or \"capsift install\" will undo this choice."));
        }
    }
    edited?
}

/// `None` if writing them again would lose something.
fn requests_in(root: Node<'_>) -> Option<Requests<'_>> {
    if !is_requirements(root) || root.get("skills").is_some_and(|skills| !skills.is_object()) {
        return None;
    }
    let mut requests = Requests::new();
    for entry in root.each("skills") {
        let is_whole =
            |request: &WantedSkill| entry.children().count() == 2 + request.reference.iter().count();
        requests.insert(entry.key()?, WantedSkill::of(entry).filter(is_whole)?);
    }
    Some(requests)
}

/// Whether any request changed.
fn adopt_choices<'a>(
    skills: &[Row<'a>],
    requests: &mut Requests<'a>,
    out: &mut Vec<SourcedDiagnostic>,
) -> bool {
    let mut is_changed = false;
    for skill in skills.iter().filter(|skill| !skill.is_conflict()) {
        let locked = request_behind(skill.merged());
        if locked.as_ref().map(WantedSkill::tidy) == requests.get(skill.key).map(WantedSkill::tidy) {
            continue;
        }
        if is_chosen(skill) {
            match locked {
                Some(locked) => requests.insert(skill.key, locked),
                None => requests.remove(skill.key),
            };
            is_changed = true;
        } else {
            out.push(contradiction(skill.key, locked.as_ref(), requests.get(skill.key)));
        }
    }
    let is_unlocked = |name: &str| skills.binary_search_by_key(&name, |skill| skill.key).is_err();
    let unlocked = requests.iter().filter(|(name, _)| is_unlocked(name));
    out.extend(unlocked.map(|(name, asked)| contradiction(name, None, Some(asked))));
    is_changed
}

fn is_chosen(skill: &Row) -> bool {
    matches!(skill.verdict, Verdict::Take(_, ChangeReason::Chosen))
}

fn contradiction(name: &str, locked: Option<&WantedSkill>, asked: Option<&WantedSkill>) -> SourcedDiagnostic {
    let [locked, asked] = [locked, asked].map(|request| request.map_or("none".into(), words));
    let message = format!(
        "For the skill {}, the lock has {locked}, and capabilities.json asks for {asked}",
        quote(name)
    );
    warning(message, "Mend capabilities.json, or run \"capsift install\" to make the lock follow it.")
}

fn warning(message: String, help: &str) -> SourcedDiagnostic {
    let mut warning = SourcedDiagnostic::of(&SKILL_NOT_AS_ASKED, "merged".into(), message);
    warning.diagnostic.help = Some(help.into());
    warning
}

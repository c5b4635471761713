//! Keys that should not be there, and keys that should. A misspelling is both, and one mistake.

use std::collections::BTreeSet;

use super::wording::{describe, some_of};
use super::{Fault, FaultKind, Scope, Spot};
use crate::base::diagnostics::{Edit, Finding, Findings, Place};
use crate::base::text::phrase::{any_of, quote};
use crate::base::text::spelling::{self, Guess};
use crate::guard::forms::Form;
use crate::guard::values::excerpt;
use crate::schema::codes::{MISSING_KEY, UNKNOWN_KEY};
use crate::syntax::document::Node;

const LONGEST_DESCRIPTION: usize = 120;

pub fn report(faults: &[Fault], scope: Scope, out: &mut Findings) {
    let mut reported = BTreeSet::new();
    for fault in faults {
        if let FaultKind::Missing(keys, cause) = &fault.kind
            && reported.insert(format!("{} {}", fault.spot.node.id().0, keys.join(" ")))
        {
            missing(fault, keys, cause.as_deref(), scope, out);
        }
    }
    for fault in faults.iter().filter(|fault| matches!(fault.kind, FaultKind::Stray | FaultKind::Unevaluated))
    {
        let Spot { node: member, parent: object } = fault.spot;
        let Some(key) = member.sound_key() else { continue };
        let is_echo = matches!(fault.kind, FaultKind::Unevaluated)
            && !Form::widest(&fault.schemas, scope.outline, &[]).property(key).is_empty()
            && out.has_errors()
            || matches!(fault.kind, FaultKind::Unevaluated)
                && faults.iter().any(|other| other.is_inside(member));
        if !is_echo {
            member.reject_key();
            out.add(stray(member, object, &Form::of(&fault.schemas, scope.outline)));
        }
    }
}

impl Fault<'_> {
    fn is_inside(&self, member: Node) -> bool {
        member.holds(self.spot.node.id()) && !matches!(self.kind, FaultKind::Unevaluated)
    }
}

fn missing(fault: &Fault, keys: &[String], cause: Option<&str>, scope: Scope, out: &mut Findings) {
    let (object, form) = (fault.spot.node, Form::widest(&fault.schemas, scope.outline, &[]));
    let (keys, required) = (|| keys.iter().map(String::as_str), form.required());
    // A condition that went by a faulty value may have asked for the wrong keys.
    let tested = fault.schemas.iter().skip(1).filter_map(|schema| schema.get("if")?.get("properties"));
    if tested
        .flat_map(Node::children)
        .any(|test| object.member(test.key().unwrap_or_default()).is_some_and(Node::is_rejected))
    {
        return;
    }
    let is_unknown = |key: &str| form.property(key).is_empty() && !required.contains(&key);
    for member in object.children().filter(|member| member.key().is_some_and(is_unknown)) {
        let unknown = || unknown_key(member);
        // A tag under another name is known by its value.
        let by_value = || {
            let has_it = |key: &&str| {
                form.inner(&form.property(key))
                    .iter()
                    .flat_map(Form::choices)
                    .any(|choice| choice.as_str().is_some() && choice.value() == member.value())
            };
            Some(Guess { word: keys().find(has_it)?, is_sure: false })
        };
        let by_name = member.sound_key().and_then(|key| meant_among(key, &keys().collect::<Vec<_>>()));
        let finding = match by_name.or_else(by_value) {
            Some(guess) => unknown().did_you_mean(Some(guess)),
            // Models wrap all of their arguments in a key such as "arguments" or "properties".
            None if keys().any(|key| member.has(key)) && object.children().count() == 1 => {
                unknown().help("Take all of its keys out of it, and send them one level up.")
            }
            None => continue,
        };
        if member.sound_key().is_some() {
            member.reject_key();
            out.add(finding);
        }
        return;
    }
    let subject = fault.spot.subject(scope.noun);
    let message = match (keys().count(), cause) {
        (1, Some(cause)) => format!("{subject} has {}, and so needs {}", quote(cause), any_of(keys())),
        (1, None) => format!("{subject} has no {}", any_of(keys())),
        _ => format!("{subject} needs {}", any_of(keys())),
    };
    let wanted = |key: &str| {
        let schemas: Vec<Node> = fault
            .schemas
            .iter()
            .flat_map(|&schema| Form::of(&[schema], scope.outline).property(key))
            .collect();
        let forms = Form::each(&schemas, scope.outline);
        let mut wanted = quote(key);
        if !forms.is_empty() {
            wanted += &format!(": {}", describe(&forms));
        }
        if let [form] = &forms[..]
            && let Some(description) = form.text("description")
        {
            wanted +=
                &format!(" ({})", excerpt(description.trim().trim_end_matches('.'), LONGEST_DESCRIPTION));
        }
        wanted
    };
    let help = format!("Add {}.", keys().map(wanted).collect::<Vec<_>>().join("; or "));
    out.add(MISSING_KEY.at(object, message).help(help));
}

fn unknown_key(member: Node) -> Finding {
    UNKNOWN_KEY.at(Place::key(member), format!("Unknown key {}", quote(member.key().unwrap_or_default())))
}

/// `names` is the schema that the keys of `object` must fit.
pub fn bad_name(member: Node, object: Spot, names: Node, scope: Scope) -> Finding {
    let (key, forms) = (member.key().unwrap_or_default(), Form::each(&[names], scope.outline));
    let message = format!("{} cannot have the key {}", object.subject(scope.noun), quote(key));
    let guess = spelling::guess(key, forms.iter().flat_map(Form::choices).filter_map(Node::as_str));
    let finding = UNKNOWN_KEY.at(Place::key(member), message).did_you_perhaps_mean(guess);
    finding.help(format!("Each key must be {}.", describe(&forms)))
}

fn stray(member: Node, object: Node, form: &Form) -> Finding {
    let (key, properties) = (member.key().unwrap_or_default(), form.properties());
    let names = || properties.iter().filter_map(|property| property.key());
    if let Some(guess) = meant_among(key, &names().filter(|name| !object.has(name)).collect::<Vec<_>>()) {
        return unknown_key(member).did_you_mean(Some(guess));
    }
    let holds_key =
        |&&section: &&Node| form.inner(&[section]).iter().any(|inner| !inner.property(key).is_empty());
    let patterns = form.all("patternProperties").into_iter().flat_map(Node::children).filter_map(Node::key);
    let patterns: Vec<_> =
        patterns.map(|pattern| format!("/{}/", excerpt(pattern, LONGEST_DESCRIPTION))).collect();
    let mut help = match properties.iter().find(holds_key).and_then(|section| section.key()) {
        Some(section) => format!("It belongs inside {}.", quote(section)),
        None if properties.is_empty() => "Leave it out.".into(),
        None if properties.len() == 1 => format!("Leave it out. The only key is {}.", any_of(names())),
        None => format!("Leave it out. The keys are {}.", some_of(names().map(quote).collect(), "and")),
    };
    if !patterns.is_empty() {
        help += &format!(" A key of your own must match {}.", some_of(patterns, "or"));
    }
    unknown_key(member).help(help).suggest(format!("Remove {}", quote(key)), Edit::Remove(member.id()))
}

fn meant_among<'a>(key: &str, names: &[&'a str]) -> Option<Guess<'a>> {
    let unsure = || Some(Guess { word: akin(key, &mut names.iter().copied())?, is_sure: false });
    spelling::guess(key, names.iter().copied())
        .filter(|guess| !are_opposites(key, guess.word))
        .or_else(unsure)
}

/// What is left of a key without its letter case and its separators.
pub fn letters(key: &str) -> String {
    let mut letters = key.to_lowercase();
    letters.retain(|c| !matches!(c, '-' | '_' | '.' | ' '));
    letters
}

pub fn are_opposites(key: &str, other: &str) -> bool {
    let has = |name: &str, word: &str| words(name).iter().any(|own| own == word);
    has(key, "min") && has(other, "max") || has(key, "max") && has(other, "min")
}

/// The one name that has all the words of `written` or the other way round, as `path` and `filePath` do.
pub fn akin<'a>(written: &str, names: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let own = words(written);
    let within =
        |part: &[String], whole: &[String]| !part.is_empty() && part.iter().all(|word| whole.contains(word));
    let mut akin = names.filter(|name| within(&own, &words(name)) || within(&words(name), &own));
    akin.next().filter(|first| akin.all(|other| other == *first))
}

fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut follows_lower_case) = (String::new(), false);
    for c in name.chars().take(256) {
        if follows_lower_case && c.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_punctuation() { ' ' } else { c.to_ascii_lowercase() });
        follows_lower_case = c.is_ascii_lowercase();
    }
    spaced.split_ascii_whitespace().map(str::to_owned).collect()
}

/// The key of `object` for whose sake `keyword`, such as `dependentRequired`, asks for `key`.
pub fn what_needs(key: &str, object: Node, keyword: Node) -> Option<String> {
    let needs = |list: &Node| list.children().any(|item| item.as_str() == Some(key));
    let mut causes = keyword.children().filter(needs).filter_map(Node::key);
    causes.find(|cause| object.has(cause)).map(str::to_owned)
}

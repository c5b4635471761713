//! Misspelt keys that a schema lets pass. Most allow any key, so the tool would do without that argument.

use super::faults::Scope;
use super::faults::keys::are_opposites;
use super::forms::Form;
use crate::base::diagnostics::{Findings, Place};
use crate::base::text::phrase::quote;
use crate::base::text::spelling;
use crate::schema::codes::MISSPELT_KEY;
use crate::syntax::document::{Node, Value};

pub fn warn(scope: Scope, out: &mut Findings) {
    if !declares_every_key(scope.schema, scope.value, scope, 0) {
        ignored(scope.value, &Form::widest(&[scope.schema], scope.outline), scope, out);
    }
}

/// The usual case, which this tells without gathering anything. `hops` counts the branches and references taken.
fn declares_every_key(schema: Node, value: Node, scope: Scope, hops: usize) -> bool {
    const MOST_HOPS: usize = 4;
    let declares = |schema: Option<Node>, inner| {
        schema.is_some_and(|schema| declares_every_key(schema, inner, scope, hops))
    };
    let is_declared = match value.value() {
        Value::Object => schema.member("properties").is_some_and(|properties| {
            value
                .children()
                .all(|member| declares(properties.member(member.key().unwrap_or_default()), member))
        }),
        Value::List => value.children().all(|item| declares(schema.member("items"), item)),
        _ => true,
    };
    let further = |other| hops < MOST_HOPS && declares_every_key(other, value, scope, hops + 1);
    is_declared
        || schema.member("$ref").and_then(|reference| scope.outline.target(reference)).is_some_and(further)
        || schema
            .member("anyOf")
            .or_else(|| schema.member("oneOf"))
            .is_some_and(|union| union.children().any(further))
}

fn ignored(value: Node, form: &Form, scope: Scope, out: &mut Findings) {
    let has_keys = |node: &Node| (node.is_object() || node.is_list()) && !node.is_rejected();
    if value.is_list() {
        let mut items = None;
        for item in value.children().filter(has_keys) {
            ignored(
                item,
                items.get_or_insert_with(|| Form::widest(&form.all("items"), scope.outline)),
                scope,
                out,
            );
        }
        return;
    }
    let sections = form.all("properties");
    for member in value.children().filter(|_| !sections.is_empty()) {
        let Some(key) = member.sound_key() else { continue };
        if sections.iter().any(|section| section.has(key)) {
            if has_keys(&member) {
                ignored(member, &Form::widest(&form.property(key), scope.outline), scope, out);
            }
        } else if !out.is_full() && !chooses_its_keys(form) {
            let absent = form.properties().into_iter().filter_map(Node::key).filter(|name| !value.has(name));
            if let Some(guess) = spelling::guess(key, absent).filter(|guess| !are_opposites(key, guess.word))
            {
                let finding =
                    MISSPELT_KEY.at(Place::key(member), format!("The key {} is ignored", quote(key)));
                out.add(finding.did_you_perhaps_mean(Some(guess)));
            }
        }
    }
}

fn chooses_its_keys(form: &Form) -> bool {
    let describes_others =
        form.all("additionalProperties").iter().any(|others| others.children().next().is_some());
    describes_others || form.get("patternProperties").is_some() || form.is_cut_short()
}

//! From a call of a rewritten tool to a call of the original.

use super::names::Aliases;
use super::subset::{ABSENT, Absence, Field, Kind, Presence, Shape, Shapes};
use super::writing::{Members, list, object};
use crate::guard::values::canonical;
use crate::syntax::document::{Node, Spans, Value};
use crate::syntax::json::{self, Json};

/// `None` if there is nothing to undo. `shapes` are those that strict mode was given, if it made the call.
pub fn restored(call: &Json, aliases: &Aliases, shapes: Option<&Shapes>) -> Option<String> {
    let root = Some(call.root()).filter(|root| root.is_object())?;
    if shapes.is_none() && root.children().filter_map(Node::key).all(|key| aliases.original(key).is_none()) {
        return None;
    }
    let spans = call.spans();
    let mut restore = Restore { source: call.source, spans: &spans, shapes, has_changed: false };
    let mut members = restore.members(root, &Vec::from_iter(shapes.map(|shapes| &shapes.root)));
    for (key, _) in &mut members {
        if let Some(original) = aliases.original(key) {
            (*key, restore.has_changed) = (original.into(), true);
        }
    }
    restore.has_changed.then(|| object(members))
}

struct Restore<'a> {
    source: &'a str,
    spans: &'a [Spans],
    shapes: Option<&'a Shapes>,
    has_changed: bool,
}

impl<'a> Restore<'a> {
    /// The value may have any of the shapes.
    fn value(&mut self, node: Node, shapes: &[&'a Shape]) -> String {
        let mut branches = Vec::new();
        self.shapes.iter().for_each(|all| shapes.iter().for_each(|shape| all.branches(shape, &mut branches)));
        // A recursive union would otherwise double them at each level.
        branches.sort_by_key(|&shape| std::ptr::from_ref(shape));
        branches.dedup_by_key(|&mut shape| std::ptr::from_ref(shape));
        let has = |is_it: fn(&Kind) -> bool| branches.iter().any(|shape| is_it(&shape.kind));
        match node.value() {
            Value::Object if has(|kind| matches!(kind, Kind::Object(_))) => {
                object(self.members(node, &branches))
            }
            Value::List if has(|kind| matches!(kind, Kind::List(_))) => {
                let items = branches.iter().filter_map(|shape| {
                    if let Kind::List(items) = &shape.kind { Some(&**items) } else { None }
                });
                let items: Vec<&Shape> = items.collect();
                list(node.children().map(|item| self.value(item, &items)))
            }
            Value::Text(text)
                if has(|kind| matches!(kind, Kind::JsonText))
                    && (!has(|kind| matches!(kind, Kind::Scalar("string")))
                        || text.starts_with(['{', '[']))
                    && is_json(text) =>
            {
                self.has_changed = true;
                text.into()
            }
            _ => self.source[self.spans[node.id().index()].value()].into(),
        }
    }

    /// A repeated key stays repeated, so that the check sees it.
    fn members(&mut self, node: Node, shapes: &[&'a Shape]) -> Members {
        let objects = shapes
            .iter()
            .filter_map(|shape| if let Kind::Object(fields) = &shape.kind { Some(fields) } else { None });
        let mut objects: Vec<(i64, &Vec<Field>)> = objects.map(|fields| (0, fields)).collect();
        if objects.len() > 1 {
            objects.iter_mut().for_each(|(score, fields)| *score = likeness(node, fields));
            let best = objects.iter().map(|(score, _)| *score).max();
            objects.retain(|(score, _)| Some(*score) == best);
        }
        let mut members = Members::new();
        for member in node.all_children() {
            let key = member.key().unwrap_or_default();
            let fields: Vec<&Field> = objects.iter().filter_map(|(_, fields)| field(fields, key)).collect();
            let absence = fields.first().zip(self.shapes).map(|(field, shapes)| shapes.absence(field));
            match (absence, member.value()) {
                (Some(Absence::Null), Value::Null) | (Some(Absence::Word), Value::Text(ABSENT)) => {
                    self.has_changed = true
                }
                (_, Value::Text(text))
                    if fields.iter().any(|field| field.presence == Presence::Others)
                        && let Some(others) = members_of(text) =>
                {
                    self.has_changed = true;
                    members.extend(others);
                }
                _ => {
                    let shapes: Vec<&Shape> = fields.iter().map(|field| &field.shape).collect();
                    members.push((key.into(), self.value(member, &shapes)));
                }
            }
        }
        members
    }
}

fn field<'s>(fields: &'s [Field], key: &str) -> Option<&'s Field> {
    fields.iter().find(|field| field.name == key)
}

/// Strict mode sends exactly the keys of one branch, and a tag tells apart branches with the same keys.
fn likeness(object: Node, fields: &[Field]) -> i64 {
    let fits = |member: &Node| {
        field(fields, member.key().unwrap_or_default()).is_some_and(|Field { shape, .. }| {
            shape.choices.is_empty()
                || member.value() == Value::Null
                || shape.choices.contains(&canonical(*member))
        })
    };
    2 * object.children().filter(fits).count() as i64 - fields.len() as i64
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

fn members_of(text: &str) -> Option<Members> {
    let arena = bumpalo::Bump::new();
    let json = json::read_whole(text.as_bytes(), &arena, &[]).ok().filter(|json| json.root().is_object())?;
    let spans = json.spans();
    let member =
        |node: Node| (node.key().unwrap_or_default().into(), text[spans[node.id().index()].value()].into());
    Some(json.root().all_children().map(member).collect())
}

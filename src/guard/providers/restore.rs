//! From a call of a rewritten tool to a call of the original.

use super::names::Aliases;
use super::subset::{ABSENT, Absence, Field, Kind, Presence, Shape, Shapes};
use super::writing::{Members, list, object};
use crate::base::diagnostics::Finding;
use crate::guard::values::canonical;
use crate::schema::codes::WRONG_TYPE;
use crate::syntax::document::{Node, Spans, Value};
use crate::syntax::json::{self, Json};

/// `None` if there is nothing to undo. `shapes` are those that strict mode was given, if it made the call. The errors are
/// the strings that should have held JSON.
pub fn restored(
    call: &Json,
    aliases: &Aliases,
    shapes: Option<&Shapes>,
) -> Result<Option<String>, Vec<Finding>> {
    let root = call.root();
    let has_an_alias = || root.children().filter_map(Node::key).any(|key| aliases.original(key).is_some());
    if !root.is_object() || shapes.is_none() && !has_an_alias() {
        return Ok(None);
    }
    let spans = call.spans();
    let mut restore =
        Restore { source: call.source, spans: &spans, shapes, has_changed: false, faults: Vec::new() };
    let mut members = restore.members(root, &Vec::from_iter(shapes.map(|shapes| &shapes.root)));
    for (key, _) in &mut members {
        if let Some(original) = aliases.original(key) {
            (*key, restore.has_changed) = (original.into(), true);
        }
    }
    if restore.faults.is_empty() {
        Ok(restore.has_changed.then(|| object(members)))
    } else {
        Err(restore.faults)
    }
}

struct Restore<'a> {
    source: &'a str,
    spans: &'a [Spans],
    shapes: Option<&'a Shapes>,
    has_changed: bool,
    faults: Vec<Finding>,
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
            Value::Text(text)
                if has(|kind| matches!(kind, Kind::JsonText))
                    && !has(|kind| matches!(kind, Kind::Scalar("string")))
                    && text.starts_with(['{', '[', '"']) =>
            {
                self.refuse(node);
                String::new()
            }
            _ => self.source[self.spans[node.id().index()].value()].into(),
        }
    }

    fn refuse(&mut self, node: Node) {
        let finding = WRONG_TYPE.at(node, "The JSON in this string is faulty, or was cut short");
        self.faults.push(finding.help("Send it again, as whole and valid JSON in a string."));
    }

    /// A repeated key stays repeated, so that the check sees it.
    fn members(&mut self, node: Node, shapes: &[&'a Shape]) -> Members {
        let objects = shapes
            .iter()
            .filter_map(|shape| if let Kind::Object(fields) = &shape.kind { Some(fields) } else { None });
        let mut objects: Vec<(i64, &Vec<Field>)> = objects.map(|fields| (0, fields)).collect();
        if let Some(shapes) = self.shapes.filter(|_| objects.len() > 1) {
            objects.iter_mut().for_each(|(score, fields)| *score = likeness(node, fields, shapes));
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
                (_, value) if fields.iter().any(|field| field.presence == Presence::Others) => {
                    self.has_changed = true;
                    match if let Value::Text(text) = value { members_of(text) } else { None } {
                        Some(others) => members.extend(others),
                        None if value == Value::Text("") => {}
                        None => self.refuse(member),
                    }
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

/// Strict mode sends exactly the keys of one branch. Tags and types tell apart branches with the same keys.
fn likeness(object: Node, fields: &[Field], shapes: &Shapes) -> i64 {
    let fits = |member: &Node| {
        let Some(field) = field(fields, member.key().unwrap_or_default()) else { return false };
        let mut branches = Vec::new();
        shapes.branches(&field.shape, &mut branches);
        match (shapes.absence(field), member.value()) {
            (Absence::Null, Value::Null) | (Absence::Word, Value::Text(ABSENT)) => true,
            (_, Value::Null) => shapes.admits_null(&field.shape),
            (_, Value::Text(ABSENT)) => false,
            _ => branches.iter().any(|shape| may_be(shape, *member)),
        }
    };
    2 * object.children().filter(fits).count() as i64 - fields.len() as i64
}

/// It looks no deeper than the value itself.
fn may_be(shape: &Shape, node: Node) -> bool {
    let has_its_type = matches!(
        (&shape.kind, node.value()),
        (Kind::Scalar("string") | Kind::JsonText, Value::Text(_))
            | (Kind::Scalar("number" | "integer"), Value::Number(_))
            | (Kind::Scalar("boolean"), Value::Boolean(_))
            | (Kind::Object(_), Value::Object)
            | (Kind::List(_), Value::List)
    );
    has_its_type && (shape.choices.is_empty() || shape.choices.contains(&canonical(node)))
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

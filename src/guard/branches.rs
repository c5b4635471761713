//! Which branches of a schema an object plainly does not take, so that their keys are not held against it.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::faults::keys::letters;
use super::forms::Form;
use crate::base::diagnostics::NodeId;
use crate::schema::foreign::Outline;
use crate::syntax::document::{Node, Value};

/// Each way through the forks costs a reading of the schema. The objects of any further way are held to all branches.
const MOST_WAYS: usize = 64;

/// The letters of an object's keys.
type Keys<'k> = LazyCell<BTreeSet<String>, &'k dyn Fn() -> BTreeSet<String>>;

/// What a schema asks of an object that can be seen at a glance.
struct Signs<'a> {
    id: NodeId,
    /// Members such as `"kind": "circle"`, each with the values that it may have.
    tags: Vec<(&'a str, Vec<Value<'a>>)>,
    /// Each key, and its letters.
    required: Vec<(&'a str, String)>,
    /// Whether the schema asks nothing else.
    are_all: bool,
}

impl<'a> Signs<'a> {
    fn of(schema: Node<'a>, outline: &'a Outline) -> Self {
        let form = Form::of(&[schema], outline);
        let tag = |property: Node<'a>| {
            let choices = Form::of(&[property], outline).choices();
            let are_plain =
                !choices.is_empty() && !choices.iter().any(|one| one.is_object() || one.is_list());
            are_plain.then_some((property.key()?, choices.into_iter().map(Node::value).collect()))
        };
        let has_only = |schema: Node, keywords: &[&str]| {
            schema.is_object() && schema.children().filter_map(Node::key).all(|key| keywords.contains(&key))
        };
        let properties = form.properties();
        let required = form.required().into_iter().map(|name| (name, letters(name))).collect();
        let tags: Vec<_> = properties.iter().copied().filter_map(tag).collect();
        let are_all = has_only(schema, &["properties", "required", "type"])
            && tags.len() == properties.len()
            && properties
                .iter()
                .all(|&property| has_only(property, &["const", "enum", "type", "description"]));
        Self { id: schema.id(), tags, required, are_all }
    }

    /// A required key in another case is the mistake that is looked for, and so rules nothing out.
    fn rule_out(&self, object: Node, keys: &Keys) -> bool {
        let is_wrong = |(key, choices): &(&str, Vec<Value>)| {
            object.member(key).is_some_and(|member| !choices.contains(&member.value()))
        };
        let is_missing = |(name, letters): &(&str, String)| !object.has(name) && !keys.contains(letters);
        self.tags.iter().any(is_wrong) || self.required.iter().any(is_missing)
    }
}

enum Fork<'a> {
    Union(Vec<Signs<'a>>),
    Condition { test: Signs<'a>, then: Option<NodeId>, otherwise: Option<NodeId> },
}

impl Fork<'_> {
    fn add_untaken(&self, object: Node, keys: &Keys, untaken: &mut Vec<NodeId>) {
        match self {
            Self::Union(branches) => {
                let start = untaken.len();
                untaken.extend(
                    branches.iter().filter(|signs| signs.rule_out(object, keys)).map(|signs| signs.id),
                );
                // The object is wrong, and may have been meant for any.
                if untaken.len() - start == branches.len() {
                    untaken.truncate(start);
                }
            }
            Self::Condition { test, then, .. } if test.rule_out(object, keys) => untaken.extend(*then),
            Self::Condition { test, otherwise, .. } => {
                let holds = test.are_all && test.required.iter().all(|(name, _)| object.has(name));
                untaken.extend(otherwise.filter(|_| holds));
            }
        }
    }
}

/// The forks of one schema, each read once however many values come to it.
#[derive(Default)]
pub struct Forks<'a>(BTreeMap<NodeId, Rc<Fork<'a>>>);

impl<'a> Forks<'a> {
    /// The objects, by the subschemas of `form` that they do not take.
    pub fn sort(
        &mut self,
        objects: Vec<Node<'a>>,
        form: &Form<'a>,
        outline: &'a Outline,
    ) -> Vec<(Vec<NodeId>, Vec<Node<'a>>)> {
        let mut forks = Vec::new();
        for &part in form.parts() {
            for keyword in part.children().filter(|own| matches!(own.key(), Some("anyOf" | "oneOf" | "if"))) {
                let id_of = |key| part.member(key).map(Node::id);
                let read = || match keyword.key() {
                    Some("if") => Fork::Condition {
                        test: Signs::of(keyword, outline),
                        then: id_of("then"),
                        otherwise: id_of("else"),
                    },
                    _ => Fork::Union(keyword.children().map(|branch| Signs::of(branch, outline)).collect()),
                };
                forks.push(Rc::clone(self.0.entry(keyword.id()).or_insert_with(|| read().into())));
            }
        }
        if forks.is_empty() {
            return vec![(Vec::new(), objects)];
        }
        let mut sorted: BTreeMap<Vec<NodeId>, Vec<Node>> = BTreeMap::new();
        for object in objects {
            let read_keys = || object.children().filter_map(Node::key).map(letters).collect();
            let (keys, mut untaken) = (Keys::new(&read_keys), Vec::new());
            forks.iter().for_each(|fork| fork.add_untaken(object, &keys, &mut untaken));
            untaken.sort_unstable();
            if sorted.len() >= MOST_WAYS && !sorted.contains_key(&untaken) {
                untaken.clear();
            }
            sorted.entry(untaken).or_default().push(object);
        }
        sorted.into_iter().collect()
    }
}

//! Where each `$ref` leads: by a pointer, an anchor or an `$id`. Nothing is ever fetched.

use std::collections::BTreeMap;

use fluent_uri::pct_enc::{EStr, encoder::Fragment};
use fluent_uri::{Uri, UriRef};

use super::{IN_PLACE, subschemas};
use crate::base::diagnostics::{Findings, NodeId, Rule};
use crate::base::graph::post_order;
use crate::base::limits::MAX_POINTER_BYTES;
use crate::base::text::phrase::quote;
use crate::base::text::spelling;
use crate::syntax::document::{Node, Value};

/// The address of a schema that gives itself none.
const NO_ADDRESS: &str = "schema:///";
/// Guesses at a name that was meant look at no more names than this.
const MOST_GUESSED_AMONG: usize = 1000;
/// An object with more members than this gets an index.
const MOST_SEARCHED: usize = 32;

/// The schemas within one schema, and the references between them.
pub struct Outline {
    /// In the order of the text, as are the references.
    schemas: Vec<NodeId>,
    references: Vec<(NodeId, Target)>,
}

#[derive(Clone, Copy)]
enum Target {
    Here(NodeId),
    /// The pointer gets this far, and has this many parts left.
    Nowhere(NodeId, usize),
    Elsewhere,
    /// A draft's own schema, which every validator has, or a part that was reported.
    Unseen,
}

impl Outline {
    pub fn of(root: Node) -> Self {
        let mut walk = Walk {
            resources: vec![(root, NO_ADDRESS.into())],
            names: [(NO_ADDRESS.into(), 0)].into(),
            is_seen: vec![false; root.descendant_count()],
            schemas: Vec::new(),
            pending: Vec::new(),
        };
        walk.visit(root, 0);
        let mut references = Vec::new();
        while let Some((reference, resource)) = walk.pending.pop() {
            references.push((reference.id(), walk.follow(reference.as_str().unwrap_or_default(), resource)));
        }
        walk.schemas.sort_by_key(|id| id.0);
        references.sort_by_key(|(id, _)| id.0);
        Self { schemas: walk.schemas, references }
    }

    pub fn schemas<'a>(&self, root: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        self.schemas.iter().map(move |&id| root.other(id))
    }

    #[cfg(feature = "tools")]
    pub fn is_schema(&self, node: Node) -> bool {
        self.position(node).is_some()
    }

    /// Among [`Self::schemas`].
    pub fn position(&self, schema: Node) -> Option<usize> {
        self.schemas.binary_search(&schema.id()).ok()
    }

    /// The schema that a `$ref` or a `$dynamicRef` names.
    pub fn target<'a>(&self, reference: Node<'a>) -> Option<Node<'a>> {
        let position = self.references.binary_search_by_key(&reference.id(), |(id, _)| *id).ok()?;
        match self.references[position].1 {
            Target::Here(id) => Some(reference.other(id)),
            _ => None,
        }
    }

    /// Reports each reference that leads nowhere.
    pub fn check_targets(&self, root: Node, rule: &'static Rule, out: &mut Findings) {
        for &(id, target) in &self.references {
            let (node, text) = root.other(id).with_text().unwrap_or((root, ""));
            let finding = match target {
                Target::Nowhere(reached, parts_left) => {
                    let (start, name) = text.rsplit_once('/').unwrap_or_default();
                    let names = root.other(reached).children().filter_map(Node::key).take(MOST_GUESSED_AMONG);
                    let finding = rule.at(node, format!("{} refers to nothing", quote(text)));
                    match (parts_left == 1 && !out.is_full()).then(|| spelling::guess(name, names)).flatten()
                    {
                        Some(guess) => {
                            let word = &format!("{start}/{}", guess.word);
                            finding.did_you_perhaps_mean(Some(spelling::Guess { word, ..guess }))
                        }
                        None => finding.help("Define it in this schema, as under \"$defs\"."),
                    }
                }
                Target::Elsewhere => rule
                    .at(node, format!("{} refers to a schema outside this one", quote(text)))
                    .help("Hosts fetch none. Put it under \"$defs\", and refer to \"#/$defs/NAME\"."),
                Target::Here(id) if !matches!(root.other(id).value(), Value::Object | Value::Boolean(_)) => {
                    let what = root.other(id).value().type_name();
                    rule.at(node, format!("{} refers to {what}, and not to a schema", quote(text)))
                }
                Target::Here(_) | Target::Unseen => continue,
            };
            out.add(finding);
        }
    }

    /// Reports references that come back to their schema without entering the value, so that a check has no end.
    pub fn check_loops(&self, root: Node, rule: &'static Rule, out: &mut Findings) {
        let leads_on =
            |keyword: Node| keyword.key().is_some_and(|key| key == "$ref" || IN_PLACE.contains(&key));
        let may_loop = |&(_, target): &(NodeId, Target)| matches!(target, Target::Here(id) if root.other(id).children().any(leads_on));
        if !self.references.iter().any(may_loop) {
            return;
        }
        let all = self.schemas.len();
        let position = |schema: Node| self.position(schema);
        let referred = |at: usize| position(self.target(root.other(self.schemas[at]).member("$ref")?)?);
        let edges = |at: usize| match self.schemas.get(at) {
            Some(&id) => {
                let keywords = IN_PLACE.iter().filter_map(|keyword| root.other(id).get(keyword));
                keywords.flat_map(subschemas).filter_map(position).chain(referred(at)).collect()
            }
            None => (0..all).collect(),
        };
        let mut reported = Vec::new();
        for cycle in post_order(all, all + 1, &edges).cycles {
            let mut steps = cycle.iter().zip(cycle.iter().cycle().skip(1));
            let Some((&at, _)) = steps.find(|&(&at, &next)| referred(at) == Some(next)) else { continue };
            if let Some((node, text)) =
                root.other(self.schemas[at]).text("$ref").filter(|_| !reported.contains(&at))
            {
                reported.push(at);
                let finding =
                    rule.at(node, format!("{} leads back here, so a check would never end", quote(text)));
                out.add(finding.help("A schema may refer to itself only for a property or an item."));
            }
        }
    }
}

struct Walk<'a> {
    /// The root, and each schema with an `$id`. A `#` is relative to the nearest of them.
    resources: Vec<(Node<'a>, String)>,
    /// An address gives a resource. `RESOURCE#anchor` and `PARENT/key` give a node.
    names: BTreeMap<String, usize>,
    is_seen: Vec<bool>,
    schemas: Vec<NodeId>,
    pending: Vec<(Node<'a>, usize)>,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, schema: Node<'a>, mut resource: usize) {
        let place = schema.id().index() - self.resources[0].0.id().index();
        if !schema.is_object() || schema.is_rejected() || std::mem::replace(&mut self.is_seen[place], true) {
            return;
        }
        self.schemas.push(schema.id());
        // Before 2019, an anchor was written as the end of an `$id`.
        let (address, anchor) = split(schema.str("$id").unwrap_or_default());
        if let Some(address) = self.absolute(address, resource).filter(|_| !address.is_empty()) {
            resource = self.resources.len();
            self.names.insert(address.clone(), resource);
            self.resources.push((schema, address));
        }
        let anchors = [Some(anchor), schema.str("$anchor"), schema.str("$dynamicAnchor")];
        for anchor in anchors.into_iter().flatten().filter(|anchor| !anchor.is_empty()) {
            self.names.insert(format!("{resource}#{anchor}"), schema.id().index());
        }
        for keyword in schema.children().filter(|keyword| !keyword.is_rejected()) {
            if matches!(keyword.key(), Some("$ref" | "$dynamicRef")) && keyword.as_str().is_some() {
                self.pending.push((keyword, resource));
            }
            subschemas(keyword).into_iter().for_each(|inner| self.visit(inner, resource));
        }
    }

    fn absolute(&self, address: &str, resource: usize) -> Option<String> {
        let base = Some(&self.resources[resource].1).filter(|base| base.len() <= MAX_POINTER_BYTES)?;
        let address = UriRef::parse(Some(address).filter(|address| !address.is_empty())?).ok()?;
        Some(address.resolve_against(&Uri::parse(base.as_str()).ok()?).ok()?.into_string())
    }

    fn follow(&mut self, reference: &str, mut resource: usize) -> Target {
        let (address, fragment) = split(reference);
        if !address.is_empty() {
            match self.absolute(address, resource).and_then(|address| self.names.get(&address)) {
                Some(&named) => resource = named,
                None if address.contains("://json-schema.org/draft") => return Target::Unseen,
                None => return Target::Elsewhere,
            }
        }
        // Generators leave names such as `List<int>` as they are, and validators take them.
        let decoded = EStr::<Fragment>::new(fragment).map(|fragment| fragment.decode().to_string_lossy());
        let fragment = decoded.as_deref().unwrap_or(fragment);
        let mut node = self.resources[resource].0;
        if !fragment.is_empty() && !fragment.starts_with('/') {
            let anchored = self.names.get(&format!("{resource}#{fragment}"));
            return anchored.map_or(Target::Nowhere(node.id(), 0), |&id| Target::Here(NodeId(id as u32)));
        }
        let mut parts = fragment.split('/').skip(1);
        while let Some(part) = parts.next() {
            let unescaped = part.contains('~').then(|| part.replace("~1", "/").replace("~0", "~"));
            match self.child(node, unescaped.as_deref().unwrap_or(part)) {
                Some(child) if child.is_rejected() => return Target::Unseen,
                Some(child) => node = child,
                None => return Target::Nowhere(node.id(), 1 + parts.count()),
            }
        }
        // It may lie under a key that is no keyword, such as "components".
        self.visit(node, resource);
        Target::Here(node.id())
    }

    /// There may be thousands of definitions, and as many references to them.
    fn child(&mut self, parent: Node<'a>, key: &str) -> Option<Node<'a>> {
        if parent.is_object() && parent.all_children().nth(MOST_SEARCHED).is_none() {
            return parent.children().find(|child| child.key() == Some(key));
        }
        let id = parent.id().0;
        if self.names.insert(id.to_string(), 0).is_none() {
            for (position, child) in parent.children().enumerate() {
                let name =
                    child.key().map_or_else(|| format!("{id}/{position}"), |key| format!("{id}/{key}"));
                self.names.insert(name, child.id().index());
            }
        }
        self.names.get(&format!("{id}/{key}")).map(|&child| parent.other(NodeId(child as u32)))
    }
}

fn split(reference: &str) -> (&str, &str) {
    reference.split_once('#').unwrap_or((reference, ""))
}

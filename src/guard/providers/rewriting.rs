//! What both ways to rewrite a schema share: the list of changes, the definitions, and constraints put into words.

use std::collections::{BTreeMap, BTreeSet};

use super::keywords::{ADDRESSES, Arguments, Property, key};
use super::names::{Aliases, PORTABLE_KEY};
use super::table::Profile;
use super::writing::{list, object, string};
use crate::base::diagnostics::{Finding, NodeId, Place};
use crate::base::text::phrase::quote;
use crate::check::codes::tool::REWRITTEN;
use crate::guard::values::canonical;
use crate::schema::foreign::Outline;
use crate::syntax::document::Node;

/// The aliases of a tool's arguments.
pub fn aliases_in(root: Node, outline: &Outline) -> Aliases {
    let properties = Arguments::of(root, outline).map_or(Vec::new(), |arguments| arguments.properties);
    Aliases::of(properties.iter().map(|property| property.name), &PORTABLE_KEY)
}

pub struct Rewriting<'a> {
    pub profile: Profile,
    pub root: Node<'a>,
    pub outline: &'a Outline,
    /// What the references lead to, each with its new name.
    pub definitions: Vec<(Node<'a>, String)>,
    /// What the schema cannot say of the arguments as a whole, for the tool's description.
    pub notes: Vec<String>,
    aliases: &'a Aliases,
    positions: BTreeMap<NodeId, usize>,
    names: BTreeSet<String>,
    changes: BTreeSet<(NodeId, String)>,
}

impl<'a> Rewriting<'a> {
    pub fn new(profile: Profile, root: Node<'a>, outline: &'a Outline, aliases: &'a Aliases) -> Self {
        let (definitions, notes, positions, names, changes) = Default::default();
        Self { profile, root, outline, definitions, notes, aliases, positions, names, changes }
    }

    pub fn change(&mut self, node: Node, message: impl Into<String>) {
        self.changes.insert((node.id(), message.into()));
    }

    pub fn changes(self) -> impl Iterator<Item = Finding> {
        self.changes.into_iter().map(|(id, message)| REWRITTEN.at(Place::Key(id), message))
    }

    pub fn leave_out(&mut self, keyword: Node) {
        self.change(keyword, format!("{} is left out", quote(key(&keyword))));
    }

    /// The keyword as a line of a description.
    pub fn note(&mut self, keyword: Node) -> String {
        self.change(keyword, format!("{} is moved into the description", quote(key(&keyword))));
        format!("{}: {}", key(&keyword), self.spelt_out(keyword, true))
    }

    /// A description has no `$defs` to look in, so what a reference leads to is written in its place, once.
    fn spelt_out(&self, node: Node, follows_references: bool) -> String {
        let is_schema = self.outline.is_schema(node);
        let target = node
            .member("$ref")
            .filter(|_| is_schema && follows_references)
            .and_then(|own| self.outline.target(own));
        let inner = |child| self.spelt_out(child, follows_references);
        let is_shown =
            |member: &Node| !is_schema || key(member) != "title" && !ADDRESSES.contains(&key(member));
        match target {
            Some(target) => self.spelt_out(target, false),
            None if node.is_object() => {
                object(node.children().filter(is_shown).map(|member| (key(&member), inner(member))))
            }
            None if node.is_list() => list(node.children().map(inner)),
            None => canonical(node),
        }
    }

    /// The name under which an argument is offered.
    pub fn name_of(&mut self, argument: &Property<'a>) -> &'a str {
        let name = self.aliases.under(self.profile.key, argument.name);
        if name != argument.name {
            self.change(
                argument.node,
                format!("The argument {} is offered as {}", quote(argument.name), quote(name)),
            );
            // The name may be all that says what it is, and notes and refusals still use it.
            self.notes.push(format!("The argument {name} stands for {}.", string(argument.name)));
        }
        name
    }

    /// Lists what every rewrite does: it makes the root one plain object, and the definitions anew.
    pub fn note_merging(&mut self) {
        let root = self.root;
        if root.str("type") != Some("object") {
            self.change(root, "The schema is given \"type\": \"object\"");
        }
        for keyword in self.outline.schemas(root).flat_map(Node::children) {
            match key(&keyword) {
                "$defs" | "definitions" => {
                    self.change(keyword, "Only the definitions that are still referred to are kept")
                }
                key if ADDRESSES.contains(&key) => self.leave_out(keyword),
                _ => {}
            }
        }
        if !root.has("properties") {
            self.change(root, "The schema is given \"properties\"");
        }
        for keyword in ["$ref", "allOf"].into_iter().filter_map(|key| root.member(key)) {
            self.change(keyword, format!("{} is merged into the top of the schema", quote(key(&keyword))));
        }
    }

    /// The position of the definition that stands for a schema.
    pub fn define(&mut self, target: Node<'a>) -> usize {
        *self.positions.entry(target.id()).or_insert_with(|| {
            let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
            let mut name: String = target.key().unwrap_or("schema").chars().take(64).map(plain).collect();
            while name.is_empty() || !self.names.insert(name.clone()) {
                name += &format!("_{}", self.definitions.len());
            }
            self.definitions.push((target, name));
            self.definitions.len() - 1
        })
    }

    pub fn address(&self, definition: usize) -> String {
        format!("#/$defs/{}", self.definitions[definition].1)
    }
}

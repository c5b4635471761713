//! A schema as a flat list of the keywords that apply to one value.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::diagnostics::NodeId;
use crate::guard::values::canonical;
use crate::schema::foreign::Outline;
use crate::syntax::document::{Node, Value};

/// These say something of a value, and ask nothing.
pub const ANNOTATIONS: &[&str] = &[
    "description",
    "title",
    "default",
    "examples",
    "example",
    "deprecated",
    "readOnly",
    "writeOnly",
    "$comment",
];
/// These only serve references, which a rewrite makes anew.
pub const ADDRESSES: &[&str] = &["$defs", "definitions", "$id", "id", "$anchor", "$dynamicAnchor"];

pub fn key<'a>(keyword: &Node<'a>) -> &'a str {
    keyword.key().unwrap_or_default()
}

pub fn is_union(keyword: &Node) -> bool {
    matches!(key(keyword), "anyOf" | "oneOf")
}

/// The keywords of the schemas, of those that they refer to and of their `allOf`. `None` if one is `false`.
pub fn gather<'a>(schemas: &[Node<'a>], outline: &Outline) -> Option<Vec<Node<'a>>> {
    let (mut schemas, mut keywords, mut next) = (schemas.to_vec(), Vec::new(), 0);
    let mut seen: BTreeSet<NodeId> = BTreeSet::new();
    while let Some(&schema) = schemas.get(next) {
        next += 1;
        if schema.value() == Value::Boolean(false) {
            return None;
        }
        for keyword in
            Some(schema).filter(|schema| seen.insert(schema.id())).into_iter().flat_map(Node::children)
        {
            match (key(&keyword), outline.target(keyword)) {
                (_, Some(target)) => schemas.push(target),
                ("allOf", _) => schemas.extend(keyword.children()),
                (key, _) if ADDRESSES.contains(&key) => {}
                _ => keywords.push(keyword),
            }
        }
    }
    Some(keywords)
}

pub fn all<'a>(keywords: &[Node<'a>], name: &str) -> impl Iterator<Item = Node<'a>> {
    keywords.iter().copied().filter(move |keyword| key(keyword) == name)
}

pub struct Property<'a> {
    pub name: &'a str,
    /// Where it is first named.
    pub node: Node<'a>,
    /// A value must fit all the schemas of one of these.
    pub choices: Vec<Vec<Node<'a>>>,
    pub is_required: bool,
}

/// In their order, and then those that are only required.
pub fn properties<'a>(keywords: &[Node<'a>]) -> Vec<Property<'a>> {
    let (mut properties, mut positions) = (Vec::<Property>::new(), BTreeMap::new());
    let declared = all(keywords, "properties").flat_map(Node::children).map(|node| (key(&node), node, true));
    let named = all(keywords, "required")
        .flat_map(Node::children)
        .filter_map(|node| Some((node.as_str()?, node, false)));
    for (name, node, is_declared) in declared.chain(named) {
        let position = *positions.entry(name).or_insert(properties.len());
        if position == properties.len() {
            properties.push(Property { name, node, choices: vec![Vec::new()], is_required: false });
        }
        properties[position].choices[0].extend(is_declared.then_some(node));
        properties[position].is_required |= !is_declared;
    }
    properties
}

/// The arguments of a tool as one object, which has the properties of every branch of a union at the top.
pub struct Arguments<'a> {
    pub keywords: Vec<Node<'a>>,
    pub properties: Vec<Property<'a>>,
}

impl<'a> Arguments<'a> {
    /// `None` if the schema admits no object.
    pub fn of(root: Node<'a>, outline: &Outline) -> Option<Self> {
        Self::within(root, outline, 0)
    }

    fn within(schema: Node<'a>, outline: &Outline, depth: usize) -> Option<Self> {
        const DEEPEST_UNION: usize = 3;
        let keywords = gather(&[schema], outline)?;
        let has_object =
            |names: Node| names.children().chain([names]).any(|name| name.as_str() == Some("object"));
        all(&keywords, "type").all(has_object).then_some(())?;
        let mut properties = properties(&keywords);
        let mut positions: BTreeMap<&str, usize> = properties.iter().map(|own| own.name).zip(0..).collect();
        let always: BTreeSet<&str> =
            all(&keywords, "properties").flat_map(Node::children).filter_map(Node::key).collect();
        let mut seen = BTreeSet::new();
        // What a condition declares may be sent too, and is never required.
        let is_conditional = |keyword: &Node| matches!(key(keyword), "then" | "else");
        for keyword in keywords
            .iter()
            .filter(|keyword| depth < DEEPEST_UNION && (is_union(keyword) || is_conditional(keyword)))
        {
            let schemas: Vec<Node> =
                if is_union(keyword) { keyword.children().collect() } else { vec![*keyword] };
            let branches: Vec<Self> =
                schemas.into_iter().filter_map(|branch| Self::within(branch, outline, depth + 1)).collect();
            if branches.is_empty() && is_union(keyword) {
                return None;
            }
            let (count, mut times_required) = (branches.len(), BTreeMap::new());
            for property in branches.into_iter().flat_map(|branch| branch.properties) {
                let position = *positions.entry(property.name).or_insert(properties.len());
                if position == properties.len() {
                    properties.push(Property { choices: vec![Vec::new()], is_required: false, ..property });
                }
                let (merged, times) =
                    (&mut properties[position], times_required.entry(position).or_insert(0));
                *times += usize::from(property.is_required);
                merged.is_required |= *times == count && is_union(keyword);
                for choice in property
                    .choices
                    .into_iter()
                    .filter(|choice| !choice.is_empty() && !always.contains(property.name))
                {
                    if seen.insert((position, choice.iter().copied().map(canonical).collect::<String>())) {
                        merged.choices.pop_if(|last| last.is_empty());
                        merged.choices.push(choice);
                    }
                }
            }
        }
        Some(Self { keywords, properties })
    }
}

//! A manifest as the jobs read it. What is missing or of another type reads as empty.

use crate::base::Digest;
use crate::formats::capability_lock::Permission;
use crate::syntax::document::{Node, Value};
use crate::syntax::json;

/// Names with a range or a path for each, in the order of the text.
pub type Pairs<'a> = Vec<(&'a str, &'a str)>;

pub struct Manifest<'a> {
    pub id: &'a str,
    pub version: &'a str,
    pub name: &'a str,
    pub summary: &'a str,
    pub description: &'a str,
    pub keywords: Vec<&'a str>,
    pub is_experimental: bool,
    pub dependencies: Pairs<'a>,
    /// Each with its reason.
    pub permissions: Vec<(Permission, &'a str)>,
    pub platforms: Vec<&'a str>,
    pub agents: Pairs<'a>,
    pub runtimes: Pairs<'a>,
    pub is_pro: bool,
    pub is_entitled: bool,
    pub entitlement: Option<&'a str>,
    /// The folder of each.
    pub skills: Vec<&'a str>,
    pub tools: Vec<Tool<'a>>,
    pub resources: Vec<Resource<'a>>,
    /// Skills work in any agent. The rest needs one that loads capabilities.
    pub has_more_than_skills: bool,
}

pub struct Tool<'a> {
    pub name: &'a str,
    pub platforms: Vec<&'a str>,
    pub runtime: &'a str,
    pub runtime_range: Option<&'a str>,
    /// An executable for each platform.
    pub entries: Pairs<'a>,
    pub resources: Vec<&'a str>,
    node: Node<'a>,
}

pub struct Resource<'a> {
    pub id: &'a str,
    pub kind: &'a str,
    pub sources: Vec<&'a str>,
    pub sha256: &'a str,
    pub size: f64,
    pub is_lazy: bool,
    pub is_entitled: bool,
}

impl<'a> Manifest<'a> {
    pub fn of(root: Node<'a>) -> Self {
        let (own, compat, distribution) = (Some(root), root.get("compat"), root.get("distribution"));
        Self {
            id: text(own, "id"),
            version: text(own, "version"),
            name: text(own, "name"),
            summary: text(own, "summary"),
            description: text(own, "description"),
            keywords: texts(own, "keywords"),
            is_experimental: text(own, "stability") == "experimental",
            dependencies: pairs(own, "dependencies"),
            permissions: root
                .each("permissions")
                .map(|node| (Permission::of(node), text(Some(node), "reason")))
                .collect(),
            platforms: texts(compat, "platforms"),
            agents: pairs(compat, "agents"),
            runtimes: pairs(compat, "runtimes"),
            is_pro: text(distribution, "tier") == "pro",
            is_entitled: text(distribution, "access") == "entitled",
            entitlement: distribution.and_then(|section| section.str("entitlement")),
            skills: root.each("skills").filter_map(|skill| skill.str("path")).collect(),
            tools: root.each("tools").map(Tool::of).collect(),
            resources: root.each("resources").map(Resource::of).collect(),
            has_more_than_skills: ["tools", "workflows", "knowledge", "resources", "adapters"]
                .iter()
                .any(|key| root.each(key).next().is_some()),
        }
    }
}

impl<'a> Tool<'a> {
    fn of(node: Node<'a>) -> Self {
        let (own, runtime) = (Some(node), node.get("runtime"));
        Self {
            name: text(own, "name"),
            platforms: texts(own, "platforms"),
            runtime: text(runtime, "type"),
            runtime_range: runtime.and_then(|runtime| runtime.str("version")),
            entries: pairs(runtime, "entries"),
            resources: texts(own, "resources"),
            node,
        }
    }

    /// How much of it a model is shown.
    pub fn bytes_shown(&self) -> usize {
        let shown = ["name", "description", "inputSchema"].map(|key| self.node.get(key));
        shown.into_iter().flatten().filter_map(json::canonical).map(|text| text.len()).sum()
    }
}

impl<'a> Resource<'a> {
    fn of(node: Node<'a>) -> Self {
        let own = Some(node);
        Self {
            id: text(own, "id"),
            kind: text(own, "kind"),
            sources: texts(own, "sources"),
            sha256: text(own, "sha256"),
            size: node.get("size").and_then(Node::as_number).unwrap_or_default(),
            is_lazy: node.get("lazy").map(Node::value) != Some(Value::Boolean(false)),
            is_entitled: text(own, "access") == "entitled",
        }
    }
}

/// The hash that a lock holds: of the manifest as RFC 8785 writes it, so that layout does not count.
pub fn sha256(manifest: Node) -> Option<String> {
    let mut digest = Digest::default();
    digest.update(&json::canonical(manifest)?);
    Some(digest.hex())
}

#[inline(never)]
fn text<'a>(owner: Option<Node<'a>>, key: &str) -> &'a str {
    owner.and_then(|owner| owner.str(key)).unwrap_or_default()
}

fn texts<'a>(owner: Option<Node<'a>>, key: &str) -> Vec<&'a str> {
    pairs(owner, key).into_iter().map(|(_, text)| text).collect()
}

#[inline(never)]
fn pairs<'a>(owner: Option<Node<'a>>, key: &str) -> Pairs<'a> {
    let members = owner.into_iter().flat_map(|owner| owner.each_text(key));
    members.map(|(node, text)| (node.key().unwrap_or_default(), text)).collect()
}

//! What the capability asks for, and that its tools ask for no more.

use std::borrow::Cow;

use super::codes;
use crate::base::diagnostics::{Edit, Finding, Findings};
use crate::base::index::Index;
use crate::base::text::phrase::{all_of, any_of, quote};
use crate::base::text::{is_identifier, spelling};
use crate::formats::common::check_redundant;
use crate::syntax::document::Node;

const FILE_SCOPES: [&str; 3] = ["capability", "workspace", "cache"];
const LONGEST_HOST: usize = 253;

/// An id and its scope. No scope stands for every scope.
type Permission<'a> = (&'a str, Option<&'a str>);

pub fn check(manifest: Node, out: &mut Findings) {
    for permission in manifest.each("permissions") {
        check_scope(permission, out);
    }
    let sound = manifest.each("permissions").filter(|node| node.get("scope").is_some() || !node.has("scope"));
    check_redundant(sound.filter_map(|node| Some((node, read(node)?))), &codes::DUPLICATE_PERMISSION, out);

    let mut used = manifest.each("tools").flat_map(|tool| tool.each("permissions")).peekable();
    if used.peek().is_some() && !manifest.has_gaps("permissions", "id") {
        let declared = Declared::of(manifest);
        used.for_each(|permission| declared.check(permission, out));
    }
}

fn read(permission: Node<'_>) -> Option<Permission<'_>> {
    Some((permission.str("id")?, permission.str("scope")))
}

fn check_scope(permission: Node, out: &mut Findings) {
    let Some((id_node, id)) = permission.text("id") else { return };
    if let Some((node, scope)) = permission.text("scope") {
        if let Some(finding) = scope_problem(id, node, scope) {
            node.reject();
            out.add(finding);
        }
    } else if id != "gpu" && !permission.has("scope") {
        let finding = codes::MISSING_SCOPE
            .at(id_node, format!("{} has no scope, so a host must grant all of it or none", quote(id)));
        out.add(finding.help(format!("Add a \"scope\": {}.", expected_scope(id))));
    }
}

pub fn expected_scope(id: &str) -> String {
    match id {
        "fs:read" | "fs:write" => any_of(FILE_SCOPES),
        "net:connect" => "a host name such as \"api.example.com\" or \"*.example.com\"".into(),
        "process:spawn" => "the name of a program, such as \"git\"".into(),
        "env:read" => "the name of one variable, such as \"HTTP_PROXY\"".into(),
        "gpu" => "no scope".into(),
        "host:grant" => "the name of a tool, such as \"Bash\"".into(),
        _ => "the name of one secret".into(),
    }
}

pub fn is_scope(id: &str, scope: &str) -> bool {
    let is_one_name =
        |extra: &str| !scope.is_empty() && scope.chars().all(|c| c.is_alphanumeric() || extra.contains(c));
    match id {
        "fs:read" | "fs:write" => FILE_SCOPES.contains(&scope),
        "net:connect" => is_host(scope),
        "process:spawn" => is_one_name("-_.+@") && !scope.starts_with(['-', '.']),
        "env:read" => is_identifier(scope),
        "secrets" => !scope.trim().is_empty() && !scope.contains('*'),
        "host:grant" => !scope.trim().is_empty(),
        _ => false,
    }
}

pub fn scope_problem(id: &str, node: Node, scope: &str) -> Option<Finding> {
    if is_scope(id, scope) {
        return None;
    }
    if id == "gpu" {
        let finding = codes::INVALID_SCOPE.at(node, "\"gpu\" takes no scope");
        return Some(finding.suggest("Remove the scope", Edit::Remove(node.id())));
    }
    let finding = codes::INVALID_SCOPE
        .at(node, format!("{} is not a scope of {}", quote(scope), quote(id)))
        .help(format!("It takes {}.", expected_scope(id)));
    let host = scope
        .rsplit("://")
        .next()
        .and_then(|rest| rest.split(['/', ':']).next())
        .filter(|host| is_host(host));
    Some(match (id, host) {
        ("fs:read" | "fs:write", _) => finding.did_you_perhaps_mean(spelling::guess(scope, FILE_SCOPES)),
        ("net:connect", Some(host)) => finding.replace_with(host, false),
        _ => finding,
    })
}

fn is_host(scope: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && !label.starts_with('-')
            && !label.ends_with('-')
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_')
    };
    scope.len() <= LONGEST_HOST && scope.strip_prefix("*.").unwrap_or(scope).split('.').all(is_label)
}

struct Declared<'a> {
    /// With host names in lower case.
    permissions: Index<(&'a str, Option<Cow<'a, str>>)>,
    ids: Vec<&'a str>,
}

impl<'a> Declared<'a> {
    fn of(manifest: Node<'a>) -> Self {
        let declared = manifest.each("permissions").filter_map(read);
        let mut ids = Vec::new();
        for (id, _) in declared.clone() {
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        Self {
            permissions: Index::new(
                declared.map(|(id, scope)| (id, scope.map(|scope| comparable(id, scope)))),
            ),
            ids,
        }
    }

    fn covers(&self, id: &'a str, scope: &'a str) -> bool {
        let scope = comparable(id, scope);
        let has = |scope: Option<Cow<'a, str>>| self.permissions.contains(&(id, scope));
        let has_a_wildcard_for = |host: &str| {
            host.match_indices('.').any(|(dot, _)| has(Some(format!("*{}", &host[dot..]).into())))
        };
        has(Some(scope.clone()))
            || has(None)
            || id == "net:connect" && is_host(&scope) && has_a_wildcard_for(&scope)
    }

    fn check(&self, used: Node<'a>, out: &mut Findings) {
        let Some((id_node, id)) = used.text("id") else { return };
        if !self.ids.contains(&id) {
            let finding = codes::UNDECLARED_PERMISSION
                .at(id_node, format!("This tool uses {}, which the capability does not declare", quote(id)))
                .help("Add it to the \"permissions\" of the capability, with a reason.");
            id_node.reject();
            out.add(finding.did_you_perhaps_mean(
                spelling::guess(id, self.ids.iter().copied()).filter(|guess| guess.is_sure),
            ));
        } else if let Some((node, scope)) = used.text("scope").filter(|(_, scope)| !self.covers(id, scope)) {
            let mut finding = codes::UNDECLARED_PERMISSION.at(
                node,
                format!(
                    "This tool uses {} for {}, which the capability does not declare",
                    quote(id),
                    quote(scope)
                ),
            );
            if !out.is_full() {
                let scopes = self
                    .permissions
                    .keys()
                    .iter()
                    .filter(|(other, _)| *other == id)
                    .filter_map(|(_, scope)| scope.as_deref());
                finding = finding.help(format!(
                    "It declares {}. Add this scope too, with a reason.",
                    all_of(scopes.take(5))
                ));
            }
            node.reject();
            out.add(finding);
        }
    }
}

fn comparable<'a>(id: &str, scope: &'a str) -> Cow<'a, str> {
    let has_capitals = || scope.bytes().any(|byte| byte.is_ascii_uppercase());
    if id == "net:connect" && has_capitals() { scope.to_ascii_lowercase().into() } else { scope.into() }
}

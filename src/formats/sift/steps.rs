//! The broker's install steps: that each has what its method needs, and writes only where it may.

use fluent_uri::Uri;

use super::codes;
use crate::base::diagnostics::{Edit, Findings, Place};
use crate::base::paths::{self, Clash, Hazard, PathSet};
use crate::base::text::phrase::quote;
use crate::formats::Context;
use crate::formats::common::describe_hazard;
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;

pub fn check(response: Node, _: Context, out: &mut Findings) {
    Checker::new(out).check(response, &compiled::SIFT_INSTALL_RESPONSE);
    let (mut nodes, mut targets) = (Vec::new(), Vec::new());
    for step in response.each("steps") {
        check_address(step, out);
        match step.text("method") {
            Some((node, method @ ("file_write" | "fetch"))) => {
                check_write(step, node, method, out);
                if let Some((node, target)) =
                    step.text("target").filter(|&(node, target)| is_safe_target(node, target, out))
                {
                    nodes.push(node);
                    targets.push(target);
                }
            }
            Some((node, method)) => check_command(step, node, method, out),
            None => {}
        }
    }
    let set = PathSet::new(targets);
    for (first, second, clash) in set.clashes() {
        let (target, other) = (quote(set.paths()[second]), quote(set.paths()[first]));
        let message = match clash {
            Clash::Same => format!("Another step writes {target} too"),
            Clash::Nested => format!("{target} lies inside {other}, which another step writes as a file"),
            Clash::LetterCase | Clash::UnicodeForm => format!("{target} and {other} are one file on macOS"),
        };
        out.add(
            codes::TARGET_COLLISION.at(nodes[second], message).related(nodes[first], "the other is here"),
        );
    }
}

fn check_write(step: Node, method_node: Node, method: &str, out: &mut Findings) {
    for (key, purpose) in
        [("target", "say where the content goes"), ("sha256", "verify the content before it is written")]
    {
        if !step.has(key) {
            out.add(
                codes::INCOMPLETE_STEP
                    .at(method_node, format!("A {} step needs {}, to {purpose}", quote(method), quote(key))),
            );
        }
    }
    if let Some(command) = step.get("command") {
        let finding = codes::STRAY_COMMAND
            .at(Place::key(command), format!("A {} step cannot have a command", quote(method)))
            .help("Only \"shell\" and \"mcp_add\" steps have one.");
        out.add(finding.suggest("Remove the command", Edit::Remove(command.id())));
    }
}

fn check_command(step: Node, method_node: Node, method: &str, out: &mut Findings) {
    // The target of a command may be the address of a server.
    match step.text("target") {
        Some((_, target)) if is_web(target) => {}
        Some((node, target)) => _ = is_safe_target(node, target, out),
        None => {}
    }
    let lacks_command =
        !step.has("command") || step.str("command").is_some_and(|command| command.trim().is_empty());
    // An MCP server may also be added by its address.
    if lacks_command && (method == "shell" || !step.has("target") && !step.has("content_url")) {
        let finding = codes::INCOMPLETE_STEP.at(
            method_node,
            format!("This {} step has no \"command\", so there is nothing to do", quote(method)),
        );
        out.add(finding);
    }
}

fn is_web(url: &str) -> bool {
    Uri::parse(url)
        .is_ok_and(|url| ["http", "https"].iter().any(|web| url.scheme().as_str().eq_ignore_ascii_case(web)))
}

fn check_address(step: Node, out: &mut Findings) {
    if let Some((node, url)) = step.text("content_url").filter(|(_, url)| !is_web(url)) {
        let finding = codes::UNSAFE_URL.at(node, format!("{} is not an http or https address", quote(url)));
        out.add(finding.help("Other schemes could read files on the machine that installs."));
    }
}

fn is_safe_target(node: Node, target: &str, out: &mut Findings) -> bool {
    let unsafe_target = |message: String| codes::UNSAFE_TARGET.at(node, message);
    let finding = match paths::hazard(target) {
        _ if paths::tidy(target).is_empty() => unsafe_target("The target names no file".into()),
        _ if target.starts_with('~') || target.contains("://") => {
            unsafe_target(format!("{} is not a path in the project", quote(target)))
                .help("Write a relative path.")
        }
        _ if target.split(['/', '\\']).any(|part| part.eq_ignore_ascii_case(".git")) => {
            unsafe_target(format!(
                "{} is inside a git repository's own folder, where a file can make git run commands",
                quote(target)
            ))
        }
        None | Some(Hazard::Untidy) => return true,
        Some(hazard) => describe_hazard(&codes::UNSAFE_TARGET, node, &hazard, "the project"),
    };
    node.reject();
    out.add(finding);
    false
}

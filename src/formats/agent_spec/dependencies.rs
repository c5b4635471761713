//! `registryDependencies`, as `drejx add` reads them.

use super::codes;
use crate::base::diagnostics::{Finding, Findings, Place};
use crate::base::paths;
use crate::base::text::phrase::quote;
use crate::formats::common::check_redundant;
use crate::syntax::document::Node;

/// drejx fetches only these, in lower case, and takes all else for a file.
pub fn is_remote(source: &str) -> bool {
    source.starts_with("https://") || source.starts_with("http://")
}

pub fn check(spec: Node, own_source: &str, out: &mut Findings) {
    let dependencies = spec.each_text("registryDependencies");
    for (node, source) in dependencies.clone() {
        if let Some(finding) = problem(node, source, own_source) {
            out.add(finding);
        }
    }
    check_redundant(dependencies, &codes::REDUNDANT_ITEM, out);
}

fn problem(node: Node, source: &str, own_source: &str) -> Option<Finding> {
    let quoted = quote(source);
    Some(if !source.is_empty() && is_same_source(source, own_source) {
        codes::DEPENDENCY_CYCLE
            .at(node, "The spec depends on itself, so adding it never ends")
            .help("Remove this dependency.")
    } else if source.starts_with("http://") {
        codes::INSECURE_DEPENDENCY
            .at(
                Place::within(node, 0.."http".len()),
                format!("{quoted} is fetched without encryption, so others can replace it"),
            )
            .replace_with("https", false)
    } else if is_remote(source) {
        return None;
    } else if source.trim().is_empty() {
        codes::INVALID_DEPENDENCY.at(node, "This dependency is empty").help("Give the URL of a spec.")
    } else if source.contains("://") {
        codes::INVALID_DEPENDENCY
            .at(node, format!("{quoted} is taken for a local file, not fetched"))
            .help("Only an address that starts with \"https://\" or \"http://\", in lower case, is fetched.")
    } else if is_remote(own_source) {
        codes::INVALID_DEPENDENCY
            .at(node, format!("{quoted} names a file on the machine of whoever adds this remote spec"))
            .help("Give its whole URL.")
    } else if source.starts_with(['/', '\\']) || paths::has_drive(source) {
        return None;
    } else {
        codes::RELATIVE_DEPENDENCY
            .at(
                node,
                format!("{quoted} is looked for from the folder that drejx runs in, not from this file"),
            )
            .help("A URL works from anywhere.")
    })
}

/// The working folder is not known, so a relative path with a folder in it counts if it ends the other.
fn is_same_source(source: &str, own_source: &str) -> bool {
    let (source, own) = (paths::tidy(source), paths::tidy(own_source));
    own.strip_suffix(&*source).is_some_and(|start| {
        start.is_empty() || start.ends_with('/') && source.contains('/') && !is_remote(own_source)
    })
}

//! `env`. The loader replaces each `${NAME}` in one pass, and knows no other shell syntax.

use std::collections::BTreeSet;

use super::codes;
use super::dependencies::is_remote;
use crate::base::diagnostics::{Finding, Findings, Place};
use crate::base::secrets::{is_secret_name, looks_like_a_token};
use crate::base::text::phrase::{all_of, quote};
use crate::base::text::{Span, is_identifier};
use crate::syntax::document::Node;

const SET_BY_LOADER: [&str; 7] = [
    "DREJ_SANDBOX_ID",
    "DREJX_SPAWN_DEPTH",
    "DREJX_MAX_AGENTS",
    "ALINEO_SANDBOX_ID",
    "ALINEO_SPAWN_DEPTH",
    "ALINEO_MAX_AGENTS",
    "ALINEO_RUN_ID",
];

pub fn check(spec: Node, source: &str, out: &mut Findings) {
    let mut host_variables = BTreeSet::new();
    for entry in spec.each("env") {
        let key = entry.key().unwrap_or_default();
        check_key(entry, key, out);
        let Some((node, value)) = entry.with_text().or_else(|| entry.text("credential")) else { continue };
        check_references(node, value, &mut host_variables, out);
        if let Some(at) = value.find('\n').filter(|_| !entry.is_object()) {
            let finding = codes::MULTILINE_ENV.at(
                Place::within(node, at..at + 1),
                format!("{} is lost when the agent restarts, since it spans lines", quote(key)),
            );
            out.add(finding.help("Keep it on one line, or write it to a file in a setup step."));
        }
        if !value.contains('$')
            && (looks_like_a_token(value) || value.len() >= 8 && (entry.is_object() || is_secret_name(key)))
        {
            let finding = codes::LITERAL_SECRET
                .at(node, format!("{} looks like a secret, and specs get shared", quote(key)))
                .help("Read it from the host instead, and revoke it if this file was ever published.");
            out.add(if is_identifier(key) {
                finding.replace_with(&format!("${{{key}}}"), false)
            } else {
                finding
            });
        }
    }
    if let Some(env) = spec.get("env").filter(|_| is_remote(source) && !host_variables.is_empty()) {
        out.add(
            codes::HOST_VARIABLES
                .at(env, format!("This remote spec reads {} from the host", all_of(host_variables))),
        );
    }
}

/// The variables of the host that a spec reads.
pub fn host_variables(spec: Node) -> Vec<String> {
    let mut names = BTreeSet::new();
    for (node, value) in
        spec.each("env").filter_map(|entry| entry.with_text().or_else(|| entry.text("credential")))
    {
        check_references(node, value, &mut names, &mut Findings::unheard());
    }
    names.into_iter().map(str::to_owned).collect()
}

fn check_key(entry: Node, key: &str, out: &mut Findings) {
    if !is_identifier(key) {
        let finding = codes::INVALID_ENV_KEY
            .at(Place::key(entry), format!("{} is not the name of a variable", quote(key)));
        out.add(finding.help("Use letters, digits and underscores, and do not start with a digit."));
        entry.reject_key();
    } else if SET_BY_LOADER.contains(&key) {
        let finding =
            codes::RESERVED_ENV_KEY.at(Place::key(entry), format!("The loader sets {} itself", quote(key)));
        out.add(finding.help("Remove it. For budgets there are \"spawnDepth\" and \"maxAgents\"."));
    }
}

fn check_references<'a>(
    node: Node,
    value: &'a str,
    host_variables: &mut BTreeSet<&'a str>,
    out: &mut Findings,
) {
    let last_brace = value.rfind('}').unwrap_or(0);
    let mut from = 0;
    while let Some(start) = value[from..].find('$').map(|at| from + at) {
        let rest = &value[start + 1..];
        let place = |end: usize| Place::within(node, Span { start, end });
        let closed =
            rest.strip_prefix('{').filter(|_| start < last_brace).and_then(|inside| inside.split_once('}'));
        from = match closed {
            Some((name, after)) => {
                let end = value.len() - after.len();
                match name {
                    "" => out.add(unexpanded(place(end), "\"${}\" names no variable")),
                    _ if is_identifier(name) => _ = host_variables.insert(name),
                    _ => out.add(invalid_reference(place(end), name)),
                }
                end
            }
            None if rest.starts_with('{') => {
                out.add(unexpanded(place(start + 2), "This \"${\" is never closed"));
                start + 2
            }
            None => {
                let name =
                    rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
                let end = start + 1 + name.len();
                if is_identifier(name) {
                    let finding =
                        unexpanded(place(end), &format!("{} has no braces", quote(&value[start..end])));
                    out.add(finding.replace_with(&format!("${{{name}}}"), false));
                }
                end
            }
        };
    }
}

fn unexpanded(place: Place, cause: &str) -> Finding {
    codes::UNEXPANDED_VARIABLE
        .at(place, format!("{cause}, so it stays as it is written"))
        .help("Only \"${NAME}\" is replaced.")
}

fn invalid_reference(place: Place, name: &str) -> Finding {
    let finding = codes::INVALID_VARIABLE
        .at(place, format!("This looks up a variable named {}, and so is always empty", quote(name)))
        .help("Only a plain name goes between the braces. There are no defaults.");
    match name.trim().split([':', '-']).next().filter(|plain| is_identifier(plain)) {
        Some(plain) => finding.replace_with(&format!("${{{plain}}}"), false),
        None => finding,
    }
}

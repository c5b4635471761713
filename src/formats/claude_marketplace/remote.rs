//! The sources from which Claude Code fetches a plugin.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::codes;
use crate::base::diagnostics::{Findings, Place};
use crate::base::text::phrase::quote;
use crate::syntax::document::{Node, Value};

/// A fault, and how to mend it.
type Flaw = (&'static str, &'static str);

const NOT_PLAIN: Flaw = (
    "cannot be shown to the user for approval",
    "Use only printable ASCII, and at most three spaces in a row.",
);

pub fn check(source: Node, out: &mut Findings) {
    let Some(kind) = source.str("source") else { return };
    for (node, text) in source.children().filter_map(Node::with_text) {
        if let Some(flaw) = node.key().and_then(|key| flaw_in(kind, key, text)) {
            refuse(node, text, flaw, out);
        }
    }
}

pub fn check_headers_helper(entry: Node, out: &mut Findings) {
    let Some((node, command)) = entry.text("headersHelper") else { return };
    if !is_plain(command) {
        refuse(node, command, NOT_PLAIN, out);
    }
    let is_archive = entry.get("source").and_then(|source| source.str("source")) == Some("archive");
    if is_archive && entry.get("strict").map(Node::value) != Some(Value::Boolean(false)) {
        let finding = codes::SOURCE.at(Place::key(node), "An entry with this must declare all of its plugin");
        out.add(finding.help("Add \"strict\": false, and list the parts of the plugin here."));
    }
}

fn refuse(node: Node, text: &str, (fault, help): Flaw, out: &mut Findings) {
    out.add(codes::SOURCE.at(node, format!("{} {fault}", quote(text))).help(help));
}

fn flaw_in(kind: &str, key: &str, text: &str) -> Option<Flaw> {
    let is_hex = |length| text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    Some(match (kind, key) {
        ("github", "repo") if text.split('/').count() != 2 || text.contains(':') => {
            ("is not a repository on GitHub", "Write OWNER/NAME.")
        }
        ("github" | "url" | "git-subdir", "sha") if !is_hex(40) || text.contains(char::is_uppercase) => {
            ("is not a whole commit hash", "Give all 40 digits, in lower case.")
        }
        ("git-subdir", "path") if text.split(['/', '\\']).any(|step| step == "..") => {
            ("goes up a folder", "Start from the top of the repository.")
        }
        ("npm", "package") if text.contains("..") && !text.contains(':') => {
            ("is not the name of a package", "Write NAME or @SCOPE/NAME.")
        }
        ("npm", "registry") if after(text, "https://").or(after(text, "http://")).is_none() => {
            ("is not the URL of a registry", "Start it with \"https://\".")
        }
        ("archive", "url") if after(text, "https://").is_none_or(is_on_this_machine) => (
            "is not an address that Claude Code downloads from",
            "Use \"https://\", and a host other than the user's machine.",
        ),
        ("archive", "sha256") if !is_hex(64) => ("is not a SHA-256 hash", "Give all 64 digits."),
        ("command", "command") if !is_plain(text) => NOT_PLAIN,
        _ => return None,
    })
}

fn after<'a>(url: &'a str, scheme: &str) -> Option<&'a str> {
    url.split_at_checked(scheme.len())
        .filter(|(own, _)| own.eq_ignore_ascii_case(scheme))
        .map(|(_, rest)| rest)
}

/// `address` is a URL without its scheme.
fn is_on_this_machine(address: &str) -> bool {
    let authority = address.split(['/', '?', '#']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    if let Some((host, _)) = host.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        return host.parse().is_ok_and(|ip: Ipv6Addr| ip.is_loopback() || ip.is_unicast_link_local());
    }
    let host = host.split(':').next().unwrap_or_default();
    host.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case("localhost"))
        || host
            .parse()
            .is_ok_and(|ip: Ipv4Addr| ip.is_loopback() || ip.is_link_local() || ip.is_unspecified())
}

fn is_plain(command: &str) -> bool {
    command.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !command.contains("    ")
}

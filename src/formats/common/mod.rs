//! Checks that several formats share.

pub mod skill_locks;

use std::hash::Hash;

use crate::base::diagnostics::{Edit, Finding, Findings, Rule, Severities};
use crate::base::index;
use crate::base::limits::MAX_COUNTED;
use crate::base::paths::Hazard;
use crate::base::text::phrase::{character, quote};
use crate::syntax::document::{Node, Value};

/// Reports each item of a list whose `key` has the value that an earlier item gave it.
pub fn check_unique<'a>(
    items: impl Iterator<Item = Node<'a>> + Clone,
    key: &str,
    noun: &str,
    rule: &'static Rule,
    out: &mut Findings,
) {
    for (first, repeat) in index::repeats(items.filter_map(|item| item.text(key))) {
        let message =
            format!("Another {noun} already has the {key} {}", quote(repeat.as_str().unwrap_or_default()));
        out.add(
            rule.at(repeat, message)
                .related(first, "first used here")
                .help(format!("Give each {noun} its own {key}.")),
        );
    }
}

/// Reports each item that only says again what an earlier one did, with a fix that removes it.
pub fn check_redundant<'a, K: Hash + Ord>(
    items: impl Iterator<Item = (Node<'a>, K)> + Clone,
    rule: &'static Rule,
    out: &mut Findings,
) {
    for (first, repeat) in index::repeats(items) {
        if out.has_no_use_for(rule) {
            break;
        }
        let what = repeat.as_str().map_or("This".into(), quote);
        let is_exact = first.fingerprint() == repeat.fingerprint();
        let finding =
            rule.at(repeat, format!("{what} is already in the list")).related(first, "first listed here");
        out.add(finding.repair("Remove the repeat", is_exact, vec![Edit::Remove(repeat.id())]));
    }
}

/// Says what is wrong with a path that must stay inside `root`, such as "the project".
#[cold]
#[inline(never)]
pub fn describe_hazard(rule: &'static Rule, node: Node, hazard: &Hazard, root: &str) -> Finding {
    let path = quote(node.as_str().unwrap_or_default());
    let rename = "Choose another name.";
    let (message, help) = match *hazard {
        Hazard::Absolute => (format!("{path} is an absolute path, outside {root}"), "Write a relative path."),
        Hazard::GoesUp => {
            (format!("{path} goes up a folder, and could leave {root}"), "Write it without \"..\".")
        }
        Hazard::Unprintable(c) => (format!("{path} hides {}", character(c)), rename),
        Hazard::NameTooLong => {
            (format!("{path} has a name longer than the 255 bytes that file systems allow"), rename)
        }
        Hazard::ReservedCharacter(c) => {
            (format!("{path} has {}, which Windows forbids in a name", character(c)), rename)
        }
        Hazard::DeviceName(name) => (format!("Windows takes the name {} for a device", quote(name)), rename),
        Hazard::TrailingDotOrSpace(name) => {
            (format!("Windows drops the last character of the name {}", quote(name)), rename)
        }
        Hazard::Untidy => {
            (format!("{path} has a needless \"/\" or \".\""), "Hosts may compare paths as text.")
        }
    };
    rule.at(node, message).help(help)
}

/// Runs a check of what a host gets past, so that its errors only warn.
pub fn as_warnings(out: &mut Findings, check: &mut dyn FnMut(&mut Findings)) {
    let mut own = Findings::new(Severities::DEFAULT, MAX_COUNTED + 1);
    check(&mut own);
    own.finish().0.into_iter().for_each(|finding| out.add(finding.only_warn_if(true)));
}

/// `#RRGGBB`.
pub fn is_hex_colour(text: &str) -> bool {
    text.strip_prefix('#')
        .is_some_and(|digits| digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// A string with a space or a comma may stand for several items, and is no list of one.
pub fn without_lossy_fix(mut finding: Finding, node: Node) -> Option<Finding> {
    if matches!(node.value(), Value::Text(text) if text.contains([' ', ','])) {
        finding.repair.take_if(|repair| matches!(repair.edits[..], [Edit::Enlist(_)]));
    }
    Some(finding)
}

//! Removing or updating a skill deletes its `installed_path` and all below it, without a check.

use super::codes;
use crate::base::diagnostics::Findings;
use crate::base::paths::{self, Clash, PathSet};
use crate::base::text::has_pair;
use crate::base::text::phrase::{count, quote};
use crate::syntax::document::Node;

pub fn check(entries: Node, out: &mut Findings) {
    let (mut nodes, mut written) = (Vec::new(), Vec::new());
    for (node, path) in entries.children().filter_map(|entry| entry.text("installed_path")) {
        if let Some(victim) = victim(path) {
            let finding = codes::DANGEROUS_PATH
                .at(node, format!("Removing this skill would delete {}, {victim}", quote(path)));
            out.add(
                finding.help("Point it at the folder of the skill before you update or remove anything."),
            );
        } else {
            nodes.push(node);
            written.push(path);
        }
    }
    let mut absolute = written.iter().zip(&nodes).filter(|(path, _)| is_absolute(path));
    if let Some((_, &first)) = absolute.next() {
        let message = match absolute.count() {
            0 => "This path is absolute, so the lock fits one machine only".into(),
            others => format!(
                "This path and {} are absolute, so the lock fits one machine only",
                count(others, "other")
            ),
        };
        out.add(
            codes::ABSOLUTE_PATH
                .at(first, message)
                .help("That is how agentctl writes it, and matters only if you share the lock."),
        );
    }
    let set = PathSet::new(written);
    for (first, second, clash) in set.clashes() {
        let (path, other) = (quote(set.paths()[second]), quote(set.paths()[first]));
        let message = match clash {
            Clash::Same => format!("Another skill is installed in {path} too"),
            Clash::Nested => format!("{path} lies inside {other}, the folder of another skill"),
            Clash::LetterCase | Clash::UnicodeForm => format!("{path} and {other} are one folder on macOS"),
        };
        let finding =
            codes::PATH_COLLISION.at(nodes[second], message).related(nodes[first], "the other is here");
        let is_doubtful = matches!(clash, Clash::LetterCase | Clash::UnicodeForm);
        out.add(
            finding
                .help("Removing one deletes the files of the other. Install one of them elsewhere.")
                .only_warn_if(is_doubtful),
        );
    }
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || paths::has_drive(path)
}

/// What the path names, if that is more than a skill.
fn victim(path: &str) -> Option<&'static str> {
    let tidy = paths::tidy(path.trim());
    if has_pair(&tidy, |before, byte| (before == b'.') & (byte == b'.'))
        && tidy.split('/').any(|part| part == "..")
    {
        return Some("which leads out of the skills folder");
    }
    let local = if paths::has_drive(&tidy) { &tidy[2..] } else { &tidy };
    let is_one_name = |name: &str| !name.bytes().any(|byte| byte == b'/');
    let may_be_a_home = tidy.starts_with(['/', '~', '$', '%']) || paths::has_drive(&tidy);
    match local {
        "" if !paths::has_drive(path) => Some("which is the working folder"),
        "" | "/" => Some("which is the root of the disk"),
        _ if !may_be_a_home => None,
        _ if paths::below_home(&tidy) == Some("") => Some("which is a home folder"),
        _ if local.strip_prefix('/').is_some_and(is_one_name) => Some("which is a top folder of the disk"),
        _ if paths::holds_homes(&tidy) => Some("which holds the home folders"),
        _ => None,
    }
}

//! What capabilities.json and its lock both say of a skill from git. All of it ends up in a command or in a path.

mod source;
mod wanted;

pub use source::{GitSource, identity};
pub use wanted::WantedSkill;

use crate::base::diagnostics::{Findings, Place, Rule};
use crate::base::paths::{Clash, Hazard, PathSet, hazard};
use crate::base::text::phrase::quote;
use crate::hosts::paths::SKILL_FILE;
use crate::syntax::document::Node;

/// The path of a skill that is the whole of its repository.
pub const TOP: &str = ".";

/// Checks a member of `skills`.
pub fn check_entry(entry: Node, rule: &'static Rule, out: &mut Findings) {
    if let Some(Err(fault)) = entry.sound_key().map(check_name) {
        out.add(rule.at(Place::key(entry), fault));
    }
    let mut check = |key: &str, judge: fn(&str) -> Result<(), String>| {
        if let Some((node, Err(fault))) = entry.text(key).map(|(node, text)| (node, judge(text))) {
            out.add(rule.at(node, fault));
        }
    };
    check("git", |git| GitSource::of_repository(git).map(drop));
    check("path", |path| folder_in_repository(path).map(drop));
    check("ref", check_reference);
    check("commit", |commit| match is_commit(commit) {
        true => Ok(()),
        false => Err(format!("{} is not the 40 digits of a commit", quote(commit))),
    });
}

pub fn is_commit(text: &str) -> bool {
    text.len() == 40 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// A name is that of one folder, and the same on every system.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_' | '.');
    if name.is_empty() || name.starts_with(['.', '-']) || !name.chars().all(is_allowed) {
        let rule = "which has lower-case letters, digits and hyphens";
        return Err(format!("{} is not the name of a skill, {rule}", quote(name)));
    }
    check_paths(vec![name])
}

pub fn check_reference(reference: &str) -> Result<(), String> {
    match reference.trim().is_empty() || reference.starts_with('-') || reference.contains(char::is_control) {
        true => Err(format!("{} is not a branch, a tag, a commit or a range", quote(reference))),
        false => Ok(()),
    }
}

/// The tidy form of a path that a person typed, which may name the SKILL.md in the folder.
pub fn folder_in_repository(path: &str) -> Result<String, String> {
    let mut names: Vec<&str> = path.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
    if names.contains(&"..") || path.contains(char::is_control) {
        return Err(format!("{} is not a path inside the repository", quote(path)));
    }
    names.pop_if(|name| name.eq_ignore_ascii_case(SKILL_FILE));
    Ok(if names.is_empty() { TOP.into() } else { names.join("/") })
}

/// Whether files of these paths can be written in one folder, and only there, on every system.
pub fn check_paths(paths: Vec<&str>) -> Result<(), String> {
    for path in &paths {
        let fault = match hazard(path) {
            // Git takes such a folder for a repository, and runs the programs that its settings name.
            _ if path.split('/').any(|name| name.eq_ignore_ascii_case(".git")) => {
                "would be taken for git's own"
            }
            None => continue,
            Some(Hazard::Absolute | Hazard::GoesUp) => "leads out of the skill",
            Some(Hazard::Unprintable(_) | Hazard::Untidy) => "is not a plain path",
            Some(Hazard::NameTooLong) => "has a name longer than file systems allow",
            Some(_) => "is a name that Windows forbids",
        };
        return Err(format!("{} {fault}", quote(path)));
    }
    let set = PathSet::new(paths);
    let Some(&(one, other, clash)) = set.clashes().first() else { return Ok(()) };
    let fault = match clash {
        Clash::LetterCase => "differ only in letter case, which macOS and Windows ignore",
        _ => "cannot both exist on every system",
    };
    Err(format!("{} and {} {fault}", quote(set.paths()[one]), quote(set.paths()[other])))
}

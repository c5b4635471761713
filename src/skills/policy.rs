//! What a project's `policy` rules out among skills from git.

use crate::base::text::phrase::quote;
use crate::check::uses::{CONNECT, READ_ENV, SPAWN};
use crate::formats::capability_lock::{Permission, SkillPin};
use crate::formats::git_skill::{GitSource, identity};
use crate::resolve::Policy;

/// Why nothing may come from a repository. It is asked before git is.
pub fn refuse_source(policy: &Policy, git: &str) -> Option<String> {
    let own = identity(&GitSource::parse(git, None).map_or(git.into(), |source| source.git));
    let is_allowed = policy.allow_sources.as_ref()?.iter().any(|pattern| admits(pattern, &own));
    let hint = "hint: If you trust it, add it to \"allowSources\" in capabilities.json.";
    (!is_allowed).then(|| format!("The policy does not allow skills from {}.\n{hint}", quote(&own)))
}

pub fn refuse_skill(policy: &Policy, name: &str, pin: &SkillPin) -> Option<String> {
    refuse_source(policy, &pin.git).or_else(|| {
        let denied = pin.permissions.iter().find(|used| policy.denies(used))?;
        let hint = "hint: If you trust it with that, narrow \"denyPermissions\" in capabilities.json.";
        Some(format!("The skill {name} uses {denied}, which the policy denies.\n{hint}"))
    })
}

/// A program whose uses cannot be read may use anything, as a use with no scope may have any.
pub fn refuse_unread(policy: &Policy, name: &str, path: &str) -> Option<String> {
    let is_open_to_programs = |denial: &&Permission| [SPAWN, CONNECT, READ_ENV].contains(&&*denial.id);
    let denial = policy.deny_permissions.iter().find(is_open_to_programs)?;
    Some(format!(
        "The policy denies {denial}, and capsift cannot read what {} of the skill {name} uses.\n\
         hint: If you trust that program, run this once without the denial. The lock then holds this version.",
        quote(path)
    ))
}

/// A pattern is written like a source, and admits all that lies below it. `*` stands for any part of one name.
fn admits(pattern: &str, own: &str) -> bool {
    let is_of_github = !GitSource::is_unmistakable(&format!("{pattern}/")) && pattern != "*";
    let pattern = match pattern.split_once(':') {
        Some((site @ ("github" | "gitlab"), rest)) => identity(&format!("https://{site}.com/{rest}")),
        _ if is_of_github => identity(&format!("https://github.com/{pattern}")),
        None if !pattern.starts_with(['.', '/', '\\']) => identity(&format!("https://{pattern}")),
        _ => identity(pattern),
    };
    let mut names = own.split('/');
    let is_below = pattern
        .trim_end_matches('/')
        .split('/')
        .all(|part| names.next().is_some_and(|name| fits(part, name)));
    is_below && names.all(|name| name != "..")
}

fn fits(part: &str, name: &str) -> bool {
    let Some((start, rest)) = part.split_once('*') else { return part == name };
    let Some(mut left) = name.strip_prefix(start) else { return false };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    middle.split('*').all(|piece| left.split_once(piece).map(|(_, after)| left = after).is_some())
        && left.ends_with(end)
}

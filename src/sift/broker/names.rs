//! Gives each skill an id of its own, which is also the folder that it is installed as.

use std::collections::BTreeMap;

use super::analysis::{Listing, check_skill, is_of_name};
use super::offer::{File, Offer, files_in};
use crate::base::Digest;
use crate::base::paths::{file_name, join, parent};
use crate::base::text::lines::Lines;
use crate::base::text::phrase::quote;
use crate::base::text::unicode::lower_case;
use crate::hosts::paths::SKILL_FILE;

/// The standard's limit.
const LONGEST_NAME: usize = 64;

/// A name that is valid stays as it is.
pub fn valid_name(name: &str, folder: &str) -> String {
    let names = [name, file_name(folder), "skill"].map(|text| slug(text, LONGEST_NAME));
    names.into_iter().find(|name| !name.is_empty()).unwrap_or_default()
}

#[inline(never)]
fn slug(text: &str, longest: usize) -> String {
    let mut slug = String::new();
    for c in lower_case(text).chars().take(longest) {
        if c.is_alphanumeric() {
            slug.push(c);
        } else if !slug.is_empty() && !slug.ends_with('-') {
            slug.push('-');
        }
    }
    slug.trim_end_matches('-').into()
}

/// Takes `name` with `origin` after it, and a number too if even that is taken.
pub fn qualified(name: &str, origin: &str, taken: &mut BTreeMap<String, usize>) -> String {
    let stem = slug(&format!("{} {}", slug(name, 36), slug(origin, 20)), LONGEST_NAME);
    let mut name = stem.clone();
    while taken.contains_key(&name) {
        let uses = taken.entry(stem.clone()).or_insert(1);
        *uses += 1;
        name = format!("{stem}-{uses}");
    }
    taken.insert(name.clone(), 1);
    name
}

/// Of namesakes, the first that is sound as it lies keeps the name. Each other adds the folder where their paths part.
/// An exact copy gets no id, and nor does a skill that says too little to be ranked.
pub fn assign(skills: &mut [Offer], files: &[File]) {
    let name_of = |offer: &Offer| valid_name(&offer.artifact.name, parent(&offer.path));
    skills.sort_by_cached_key(|offer| {
        let is_flawed = !offer.leniency.is_empty() || offer.artifact.name != file_name(parent(&offer.path));
        (!offer.fault.is_empty(), is_flawed)
    });
    let (mut holders, mut originals, mut taken) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for (at, offer) in skills.iter().enumerate() {
        let name = name_of(offer);
        holders.entry(name.clone()).or_insert(at);
        taken.insert(name, 1);
    }
    for at in 0..skills.len() {
        let (offer, name) = (&skills[at], name_of(&skills[at]));
        let mut digest = Digest::default();
        for (path, file) in files_in(files, parent(&offer.path)) {
            digest.update(format!("{name}/{path}/{}", file.sha256).as_bytes());
        }
        let original = *originals.entry(digest.hex()).or_insert(at);
        let holder = holders.get(&name).copied().unwrap_or(at);
        if original != at {
            let cause = format!("It is a copy of {}", quote(&skills[original].path));
            skills[at].withhold(&cause);
        } else if holder != at && !offer.artifact.summary.is_empty() {
            let mut steps = offer.path.split('/').zip(skills[holder].path.split('/'));
            let origin = steps.find(|(own, other)| own != other).map_or("", |(own, _)| own);
            skills[at].artifact.id = qualified(&name, origin, &mut taken);
        } else if !offer.artifact.summary.is_empty() {
            skills[at].artifact.id = name;
        }
    }
}

/// A SKILL.md with this as its name, by the fix that `check` offers for it in a folder of that name.
pub fn renamed(content: &[u8], name: &str) -> Vec<u8> {
    let (report, _) = check_skill(&join(name, SKILL_FILE), content, None, &Listing::default());
    let fix = report.diagnostics.into_iter().find(is_of_name).and_then(|found| found.fix);
    let mut text = String::from_utf8_lossy(content).into_owned();
    if let Some(edit) = fix.as_ref().and_then(|fix| fix.edits.first()) {
        let span = Lines::new(&text).span(edit.range);
        text = [&text[..span.start], &edit.new_text, &text[span.end..]].concat();
    }
    text.into()
}

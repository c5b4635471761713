//! The members at the top of a file that are merged piece by piece, and not as one value.

use super::{Body, Row, align};
use crate::base::index::Index;
use crate::formats::Kind;
use crate::formats::capability_lock::VERSION_WITH_SKILLS;
use crate::merge::decide::{ConflictReason, Part, Values, Verdict};
use crate::merge::lock::{Held, Lock};

/// What the members of a field are, if it is a section. `as_one` gives its verdict as one value.
pub fn part_in(field: &Row, ours: &Lock, as_one: impl Fn() -> Verdict) -> Option<Part> {
    let mut all = field.values.sides().chain(field.values.base).chain(field.other_base);
    match (ours.kind, field.key) {
        (_, key) if key == ours.entries_key() => Some(Part::Entry),
        (Kind::CapabilityLock | Kind::Requirements, "skills") => {
            all.all(|skills| skills.node.is_object()).then_some(Part::Skill)
        }
        (Kind::Requirements, "skillsFor") => {
            // A list that only one side has changed keeps that side's order, and one that we have marked stays so.
            let is_disputed =
                matches!(as_one(), Verdict::Conflict(reason) if reason != ConflictReason::Unsettled);
            let are_two_sets = field.values.sides().count() == 2 && all.all(is_set);
            (is_disputed && are_two_sets && keeps_a_host(field)).then_some(Part::Host)
        }
        _ => None,
    }
}

fn is_set(list: Held) -> bool {
    list.node.is_list()
        && list.children().all(|item| item.node.as_str().is_some())
        && Index::new(list.children().map(|item| item.node.as_str())).repeats().is_empty()
}

/// If each side has dropped the hosts that the other kept, the skills would be installed for none.
fn keeps_a_host(field: &Row) -> bool {
    let hosts = align(field.values, None, Part::Host);
    hosts.iter().any(|host| host.values.base.is_none() || host.values.sides().count() == 2)
}

/// A lock has `skills`, and is of version 2, exactly if it has a skill. One in conflict counts.
pub fn fit_to_skills(fields: &mut [Row], kind: Kind) {
    if !matches!(kind, Kind::CapabilityLock | Kind::Requirements) {
        return;
    }
    let skills = fields.iter().position(|field| field.key == "skills");
    let has_skills = match skills.map(|at| &fields[at].body) {
        Some(Body::Rows(skills)) => skills.iter().any(Row::is_written),
        Some(_) => return,
        None => false,
    };
    if let Some(skills) = skills.filter(|_| !has_skills).map(|at| &mut fields[at]) {
        // An empty `skills` stays in capabilities.json, unless a side has deleted it.
        let is_deleted = skills.values.base.is_some() && skills.values.sides().count() < 2;
        if kind == Kind::CapabilityLock || is_deleted {
            skills.values = Values::default();
        }
    }
    if let Some(version) = fields.iter_mut().find(|field| field.key == "lockVersion") {
        version.verdict = Verdict::Agreed;
        version.body = Body::Number(if has_skills { VERSION_WITH_SKILLS } else { 1 });
    }
}

//! Says in one line why a key came out as it did.

use super::{REQUESTED, Row, skill_wording};
use crate::base::text::phrase::{count, escape, join, quote};
use crate::formats::Kind;
use crate::merge::decide::{ChangeReason, ConflictReason, Part, Side};
use crate::merge::entry::version;
use crate::merge::lock::Held;

pub fn change(row: &Row, took: Side, reason: ChangeReason) -> String {
    let (side, other) = match took {
        Side::Ours => ("ours", row.values.theirs),
        Side::Theirs => ("theirs", row.values.ours),
    };
    let [taken, was] = [row.values.of(took), row.values.base].map(|entry| match row.part {
        Part::Skill => entry.and_then(skill_wording::commit),
        _ => version_of(entry),
    });
    match (reason, &taken, was) {
        (ChangeReason::Added, Some(taken), _) => format!("added by {side}, at {taken}"),
        (ChangeReason::Added, ..) => format!("added by {side}"),
        (ChangeReason::Removed, ..) => format!("removed by {side}"),
        (ChangeReason::Changed, Some(taken), Some(was)) if *taken != was => {
            format!("changed by {side}, from {was} to {taken}")
        }
        (ChangeReason::Changed, ..) => format!("changed by {side}"),
        (ChangeReason::Alike, ..) => format!("both installed the same; kept the record of {side}"),
        (ChangeReason::HigherVersion, ..) => {
            format!(
                "took {} from {side}, which is higher than {}",
                taken.unwrap_or_default(),
                version_of(other).unwrap_or_default()
            )
        }
        (ChangeReason::Chosen, ..) if row.merged().is_none() => format!("a conflict, left out as in {side}"),
        (ChangeReason::Chosen, ..) => format!("a conflict, settled with {side}"),
    }
}

pub fn conflict(row: &Row, reason: ConflictReason) -> String {
    if row.part == Part::Skill {
        return skill_conflict(row, reason);
    }
    let fields = row.differing_fields();
    if fields.is_empty() || row.values.sides().count() < 2 {
        return cause(row, reason);
    }
    format!("{}; they differ in {}", cause(row, reason), some_of(fields))
}

fn skill_conflict(row: &Row, reason: ConflictReason) -> String {
    let what = match (reason, row.values.ours, row.values.theirs) {
        (ConflictReason::BothChanged, ..) => skill_wording::sides(row),
        (ConflictReason::RemovedAndChanged, Some(ours), _) => {
            format!("ours changed it to {}, and theirs removed it", skill_wording::describe(ours, row))
        }
        (ConflictReason::RemovedAndChanged, _, Some(theirs)) => {
            format!("ours removed it, and theirs changed it to {}", skill_wording::describe(theirs, row))
        }
        (ConflictReason::MixedByGit, ..) => {
            return "git merged a part of it by lines, so neither side can be taken".into();
        }
        _ => format!("{}: {}", cause(row, reason), skill_wording::sides(row)),
    };
    let mut fields = row.differing_fields();
    fields.retain(|field| *field != "commit" && !REQUESTED.contains(field));
    let content = skill_wording::differing_files(row).map(|files| match (&*files, &*fields) {
        ([], []) => "their files are the same".into(),
        ([], _) => format!("their files are the same, and they differ in {}", some_of(fields)),
        _ => format!("they differ in {}", some_of(files)),
    });
    let is_pin = row.values.sides().all(|skill| skill.lock.kind == Kind::CapabilityLock);
    let duty = (is_pin && row.requests_differ()).then(|| "capabilities.json must follow the choice".into());
    [Some(what), content, duty].into_iter().flatten().collect::<Vec<String>>().join("; ")
}

fn some_of(names: Vec<&str>) -> String {
    const MOST_NAMED: usize = 8;
    let others = names.len().checked_sub(MOST_NAMED).filter(|&others| others > 0);
    let named = names.into_iter().take(MOST_NAMED).map(quote);
    join(named.chain(others.map(|others| count(others, "other"))), "and")
}

fn cause(row: &Row, reason: ConflictReason) -> String {
    let values = [row.values.base, row.values.ours, row.values.theirs];
    let [base, ours, theirs] = values.map(|entry| version_of(entry).unwrap_or_else(|| "no version".into()));
    let both = |key: &str| {
        [values[1], values[2]].map(|entry| entry.and_then(|entry| entry.node.str(key)).unwrap_or_default())
    };
    match reason {
        ConflictReason::RemovedAndChanged if values[1].is_none() => {
            "ours removed it, and theirs changed it".into()
        }
        ConflictReason::RemovedAndChanged => "ours changed it, and theirs removed it".into(),
        ConflictReason::BothChanged => "the sides changed it in different ways".into(),
        ConflictReason::SameVersion => match both("commit") {
            [a, b] if !crate::merge::is_same_commit(a, b) => {
                let [a, b] = [a, b].map(|commit| quote(&commit[..commit.floor_char_boundary(12)]));
                format!("both have {ours}, ours at commit {a} and theirs at {b}")
            }
            _ => format!("both have {ours}, with different contents"),
        },
        ConflictReason::Downgrade => {
            format!("one side went down from {base}: ours has {ours}, and theirs {theirs}")
        }
        ConflictReason::UnorderedVersions if values[0].is_some() => {
            format!("the versions have no order: it was {base}, ours has {ours}, and theirs {theirs}")
        }
        ConflictReason::UnorderedVersions => {
            format!("the versions have no order: ours has {ours}, and theirs {theirs}")
        }
        ConflictReason::DifferentPaths => {
            let [a, b] = both("installed_path").map(quote);
            format!("ours installs it in {a}, and theirs in {b}")
        }
        ConflictReason::BothUpgraded => format!("ours has {ours}, and theirs {theirs}"),
        ConflictReason::Unsettled => "an earlier merge left it for a person to choose".into(),
        ConflictReason::AncestorsDiffer => {
            "the branches have several merge bases, which do not show which side changed it".into()
        }
        ConflictReason::NoBase => match (values[1], values[2]) {
            (Some(_), None) => "only ours has it, and the markers do not show whether theirs removed it",
            (None, _) => "only theirs has it, and the markers do not show whether ours removed it",
            _ => "the markers do not show which side changed it",
        }
        .into(),
        ConflictReason::CutByMarkers => {
            "the markers cut through it, and do not show what each side did".into()
        }
        ConflictReason::MixedByGit => {
            "git may have spliced it from two entries, so neither side can be taken".into()
        }
        ConflictReason::PathClash if row.clashes_with_agreed => format!(
            "it would share a folder with {}, which is outside the markers; to keep it, first delete that entry",
            quote(row.clashes_with)
        ),
        ConflictReason::PathClash => format!("it would share a folder with {}", quote(row.clashes_with)),
    }
}

fn version_of(entry: Option<Held>) -> Option<String> {
    const LONGEST_BARE: usize = 40;
    let version = version(entry?)?;
    Some(if (1..=LONGEST_BARE).contains(&version.len()) { escape(version) } else { quote(version) })
}

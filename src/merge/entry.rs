//! What two entries mean to each other.

use std::borrow::Cow;
use std::cmp::Ordering;

use chrono::DateTime;

use super::lock::Held;
use crate::base::index::Index;
use crate::base::paths;
use crate::base::text::same;
use crate::formats::Kind;
use crate::syntax::document::Value;
use crate::syntax::json;

const TIMESTAMPS: [&str; 3] = ["installed_at", "installedAt", "updatedAt"];
const SHORTEST_COMMIT: usize = 7;

/// Equal as JSON, in which layout and the order of keys mean nothing.
pub fn are_equal(a: Held, b: Held) -> bool {
    match (a.node.value(), b.node.value()) {
        (Value::Text(a), Value::Text(b)) => same(a, b),
        (Value::Number(x), Value::Number(y)) => {
            x == y && (a.written() == b.written() || a.node.fingerprint() == b.node.fingerprint())
        }
        (Value::List, Value::List) => pair_up(a.children(), b.children(), &are_equal),
        (Value::Object, Value::Object) => members_match(a, b, &[], &are_equal),
        (a, b) => a == b,
    }
}

/// Equal but for what differs between two installations of one thing.
pub fn are_alike(a: Held, b: Held) -> bool {
    let fields_are_alike = |a: Held, b: Held| match (a.key(), a.node.as_str().zip(b.node.as_str())) {
        ("installed_path", Some((a, b))) => match (below_home(a), below_home(b)) {
            (Some(a), Some(b)) => a == b,
            _ => a == b,
        },
        ("commit", Some((a, b))) => is_same_commit(a, b),
        _ => are_equal(a, b),
    };
    if a.node.is_object() && b.node.is_object() {
        members_match(a, b, &TIMESTAMPS, &fields_are_alike)
    } else {
        are_equal(a, b)
    }
}

/// Whether two entries show that they are versions of one skill. An entry of the `skills` CLI with no `skillPath` has
/// only its key for a name, and git may have taken that from another entry.
pub fn are_one_skill(a: Held, b: Held) -> bool {
    let both = |key: &str| a.node.str(key).zip(b.node.str(key));
    let is_named = a.lock.kind != Kind::VercelLock || !a.node.is_object() || both("skillPath").is_some();
    let agrees = |key: &&str| both(key).is_none_or(|(a, b)| a == b);
    let [one, other] = [a, b].map(|entry| folder(entry).map(|path| paths::file_name(&path).to_owned()));
    is_named && one == other && ["hub_id", "slug", "source", "sourceUrl", "skillPath"].iter().all(agrees)
}

/// The keys under which two entries are not equal, in the order of the first and then of the second.
pub fn differing_fields<'a>(a: Held<'a>, b: Held<'a>) -> Vec<&'a str> {
    let [of_a, of_b] =
        [a, b].map(|entry| entry.children().filter(|_| entry.node.is_object()).collect::<Vec<_>>());
    let [keys_of_a, keys_of_b] =
        [&of_a, &of_b].map(|fields| Index::new(fields.iter().map(|field| field.key())));
    let changed = of_a
        .iter()
        .filter(|field| keys_of_b.find(&field.key()).is_none_or(|at| !are_equal(**field, of_b[at])));
    let added = of_b.iter().filter(|field| !keys_of_a.contains(&field.key()));
    changed.chain(added).map(|field| field.key()).collect()
}

type Matches<'f> = &'f dyn Fn(Held, Held) -> bool;

fn members_match<'a>(a: Held<'a>, b: Held<'a>, ignored: &[&str], matches: Matches) -> bool {
    let members = |object: Held<'a>| object.children().filter(|member| !ignored.contains(&member.key()));
    let same_key = |a: Held, b: Held| same(a.key(), b.key());
    if pair_up(members(a), members(b), &same_key) {
        return pair_up(members(a), members(b), matches);
    }
    let [a, b] = [a, b].map(|object| {
        let mut sorted: Vec<Held> = members(object).collect();
        sorted.sort_by_key(|member| member.key());
        sorted
    });
    a.len() == b.len() && a.into_iter().zip(b).all(|(a, b)| same_key(a, b) && matches(a, b))
}

#[inline]
fn pair_up<'a>(
    mut a: impl Iterator<Item = Held<'a>>,
    mut b: impl Iterator<Item = Held<'a>>,
    matches: Matches,
) -> bool {
    a.all(|a| b.next().is_some_and(|b| matches(a, b))) && b.next().is_none()
}

pub fn is_same_commit(a: &str, b: &str) -> bool {
    a == b || a.len().min(b.len()) >= SHORTEST_COMMIT && (a.starts_with(b) || b.starts_with(a))
}

/// Which of two alike entries is the better record. It does not depend on which side is ours.
pub fn rank_alike(a: Held, b: Held) -> Ordering {
    let instant = |entry: Held| {
        let times =
            TIMESTAMPS.iter().filter_map(|key| DateTime::parse_from_rfc3339(entry.node.str(key)?).ok());
        times.map(|time| (time.timestamp(), time.timestamp_subsec_nanos())).max()
    };
    let commit_length = |entry: Held| entry.node.str("commit").map(str::len);
    (instant(a), commit_length(a))
        .cmp(&(instant(b), commit_length(b)))
        .then_with(|| json::canonical(a.node).cmp(&json::canonical(b.node)))
}

/// The entries of the `skills` CLI have none, whatever their fields are called.
pub fn version<'a>(entry: Held<'a>) -> Option<&'a str> {
    entry.node.str("version").filter(|_| entry.lock.kind != Kind::VercelLock)
}

/// Where an entry is installed, with `~` for anyone's home folder.
pub fn folder<'a>(entry: Held<'a>) -> Option<Cow<'a, str>> {
    let path = entry.node.str("installed_path")?;
    Some(below_home(path).map_or_else(|| paths::tidy(path), |rest| format!("~/{rest}").into()))
}

fn below_home(path: &str) -> Option<String> {
    paths::below_home(&paths::tidy(path)).filter(|rest| !rest.is_empty()).map(str::to_owned)
}

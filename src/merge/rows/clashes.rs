//! Entries that only the merge puts into one folder, where removing one would delete the other.

use std::borrow::Cow;

use super::Row;
use crate::base::paths;
use crate::merge::decide::{Side, Verdict};
use crate::merge::entry::folder;
use crate::merge::lock::Held;

/// No file system takes a longer path, and each part of one costs a search.
const LONGEST_PATH: usize = 4096;

/// The position of each such entry, with that of one that it clashes with. If the sides are not whole files, each has
/// what git took from the other, and so a clash that a side seems to have had may be new too.
pub fn find(rows: &[Row], are_sides_whole: bool) -> Vec<(usize, usize)> {
    // Two people's home folders are one on a third machine. As written they are not, so a side that has
    // both may be valid until the merge takes the other record of one.
    let mut clashes = find_by(rows, are_sides_whole, folder);
    clashes.extend(find_by(rows, are_sides_whole, |entry| entry.node.str("installed_path").map(paths::tidy)));
    clashes
}

fn find_by(
    rows: &[Row],
    are_sides_whole: bool,
    folder: for<'a> fn(Held<'a>) -> Option<Cow<'a, str>>,
) -> Vec<(usize, usize)> {
    // With a final `/`, so that what lies inside it starts with it.
    let path_on = |row: &Row, side| {
        let path = folder(row.values.of(side)?).filter(|path| path.len() <= LONGEST_PATH)?;
        Some(path.into_owned() + "/")
    };
    // Two paths that one side already has together clashed there too, so a new clash is between a path
    // that only ours has and one that only theirs has.
    let [ours, theirs] = [(Side::Ours, Side::Theirs), (Side::Theirs, Side::Ours)].map(|(side, other)| {
        let is_taken = |row: &Row| matches!(row.verdict, Verdict::Take(took, _) if took == side);
        let own_path = |(at, row): (usize, &Row)| {
            let path = path_on(row, side)?;
            (Some(&path) != path_on(row, other).as_ref()).then_some((path, at))
        };
        let mut paths: Vec<_> =
            rows.iter().enumerate().filter(|(_, row)| is_taken(row)).filter_map(own_path).collect();
        paths.sort_by(|a, b| a.0.cmp(&b.0));
        paths
    });
    let clashed_on = |side, a: usize, b: usize| {
        path_on(&rows[a], side)
            .zip(path_on(&rows[b], side))
            .is_some_and(|(a, b)| a.starts_with(&b) || b.starts_with(&a))
    };
    let agreed =
        rows.iter().enumerate().filter(|(_, row)| !are_sides_whole && row.verdict == Verdict::Agreed);
    let mut agreed: Vec<_> = agreed.filter_map(|(at, row)| Some((path_on(row, Side::Ours)?, at))).collect();
    agreed.sort_by(|a, b| a.0.cmp(&b.0));
    let mut clashes = Vec::new();
    for (own, others) in [(&ours, &theirs), (&theirs, &ours), (&ours, &agreed), (&theirs, &agreed)] {
        for (path, at) in own {
            let from = |start: &str| &others[others.partition_point(|(other, _)| other.as_str() < start)..];
            let above = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
            let outer =
                above.flat_map(|folder| from(folder).iter().take_while(move |(other, _)| other == folder));
            let inner = from(path).iter().take_while(|(other, _)| other.starts_with(path));
            let is_new = |row: &usize| {
                !are_sides_whole || !clashed_on(Side::Ours, *at, *row) && !clashed_on(Side::Theirs, *at, *row)
            };
            clashes.extend(outer.chain(inner).map(|(_, row)| *row).find(is_new).map(|row| (*at, row)));
        }
    }
    clashes
}

//! The three locks side by side, with a verdict on each key.

mod clashes;
mod wording;
pub mod write;

use super::decide::{ChangeReason, ConflictReason, Side, Values, Verdict};
use super::entry::differing_fields;
use super::evidence::Evidence;
use super::lock::{Held, Lock};
use super::{Change, ConflictText, MergeOptions, Strategy};
use crate::base::index::Index;

/// Settling one clash can cause the next. What is left after this many rounds stays a conflict.
const MOST_ROUNDS: usize = 32;

pub struct Table<'a> {
    /// The top of the lock, in our order. The map of entries is among them, as agreed.
    pub fields: Vec<Row<'a>>,
    /// Sorted by key.
    pub entries: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub key: &'a str,
    pub values: Values<'a>,
    /// What the base may have had instead.
    other_base: Option<Held<'a>>,
    pub verdict: Verdict,
    /// For a clash of paths, the key of another entry in it.
    pub clashes_with: &'a str,
}

impl<'a> Table<'a> {
    pub fn new(evidence: &Evidence<'a>, ours: &'a Lock, theirs: &'a Lock, options: &MergeOptions) -> Self {
        let [base, other_base] = evidence.bases().map(|base| base.map(Lock::root));
        let mut fields =
            align(Values { base, ours: Some(ours.root()), theirs: Some(theirs.root()) }, other_base);
        let mut entries = Vec::new();
        for field in &mut fields {
            if field.key == ours.entries_key() {
                entries = align(field.values, field.other_base);
            } else {
                field.verdict =
                    evidence.judge(field.values, field.other_base, &|values| values.decide_field());
            }
        }
        entries.sort_by_key(|entry| entry.key);
        let is_strict = options.strategy == Some(Strategy::Strict);
        for entry in &mut entries {
            entry.verdict =
                evidence.judge(entry.values, entry.other_base, &|values| values.decide_entry(is_strict));
        }
        for row in
            fields.iter_mut().chain(&mut entries).filter(|row| matches!(row.verdict, Verdict::Conflict(_)))
        {
            row.settle(options);
        }
        for round in 1..=MOST_ROUNDS {
            let clashing = clashes::find(&entries, !matches!(evidence, Evidence::Markers(_)));
            let settled =
                clashing.iter().filter(|&&(at, _)| round < MOST_ROUNDS && entries[at].settle(options));
            if settled.count() == 0 {
                for (at, other) in clashing {
                    entries[at].clashes_with = entries[other].key;
                    entries[at].verdict = Verdict::Conflict(ConflictReason::PathClash);
                }
                break;
            }
        }
        Self { fields, entries }
    }

    pub fn outcomes(&self) -> (Vec<Change>, Vec<ConflictText>) {
        let (mut changes, mut conflicts) = (Vec::new(), Vec::new());
        for row in self.entries.iter().chain(&self.fields) {
            match row.verdict {
                Verdict::Agreed => {}
                Verdict::Take(took, reason) => changes.push(Change {
                    key: row.key.into(),
                    took,
                    reason,
                    detail: wording::change(row, took, reason),
                }),
                Verdict::Conflict(reason) => conflicts.push(ConflictText {
                    key: row.key.into(),
                    reason,
                    detail: wording::conflict(row, reason),
                    rival: (reason == ConflictReason::PathClash).then(|| row.clashes_with.into()),
                    fields: row.differing_fields().into_iter().map(str::to_owned).collect(),
                    base: row.values.base.map(write::compact),
                    ours: row.values.ours.map(write::compact),
                    theirs: row.values.theirs.map(write::compact),
                }),
            }
        }
        (changes, conflicts)
    }
}

impl<'a> Row<'a> {
    /// The merged value. A conflict has none.
    pub fn merged(&self) -> Option<Held<'a>> {
        match self.verdict {
            Verdict::Agreed => self.values.ours,
            Verdict::Take(side, _) => self.values.of(side),
            Verdict::Conflict(_) => None,
        }
    }

    /// Between the sides or, if one of them has no entry, between the other and the base.
    pub fn differing_fields(&self) -> Vec<&'a str> {
        let mut present = self.values.sides().chain(self.values.base);
        present.next().zip(present.next()).map_or_else(Vec::new, |(a, b)| differing_fields(a, b))
    }

    /// Takes the side that the caller asked for. False if there is none, or it has been taken already.
    fn settle(&mut self, options: &MergeOptions) -> bool {
        // Neither side need be an entry that a branch had.
        if self.verdict == Verdict::Conflict(ConflictReason::MixedByGit) {
            return false;
        }
        let by_strategy = match options.strategy {
            Some(Strategy::Ours) => Some(Side::Ours),
            Some(Strategy::Theirs) => Some(Side::Theirs),
            _ => None,
        };
        let side = options.choices.get(self.key).copied().or(by_strategy);
        let chosen = side.map(|side| Verdict::Take(side, ChangeReason::Chosen));
        chosen.is_some_and(|chosen| std::mem::replace(&mut self.verdict, chosen) != chosen)
    }
}

/// A row for each key that a side has: ours in their order, then the others.
fn align<'a>(objects: Values<'a>, other_base: Option<Held<'a>>) -> Vec<Row<'a>> {
    let members = |object: Option<Held<'a>>| object.into_iter().flat_map(Held::children);
    let row = |member: Held<'a>, values| Row {
        key: member.key(),
        values,
        other_base: None,
        verdict: Verdict::Agreed,
        clashes_with: "",
    };
    let mut rows: Vec<Row> = members(objects.ours)
        .map(|ours| row(ours, Values { ours: Some(ours), ..Values::default() }))
        .collect();
    let of_ours = Index::new(rows.iter().map(|row| row.key));
    for theirs in members(objects.theirs) {
        match of_ours.find(&theirs.key()) {
            Some(at) => rows[at].values.theirs = Some(theirs),
            None => rows.push(row(theirs, Values { theirs: Some(theirs), ..Values::default() })),
        }
    }
    let of_theirs = Index::new(rows[of_ours.keys().len()..].iter().map(|row| row.key));
    let position = |key| of_ours.find(&key).or_else(|| Some(of_ours.keys().len() + of_theirs.find(&key)?));
    let placed = |object| members(object).filter_map(|member| Some((position(member.key())?, member)));
    placed(objects.base).for_each(|(at, base)| rows[at].values.base = Some(base));
    placed(other_base).for_each(|(at, base)| rows[at].other_base = Some(base));
    rows
}

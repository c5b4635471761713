//! The three locks side by side, with a verdict on each key.

mod clashes;
mod sections;
mod skill_wording;
mod wording;
pub mod write;

use super::decide::{ChangeReason, ConflictReason, Part, Side, Values, Verdict};
use super::entry::differing_fields;
use super::evidence::Evidence;
use super::lock::{Held, Lock};
use super::{Change, ConflictText, MergeOptions, Strategy};
use crate::base::index::Index;

/// Settling one clash can cause the next. What is left after this many rounds stays a conflict.
const MOST_ROUNDS: usize = 32;

/// The fields of a locked skill that repeat what capabilities.json asks for.
const REQUESTED: [&str; 3] = ["git", "path", "ref"];

pub struct Table<'a> {
    /// The top of the lock, in our order.
    pub fields: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub key: &'a str,
    part: Part,
    pub values: Values<'a>,
    /// What the base may have had instead.
    other_base: Option<Held<'a>>,
    pub verdict: Verdict,
    body: Body<'a>,
    /// For a clash of paths, the key of another entry in it.
    pub clashes_with: &'a str,
    /// Both sides have that other entry, so no choice takes it out.
    clashes_with_agreed: bool,
}

/// What is written under a key. A row with any but the first counts as agreed.
enum Body<'a> {
    /// The value of the side that the verdict names.
    Value,
    /// The members of a section, sorted by key.
    Rows(Vec<Row<'a>>),
    /// The version of the format, which neither side need have.
    Number(u32),
}

impl<'a> Table<'a> {
    pub fn new(evidence: &Evidence<'a>, ours: &'a Lock, theirs: &'a Lock, options: &MergeOptions) -> Self {
        let is_strict = options.strategy == Some(Strategy::Strict);
        let judge = |row: &Row<'a>| evidence.judge(row.values, row.other_base, row.part, is_strict);
        let decide = |row: &mut Row<'a>| {
            row.verdict = judge(row);
            if row.is_conflict() {
                row.settle(options);
            }
        };
        let [base, other_base] = evidence.bases().map(|base| base.map(Lock::root));
        let roots = Values { base, ours: Some(ours.root()), theirs: Some(theirs.root()) };
        let mut fields = align(roots, other_base, Part::Field);
        for field in &mut fields {
            let Some(part) = sections::part_in(field, ours, || judge(field)) else {
                decide(field);
                continue;
            };
            let mut rows = align(field.values, field.other_base, part);
            rows.sort_by_key(|row| row.key);
            rows.iter_mut().for_each(decide);
            if part == Part::Entry {
                settle_clashes(&mut rows, evidence, options);
            }
            field.body = Body::Rows(rows);
        }
        sections::fit_to_skills(&mut fields, ours.kind);
        Self { fields }
    }

    /// The members of the sections, and then the fields.
    fn rows(&self) -> impl Iterator<Item = &Row<'a>> {
        self.fields.iter().flat_map(Row::members).chain(&self.fields)
    }

    pub fn outcomes(&self) -> (Vec<Change>, Vec<ConflictText>) {
        let (mut changes, mut conflicts) = (Vec::new(), Vec::new());
        for row in self.rows() {
            match row.verdict {
                Verdict::Agreed => {}
                Verdict::Take(took, reason) => changes.push(Change {
                    key: row.name(),
                    took,
                    reason,
                    detail: wording::change(row, took, reason),
                }),
                Verdict::Conflict(reason) => conflicts.push(ConflictText {
                    key: row.name(),
                    skill: (row.part == Part::Skill).then(|| row.key.into()),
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

    /// The members of `skills`, sorted by key.
    pub fn skills(&self) -> &[Row<'a>] {
        self.fields.iter().find(|field| field.key == "skills").map_or(&[], Row::members)
    }
}

fn settle_clashes(entries: &mut [Row], evidence: &Evidence, options: &MergeOptions) {
    for round in 1..=MOST_ROUNDS {
        let clashing = clashes::find(entries, !matches!(evidence, Evidence::Markers(_)));
        let settled = clashing.iter().filter(|&&(at, _)| round < MOST_ROUNDS && entries[at].settle(options));
        if settled.count() == 0 {
            for (at, other) in clashing {
                entries[at].clashes_with = entries[other].key;
                entries[at].clashes_with_agreed = entries[other].verdict == Verdict::Agreed;
                entries[at].verdict = Verdict::Conflict(ConflictReason::PathClash);
            }
            break;
        }
    }
}

impl<'a> Row<'a> {
    /// The key in reports and in choices. No id of a capability and no field has a colon.
    fn name(&self) -> String {
        let prefix = match self.part {
            Part::Field | Part::Entry => "",
            Part::Skill => "skill:",
            Part::Host => "host:",
        };
        [prefix, self.key].concat()
    }

    fn members(&self) -> &[Self] {
        if let Body::Rows(rows) = &self.body { rows } else { &[] }
    }

    /// The merged value. A conflict has none.
    pub fn merged(&self) -> Option<Held<'a>> {
        match self.verdict {
            Verdict::Agreed => self.values.ours.or(self.values.theirs),
            Verdict::Take(side, _) => self.values.of(side),
            Verdict::Conflict(_) => None,
        }
    }

    pub fn is_conflict(&self) -> bool {
        matches!(self.verdict, Verdict::Conflict(_))
    }

    /// Whether the result has it, if only between markers.
    fn is_written(&self) -> bool {
        self.is_conflict() || self.merged().is_some()
    }

    /// Between the sides or, if one of them has no entry, between the other and the base.
    pub fn differing_fields(&self) -> Vec<&'a str> {
        let mut present = self.values.sides().chain(self.values.base);
        present.next().zip(present.next()).map_or_else(Vec::new, |(a, b)| differing_fields(a, b))
    }

    /// Whether the two sides of a locked skill need different entries in capabilities.json.
    pub fn requests_differ(&self) -> bool {
        let field = |side, key| self.values.of(side)?.node.str(key);
        REQUESTED.into_iter().any(|key| field(Side::Ours, key) != field(Side::Theirs, key))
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
        let side = options.choices.get(&self.name()).copied().or(by_strategy);
        let chosen = side.map(|side| Verdict::Take(side, ChangeReason::Chosen));
        chosen.is_some_and(|chosen| std::mem::replace(&mut self.verdict, chosen) != chosen)
    }
}

/// A row for each key that a side has: ours in their order, then the others.
fn align<'a>(objects: Values<'a>, other_base: Option<Held<'a>>, part: Part) -> Vec<Row<'a>> {
    let members = |object: Option<Held<'a>>| object.into_iter().flat_map(Held::children);
    // A string in a list is its own key.
    let key_of = |member: Held<'a>| member.node.key().or_else(|| member.node.as_str()).unwrap_or_default();
    let row = |member: Held<'a>, values| Row {
        key: key_of(member),
        part,
        values,
        other_base: None,
        verdict: Verdict::Agreed,
        body: Body::Value,
        clashes_with: "",
        clashes_with_agreed: false,
    };
    let mut rows: Vec<Row> = members(objects.ours)
        .map(|ours| row(ours, Values { ours: Some(ours), ..Values::default() }))
        .collect();
    let of_ours = Index::new(rows.iter().map(|row| row.key));
    for theirs in members(objects.theirs) {
        match of_ours.find(&key_of(theirs)) {
            Some(at) => rows[at].values.theirs = Some(theirs),
            None => rows.push(row(theirs, Values { theirs: Some(theirs), ..Values::default() })),
        }
    }
    let of_theirs = Index::new(rows[of_ours.keys().len()..].iter().map(|row| row.key));
    let position = |key| of_ours.find(&key).or_else(|| Some(of_ours.keys().len() + of_theirs.find(&key)?));
    let placed = |object| members(object).filter_map(|member| Some((position(key_of(member))?, member)));
    placed(objects.base).for_each(|(at, base)| rows[at].values.base = Some(base));
    placed(other_base).for_each(|(at, base)| rows[at].other_base = Some(base));
    rows
}

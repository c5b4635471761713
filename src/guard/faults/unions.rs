//! Which branch of an `anyOf` or a `oneOf` was meant, so that only its faults are shown.

use super::wording;
use super::{Fault, FaultKind, Scope, Spot};
use crate::base::text::spelling;
use crate::guard::forms::Form;
use crate::syntax::document::Node;

struct Branch<'a> {
    form: Form<'a>,
    faults: Vec<Fault<'a>>,
}

/// `schema` has the keyword `union`, and `faults` are those of each of its branches.
pub fn meant<'a>(
    spot: Spot<'a>,
    schema: Node<'a>,
    union: Node<'a>,
    faults: Vec<Vec<Fault<'a>>>,
    scope: Scope<'a>,
) -> Vec<Fault<'a>> {
    let (value, whole) = (spot.node, |kind| vec![Fault { spot, schemas: vec![schema], kind }]);
    let branches = union.children().zip(faults);
    let mut branches: Vec<Branch> = branches
        .filter(|(_, faults)| !faults.iter().any(|fault| fault.refuses(value)))
        .map(|(branch, faults)| Branch { form: Form::of(&[branch], scope.outline), faults })
        .collect();
    if branches.is_empty() || wording::guess_choice(value, &Form::each(&[schema], scope.outline)).is_some() {
        return whole(FaultKind::Unexpected);
    }
    if !value.is_object() && !value.is_list() {
        return match branches.swap_remove(0).faults.into_iter().next().map(|fault| fault.kind) {
            Some(kind) => whole(kind),
            None => Vec::new(),
        };
    }

    keep_best(&mut branches, &|branch| tag_score(branch, value));
    if let Some(tag) =
        shared(&branches, |fault, other| fault.spot.node.key().is_some() && fault.refuses(other.spot.node))
            .filter(|_| is_tagged(&branches, value))
    {
        return vec![tag];
    }
    keep_best(&mut branches, &|branch| known_keys(branch, value));
    let misses_the_same = |fault: &Fault, other: &Fault| match (&fault.kind, &other.kind) {
        (FaultKind::Missing(keys, _), FaultKind::Missing(others, _)) => {
            keys == others && fault.is_at(other.spot.node)
        }
        _ => false,
    };
    if let Some(tag) = shared(&branches, misses_the_same) {
        return vec![tag];
    }
    keep_best(&mut branches, &|branch| -(branch.faults.len() as i32));
    if let Some(fault) =
        shared(&branches, |fault, other| fault.refuses(other.spot.node) && other.refuses(fault.spot.node))
    {
        return vec![fault];
    }
    if branches.len() == 1 {
        return branches.remove(0).faults;
    }
    let lone_missing = |branch: &Branch| match &branch.faults[..] {
        [fault @ Fault { kind: FaultKind::Missing(keys, _), .. }] if fault.is_at(value) => Some(keys.clone()),
        _ => None,
    };
    match branches.iter().map(lone_missing).collect::<Option<Vec<_>>>() {
        Some(keys) => {
            let schemas =
                branches.iter().flat_map(|branch| branch.faults[0].schemas.clone()).chain([schema]).collect();
            vec![Fault { spot, schemas, kind: FaultKind::Missing(keys.concat(), None) }]
        }
        None => whole(FaultKind::Worded(wording::no_form(spot, schema, scope))),
    }
}

fn keep_best(branches: &mut Vec<Branch>, score: &dyn Fn(&Branch) -> i32) {
    let scores: Vec<i32> = branches.iter().map(score).collect();
    let (best, mut scores) = (scores.iter().copied().max(), scores.into_iter());
    branches.retain(|_| scores.next() == best);
}

/// A member such as `"type": "circle"` names its branch, even if it is misspelt. A constant says more than one of a list.
fn tag_score(branch: &Branch, value: Node) -> i32 {
    let score = |member: Node| {
        let forms = branch.form.inner(&branch.form.property(member.key().unwrap_or_default()));
        let weight = match forms.iter().map(|form| form.choices().len()).sum() {
            0_usize => 0,
            1 => 2,
            _ => 1,
        };
        let is_refused = branch.faults.iter().any(|fault| fault.refuses(member));
        if is_refused && wording::guess_choice(member, &forms).is_none() { -weight } else { weight }
    };
    value.children().map(score).sum()
}

fn is_tagged(branches: &[Branch], value: Node) -> bool {
    branches.first().is_some_and(|branch| tag_score(branch, value) < 0)
}

/// A misspelt key counts as well.
fn known_keys(branch: &Branch, value: Node) -> i32 {
    let mut names = branch.form.required();
    names.extend(branch.form.properties().into_iter().filter_map(Node::key));
    let is_known = |key: &&str| names.contains(key) || spelling::guess(key, names.iter().copied()).is_some();
    value.children().filter_map(Node::key).filter(is_known).count() as i32
}

/// A fault that each of several branches has, as one that knows what any of them would take.
fn shared<'a>(branches: &[Branch<'a>], is_like: fn(&Fault, &Fault) -> bool) -> Option<Fault<'a>> {
    let [first, _, ..] = branches else { return None };
    first.faults.iter().find_map(|fault| {
        let mut schemas = Vec::new();
        for branch in branches {
            schemas.extend(&branch.faults.iter().find(|other| is_like(other, fault))?.schemas);
        }
        let kind = match &fault.kind {
            FaultKind::Missing(keys, cause) => FaultKind::Missing(keys.clone(), cause.clone()),
            _ => FaultKind::Unexpected,
        };
        Some(Fault { spot: fault.spot, schemas, kind })
    })
}

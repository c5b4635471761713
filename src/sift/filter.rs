//! Goes down a broker's ranking, and keeps what the caller trusts and can afford.

use bumpalo::Bump;
use serde::Serialize;

use super::policy::{DropReason, FilterOptions, Objection, Policy, Remedy};
use super::protocol::{DEFAULT_BUDGET, InstallRequest};
use super::reply::{self, Item, field};
use super::selection::{Selection, blockers};
use crate::base::Misuse;
use crate::base::diagnostics::Diagnostic;
use crate::base::index::Index;
use crate::base::text::phrase::quote;
use crate::formats::{Context, sift};
use crate::syntax::document::{Node, Value};

/// A match with less than this share of the score of one that was ruled out does not take its place.
const CLOSE_SHARE: f64 = 0.8;
/// The same for the best of all. Below this, the runner-up is nearly always about something else.
const EQUAL_SHARE: f64 = 0.95;

#[derive(Serialize, Default, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FilterOutcome {
    /// False if the reply as a whole is unsound. A malformed artifact is only dropped.
    pub ok: bool,
    /// Positions in the reply.
    pub selected: Vec<usize>,
    pub dropped: Vec<Dropped>,
    /// The cost of what is selected.
    pub tokens: f64,
    /// True if a budget left something out, here or at the broker.
    pub truncated: bool,
    /// It lists requirements first, and is null if nothing is selected.
    pub install_request: Option<InstallRequest>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Dropped {
    /// Its position in the reply.
    pub index: usize,
    pub id: Option<String>,
    pub reason: DropReason,
    /// The same in words.
    pub detail: String,
    /// What would lift that reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Remedy>,
    /// As for a selected artifact of a local catalog.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matched: Option<Vec<String>>,
}

/// What the local broker knows of an artifact in its own reply, and a remote one cannot say.
pub struct Insight {
    /// `None` if it is there only because another requires it.
    pub score: Option<f64>,
    pub objection: Option<Objection>,
}

pub fn filter_sift(manifest: &[u8], options: &FilterOptions) -> Result<FilterOutcome, Misuse> {
    filter(manifest, options, &[])
}

/// `insights` has one for each artifact, or none at all.
pub fn filter(
    manifest: &[u8],
    options: &FilterOptions,
    insights: &[Insight],
) -> Result<FilterOutcome, Misuse> {
    let arena = Bump::new();
    let policy = Policy::new(options)?;
    let (json, mut out) = match reply::read(manifest, &arena) {
        Ok(read) => read,
        Err(diagnostics) => return Ok(FilterOutcome { diagnostics, ..FilterOutcome::default() }),
    };
    let root = json.root();
    sift::check_manifest(root, Context::ALONE, &mut out);
    let (artifacts, fault) = reply::items(&json, "artifacts", &mut out);
    let id_of = |at: usize| artifacts[at].node.str("id").map(str::to_owned);
    let dropped = |index, Objection { reason, words, remedy }| Dropped {
        index,
        id: id_of(index),
        reason,
        detail: format!("It {words}"),
        remedy,
        score: None,
        matched: None,
    };
    let diagnostics = json.diagnostics(out);
    if let Some(fault) = fault {
        let objection = DropReason::Malformed.because(format!("is in a malformed reply: {fault}"));
        let dropped = (0..artifacts.len()).map(|at| dropped(at, objection.clone())).collect();
        return Ok(FilterOutcome { dropped, diagnostics, ..FilterOutcome::default() });
    }

    let (mut objections, requires) = judge(&artifacts, &policy, insights);
    let tokens: Vec<f64> = artifacts
        .iter()
        .map(|artifact| artifact.node.get("tokens_est").and_then(Node::as_number).unwrap_or_default())
        .collect();
    // A catalog that is given no budget has the usual one, or as much as its best match takes.
    let own_budget = || {
        let (best, mut alone) =
            (objections.iter().position(Option::is_none), Selection::new(&tokens, &requires, None));
        best.into_iter().for_each(|best| _ = alone.take(best));
        (!insights.is_empty()).then_some(alone.spent.max(DEFAULT_BUDGET))
    };
    let mut selection = Selection::new(&tokens, &requires, options.budget_tokens.or_else(own_budget));
    // A larger budget goes to those that were dropped earlier first, so it must hold them too.
    let mut unbounded = Selection::new(&tokens, &requires, None);
    // The best match that was ruled out: its position, its score, and whether the budget did that.
    let mut missed: Option<(usize, f64, bool)> = None;
    for (at, objection) in objections.iter_mut().enumerate() {
        let Some(score) = insights.get(at).map_or(Some(0.0), |insight| insight.score) else { continue };
        if objection.is_none() {
            unbounded.take(at);
            let with_budget = |objection: Objection| objection.unless("budgetTokens", &unbounded.spent);
            let share = if selection.order.is_empty() { EQUAL_SHARE } else { CLOSE_SHARE };
            *objection = match missed.filter(|(_, best, _)| score < best * share) {
                Some((better, _, is_for_budget)) => {
                    let better = id_of(better).unwrap_or_default();
                    let weaker = worse_than(&better);
                    Some(if is_for_budget { with_budget(weaker) } else { weaker.unless("deny", &better) })
                }
                None if selection.take(at) => None,
                None => Some(with_budget(over_budget(tokens[at], selection.left()))),
            };
        }
        match objection.as_ref().map(|objection| objection.reason) {
            None | Some(DropReason::Denied | DropReason::Installed | DropReason::UserOnly) => {}
            Some(reason) => _ = missed.get_or_insert((at, score, reason == DropReason::Budget)),
        }
    }
    let left_out = objections.into_iter().enumerate().filter(|(at, _)| !selection.is_taken[*at]);
    let dropped: Vec<Dropped> =
        left_out.filter_map(|(at, objection)| Some(dropped(at, objection?))).collect();
    Ok(FilterOutcome {
        ok: true,
        selected: (0..artifacts.len()).filter(|&at| selection.is_taken[at]).collect(),
        tokens: selection.spent,
        truncated: root.get("truncated").is_some_and(|flag| flag.value() == Value::Boolean(true))
            || dropped.iter().any(|dropped| dropped.reason == DropReason::Budget),
        dropped,
        install_request: (!selection.order.is_empty()).then(|| InstallRequest {
            plan_id: root.str("plan_id").unwrap_or_default().into(),
            artifact_ids: selection.order.iter().filter_map(|&at| id_of(at)).collect(),
            host: options.host.map(Into::into),
        }),
        diagnostics,
    })
}

/// Why each artifact is not to be taken for its own sake, and what it requires that is not installed.
fn judge<'a>(
    artifacts: &[Item<'a>],
    policy: &Policy<'a>,
    insights: &[Insight],
) -> (Vec<Option<Objection>>, Vec<Vec<usize>>) {
    let ids = Index::new(artifacts.iter().map(|artifact| artifact.node.str("id")));
    let name = |at: usize| quote(ids.keys()[at].unwrap_or_default());
    let known = |at: usize| insights.get(at)?.objection.clone();
    let mut own: Vec<Option<Objection>> =
        (0..artifacts.len()).map(|at| policy.on_artifact(&artifacts[at], known(at))).collect();
    let mut requires = vec![Vec::new(); artifacts.len()];
    for (at, artifact) in artifacts.iter().enumerate() {
        let list = field(artifact.node, "requires").filter(|_| own[at].is_none());
        for id in list.into_iter().flat_map(Node::children).filter_map(Node::as_str) {
            match (policy.on_id(id), ids.find(&Some(id))) {
                (Some(Objection { reason: DropReason::Installed, .. }), _) => {}
                (_, Some(required)) => requires[at].push(required),
                (objection, None) => {
                    let words = objection.map_or("is not in the reply".into(), |found| found.words);
                    own[at].get_or_insert(
                        DropReason::Requirement.because(format!("requires {}, which {words}", quote(id))),
                    );
                }
            }
        }
    }
    let blockers = blockers(&requires, (0..artifacts.len()).filter(|&at| own[at].is_some()).collect());
    let by_requirement = |at: usize| {
        let (first, cause) = blockers[at]?;
        let through = if first == cause { String::new() } else { format!(", through {},", name(first)) };
        let Objection { words, remedy, .. } = own[cause].clone()?;
        let words = format!("requires{through} {}, which {words}", name(cause));
        Some(Objection { reason: DropReason::Requirement, words, remedy })
    };
    let objection = |at: usize| {
        own[at].clone().or_else(|| policy.on_type(artifacts[at].node)).or_else(|| by_requirement(at))
    };
    ((0..artifacts.len()).map(objection).collect(), requires)
}

fn over_budget(tokens: f64, left: f64) -> Objection {
    let words = if tokens > left {
        format!("takes {tokens} tokens, and {left} were left")
    } else {
        format!("takes more than the {left} tokens that were left, with what it requires")
    };
    DropReason::Budget.because(words)
}

fn worse_than(id: &str) -> Objection {
    DropReason::Weaker.because(format!("is a worse match than {}, and does not take its place", quote(id)))
}

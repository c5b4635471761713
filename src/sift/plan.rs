//! A verdict on each of a broker's install steps.

use bumpalo::Bump;
use serde::{Deserialize, Serialize};

use super::reply::{self, Item, field};
use crate::base::diagnostics::{Diagnostic, Findings};
use crate::base::index::Index;
use crate::base::paths;
use crate::base::text::phrase::quote;
use crate::formats::Context;
use crate::formats::sift::{self, codes};
use crate::hosts::SkillHost;
use crate::syntax::document::Node;

#[derive(Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct PlanOptions {
    /// What was asked for.
    pub artifact_ids: Vec<String>,
    /// Without it, the skills folder of any host will do.
    #[serde(default)]
    pub host: Option<SkillHost>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct PlanOutcome {
    /// True if nothing is refused, and each id that was asked for has a step.
    pub ok: bool,
    pub steps: Vec<StepVerdict>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize, Deserialize, Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct StepVerdict {
    pub verdict: Verdict,
    /// Why it is not ready.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Ready,
    NeedsApproval,
    Refused,
}

pub fn plan_install(response: &[u8], options: &PlanOptions) -> PlanOutcome {
    let arena = Bump::new();
    let (json, mut out) = match reply::read(response, &arena) {
        Ok(read) => read,
        Err(diagnostics) => return PlanOutcome { ok: false, steps: Vec::new(), diagnostics },
    };
    let root = json.root();
    sift::check_install_response(root, Context::ALONE, &mut out);
    compare_ids(root, &options.artifact_ids, &mut out);
    let (steps, fault) = reply::items(&json, "steps", &mut out);
    let steps: Vec<StepVerdict> = steps.into_iter().map(|step| judge(step, options.host)).collect();
    let ok = fault.is_none() && steps.iter().all(|step| step.verdict != Verdict::Refused);
    PlanOutcome { ok, steps, diagnostics: json.diagnostics(out) }
}

fn compare_ids(response: Node, requested: &[String], out: &mut Findings) {
    let Some(list) = response.get("steps") else { return };
    let answered = || list.children().filter_map(|step| step.text("artifact_id"));
    let wanted = Index::new(requested.iter().map(String::as_str));
    for (node, id) in answered().filter(|(_, id)| !wanted.contains(id)) {
        out.add(codes::UNREQUESTED_STEP.at(node, format!("{} was not asked for", quote(id))));
    }
    let answered = Index::new(answered().map(|(_, id)| id));
    for id in wanted.keys().iter().filter(|id| !answered.contains(id)) {
        out.add(codes::MISSING_STEP.at(list, format!("No step installs {}, which was asked for", quote(id))));
    }
}

fn judge(Item { node, fault }: Item, host: Option<SkillHost>) -> StepVerdict {
    let text = |key| field(node, key).and_then(Node::as_str);
    let is_in_skills_folder = |target: &str| {
        let hosts = SkillHost::ALL.iter().filter(|&&known| host.is_none_or(|host| host == known));
        hosts
            .flat_map(|host| host.profile().skills)
            .any(|folder| paths::is_within(paths::parent(&paths::tidy(target)), folder))
    };
    let (verdict, reason) = match (fault, text("method"), text("sha256").and(text("target"))) {
        (Some(fault), ..) => (Verdict::Refused, fault),
        (_, Some("shell"), _) => (Verdict::NeedsApproval, "It is a command, which only you can run".into()),
        (_, Some("mcp_add"), _) => {
            (Verdict::NeedsApproval, "It adds an MCP server, which only you can do".into())
        }
        (.., None) => (Verdict::Refused, "Its \"target\" or its \"sha256\" is misspelt".into()),
        (.., Some(target)) if is_in_skills_folder(target) => {
            return StepVerdict { verdict: Verdict::Ready, reason: None };
        }
        _ => (
            Verdict::NeedsApproval,
            "It writes outside the host's skills folder, where a file can make a host run commands".into(),
        ),
    };
    StepVerdict { verdict, reason: Some(reason) }
}

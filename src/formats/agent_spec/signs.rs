//! A spec has no name or key of its own, so it is told from several weaker signs.

use crate::base::paths::{ancestors, file_name, parent};
use crate::base::text::spelling;
use crate::formats::Evidence;
use crate::formats::signs::{has_any, mostly_fits, wholly_fits};
use crate::schema::compiled;
use crate::syntax::document::Node;

pub fn by_keys(root: Node, path: &str) -> Option<Evidence> {
    let program = root.member("cli").or_else(|| root.member("harness"));
    let program_name = program.and_then(|program| program.as_str().or_else(|| program.str("id")));
    if program_name == Some("pi") {
        return Some(naming_pi(Some(root), path));
    }
    let is_misspelt_program = |member: Node| {
        member.as_str() == Some("pi")
            && member.key().is_some_and(|key| spelling::guess(key, ["cli", "harness"]).is_some())
    };
    let has_steps = || root.each("setup").any(|step| step.has("run"));
    let has_limits =
        || root.get("resources").is_some_and(|limits| limits.str("cpu").is_some()) && root.has("model");
    let has_coined_key = root.has("name") && has_any(root, &["harnessVersion", "spawnDepth"])
        || root.children().take(64).any(is_misspelt_program);
    let is_likely = program_name.is_some_and(|name| name.len() <= 16 && !name.contains(['/', '.']))
        || root.has("name") && (root.has("cliVersion") || has_steps() || has_limits());
    let is_hinted = root.has("cli") || root.has("name") && is_usual(path);
    let evidence = Evidence::of(has_coined_key || is_likely && is_usual(path), is_likely, is_hinted)?;
    let schema = if evidence == Evidence::Hint { &compiled::AGENT_SPEC } else { &compiled::ALINEO_SPEC };
    mostly_fits(root, schema).then_some(evidence)
}

pub fn by_text(text: &str, root: Option<Node>, path: &str) -> Option<Evidence> {
    let names_pi =
        ["\"cli\": \"pi\"", "\"cli\":\"pi\"", "\"harness\": \"pi\""].iter().any(|part| text.contains(part));
    let lies_among_specs =
        is_usual(path) && root.is_none_or(|root| mostly_fits(root, &compiled::ALINEO_SPEC));
    // Of a broken spec, the part that could be read fits.
    let misfit = root.filter(|root| !mostly_fits(*root, &compiled::ALINEO_SPEC));
    if names_pi { Some(naming_pi(misfit, path)) } else { lies_among_specs.then_some(Evidence::Coined) }
}

/// Logs, settings and the fixtures of other tools name Pi as their harness too, so the other keys must bear it out.
fn naming_pi(root: Option<Node>, path: &str) -> Evidence {
    const ONLY_IN_SPECS: [&str; 6] =
        ["cliVersion", "harnessVersion", "spawnDepth", "setup", "resources", "packages"];
    let is_a_fixture = ancestors(path).take(4).any(|folder| {
        matches!(
            file_name(folder).trim_matches('_'),
            "fixture" | "fixtures" | "testdata" | "snapshots" | "golden"
        )
    });
    let Some(root) = root else { return if is_a_fixture { Evidence::Common } else { Evidence::Coined } };
    // Only drejx calls the program "cli".
    if root.has("name") && root.has("cli") && !is_a_fixture {
        return Evidence::Coined;
    }
    let is_whole = root.has("name") && wholly_fits(root, &compiled::ALINEO_SPEC);
    match mostly_fits(root, &compiled::ALINEO_SPEC) {
        true if is_a_fixture => Evidence::Common,
        true if is_whole || is_usual(path) || has_any(root, &ONLY_IN_SPECS) => Evidence::Coined,
        false if !is_usual(path) => Evidence::Hint,
        _ => Evidence::Common,
    }
}

fn is_usual(path: &str) -> bool {
    file_name(path) == "agent.json" || file_name(parent(path)) == "agents" && path.ends_with(".json")
}

//! Every rule, with its examples made into whole files.

use serde::Serialize;

use crate::diagnostics::{Category, Rule, Severity};
use crate::formats::{
    agent_skill, agent_spec, capability, hub_index, rasa_skill, sift, skill_file, skills_lock, vercel_lock,
};
use crate::options::Misuse;
use crate::text::phrase::quote;
use crate::text::spelling;

/// A rule as the reference describes it.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct RuleInfo {
    pub code: String,
    /// The default.
    pub severity: Severity,
    pub category: Category,
    pub summary: String,
    pub details: String,
    pub bad: Example,
    pub good: Example,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Example {
    /// The lines that matter.
    pub excerpt: String,
    /// A whole file with those lines. `«3 × a»` stands for `aaa`, and where there are several files, a line
    /// `==> path <==` starts each.
    pub text: String,
    pub path: String,
}

/// The smallest valid file of a kind. An example that is only some members is laid over one.
struct Base {
    path: &'static str,
    members: &'static [(&'static str, &'static str)],
}

const CAPABILITY: Base = Base {
    path: "capability.json",
    members: &[
        ("adcap", r#""1.0""#),
        ("id", r#""acme/pdf-tools""#),
        ("version", r#""1.0.0""#),
        ("name", r#""PDF tools""#),
        ("summary", r#""Reads PDF files.""#),
        ("license", r#""MIT""#),
        ("publisher", r#"{ "id": "acme" }"#),
    ],
};
const AGENT_SPEC: Base = Base {
    path: "agents/helper.json",
    members: &[("name", r#""helper""#), ("cli", r#""pi""#), ("cliVersion", r#""1.2.0""#)],
};
const SKILLS_LOCK: Base =
    Base { path: "skills.lock.json", members: &[("version", r#""1.0""#), ("skills", "{}")] };
const VERCEL_LOCK: Base = Base { path: "skills-lock.json", members: &[("version", "1"), ("skills", "{}")] };
const HUB_INDEX: Base = Base {
    path: "index.json",
    members: &[("hub_id", r#""main""#), ("generated_at", r#""2026-03-01T09:30:00Z""#)],
};
const SIFT: Base = Base { path: "message.json", members: &[] };

const AGENT_SKILL: Base = Base { path: "tidy-receipts/SKILL.md", members: &[] };
const RASA_SKILL: Base = Base { path: "skills/check_balance/skill.md", members: &[] };

const CAPABILITY_LOCK: Base =
    Base { path: "capabilities.lock.json", members: &[("lockVersion", "1"), ("capabilities", "{}")] };

static FAMILIES: &[(&[&Rule], Base)] = &[
    (crate::codes::ALL, AGENT_SPEC),
    (crate::project::codes::ALL, AGENT_SKILL),
    (crate::json::codes::ALL, AGENT_SPEC),
    (crate::schema::codes::ALL, CAPABILITY),
    (crate::check::safety::codes::ALL, CAPABILITY),
    (capability::codes::ALL, CAPABILITY),
    (agent_spec::codes::ALL, AGENT_SPEC),
    (skills_lock::codes::ALL, SKILLS_LOCK),
    (vercel_lock::codes::ALL, VERCEL_LOCK),
    (hub_index::codes::ALL, HUB_INDEX),
    (sift::codes::ALL, SIFT),
    (crate::yaml::codes::ALL, AGENT_SKILL),
    (skill_file::codes::ALL, AGENT_SKILL),
    (agent_skill::codes::ALL, AGENT_SKILL),
    (rasa_skill::codes::ALL, RASA_SKILL),
    (crate::verify::codes::ALL, CAPABILITY),
    (crate::formats::capability_lock::codes::ALL, CAPABILITY_LOCK),
    (crate::resolve::codes::ALL, CAPABILITY),
    (crate::spec_graph::codes::ALL, AGENT_SPEC),
    (crate::merge::codes::ALL, SKILLS_LOCK),
];

fn all() -> impl Iterator<Item = (&'static Rule, &'static Base)> {
    // Otherwise the compiler unrolls each search over every rule.
    std::hint::black_box(FAMILIES)
        .iter()
        .flat_map(|(rules, base)| rules.iter().map(move |rule| (*rule, base)))
}

pub fn rules() -> Vec<RuleInfo> {
    all().map(|(rule, base)| describe(rule, base)).collect()
}

pub fn explain(code: &str) -> Result<RuleInfo, Misuse> {
    let (rule, base) = all().find(|(rule, _)| rule.code == code).ok_or_else(|| Misuse(unknown_code(code)))?;
    Ok(describe(rule, base))
}

pub(crate) fn is_code(code: &str) -> bool {
    category_of(code).is_some()
}

pub(crate) fn category_of(code: &str) -> Option<Category> {
    all().find(|(rule, _)| rule.code == code).map(|(rule, _)| rule.category)
}

/// The code that was probably meant: a near spelling, or the one that has this name in some family.
fn guess_code(code: &str) -> Option<&'static str> {
    let name = |code: &str| code.rsplit('/').next().map(str::to_owned);
    let codes = || all().map(|(rule, _)| rule.code);
    spelling::guess(code, codes())
        .map(|guess| guess.word)
        .or_else(|| codes().find(|known| name(known) == name(code)))
}

pub(crate) fn unknown_code(code: &str) -> String {
    let suggestion = guess_code(code).map(|known| format!(". Did you mean {}?", quote(known)));
    format!("No rule has the code {}{}", quote(code), suggestion.unwrap_or_default())
}

#[inline(never)]
fn describe(rule: &Rule, base: &Base) -> RuleInfo {
    let example = |excerpt: &str| Example {
        excerpt: excerpt.into(),
        text: if excerpt.starts_with('"') { base.with(excerpt) } else { excerpt.into() },
        path: if rule.path.is_empty() { base.path } else { rule.path }.into(),
    };
    RuleInfo {
        code: rule.code.into(),
        severity: rule.severity,
        category: rule.category,
        summary: rule.summary.into(),
        details: rule.details.into(),
        bad: example(rule.bad),
        good: example(rule.good),
    }
}

impl Base {
    fn with(&self, members: &str) -> String {
        let is_replaced = |key: &str| members.lines().any(|line| line.starts_with(&format!("\"{key}\":")));
        let kept = self.members.iter().filter(|(key, _)| !is_replaced(key));
        let kept: String = kept.map(|(key, value)| format!("  \"{key}\": {value},\n")).collect();
        format!("{{\n{kept}  {}\n}}\n", members.replace('\n', "\n  "))
    }
}

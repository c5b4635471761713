//! One skill from its definition, or the finding for which its host skips it.

use serde::Serialize;
use serde_json::{Map, Value};

use super::SkillProblem;
use crate::base::Kind;
use crate::base::diagnostics::{Diagnostic, Severity};
use crate::base::paths::{file_name, parent};
use crate::base::secrets::mask;
use crate::check::audit::is_unsafe;
use crate::check::safety::codes::SECRET;
use crate::check::uses::Tokens;
use crate::check::{Options, Report, Run};
use crate::formats::agent_skill::{fatal_key, is_model_invocable};
use crate::formats::skill_file;
use crate::hosts::SkillHost;
use crate::hosts::search::SkillScope;
use crate::rank::About;
use crate::syntax::document::Node;
use crate::syntax::json;

/// In characters, of the line of a body that stands in for a description.
const LONGEST_STAND_IN: usize = 200;

#[derive(Serialize, Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Skill {
    pub name: String,
    /// If the host needs none and it has none, the first line of its body.
    pub description: String,
    /// Of its SKILL.md, or of the one file that it is.
    pub path: String,
    pub scope: SkillScope,
    /// As it is written.
    #[cfg_attr(target_family = "wasm", tsify(type = "Record<string, unknown>"))]
    pub frontmatter: Map<String, Value>,
    pub tokens: Tokens,
    /// False if only the user may start it. It is then in neither `prompt` nor `pick`.
    pub model_invocable: bool,
    /// What the safety pass found in its files, short of an error, such as a download that is run unseen.
    pub warnings: Vec<SkillProblem>,
}

pub struct Loaded {
    pub skill: Skill,
    /// Whether its frontmatter has a description.
    pub is_described: bool,
    /// Its `when_to_use`.
    pub occasions: String,
    head: String,
    pub body: String,
    /// The paths of its other files, from its folder.
    pub files: Vec<String>,
}

#[derive(Default)]
struct Keys {
    texts: [String; 3],
    head: String,
    frontmatter: Map<String, Value>,
    is_only_for_users: bool,
    fatal: Option<&'static str>,
    listed_tokens: u32,
}

impl Loaded {
    pub fn new(
        host: SkillHost,
        path: &str,
        scope: SkillScope,
        content: &[u8],
    ) -> Result<Self, Box<Diagnostic>> {
        // The standard advises a host to overlook what it can. Claude Code overlooks the most.
        let reader = if host == SkillHost::Generic { SkillHost::ClaudeCode } else { host };
        let (report, keys) = check(reader, path, content);
        let Keys {
            texts: [name, description, occasions],
            head,
            frontmatter,
            is_only_for_users,
            fatal,
            listed_tokens,
        } = keys;
        let needs_a_description = host == SkillHost::Generic && description.is_empty();
        let report = if needs_a_description { check(host, path, content).0 } else { report };
        if let Some(cause) = refusal(host, &report, fatal) {
            return Err(cause.into());
        }

        let body = skill_file::body(&String::from_utf8_lossy(content), Kind::AgentSkill);
        // These go to the model's provider.
        let has_a_secret = report.diagnostics.iter().any(|found| found.code == SECRET.code);
        let [description, occasions, body] =
            [description, occasions, body].map(|text| if has_a_secret { mask(&text).into() } else { text });
        let (is_described, folder) = (!description.is_empty(), file_name(parent(path)));
        let skill = Skill {
            name: if name.is_empty() || host.profile().goes_by_folder && !folder.is_empty() {
                folder.into()
            } else {
                name
            },
            description: if is_described { description } else { first_line(&body) },
            path: path.into(),
            scope,
            frontmatter,
            tokens: Tokens::new(listed_tokens, content.len()),
            model_invocable: !is_only_for_users,
            warnings: SkillProblem::all(path, report.diagnostics.into_iter().filter(is_unsafe)),
        };
        Ok(Self { skill, is_described, occasions, head, body, files: Vec::new() })
    }

    pub fn about(&self) -> About<'_> {
        About { name: &self.skill.name, head: &self.head, body: &self.body }
    }
}

fn check(host: SkillHost, path: &str, content: &[u8]) -> (Report, Keys) {
    let read = |keys: Node| Keys {
        texts: ["name", "description", "when_to_use"]
            .map(|key| keys.str(key).unwrap_or_default().trim().into()),
        head: About::head_of(keys),
        frontmatter: serde_json::from_str(&json::written(keys)).unwrap_or_default(),
        is_only_for_users: !is_model_invocable(keys),
        fatal: fatal_key(host, keys),
        listed_tokens: Tokens::listed_of(keys),
    };
    let options = Options { hosts: vec![host], ..Options::of(Kind::AgentSkill) };
    let (report, keys) = Run { path, ..Run::new(&options) }.read(content, read);
    (report, keys.unwrap_or_default())
}

/// A host skips a skill if it cannot read the frontmatter, the name or the description, and for a few faults of its
/// own choice. capsift adds what is unsafe. For the faults that a host overlooks, its report has only warnings.
fn refusal(host: SkillHost, report: &Report, fatal_key: Option<&str>) -> Option<Diagnostic> {
    let is_fatal = |found: &&Diagnostic| {
        let is_unreadable =
            ["file/", "limit/", "frontmatter/", "yaml/"].iter().any(|part| found.code.starts_with(part));
        let is_of_identity = found.code == crate::schema::codes::MISSING_KEY.code
            || matches!(&*found.pointer, "/name" | "/description");
        found.severity == Severity::Error && (is_unreadable || is_of_identity || is_unsafe(found))
            || found.severity != Severity::Info && Some(&*found.pointer) == fatal_key
            || host == SkillHost::Codex && found.code == skill_file::codes::BOM.code
    };
    report
        .diagnostics
        .iter()
        .find(is_fatal)
        .map(|found| Diagnostic { severity: Severity::Error, ..found.clone() })
}

fn first_line(body: &str) -> String {
    let line = body.lines().map(|line| line.trim_start_matches('#').trim()).find(|line| !line.is_empty());
    line.unwrap_or_default().chars().take(LONGEST_STAND_IN).collect()
}

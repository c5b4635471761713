//! The files whose place decides what they are, or whose rules look at the folder around them.

use super::neighbours::Member;
use super::plugins::{Plugins, role};
use super::{Checked, Project, companions, layout, pins, rasa, unread};
use crate::base::paths::{file_name, is_markdown, parent};
use crate::base::source;
use crate::check::{Report, Run};
use crate::formats::{Bundle, Kind, Origin, Surroundings, agent_skill};
use crate::hosts::paths::is_skill_file_name;
use crate::hosts::paths::{kind_at, kind_in_settings};
use crate::syntax::document::Node;

/// What came of such a file.
#[derive(Default)]
pub struct Placed {
    /// `None` if it is not ours, or is Rasa's.
    pub report: Option<Report>,
    pub member: Option<Member>,
    /// The paths of the files that a skill names.
    pub mentions: Vec<String>,
}

pub fn depends_on_its_place(path: &str) -> bool {
    is_markdown(path)
        || kind_at(path).is_some()
        || file_name(path) == "hooks.json"
        || file_name(path).eq_ignore_ascii_case("plugin.json")
        || kind_in_settings(path).is_some()
        || unread::may_be_meant(path)
        || pins::is_lock(path)
}

/// `None` if `may_wait`, and the host must first be asked about the folders above it.
pub fn check(
    project: &Project,
    plugins: &mut Plugins,
    key: &str,
    file: &Checked,
    may_wait: bool,
) -> Option<Placed> {
    let (around, is_open) = plugins.around(key);
    let (plugin, kind) = role(&around, key).unzip();
    let (files, source) = (&project.files, project.files.known_bytes(key).unwrap_or_default());
    let questions = files.open_count();
    let bundle = Bundle::of(files, plugin, key);
    if may_wait && (is_open || files.open_count() > questions) {
        return None;
    }
    let mut run = file.run(key, Surroundings::Bundle(bundle));
    if rasa::may_depend_on_project(key) && kind.is_none() {
        return Some(Placed::default());
    }
    // Applications have an openai.yaml among their own agents.
    if file.origin == Origin::Found
        && kind_at(key) == Some(Kind::OpenaiYaml)
        && !bundle.has(parent(parent(key)), "SKILL.md")
    {
        return Some(Placed::default());
    }
    let unread = unread::report(key, source, bundle, &file.options).filter(|_| kind.is_none());
    // The rules of a host would only distract from a file that it does not read.
    if unread.is_some() && kind_in_settings(key).is_none() {
        return Some(Placed { report: unread, ..Placed::default() });
    }
    let flat = layout::flat_file(key, source, &around, &file.options).filter(|_| kind.is_none());
    let flat = flat.or_else(|| layout::misplaced_manifest(key, source, bundle, &file.options));
    let is_prose = is_markdown(key) || key.ends_with(".mdc") || kind_at(key).is_some_and(Kind::is_markdown);
    if file.origin == Origin::Found && is_prose && !is_skill_file_name(key) {
        // Whatever kind the user has named, a walk does not take all Markdown for it.
        let Some(kind) = kind.or_else(|| kind_at(key)) else {
            return Some(Placed {
                report: flat.map(|flat| Report { kind: Some(Kind::AgentSkill), ..flat }),
                ..Placed::default()
            });
        };
        run.kind = Some(kind);
    }
    run.kind = run.kind.or(kind);
    let (mut report, listing) = Run::read(&run, source, |root: Node| {
        (root.str("name").map(str::to_owned), agent_skill::listed_length(root))
    });
    if report.kind.is_none() {
        // It may be another tool's, which allows what we would mend.
        report.withhold_fixes();
    }
    let is_skill = report.kind == Some(Kind::AgentSkill) && !file.options.schema_only;
    Some(Placed {
        member: listing
            .and_then(|(name, length)| Member::of(key, &report, plugin, name, length))
            .filter(|_| !file.options.schema_only),
        mentions: if is_skill {
            companions::mentions(&source::decode(source).0, key, file.origin)
        } else {
            Vec::new()
        },
        report: match flat.or(unread) {
            Some(flat) => Some(report.with(&flat)),
            None => Some(report).filter(|report| report.kind.is_some() || !report.diagnostics.is_empty()),
        },
    })
}

//! What skills, commands and subagents that load together do to each other.

use std::collections::BTreeMap;

use super::placed::Placed;
use super::{Project, codes};
use crate::base::paths::{ancestors, file_name, join, parent};
use crate::base::text::lines::lines;
use crate::base::text::phrase::{count, quote};
use crate::base::text::span_of;
use crate::check::{Options, Report, Run};
use crate::formats::agent_skill::codes::{NESTED, NOT_FOUND, OVER_BUDGET};
use crate::formats::{Kind, Origin};
use crate::hosts::paths::host_folder_of;
use crate::hosts::plugin::Plugin;
use crate::hosts::{Hosts, SkillHost};

/// In characters, as Claude Code and Codex have it by default.
const BUDGET: usize = 8000;

pub struct Member {
    kind: Kind,
    /// The folder of the host or the plugin, or else of the skills that are published together.
    scope: String,
    name: String,
    /// What it adds to the list of skills that a model gets, if its host has a budget for that.
    listed_length: usize,
}

impl Member {
    pub fn of(
        path: &str,
        report: &Report,
        plugin: Option<&Plugin>,
        name: Option<String>,
        length: usize,
    ) -> Option<Self> {
        let kind = report.kind?;
        let is_unloaded =
            report.diagnostics.iter().any(|found| found.code == NESTED.code || found.code == NOT_FOUND.code);
        let below = |name: &str| ancestors(path).find(|folder| file_name(folder) == name);
        let stem = path.strip_suffix(".md").filter(|_| !is_unloaded)?;
        // It knows a skill by its folder.
        let is_for_claude = plugin.is_some() || Hosts::owning(path) == Some(Hosts::CLAUDE_CODE);
        let is_found = plugin
            .map_or(file_name(parent(parent(path))) == "skills", |plugin| plugin.loads_skill(parent(path)));
        let (folder, name) = match kind {
            Kind::AgentSkill if is_for_claude && !is_found => return None,
            Kind::AgentSkill => (
                below("skills"),
                name.filter(|_| !is_for_claude).unwrap_or_else(|| file_name(parent(path)).into()),
            ),
            Kind::SlashCommand => (
                below("commands"),
                stem[below("commands").unwrap_or(parent(path)).len()..]
                    .trim_start_matches('/')
                    .replace('/', ":"),
            ),
            // In a plugin, a folder is part of the name.
            Kind::Subagent if plugin.is_some() => {
                (None, join(parent(path), name.as_deref().unwrap_or(file_name(stem))))
            }
            Kind::Subagent => (below("agents"), name?),
            _ => return None,
        };
        let scope = plugin.map(|plugin| plugin.root.as_str()).or(folder.map(parent))?;
        let is_budgeted = plugin.is_some()
            || host_folder_of(path)
                .is_some_and(|host| [".claude", ".codex", ".agents"].contains(&file_name(host)));
        Some(Self {
            kind,
            scope: scope.into(),
            name,
            listed_length: if is_budgeted && kind == Kind::AgentSkill { length } else { 0 },
        })
    }
}

pub fn reports(project: &Project, placed: &BTreeMap<&str, &Placed>) -> Vec<(String, Report)> {
    let mut members: Vec<(&str, &Member)> =
        placed.iter().filter_map(|(&key, placed)| Some((key, placed.member.as_ref()?))).collect();
    // A skill wins over a command.
    members.sort_by_key(|(_, member)| member.kind == Kind::SlashCommand);
    let (mut found, mut first_with_name) = (Vec::new(), BTreeMap::new());
    for &(key, member) in &members {
        let identity = format!("{}\0{}\0{}", member.scope, member.kind == Kind::Subagent, member.name);
        let first = *first_with_name.entry(identity).or_insert(key);
        if project.places_of(first).last() != project.places_of(key).last() {
            let report =
                project.checked.get(key).map(|file| collision(project, key, member, first, &file.options));
            found.extend(report.map(|report| (key.into(), report)));
        }
    }
    for group in members.chunk_by(|(_, a), (_, b)| a.scope == b.scope) {
        let ((key, member), total) =
            (group[0], group.iter().map(|(_, member)| member.listed_length).sum::<usize>());
        let Some(file) = project.checked.get(key) else { continue };
        let hosts = &file.options.hosts;
        let has_a_budget =
            hosts.is_empty() || hosts.contains(&SkillHost::ClaudeCode) || hosts.contains(&SkillHost::Codex);
        if total > BUDGET && has_a_budget && file.origin == Origin::Found {
            let skills = count(group.iter().filter(|(_, member)| member.listed_length > 0).count(), "skill");
            let message = format!(
                "The descriptions of these {skills} have {total} characters, and a model may get only about {BUDGET}"
            );
            let help = "The rest are cut short or left out. Shorten them, or set \"disable-model-invocation\" on those that only you start.";
            let folder =
                ancestors(key).find(|folder| parent(folder) == member.scope).unwrap_or(&member.scope);
            found.push((
                folder.into(),
                Run::new(&file.options).report_only(OVER_BUDGET.at(0..0, message).help(help)),
            ));
        }
    }
    found.retain(|(_, report)| !report.diagnostics.is_empty());
    found
}

fn collision(project: &Project, key: &str, member: &Member, first: &str, options: &Options) -> Report {
    let text = project.text(key).unwrap_or_default();
    let line =
        lines(&text).take(50).find(|line| line.starts_with("name:") && member.kind != Kind::SlashCommand);
    let other = quote(first[member.scope.len()..].trim_start_matches('/'));
    let message = format!(
        "{other} has the name {} too, and a host loads only one of them",
        quote(file_name(&member.name))
    );
    let finding = codes::COLLISION.at(line.map_or(0..0, |line| span_of(line.trim_end(), &text)), message);
    Run::new(options).report_in(&text, |out| out.add(finding.help("Rename one.")))
}

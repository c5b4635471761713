//! References to tools. Python is not read, so a tool is missing only where there is none that could define it.

use std::collections::BTreeSet;

use super::{RasaVersion, Scope, Tool};
use crate::base::text::phrase::quote;
use crate::base::text::spelling;
use crate::formats::codes::rasa_skill as codes;

/// The model can call them, and no other tool may have their names.
pub const RESERVED: [&str; 10] = [
    "activate",
    "complete",
    "cancel",
    "set_fields",
    "correct",
    "resolve_tool_confirmation",
    "search_knowledge",
    "cannot_help",
    "listen",
    "hangup",
];
/// From 3.22 a step can run it.
pub const HANDOFF: &str = "record_handoff";

#[derive(Clone, Copy, PartialEq)]
pub enum ToolUse {
    Prose,
    Constraint,
    Step,
    StepWithParameters,
    /// By its plain name.
    Import,
}

impl Scope<'_, '_, '_> {
    pub fn declare_tool(&mut self, name: &str) -> &mut Tool {
        self.summary.skill.tools.entry(name.into()).or_default()
    }

    pub(super) fn check_tools(&mut self) {
        let skill = &self.summary.skill;
        let Some((project, id)) = self.project.filter(|project| project.is_whole).zip(self.id) else {
            return;
        };
        let mut reported = BTreeSet::new();
        for &(ref place, name, usage) in &self.tools {
            let may_be_python = project.may_define(id, skill, name);
            let is_handoff =
                name == HANDOFF && self.version.map_or(!may_be_python, |own| own >= RasaVersion::V3_22);
            let imported = skill.tools.get(name).filter(|tool| tool.is_imported);
            let (fault, help) = match usage {
                ToolUse::Import if project.has_shared_tools => continue,
                ToolUse::Import => (
                    "is no shared tool, since tools/ has no Python file",
                    "Define it there. The tools in the folder of a skill need no import.",
                ),
                _ if imported.is_some() => continue,
                ToolUse::Step if is_handoff => continue,
                _ if is_handoff => {
                    ("can only be run by a step, without parameters", "Use it as \"execute_tool\" alone.")
                }
                _ if name == "hangup" && may_be_python && self.version == Some(RasaVersion::V3_20) => {
                    continue;
                }
                ToolUse::Prose if RESERVED.contains(&name) => continue,
                _ if RESERVED.contains(&name) => (
                    "is a tool of Rasa's, which only prose can name",
                    "Its settings are under orchestrator.tool_constraints in agent.yml.",
                ),
                _ if may_be_python || skill.is_broken => continue,
                _ if project.has_shared_tools => (
                    "is no tool of this skill",
                    "If it is in the shared tools/, list it under \"import_tools\".",
                ),
                _ => (
                    "is no tool, since neither this skill nor the project has Python tools",
                    "Define it in a tools.py beside this file, or import it as mcp/SERVER:TOOL.",
                ),
            };
            if reported.insert(name) {
                let imports = skill.tools.iter().filter(|(other, tool)| tool.is_imported && *other != name);
                let guess = if self.out.is_full() {
                    None
                } else {
                    spelling::guess(name, imports.map(|(other, _)| other.as_str()))
                };
                let finding = codes::UNKNOWN_TOOL.at(place.clone(), format!("{} {fault}", quote(name)));
                self.out.add(finding.help(help).did_you_perhaps_mean(guess));
            }
        }
    }
}

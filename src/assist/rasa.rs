//! Where in a Rasa skill the names of its project go: responses, skills, blocks, tools and memory.

use super::outline::{ITEM, Spot, Syntax};
use super::vocabulary::Term;
use super::{CompletionKind, skill, yaml};
use crate::base::text::{Span, is_identifier};
use crate::check::Options;
use crate::formats::rasa_skill::RasaVersion;
use crate::formats::rasa_skill::project::{self, RasaProject};
use crate::formats::rasa_skill::vocabulary::{self, END};

pub struct Rasa<'a> {
    version: Option<RasaVersion>,
    project: Option<&'a RasaProject>,
    /// The id of this skill.
    id: &'a str,
}

/// Collects names for one place.
struct Names<'t> {
    terms: &'t mut Vec<Term>,
    kind: CompletionKind,
    span: Span,
}

impl Names<'_> {
    /// A name that would need quotes or escapes is left out, so nothing odd in a file gets into another.
    fn add(&mut self, prefix: &str, name: &str, detail: &str) {
        if !name.is_empty() && name.chars().all(|c| is_in_name(c) || c == ':') {
            self.terms.push(Term::new(format!("{prefix}{name}"), self.kind, detail, self.span.clone()));
        }
    }
}

impl<'a> Rasa<'a> {
    pub fn new(options: &'a Options, project: Option<&'a RasaProject>) -> Self {
        let id = options.path.as_deref().and_then(project::locate).and_then(|(_, id)| id);
        Self { version: options.rasa_version, project, id: id.unwrap_or_default() }
    }

    pub fn suits(&self, key: &str, syntax: Syntax, path: &[&str], present: &[&str]) -> bool {
        match (syntax, path) {
            (Syntax::Frontmatter, []) => vocabulary::release_reads(self.release(), key),
            (Syntax::Frontmatter, ["routing"]) => {
                key != "is_default" || vocabulary::is_bundled(self.id, None)
            }
            (Syntax::Block, ["steps", ITEM]) => vocabulary::step_takes(key, present),
            _ => true,
        }
    }

    /// The names that are keys of the object at `path`.
    pub fn keys(&self, spot: &Spot, path: &[&str], terms: &mut Vec<Term>) {
        let names = &mut Names { terms, kind: CompletionKind::Key, span: spot.cursor.span.clone() };
        match path {
            ["utter", ITEM] => self.responses(names),
            ["tool_constraints", ITEM] => tools(spot, "", names),
            ["steps", ITEM, "set_memory"] => self.own_fields(true, names),
            _ => {}
        }
    }

    pub fn values(&self, spot: &Spot, path: &[&str], terms: &mut Vec<Term>) {
        let names = &mut Names { terms, kind: CompletionKind::Name, span: spot.cursor.span.clone() };
        match path {
            ["precondition"] => self.preconditions(names),
            ["import_tools", ITEM] => self.servers(names),
            [.., "on_success" | "on_failure" | "utter_for_confirmation" | "utter_on_user_denial"]
            | ["steps", ITEM, "utterance"] => self.responses(names),
            ["steps", ITEM, "action" | "utter"] => {
                self.responses(names);
                vocabulary::ACTIONS.iter().for_each(|action| names.add("", action, "an action of Rasa's"));
            }
            ["steps", ITEM, "execute_tool"] => tools(spot, "", names),
            ["steps", ITEM, "collect"] => self.own_fields(self.release() == RasaVersion::V3_20, names),
            ["steps", ITEM, "call" | "link"] => {
                blocks(spot, "", names);
                self.skills("", true, names);
            }
            ["steps", ITEM, "next"] | ["steps", ITEM, "next", ITEM, "then" | "else"] => steps(spot, names),
            ["steps", ITEM, "complete_when"] | ["steps", ITEM, "parameters", _] => {
                self.condition(spot, names)
            }
            [.., "requires" | "when" | "condition" | "if"] => self.condition(spot, names),
            ["complete_when"] if spot.syntax == Syntax::Block => self.condition(spot, names),
            [] if spot.text[spot.cursor.span.start..spot.offset].starts_with("if:") => {
                self.condition(spot, names)
            }
            [] | ["steps", ITEM, "instructions"] => self.token(spot, names),
            _ => {}
        }
    }

    fn release(&self) -> RasaVersion {
        self.version.unwrap_or(RasaVersion::CURRENT)
    }

    fn condition(&self, spot: &Spot, names: &mut Names) {
        names.span = word_at(spot);
        self.memory(if self.release() >= RasaVersion::V3_23 { "memory" } else { "session" }, names);
    }

    fn token(&self, spot: &Spot, names: &mut Names) {
        names.span = word_at(spot);
        if spot.text[names.span.clone()].starts_with('@') {
            self.memory("@memory", names);
            self.skills("@skill.", self.release() == RasaVersion::V3_20, names);
            blocks(spot, "@block.", names);
            tools(spot, "@tool.", names);
        }
    }

    fn responses(&self, names: &mut Names) {
        let own = self.project.and_then(|project| project.responses.known());
        own.iter()
            .flat_map(|own| own.keys())
            .for_each(|name| names.add("", name, "a response of this project"));
        for name in vocabulary::bundled_responses() {
            if !own.is_some_and(|own| own.contains(&name)) {
                names.add("", &name, "a response that comes with Rasa");
            }
        }
    }

    fn preconditions(&self, names: &mut Names) {
        for (name, _) in self.project.and_then(|project| project.preconditions.known()).into_iter().flatten()
        {
            names.add("", name, "a precondition in agent.yml");
        }
    }

    fn servers(&self, names: &mut Names) {
        for (name, _) in self.project.and_then(|project| project.servers.known()).into_iter().flatten() {
            names.add("mcp/", &format!("{name}:"), "an MCP server in integrations.yml");
        }
    }

    fn skills(&self, prefix: &str, with_hidden: bool, names: &mut Names) {
        for (id, skill) in self.project.iter().flat_map(|project| &project.skills) {
            if id != self.id && (with_hidden || !skill.is_hidden) {
                names.add(prefix, id, "a skill of this project");
            }
        }
    }

    /// The fields that a step can fill.
    fn own_fields(&self, with_the_projects: bool, names: &mut Names) {
        let Some(project) = self.project else { return };
        let own = project.skills.get(self.id).and_then(|skill| skill.memory.known());
        own.iter().flat_map(|own| own.keys()).for_each(|field| names.add("", field, "a field of this skill"));
        for (field, _) in project.memory.known().filter(|_| with_the_projects).into_iter().flatten() {
            names.add("", field, "a field of the project");
        }
    }

    /// The fields that this skill can read.
    fn memory(&self, root: &str, names: &mut Names) {
        let Some(project) = self.project else { return };
        let of_skills = project.skills.iter().map(|(id, skill)| (id, &skill.memory));
        for (namespace, memory) in of_skills.chain([("project", &project.memory)]) {
            let detail = match namespace {
                "project" => "a field of the project",
                _ if namespace == self.id => "a field of this skill",
                _ => "a public field of another skill",
            };
            for (field, &is_public) in memory.known().into_iter().flatten() {
                // A condition reads a hyphen as a minus.
                let can_be_written =
                    root.starts_with('@') || is_identifier(namespace) && is_identifier(field);
                if can_be_written && (is_public || namespace == self.id) {
                    names.add(root, &format!(".{namespace}.{field}"), detail);
                }
            }
        }
    }
}

fn tools(spot: &Spot, prefix: &str, names: &mut Names) {
    let Some(frontmatter) = skill::frontmatter(spot.text) else { return };
    for import in yaml::scan(spot.text, frontmatter, None).0.scalars_at(&["import_tools", ITEM]) {
        names.add(prefix, import.rsplit(':').next().unwrap_or(import), "a tool that this skill imports");
    }
}

fn blocks(spot: &Spot, prefix: &str, names: &mut Names) {
    skill::block_ids(spot.text).for_each(|id| names.add(prefix, id, "a block of this skill"));
}

fn steps(spot: &Spot, names: &mut Names) {
    for id in spot.outline.scalars_at(&["steps", ITEM, "id"]).into_iter().filter(|id| *id != END) {
        names.add("", id, "a step of this block");
    }
    names.add("", END, "the end of this block");
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// The dotted name around the cursor, with its `@` and without the full stop of a sentence.
fn word_at(spot: &Spot) -> Span {
    let (before, after) = spot.text.split_at(spot.offset);
    let start = before.trim_end_matches(|c| is_in_name(c) || c == '@').len();
    let after = &after[..after.len() - after.trim_start_matches(|c| is_in_name(c) || c == '@').len()];
    start..spot.offset + after.trim_end_matches('.').len()
}

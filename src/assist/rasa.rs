//! Where in a Rasa skill the names of its project go: responses, skills, blocks, tools and memory.

use super::outline::{ITEM, Spot, Syntax};
use super::term::Term;
use super::{CompletionKind, skill, yaml};
use crate::base::text::phrase::{any_of, quote};
use crate::base::text::{Span, is_identifier};
use crate::check::Options;
use crate::formats::Kind;
use crate::formats::rasa_model::{Declared, Facts, RasaProject, RasaVersion, bundled, locate};
use crate::formats::rasa_project::vocabulary::{self, END};

pub struct Rasa<'a> {
    pub(super) kind: Option<Kind>,
    pub(super) version: Option<RasaVersion>,
    pub(super) project: Option<&'a RasaProject>,
    /// The id of the skill that the file belongs to, if any.
    pub(super) id: &'a str,
    /// Whether a memory.yml is that of a skill.
    pub is_of_skill: bool,
}

/// Collects names for one place.
pub(super) struct Names<'t> {
    terms: &'t mut Vec<Term>,
    pub kind: CompletionKind,
    pub span: Span,
}

impl Names<'_> {
    /// A name that would need quotes or escapes is left out, so nothing odd in a file gets into another.
    pub fn add(&mut self, prefix: &str, name: &str, detail: &str) {
        if !name.is_empty() && name.chars().all(|c| is_in_name(c) || c == ':') {
            self.terms.push(Term::new(format!("{prefix}{name}"), self.kind, detail, self.span.clone()));
        }
    }

    pub fn add_all(&mut self, declared: Option<&Declared>, detail: &str) {
        declared.iter().flat_map(|all| all.keys()).for_each(|name| self.add("", name, detail));
    }

    /// With its type and its values.
    fn add_field(&mut self, prefix: &str, name: &str, facts: &Facts, detail: &str) {
        let before = self.terms.len();
        self.add(prefix, name, detail);
        if let Some(term) = self.terms.get_mut(before).filter(|_| !matches!(&*facts.type_name, "" | "any")) {
            term.documentation = format!("Its type is {}.", quote(&facts.type_name));
            if !facts.choices.is_empty() {
                term.documentation +=
                    &format!(" It takes {}.", any_of(facts.choices.iter().map(String::as_str)));
            }
        }
    }
}

impl<'a> Rasa<'a> {
    pub fn new(
        kind: Option<Kind>,
        options: &'a Options,
        project: Option<&'a RasaProject>,
        spot: &Spot,
    ) -> Self {
        let id = options.path.as_deref().and_then(locate).and_then(|(_, id)| id);
        let has_sections = spot.outline.entries.get(1).is_none_or(|first| "schema".starts_with(first.key));
        let is_of_skill = vocabulary::is_memory_of_skill(id, project.is_some(), has_sections);
        Self { kind, version: options.rasa_version, project, id: id.unwrap_or_default(), is_of_skill }
    }

    pub fn suits(&self, key: &str, syntax: Syntax, path: &[&str], present: &[&str]) -> bool {
        match (syntax, path) {
            (Syntax::Frontmatter, []) => vocabulary::release_reads(self.release(), key),
            (Syntax::Frontmatter, ["routing"]) => key != "is_default" || bundled::is_skill(self.id, None),
            (Syntax::Block, ["steps", ITEM]) => vocabulary::step_takes(key, present),
            (Syntax::Yaml, _) if self.kind == Some(Kind::RasaMemory) => {
                vocabulary::field_takes(key, self.is_of_skill, self.version.unwrap_or(RasaVersion::V3_22))
            }
            _ => true,
        }
    }

    /// The names that are keys of the object at `path`.
    pub fn keys(&self, spot: &Spot, path: &[&str], terms: &mut Vec<Term>) {
        let names = &mut Names { terms, kind: CompletionKind::Key, span: spot.cursor.span.clone() };
        match path {
            _ if spot.syntax == Syntax::Yaml => self.keys_in_yaml(path, names),
            ["utter", ITEM] => self.responses(names),
            ["tool_constraints", ITEM] => tools(spot, "", names),
            ["steps", ITEM, "set_memory"] => self.own_fields(true, names),
            _ => {}
        }
    }

    pub fn values(&self, spot: &Spot, path: &[&str], terms: &mut Vec<Term>) {
        let names = &mut Names { terms, kind: CompletionKind::Name, span: spot.cursor.span.clone() };
        match path {
            _ if spot.syntax == Syntax::Yaml => self.values_in_yaml(spot, path, names),
            ["precondition"] => {
                names.add_all(self.project.map(|own| &own.preconditions), "a precondition in agent.yml")
            }
            ["import_tools", ITEM] => self.servers(names),
            [.., "on_success" | "on_failure" | "utter_for_confirmation" | "utter_on_user_denial"]
            | ["steps", ITEM, "utterance"] => self.responses(names),
            ["steps", ITEM, "action" | "utter"] => {
                self.responses(names);
                let actions = vocabulary::ACTIONS.iter().filter(|_| self.release() < RasaVersion::V3_23);
                actions.for_each(|action| names.add("", action, "an action of Rasa's"));
            }
            ["steps", ITEM, "execute_tool"] => tools(spot, "", names),
            ["steps", ITEM, "collect"] => self.own_fields(false, names),
            ["steps", ITEM, "call" | "link"] => {
                // Beside prose, a step cannot start a block.
                if !self.project.and_then(|own| own.skills.get(self.id)).is_some_and(|own| own.has_prose) {
                    blocks(spot, "", names);
                }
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

    pub(super) fn root(&self) -> &'static str {
        if self.release() >= RasaVersion::V3_23 { "memory" } else { "session" }
    }

    pub(super) fn condition(&self, spot: &Spot, names: &mut Names) {
        names.span = word_at(spot);
        self.memory(self.root(), false, names);
    }

    fn token(&self, spot: &Spot, names: &mut Names) {
        names.span = word_at(spot);
        if spot.text[names.span.clone()].starts_with('@') {
            self.memory("@memory", false, names);
            self.skills("@skill.", self.release() == RasaVersion::V3_20, names);
            blocks(spot, "@block.", names);
            tools(spot, "@tool.", names);
        }
    }

    pub(super) fn responses(&self, names: &mut Names) {
        let own = self.project.map(|project| &project.responses);
        names.add_all(own, "a response of this project");
        for name in bundled::responses(self.version) {
            if !own.is_some_and(|own| own.contains_key(&format!("utter_{name}"))) {
                names.add("utter_", name, "a response that comes with Rasa");
            }
        }
    }

    fn servers(&self, names: &mut Names) {
        for name in self.project.iter().flat_map(|project| project.servers.keys()) {
            names.add("mcp/", &format!("{name}:"), "an MCP server in integrations.yml");
        }
    }

    pub(super) fn skills(&self, prefix: &str, with_hidden: bool, names: &mut Names) {
        for (id, skill) in self.project.iter().flat_map(|project| project.skills.iter()) {
            if id != self.id && (with_hidden || !skill.is_hidden) {
                names.add(prefix, id, "a skill of this project");
            }
        }
    }

    /// The fields that a step can fill.
    fn own_fields(&self, with_the_projects: bool, names: &mut Names) {
        let Some(project) = self.project else { return };
        for (owner, detail) in [(self.id, "a field of this skill"), ("project", "a field of the project")] {
            let fields = project.fields(owner).filter(|_| with_the_projects || owner == self.id);
            for (field, facts) in fields.iter().flat_map(|fields| fields.iter()) {
                if self.may_set(facts) {
                    names.add_field("", field, facts, detail);
                }
            }
        }
    }

    fn may_set(&self, facts: &Facts) -> bool {
        self.id.is_empty() || facts.admits_writer(self.id)
    }

    /// The fields that this file can read, or only those that its buttons can set.
    pub(super) fn memory(&self, root: &str, is_for_setting: bool, names: &mut Names) {
        let Some(project) = self.project else { return };
        let of_skills = project.skills.iter().map(|(id, skill)| (id.as_str(), &skill.memory));
        for (namespace, memory) in of_skills.chain([("project", &project.memory)]) {
            let detail = match namespace {
                "project" => "a field of the project",
                _ if namespace == self.id => "a field of this skill",
                _ if is_for_setting && !self.id.is_empty() => continue,
                _ => "a public field of another skill",
            };
            for (field, facts) in memory.iter().filter(|(_, facts)| !is_for_setting || self.may_set(facts)) {
                // A condition reads a hyphen as a minus.
                let can_be_written =
                    root.starts_with('@') || is_identifier(namespace) && is_identifier(field);
                if can_be_written && (!facts.is_private || namespace == self.id) {
                    names.add_field(root, &format!(".{namespace}.{field}"), facts, detail);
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
pub(super) fn word_at(spot: &Spot) -> Span {
    let (before, after) = spot.text.split_at(spot.offset);
    let start = before.trim_end_matches(|c| is_in_name(c) || c == '@').len();
    let after = &after[..after.len() - after.trim_start_matches(|c| is_in_name(c) || c == '@').len()];
    start..spot.offset + after.trim_end_matches('.').len()
}

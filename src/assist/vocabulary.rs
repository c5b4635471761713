//! The keys, values and names that one file may use.

use super::outline::{ITEM, Part, ROOT, Spot, Syntax};
use super::rasa::Rasa;
use super::schemas::{self, branches, follow};
use super::term::{CompletionKind, Term};
use crate::check::Options;
use crate::formats::rasa_model::RasaProject;
use crate::formats::rasa_project::files::yaml_file_at;
use crate::formats::{Kind, agent_skill, agent_spec, hook_events};
use crate::schema::{ObjectShape, Property, Schema, Shape, compiled};

pub struct Vocabulary<'a> {
    /// `None` for capsift's own configuration, and for Rasa's.
    kind: Option<Kind>,
    /// The format's schema, and then those that add keys to it, each with the path at which it does.
    roots: Vec<(&'static [&'static str], &'static Schema)>,
    rasa: Option<Rasa<'a>>,
    file: &'a str,
}

/// A key that a schema declares.
struct Declared {
    property: &'static Property,
    owner: &'static ObjectShape,
    bit: u64,
}

impl<'a> Vocabulary<'a> {
    pub fn new(
        kind: Option<Kind>,
        options: &'a Options,
        project: Option<&'a RasaProject>,
        spot: &Spot,
    ) -> Self {
        let is_rasas =
            kind == Some(Kind::RasaSkill) || spot.syntax == Syntax::Yaml && kind != Some(Kind::OpenaiYaml);
        let rasa = is_rasas.then(|| Rasa::new(kind, options, project, spot));
        let roots = match (kind, spot.syntax) {
            (None, Syntax::Yaml) => {
                Vec::from_iter(options.path.as_deref().and_then(yaml_file_at).map(|file| file.schema))
            }
            (Some(Kind::RasaMemory), _) if rasa.as_ref().is_some_and(|rasa| !rasa.is_of_skill) => {
                vec![&compiled::RASA_MEMORY_FIELDS]
            }
            (None, _) => vec![&compiled::CONFIG],
            (Some(Kind::RasaSkill), Syntax::Block) => vec![&compiled::RASA_BLOCK],
            (_, Syntax::Block | Syntax::Prose) => Vec::new(),
            (Some(Kind::RasaSkill), _) => vec![&compiled::RASA_SKILL, &compiled::RASA_LOADER],
            (Some(Kind::AgentSkill), _) => vec![&compiled::AGENT_SKILL, &compiled::AGENT_SKILL_HOSTS],
            (Some(Kind::AgentSpec), _) if agent_spec::has_alineo_key(&spot.keys_of(ROOT)) => {
                vec![&compiled::ALINEO_SPEC]
            }
            (Some(Kind::AgentSpec), _) => vec![&compiled::AGENT_SPEC, &compiled::ALINEO_SPEC],
            (Some(kind), _) => vec![kind.schema_at(options.path.as_deref().unwrap_or_default())],
        };
        let mut roots: Vec<(&[&str], &Schema)> = roots.into_iter().map(|root| (&[][..], root)).collect();
        let servers = compiled::MCP_CONFIG.property("mcpServers").unwrap_or(&compiled::MCP_CONFIG);
        match kind {
            Some(Kind::ClaudeMarketplace) => roots.push((&["plugins", ITEM], &compiled::CLAUDE_PLUGIN)),
            Some(Kind::ClaudePlugin) => {
                roots.extend([(&["hooks"][..], hook_events::events_schema()), (&["mcpServers"], servers)])
            }
            Some(Kind::AgentSkill | Kind::Subagent | Kind::SlashCommand) => {
                roots.push((&["hooks"], hook_events::events_schema()))
            }
            Some(Kind::McpConfig) if spot.path().first() != Some(&"mcpServers") => roots.push((&[], servers)),
            _ => {}
        }
        Self { kind, roots, rasa, file: options.path.as_deref().unwrap_or_default() }
    }

    pub fn terms_for(&self, spot: &Spot) -> Vec<Term> {
        let mut terms = Vec::new();
        if let Some(owner) = spot.owner() {
            let present = spot.keys_of(owner);
            self.keys(spot, &spot.outline.path(owner), &present, &mut terms);
            terms.retain(|term| match spot.cursor.part {
                Part::Table => matches!(term.shape, Shape::Object(_)),
                _ => !present.contains(&term.label.as_str()),
            });
        }
        if matches!(spot.cursor.part, Part::Value | Part::NewItem) {
            self.values(spot, &mut terms);
        }
        terms
    }

    /// The name under the cursor or else the key, also from its value.
    pub fn term_at(&self, spot: &Spot) -> Option<Term> {
        let is_written = |term: &Term| {
            !term.detail.is_empty() && spot.text[term.span.clone()].trim_matches('"') == term.label
        };
        let path = spot.path();
        let by_schema = || {
            let (key, owner) = path.strip_suffix(&[ITEM]).unwrap_or(&path).split_last()?;
            let declared = self.declared(spot, owner);
            Some(self.describe(declared.iter().find(|one| one.property.name == *key)?, &declared, spot))
        };
        self.terms_for(spot)
            .into_iter()
            .find(is_written)
            .or_else(by_schema)
            .filter(|term| !term.span.is_empty())
    }

    fn keys(&self, spot: &Spot, path: &[&str], present: &[&str], terms: &mut Vec<Term>) {
        let declared = self.declared(spot, path);
        let is_chosen_between = |one: &&Declared| one.owner.exactly_one & one.bit != 0;
        let has_chosen =
            declared.iter().filter(is_chosen_between).any(|one| present.contains(&one.property.name));
        for one in &declared {
            let key = one.property.name;
            let is_ruled_out = has_chosen && is_chosen_between(&one) || !self.suits(key, spot, path, present);
            if !is_ruled_out && terms.iter().all(|term| term.label != key) {
                terms.push(self.describe(one, &declared, spot));
            }
        }
        terms.sort_by_cached_key(|term| !self.is_required(&term.label, &declared));

        let key = |label: String| Term::new(label, CompletionKind::Key, "", spot.cursor.span.clone());
        let keys = self.objects_at(spot, path).into_iter().find_map(|object| object.keys);
        if let Some(Shape::Choice(choices)) = keys.map(|keys| &keys.shape) {
            terms.extend(choices.iter().map(|&choice| key(choice.into())));
        }
        if self.kind.is_none() && self.rasa.is_none() && path == ["rules"] {
            terms.extend(crate::check::reference::rules().into_iter().map(|rule| Term {
                detail: rule.summary,
                documentation: rule.details,
                shape: &Shape::Choice(&[]),
                ..key(rule.code)
            }));
        }
        self.rasa.iter().for_each(|rasa| rasa.keys(spot, path, terms));
    }

    fn values(&self, spot: &Spot, terms: &mut Vec<Term>) {
        let path = spot.path();
        let says_something = |schema: &&Schema| !matches!(schema.shape, Shape::Any);
        let by_root = self.schemas_at(&path).into_iter().find(|schemas| schemas.iter().any(says_something));
        for shape in by_root.unwrap_or_default().into_iter().flat_map(branches) {
            let choices = match shape {
                Shape::Choice(choices) => choices,
                Shape::Boolean => &["true", "false"][..],
                _ => continue,
            };
            let value = |&choice: &&str| {
                Term::new(choice.into(), CompletionKind::Value, "", spot.cursor.span.clone())
            };
            for choice in choices {
                if terms.iter().all(|term| term.label != *choice) {
                    terms.push(Term { shape, ..value(choice) });
                }
            }
        }
        self.rasa.iter().for_each(|rasa| rasa.values(spot, &path, terms));
        terms.extend(super::tools::terms(self.kind, self.file, spot));
    }

    /// By each schema in turn.
    fn schemas_at(&self, path: &[&str]) -> Vec<Vec<&'static Schema>> {
        self.roots.iter().filter_map(|(start, root)| Some(follow(root, path.strip_prefix(*start)?))).collect()
    }

    /// Of a union, only the branch that the object at the cursor names, if it names one.
    fn objects_at(&self, spot: &Spot, path: &[&str]) -> Vec<&'static ObjectShape> {
        let mut shapes = Vec::new();
        for schema in self.schemas_at(path).concat() {
            let union = if let Shape::Either(each) = schema.shape {
                each.last().copied().unwrap_or(schema)
            } else {
                schema
            };
            let named = match &union.shape {
                Shape::Tagged(union) => spot.sibling(union.tag).and_then(|name| union.branch(Some(name))),
                _ => None,
            };
            shapes.extend(branches(named.unwrap_or(schema)));
        }
        shapes
            .into_iter()
            .filter_map(|shape| if let Shape::Object(object) = shape { Some(object) } else { None })
            .collect()
    }

    fn declared(&self, spot: &Spot, path: &[&str]) -> Vec<Declared> {
        let mut declared = Vec::new();
        for owner in self.objects_at(spot, path) {
            declared.extend(owner.among(u64::MAX).map(|(bit, property)| Declared { property, owner, bit }));
        }
        declared
    }

    /// Rasa's loader wants more than its published schema. A later dialect binds only its own specs.
    fn is_required(&self, key: &str, declared: &[Declared]) -> bool {
        let schemas = if self.rasa.is_some() { usize::MAX } else { 1 };
        let mut same = declared.iter().filter(|one| one.property.name == key).take(schemas);
        same.any(|one| one.owner.required & one.bit != 0)
    }

    /// Whether the dialect or the release takes a key that some schema has.
    fn suits(&self, key: &str, spot: &Spot, path: &[&str], present: &[&str]) -> bool {
        match &self.rasa {
            Some(rasa) => rasa.suits(key, spot.syntax, path, present),
            None => self.kind != Some(Kind::AgentSpec) || !path.is_empty() || agent_spec::suits(key, present),
        }
    }

    fn describe(&self, Declared { property, .. }: &Declared, declared: &[Declared], spot: &Spot) -> Term {
        let mut documentation = schemas::documentation(property);
        if let Some(hosts) =
            agent_skill::hosts_of(property.name).filter(|_| self.kind == Some(Kind::AgentSkill))
        {
            documentation += &format!("\n\nIt is not in the standard, and is read by {}.", hosts.titles());
        }
        Term {
            label: property.name.into(),
            kind: CompletionKind::Key,
            detail: schemas::detail(property, self.is_required(property.name, declared)),
            documentation,
            span: spot.cursor.span.clone(),
            shape: branches(property.schema)[0],
        }
    }
}

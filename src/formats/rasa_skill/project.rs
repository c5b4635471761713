//! What the files of one Rasa project declare.
//!
//! ```text
//! agent.yml  integrations.yml  memory.yml  responses.yml
//! skills/ID/skill.md  skills/ID/memory.yml  skills/ID/responses.yml
//! ```

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::ops::Deref;

use bumpalo::Bump;

use super::identity::as_flag;
use crate::base::diagnostics::Findings;
use crate::base::map::Map;
use crate::base::paths::{file_name, parent};
use crate::base::text::dictionary::Dictionary;
use crate::base::text::spelling::{self, Guess};
use crate::formats::{Context, Kind, skill_file};
use crate::syntax::document::{Node, Value};
use crate::syntax::yaml::{Reader, Version};

pub const ROOT_FILES: [&str; 4] = ["agent.yml", "integrations.yml", "memory.yml", "responses.yml"];
pub const SKILL_FILES: [&str; 3] = ["skill.md", "memory.yml", "responses.yml"];

/// The root of the project that a file would belong to, and the skill, if it is in one.
pub fn locate(path: &str) -> Option<(&str, Option<&str>)> {
    let (name, folder) = (file_name(path), parent(path));
    if SKILL_FILES.contains(&name) && file_name(parent(folder)) == "skills" {
        // Rasa passes by the folders that start with an underscore.
        Some((parent(parent(folder)), Some(file_name(folder))))
            .filter(|_| !file_name(folder).starts_with('_'))
    } else {
        ROOT_FILES.contains(&name).then_some((folder, None))
    }
}

#[derive(Default)]
pub enum Declared<T> {
    #[default]
    Absent,
    /// No name can be called unknown. If the file has a report of its own, that says why.
    Unreadable {
        is_reported: bool,
    },
    Known(T),
}

/// Names of one sort, each with what is known of it.
#[derive(Default)]
pub struct Names<T = ()> {
    facts: Map<T>,
    /// Made for the first name that is not found, and shared by all the files of the project.
    dictionary: OnceCell<Dictionary>,
}

impl<T> Names<T> {
    pub fn extend(&mut self, names: impl IntoIterator<Item = (String, T)>) {
        names.into_iter().for_each(|(name, facts)| self.facts.insert(&name, facts));
        self.dictionary.take();
    }

    pub fn nearest(&self, written: &str) -> Option<&str> {
        let dictionary = self.dictionary.get_or_init(|| Dictionary::new(self.keys()));
        dictionary.guess(written).map(|guess| guess.word)
    }
}

impl<T> Deref for Names<T> {
    type Target = Map<T>;

    fn deref(&self) -> &Self::Target {
        &self.facts
    }
}

impl<'a, T> IntoIterator for &'a Names<T> {
    type Item = (&'a str, &'a T);
    type IntoIter = Box<dyn Iterator<Item = Self::Item> + 'a>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.facts.iter())
    }
}

/// Whether each field is public.
pub type Memory = Names<bool>;

#[derive(Default)]
pub struct RasaProject {
    pub skills: Names<SkillFacts>,
    pub memory: Declared<Memory>,
    /// Whether each has anything to say. Response names are shared by the whole project.
    pub responses: Declared<Names<bool>>,
    pub preconditions: Declared<Names>,
    pub servers: Declared<Names>,
    said: RefCell<BTreeSet<String>>,
}

#[derive(Default)]
pub struct SkillFacts {
    pub is_hidden: bool,
    pub is_engine_managed: bool,
    pub precondition: Option<String>,
    pub blocks: BTreeSet<String>,
    pub memory: Declared<Memory>,
}

impl RasaProject {
    /// Takes in a file of the project, or `None` for one that is there and cannot be read. A skill's
    /// `skill.md` must come before its other files.
    pub fn learn(&mut self, path: &str, text: Option<&str>, is_reported: bool) {
        let Some((_, id)) = locate(path) else { return };
        match (id, file_name(path)) {
            (Some(id), "skill.md") => {
                self.skills.extend([(id.into(), SkillFacts::of(text.unwrap_or_default()))])
            }
            (Some(id), "memory.yml") => {
                if let Some(skill) = self.skills.facts.get_mut(id) {
                    skill.memory.learn(text, is_reported, |root, fields| {
                        let sections = root
                            .get("schema")
                            .into_iter()
                            .flat_map(|schema| ["private", "public"].map(|section| (schema, section)));
                        sections.for_each(|(schema, section)| {
                            fields.extend(keys(schema.get(section)).map(|name| (name, section == "public")))
                        });
                    });
                }
            }
            (None, "memory.yml") => self.memory.learn(text, is_reported, |root, fields| {
                fields.extend(keys(Some(root)).map(|name| (name, true)))
            }),
            (_, "responses.yml") => {
                self.responses.learn(text, is_reported, |root, responses| {
                    let speaks = |variant: Node| {
                        !variant.is_object()
                            || variant.str("text").is_some_and(|text| !text.trim().is_empty())
                            || variant.children().any(|member| {
                                !matches!(member.key(), Some("text" | "condition" | "metadata"))
                            })
                    };
                    responses.extend(root.each("responses").filter_map(|response| {
                        Some((response.key()?.into(), response.children().any(speaks)))
                    }));
                })
            }
            (None, "agent.yml") => self.preconditions.learn(text, is_reported, |root, names| {
                names.extend(keys(bindings(root)).map(|name| (name, ())))
            }),
            (None, _) => self.servers.learn(text, is_reported, |root, names| {
                names.extend(
                    root.each("mcp_servers")
                        .filter_map(|server| server.key().or_else(|| server.str("name")))
                        .map(|name| (name.into(), ())),
                );
            }),
            _ => {}
        }
    }

    /// For what is said once for the whole project.
    pub fn is_first_time(&self, topic: String) -> bool {
        self.said.borrow_mut().insert(topic)
    }
}

/// The only key of a file, if it is a slip for the one that all its names should be under.
pub fn misspelt_section(root: Node<'_>) -> Option<(Node<'_>, Guess<'static>)> {
    let only = root.children().next().filter(|only| root.children().count() == 1 && !only.has("type"))?;
    let key = only.key()?;
    Some((only, spelling::guess(key, ["responses", "schema"]).filter(|guess| guess.word != key)?))
}

/// The preconditions in `agent.yml`.
pub fn bindings(agent: Node<'_>) -> Option<Node<'_>> {
    agent.get("orchestrator")?.get("preconditions")
}

fn keys(mapping: Option<Node<'_>>) -> impl Iterator<Item = String> {
    mapping.into_iter().flat_map(Node::children).filter_map(Node::key).map(str::to_owned)
}

impl<T: Default> Declared<T> {
    fn learn(&mut self, text: Option<&str>, is_reported: bool, collect: impl FnOnce(Node, &mut T)) {
        let arena = Bump::new();
        let text = text.map(|text| text.trim_start_matches(crate::base::text::BOM));
        let mut reader = Reader::new(text.unwrap_or_default(), &arena, Version::V1_1);
        reader.read(0..0, 0..text.map_or(0, str::len), None, &mut Findings::unheard());
        let yaml = reader.finish();
        *self = match (
            std::mem::take(self),
            yaml.document
                .root()
                .filter(|root| text.is_some() && root.is_object() && misspelt_section(*root).is_none()),
        ) {
            (unreadable @ Self::Unreadable { .. }, _) => unreadable,
            (_, None) => Self::Unreadable { is_reported },
            (known, Some(root)) => {
                let mut names = if let Self::Known(names) = known { names } else { T::default() };
                collect(root, &mut names);
                Self::Known(names)
            }
        };
    }
}

impl<T> Declared<T> {
    pub fn known(&self) -> Option<&T> {
        if let Self::Known(names) = self { Some(names) } else { None }
    }
}

impl SkillFacts {
    fn of(source: &str) -> Self {
        let arena = Bump::new();
        let mut reader = Reader::new(source, &arena, Version::V1_1);
        let unheard = &mut Findings::unheard();
        let parts = skill_file::read(source, Kind::RasaSkill, &mut reader, Context::ALONE, unheard);
        let body = super::body::read(source, parts.body, &mut reader, unheard);
        let yaml = reader.finish();
        let Some(frontmatter) = yaml.document.root() else { return Self::default() };
        let flag =
            |key| frontmatter.get("routing").and_then(|routing| as_flag(routing.get(key)?)) == Some(true);
        Self {
            is_hidden: frontmatter.get("hidden").map(Node::value) == Some(Value::Boolean(true)),
            is_engine_managed: flag("engine_managed") || flag("is_default"),
            precondition: frontmatter.str("precondition").map(|name| name.trim().into()),
            blocks: body.blocks.iter().filter_map(|block| block.id).map(str::to_owned).collect(),
            memory: Declared::Absent,
        }
    }
}

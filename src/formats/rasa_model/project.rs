//! What the files of one project declare.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

use super::{Facts, NameKind, Summary, Use, bundled};
use crate::base::index::with_prefix;
use crate::base::text::dictionary::Dictionary;

#[derive(Default)]
pub struct RasaProject {
    /// Whether Rasa takes the folder for a project. A file that is absent then declares nothing.
    pub is_whole: bool,
    pub has_domain: bool,
    /// Whether `tools/` has Python in it.
    pub has_shared_tools: bool,
    pub has_broken_skill: bool,
    pub skills: Names<SkillFacts>,
    /// Rasa's own, by their `default_` ids. What later releases put in them is not known.
    pub bundled: BTreeMap<String, SkillFacts>,
    pub memory: Declared,
    /// Their names are shared by the whole project.
    pub responses: Declared,
    pub preconditions: Declared,
    pub servers: Declared,
    pub model_groups: Declared,
    /// The skills that need each name, under [`key`]. A file at the root counts as the skill "". Under a field
    /// with no namespace are those that declare it.
    users: BTreeMap<String, Vec<String>>,
    said: RefCell<BTreeSet<String>>,
}

#[derive(Clone, Default)]
pub struct SkillFacts {
    /// A fault may hide some of the rest.
    pub is_broken: bool,
    pub is_hidden: bool,
    pub is_disabled: bool,
    pub is_engine_managed: bool,
    pub has_prose: bool,
    pub has_python: bool,
    pub precondition: Option<String>,
    pub blocks: BTreeSet<String>,
    pub collected: BTreeMap<String, Collected>,
    pub tools: BTreeMap<String, Tool>,
    pub memory: Declared,
}

/// How the steps of a skill collect a field.
#[derive(Clone, Default)]
pub struct Collected {
    /// By the last of them, which alone counts.
    pub is_described: bool,
    /// One of them does not ask if the field has a value.
    pub may_skip: bool,
}

/// What a skill says of a tool that it imports or constrains.
#[derive(Clone, Default)]
pub struct Tool {
    pub is_imported: bool,
    pub is_mcp: bool,
    pub needs_confirmation: bool,
}

/// The names of one kind, and how far the files that would declare them are known.
#[derive(Clone, Default)]
pub struct Declared {
    names: Names<Facts>,
    pub state: State,
    /// Whether this run tells what is wrong with those files.
    pub is_reported: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum State {
    #[default]
    Absent,
    /// No name can be called unknown.
    Unreadable,
    Known,
}

#[derive(Clone, Default)]
pub struct Names<T> {
    facts: BTreeMap<String, T>,
    /// Made for the first name that is not found, and shared by all the files of the project.
    dictionary: OnceCell<Dictionary>,
}

impl RasaProject {
    /// Takes in a file of the skill `id`, or of the root. `kinds` are those that a YAML file declares, and a skill.md
    /// has none. That must come before the other files of its folder. Of two responses with one name, the later counts.
    pub fn learn(&mut self, id: Option<&str>, kinds: &[NameKind], summary: &Summary, is_reported: bool) {
        if let ([], Some(id)) = (kinds, id) {
            self.has_broken_skill |= summary.skill.is_broken;
            *self.add_skill(id) = summary.skill.clone();
        }
        for &kind in kinds {
            let Some(declared) = self.table(kind, id).filter(|own| own.state != State::Unreadable) else {
                continue;
            };
            let is_read = !summary.gaps.contains(&kind);
            declared.state = if is_read { State::Known } else { State::Unreadable };
            declared.is_reported = is_reported;
        }
        let user = id.unwrap_or_default();
        for mention in &summary.mentions {
            let (kind, name) = (mention.kind, &mention.name);
            match (mention.facts.as_deref(), self.table(kind, id)) {
                // A fault that is reported where a name is declared is not reported again where it is used.
                (Some(facts), Some(own)) if facts.is_stray && (!is_reported || own.contains_key(name)) => {}
                (Some(facts), Some(own)) => {
                    let mut facts = facts.clone();
                    facts.is_blank &= kind == NameKind::Field || !is_reported;
                    facts.is_private &= own.get(name).is_none_or(|earlier| earlier.is_private);
                    own.names.facts.insert(name.clone(), facts);
                    if kind == NameKind::Field && id.is_some() {
                        self.add_user(kind, "", name, user);
                    }
                }
                (None, _) if mention.usage == Use::Unchecked => {}
                (None, _) if kind == NameKind::Field && mention.owner.is_empty() => {
                    [user, "project"].iter().for_each(|owner| self.add_user(kind, owner, name, user));
                }
                (None, _) => self.add_user(kind, &mention.owner, name, user),
                _ => {}
            }
        }
    }

    /// Until its skill.md is learnt, anything may be true of it.
    pub fn add_skill(&mut self, id: &str) -> &mut SkillFacts {
        self.skills
            .facts
            .entry(id.into())
            .or_insert_with(|| SkillFacts { is_broken: true, ..Default::default() })
    }

    /// Adds the skills of Rasa's that the project does not replace.
    pub fn add_bundled(&mut self) {
        for (id, (_, fields, response)) in bundled::ids("default_").zip(bundled::SKILLS) {
            if self.skill(&id).is_some() {
                continue;
            }
            self.add_user(NameKind::Response, "", response, &id);
            let memory = &mut self.bundled.entry(id).or_default().memory;
            memory.state = State::Known;
            for (name, type_name) in fields.split(' ').filter_map(|field| field.split_once(':')) {
                memory
                    .names
                    .facts
                    .insert(name.into(), Facts { type_name: type_name.into(), ..Facts::default() });
            }
        }
    }

    /// One that replaces a skill of Rasa's answers to its id in every release, so that it can be moved in steps.
    pub fn skill(&self, id: &str) -> Option<&SkillFacts> {
        self.skills.get(id).or_else(|| self.skills.get(&bundled::other_id(id)?))
    }

    /// How many skills it has under the ids of Rasa's own. From 3.23 it needs them all.
    pub fn built_ins(&self) -> usize {
        with_prefix(&self.skills, "builtin_".into()).count()
    }

    /// The fields in a namespace.
    pub fn fields(&self, owner: &str) -> Option<&Declared> {
        match owner {
            "project" => Some(&self.memory),
            id => Some(&self.skill(id).or(self.bundled.get(id))?.memory),
        }
    }

    /// The namespace of a field that a skill names without one.
    pub fn owner_of<'a>(&self, name: &str, skill: &'a str) -> Option<&'a str> {
        [skill, "project"]
            .into_iter()
            .find(|owner| self.fields(owner).is_some_and(|all| all.contains_key(name)))
    }

    pub fn users(&self, kind: NameKind, owner: &str, name: &str) -> &[String] {
        self.users.get(&key(kind, owner, name)).map_or(&[], Vec::as_slice)
    }

    /// The skills that have a field of this name.
    pub fn declarers(&self, name: &str) -> &[String] {
        self.users(NameKind::Field, "", name)
    }

    pub fn used(&self, kind: NameKind, owner: &str) -> impl Iterator<Item = &str> {
        with_prefix(&self.users, key(kind, owner, "")).map(|(name, _)| name)
    }

    /// A skill has its own Python, and the shared tools that it imports or constrains.
    pub fn may_define(&self, id: &str, skill: &SkillFacts, tool: &str) -> bool {
        self.skills.get(id).is_some_and(|own| own.has_python)
            || self.has_shared_tools && skill.tools.contains_key(tool)
    }

    /// For what is said once for the whole project.
    pub fn is_first_time(&self, topic: &str) -> bool {
        self.said.borrow_mut().insert(topic.into())
    }

    fn add_user(&mut self, kind: NameKind, owner: &str, name: &str, user: &str) {
        let users = self.users.entry(key(kind, owner, name)).or_default();
        if users.last().is_none_or(|last| last != user) {
            users.push(user.into());
        }
    }

    fn table(&mut self, kind: NameKind, skill: Option<&str>) -> Option<&mut Declared> {
        Some(match (kind, skill) {
            (NameKind::Skill, _) => return None,
            (NameKind::Field, Some(id)) => &mut self.skills.facts.get_mut(id)?.memory,
            (NameKind::Field, None) => &mut self.memory,
            (NameKind::Response, _) => &mut self.responses,
            (NameKind::Precondition, _) => &mut self.preconditions,
            (NameKind::Server, _) => &mut self.servers,
            (NameKind::ModelGroup, _) => &mut self.model_groups,
        })
    }
}

fn key(kind: NameKind, owner: &str, name: &str) -> String {
    [kind.noun(), owner, name].join("\0")
}

impl SkillFacts {
    /// Whether the model can start it.
    pub fn is_offered(&self) -> bool {
        !(self.is_broken || self.is_hidden || self.is_disabled || self.is_engine_managed)
    }
}

impl<T> Names<T> {
    pub fn nearest(&self, written: &str) -> Option<&str> {
        let dictionary = self.dictionary.get_or_init(|| Dictionary::new(self.keys().map(String::as_str)));
        dictionary.guess(written).map(|guess| guess.word)
    }
}

impl<T> Deref for Names<T> {
    type Target = BTreeMap<String, T>;

    fn deref(&self) -> &Self::Target {
        &self.facts
    }
}

impl Deref for Declared {
    type Target = Names<Facts>;

    fn deref(&self) -> &Self::Target {
        &self.names
    }
}

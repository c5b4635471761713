//! What a command changes among the skills from git.

use std::collections::{BTreeMap, BTreeSet};

use super::Wishes;
use crate::base::text::phrase::quote;
use crate::base::text::spelling;
use crate::formats::capability_lock::SkillPin;
use crate::formats::git_skill::{WantedSkill, identity};
use crate::resolve::Upgrade;
use crate::syntax::document::Node;

pub type SkillPins = BTreeMap<String, SkillPin>;

fn is_met(wanted: &WantedSkill, pin: &SkillPin) -> bool {
    let WantedSkill { git, path, reference } = wanted.tidy();
    (&git, &path, &reference) == (&pin.git, &pin.path, &pin.reference)
}

pub struct SkillsUpdate {
    written: BTreeMap<String, WantedSkill>,
    wanted: BTreeMap<String, WantedSkill>,
    pins: SkillPins,
    upgraded: BTreeSet<String>,
}

/// No skill has a slash in its name, and each capability has one in its id.
pub fn is_a_skill(name: &str) -> bool {
    !name.contains('/')
}

pub fn written_in(requirements: Node) -> BTreeMap<String, WantedSkill> {
    let read = |entry: Node| Some((entry.key()?.into(), WantedSkill::of(entry)?));
    requirements.each("skills").filter_map(read).collect()
}

impl SkillsUpdate {
    pub fn new(
        written: BTreeMap<String, WantedSkill>,
        pins: SkillPins,
        wishes: &Wishes,
    ) -> Result<Self, String> {
        let known = |name: &String| {
            let guess = spelling::guess(name, written.keys().map(String::as_str));
            let hint = guess.map(|guess| format!(" Did you mean {}?", guess.word)).unwrap_or_default();
            let unknown = || format!("There is no skill {} in capabilities.json.{hint}", quote(name));
            written.contains_key(name).then(|| name.clone()).ok_or_else(unknown)
        };
        let skills_among = |names: &[String]| -> Result<BTreeSet<String>, String> {
            names.iter().filter(|name| is_a_skill(name)).map(known).collect()
        };
        let removed = skills_among(wishes.remove.as_deref().unwrap_or_default())?;
        let upgraded = match &wishes.upgrade {
            Some(Upgrade::All(true)) => written.keys().cloned().collect(),
            Some(Upgrade::Only(names)) => skills_among(names)?,
            _ => BTreeSet::new(),
        };
        let mut wanted = written.clone();
        wanted.retain(|name, _| !removed.contains(name));
        for (name, skill) in &wishes.skills {
            let old = wanted.get(name).map(|old| (identity(&old.tidy().git), old.reference.is_some()));
            // To add the rest of a repository is not to give up a ref.
            if old.as_ref().is_none_or(|(_, has_a_ref)| !has_a_ref || skill.reference.is_some()) {
                wanted.insert(name.clone(), skill.clone());
            }
            if let Some((old, _)) = old.filter(|(old, _)| *old != identity(&skill.git)) {
                let hint = format!("hint: To replace it, first run \"capsift remove {name}\".");
                return Err(format!("This project already has a skill {name}, from {old}.\n{hint}"));
            }
        }
        Ok(Self { written, wanted, pins, upgraded })
    }

    /// Those whose pins stand, and those that need a new one.
    pub fn request(&self) -> (Vec<&str>, BTreeMap<&str, WantedSkill>) {
        let is_due = |name: &str| self.upgraded.contains(name) || self.standing_pin(name).is_none();
        let (due, standing): (Vec<&str>, Vec<&str>) =
            self.wanted.keys().map(String::as_str).partition(|name| is_due(name));
        (standing, due.into_iter().map(|name| (name, self.wanted[name].tidy())).collect())
    }

    fn standing_pin(&self, name: &str) -> Option<&SkillPin> {
        self.pins.get(name).filter(|pin| self.wanted.get(name).is_some_and(|wanted| is_met(wanted, pin)))
    }

    /// All that the new lock has.
    pub fn pins_with(&self, new: &SkillPins) -> SkillPins {
        let pin =
            |name: &String| Some((name.clone(), new.get(name).or_else(|| self.standing_pin(name))?.clone()));
        self.wanted.keys().filter_map(pin).collect()
    }

    /// The new `skills` of capabilities.json, if that changes. A skill that has moved in its repository is followed.
    pub fn edited(&self, new: &SkillPins) -> Option<BTreeMap<String, WantedSkill>> {
        let mut wanted = self.wanted.clone();
        for (name, skill) in &mut wanted {
            if let Some(pin) = new.get(name).filter(|pin| !is_met(skill, pin)) {
                skill.path = pin.path.clone();
            }
        }
        (wanted != self.written).then_some(wanted)
    }

    /// Where the old lock differs from what capabilities.json asks for, a sentence each.
    pub fn faults(&self) -> Vec<String> {
        let names: BTreeSet<&String> = self.wanted.keys().chain(self.pins.keys()).collect();
        let fault = |name: &String| match (self.wanted.contains_key(name), self.pins.contains_key(name)) {
            (true, false) => format!("It lacks the skill {name}."),
            (false, _) => format!("It has the skill {name}, which capabilities.json does not."),
            _ => format!(
                "It has the skill {name} from another repository, path or ref than capabilities.json."
            ),
        };
        names.into_iter().filter(|name| self.standing_pin(name).is_none()).map(fault).collect()
    }
}

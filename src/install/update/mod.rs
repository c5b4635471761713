//! What a command changes in capabilities.json and in the lock, and whether it may.

mod skills;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
pub use skills::SkillPins;
use skills::{SkillsUpdate, is_a_skill};

use super::Stop;
use super::faults::{Pins, lock_faults};
use crate::base::Misuse;
use crate::formats::capability_lock::Lock;
use crate::formats::git_skill::WantedSkill;
use crate::hosts::SkillHost;
use crate::resolve::{Policy, Upgrade};
use crate::skills::policy::refuse_skill;
use crate::syntax::document::Node;
use crate::syntax::json;

#[derive(Deserialize, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct Wishes {
    /// Each is `ID` or `ID@RANGE`.
    pub add: Option<Vec<String>>,
    /// The skills from git to add.
    pub skills: BTreeMap<String, WantedSkill>,
    /// The ids of capabilities, and the names of skills.
    pub remove: Option<Vec<String>>,
    /// To save as `skillsFor`.
    pub hosts: Option<Vec<SkillHost>>,
    pub upgrade: Option<Upgrade>,
    pub frozen: bool,
    /// To save with `add`.
    pub registry: Option<String>,
}

pub struct LockUpdate {
    requirements: String,
    lock: Option<String>,
    pins: Pins,
    wishes: Wishes,
    skills: SkillsUpdate,
    /// In the order in which they are saved.
    dependencies: Vec<(String, String)>,
    /// The ids whose ranges follow from the versions that are chosen.
    open: Vec<String>,
}

/// What a host must find out before the update can be settled.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct UpdateRequest {
    /// The ranges to resolve.
    pub dependencies: BTreeMap<String, String>,
    /// The ids that may leave their locked versions.
    pub upgrade: Upgrade,
    /// The skills whose pins stand.
    pub locked_skills: Vec<String>,
    /// Those to pin anew.
    pub due_skills: BTreeMap<String, WantedSkill>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Settled {
    pub dependencies: BTreeMap<String, String>,
    pub versions: Vec<VersionChange>,
    /// The new text of the lock, if that changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lock: Option<String>,
    pub lock_changed: bool,
    /// Where the old lock differs from the new one, a sentence each.
    pub faults: Vec<String>,
    /// The new text of capabilities.json, if it was edited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requirements: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<Stop>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct VersionChange {
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
}

impl LockUpdate {
    /// Both texts have been checked.
    pub fn new(requirements: &str, lock: Option<&str>, wishes: Wishes) -> Result<Self, Misuse> {
        let Wishes { add, skills, remove, hosts, upgrade, frozen, .. } = &wishes;
        let is_editing = add.is_some() || remove.is_some() || hosts.is_some() || !skills.is_empty();
        if *frozen && (is_editing || !matches!(upgrade, None | Some(Upgrade::All(false)))) {
            return Err(Misuse("A frozen install cannot change what is locked.".into()));
        }
        let ranges = |root: Node| {
            root.each_text("dependencies")
                .filter_map(|(node, range)| Some((node.key()?.into(), range.into())))
                .collect()
        };
        let read = |root: Node| (ranges(root), skills::written_in(root));
        let (dependencies, written) = json::peek(requirements.as_bytes(), read).unwrap_or_default();
        let old = lock.map(lock_of).unwrap_or_default();
        let mut update = Self {
            requirements: requirements.into(),
            lock: lock.map(String::from),
            pins: old.capabilities,
            skills: SkillsUpdate::new(written, old.skills, &wishes).map_err(Misuse)?,
            wishes,
            dependencies,
            open: Vec::new(),
        };
        update.edit().map_err(Misuse)?;
        Ok(update)
    }

    fn edit(&mut self) -> Result<(), String> {
        let place_in = |list: &[(String, String)], id: &str| list.iter().position(|(own, _)| own == id);
        for id in self.wishes.remove.iter().flatten().filter(|id| !is_a_skill(id)) {
            let at = place_in(&self.dependencies, id);
            self.dependencies
                .remove(at.ok_or(format!("{id} is not among the dependencies in capabilities.json."))?);
        }
        let mut given = BTreeMap::new();
        for wish in self.wishes.add.iter().flatten() {
            let parts = wish.split_once('@').filter(|(id, range)| !id.is_empty() && !range.is_empty());
            let (id, range) = parts.map_or((&**wish, None), |(id, range)| (id, Some(range)));
            if given.insert(id, range).is_some_and(|other| other != range) {
                return Err(format!("{id} is given twice."));
            }
            let old = place_in(&self.dependencies, id).map(|at| self.dependencies.remove(at).1);
            let range = range.map(String::from).or(old).filter(|range| range != "latest");
            self.open.extend(range.is_none().then(|| id.into()));
            self.dependencies.push((id.into(), range.unwrap_or("*".into())));
            // In order, so that two branches seldom add at the same place.
            self.dependencies.sort();
        }
        let is_unknown =
            |id: &&String| !self.pins.contains_key(*id) && place_in(&self.dependencies, id).is_none();
        self.named_upgrades()
            .find(is_unknown)
            .map_or(Ok(()), |id| Err(format!("Nothing here depends on {id}.")))
    }

    fn named_upgrades(&self) -> impl Iterator<Item = &String> {
        let names = if let Some(Upgrade::Only(names)) = &self.wishes.upgrade { &names[..] } else { &[] };
        names.iter().filter(|name| !is_a_skill(name))
    }

    pub fn request(&self) -> UpdateRequest {
        let reopened = self.open.iter().filter(|id| self.pins.contains_key(*id));
        let upgrade = match self.wishes.upgrade {
            Some(Upgrade::All(true)) if !self.dependencies.is_empty() => Upgrade::All(true),
            _ => Upgrade::Only(self.named_upgrades().chain(reopened).cloned().collect()),
        };
        let (locked, due) = self.skills.request();
        UpdateRequest {
            dependencies: self.dependencies.iter().cloned().collect(),
            upgrade,
            locked_skills: locked.into_iter().map(String::from).collect(),
            due_skills: due.into_iter().map(|(name, skill)| (name.into(), skill)).collect(),
        }
    }

    /// `resolved` is the lock of the capabilities, or why no versions fit. `new` has the skills that were pinned anew.
    /// Without it, the skills stay as the lock has them.
    pub fn settle(&self, resolved: Result<&str, &str>, new: Option<&SkillPins>) -> Settled {
        let Lock { capabilities, skills, .. } = resolved.map(lock_of).unwrap_or_default();
        let lock = Lock::new(capabilities, new.map_or(skills, |new| self.skills.pins_with(new)));
        let chosen = &lock.capabilities;
        let mut dependencies = self.dependencies.clone();
        for (id, range) in dependencies.iter_mut().filter(|(id, _)| self.open.contains(id)) {
            *range = chosen.get(id).map_or("*".into(), |pin| format!("^{}", pin.version));
        }
        let change = |id: &String| {
            let [from, to] = [&self.pins, chosen].map(|pins| pins.get(id).map(|pin| pin.version.clone()));
            (from != to && resolved.is_ok()).then(|| VersionChange { id: id.clone(), from, to })
        };
        // Layout does not count, so a lock that git gave other line endings stays as it is.
        let meaning = |lock: Option<&str>| json::peek(lock?.as_bytes(), json::canonical)?;
        let end = if self.lock.as_ref().is_some_and(|old| old.contains("\r\n")) { "\r\n" } else { "\n" };
        let text = lock.to_text().replace('\n', end);
        let mut faults =
            resolved.map_or_else(|cause| vec![self.why_unfit(cause)], |_| lock_faults(&self.pins, chosen));
        faults.extend(new.map(|_| self.skills.faults()).unwrap_or_default());
        let is_same =
            || self.lock.as_ref() == Some(&text) || meaning(self.lock.as_deref()) == meaning(Some(&text));
        let lock_changed = !faults.is_empty() || !is_same();
        let policy = policy_of(&self.requirements);
        let refusal = lock.skills.iter().find_map(|(name, pin)| refuse_skill(&policy, name, pin));
        let not_frozen = (self.wishes.frozen && lock_changed).then(|| self.not_frozen(&faults));
        Settled {
            versions: self
                .pins
                .keys()
                .chain(chosen.keys())
                .collect::<BTreeSet<_>>()
                .into_iter()
                .filter_map(change)
                .collect(),
            requirements: self.edited_text(&dependencies, new.unwrap_or(&SkillPins::new())),
            dependencies: dependencies.into_iter().collect(),
            stop: not_frozen.or(refusal.map(|explanation| Stop { reason: "refused", explanation })),
            lock: lock_changed.then_some(text),
            lock_changed,
            faults,
        }
    }

    fn why_unfit(&self, cause: &str) -> String {
        let ids = self.dependencies.iter().map(|(id, _)| id.as_str());
        let lacking: Vec<&str> = ids.filter(|id| !self.pins.contains_key(*id)).collect();
        if lacking.is_empty() {
            let cause = cause.split("\nhint:").next().unwrap_or_default();
            // Only the locked manifests were there to choose from.
            let cause = cause.replace("the registry has", "the lock has");
            format!("Its versions do not fit capabilities.json, or each other: {cause}")
        } else {
            format!("It lacks {}.", lacking.join(", "))
        }
    }

    fn not_frozen(&self, faults: &[String]) -> Stop {
        let cause = match self.lock {
            Some(_) => "capabilities.lock.json would have to change, and --frozen never writes it.",
            None => "There is no capabilities.lock.json, and --frozen never writes it.",
        };
        let faults = faults.iter().map(String::as_str).filter(|_| self.lock.is_some());
        let hint = "hint: Run \"capsift install\", and commit the lock.";
        let lines: Vec<&str> = [cause].into_iter().chain(faults).chain([hint]).collect();
        Stop { reason: "frozen", explanation: lines.join("\n") }
    }

    fn edited_text(&self, dependencies: &[(String, String)], new: &SkillPins) -> Option<String> {
        let Wishes { add, remove, registry, hosts, .. } = &self.wishes;
        let mut text = self.requirements.clone();
        if add.is_some() || remove.iter().flatten().any(|id| !is_a_skill(id)) {
            text = json::with_member(&text, "dependencies", &InOrder(dependencies))?;
        }
        if let Some(registry) = registry.as_ref().filter(|_| add.is_some()) {
            text = json::with_member(&text, "registry", registry)?;
        }
        if let Some(hosts) = hosts {
            text = json::with_member(&text, "skillsFor", hosts)?;
        }
        if let Some(skills) = self.skills.edited(new) {
            text = json::with_member(&text, "skills", &skills)?;
        }
        (text != self.requirements).then_some(text)
    }
}

struct InOrder<'a>(&'a [(String, String)]);

impl Serialize for InOrder<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(id, range)| (id, range)))
    }
}

fn lock_of(text: &str) -> Lock {
    json::peek(text.as_bytes(), Lock::of).unwrap_or_default()
}

/// Of a capabilities.json that has been checked.
pub fn policy_of(requirements: &str) -> Policy {
    let written = json::peek(requirements.as_bytes(), |root| root.get("policy").map(json::written)).flatten();
    written.and_then(|policy| serde_json::from_str(&policy).ok()).unwrap_or_default()
}

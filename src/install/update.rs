//! What a command changes in capabilities.json and in the lock, and whether it may.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Stop;
use super::faults::{Pins, lock_faults};
use crate::base::Misuse;
use crate::formats::capability_lock::Lock;
use crate::resolve::Upgrade;
use crate::syntax::document::Node;
use crate::syntax::json;

#[derive(Deserialize, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct Wishes {
    /// Each is `ID` or `ID@RANGE`.
    pub add: Option<Vec<String>>,
    pub remove: Option<Vec<String>>,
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
    /// In the order in which they are saved.
    dependencies: Vec<(String, String)>,
    /// The ids whose ranges follow from the versions that are chosen.
    open: Vec<String>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Settled {
    pub dependencies: BTreeMap<String, String>,
    pub versions: Vec<VersionChange>,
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
        let Wishes { add, remove, upgrade, frozen, .. } = &wishes;
        if *frozen
            && (add.is_some() || remove.is_some() || !matches!(upgrade, None | Some(Upgrade::All(false))))
        {
            return Err(Misuse("A frozen install cannot change what is locked.".into()));
        }
        let ranges = |root: Node| {
            root.each_text("dependencies")
                .filter_map(|(node, range)| Some((node.key()?.into(), range.into())))
                .collect()
        };
        let mut update = Self {
            requirements: requirements.into(),
            lock: lock.map(String::from),
            pins: lock.map(pins_of).unwrap_or_default(),
            wishes,
            dependencies: json::peek(requirements.as_bytes(), ranges).unwrap_or_default(),
            open: Vec::new(),
        };
        update.edit().map_err(Misuse)?;
        Ok(update)
    }

    fn edit(&mut self) -> Result<(), String> {
        let place_in = |list: &[(String, String)], id: &str| list.iter().position(|(own, _)| own == id);
        for id in self.wishes.remove.iter().flatten() {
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
            .iter()
            .find(is_unknown)
            .map_or(Ok(()), |id| Err(format!("Nothing here depends on {id}.")))
    }

    fn named_upgrades(&self) -> &[String] {
        if let Some(Upgrade::Only(ids)) = &self.wishes.upgrade { ids } else { &[] }
    }

    /// The ranges to resolve, and the ids that may leave their locked versions.
    pub fn request(&self) -> (BTreeMap<String, String>, Upgrade) {
        let reopened = self.open.iter().filter(|id| self.pins.contains_key(*id));
        let upgrade = match self.wishes.upgrade {
            Some(Upgrade::All(true)) => Upgrade::All(true),
            _ => Upgrade::Only(self.named_upgrades().iter().chain(reopened).cloned().collect()),
        };
        (self.dependencies.iter().cloned().collect(), upgrade)
    }

    /// `resolved` is the new lock, or why no versions fit.
    pub fn settle(&self, resolved: Result<&str, &str>) -> Settled {
        let chosen = resolved.map(pins_of).unwrap_or_default();
        let mut dependencies = self.dependencies.clone();
        for (id, range) in dependencies.iter_mut().filter(|(id, _)| self.open.contains(id)) {
            *range = chosen.get(id).map_or("*".into(), |pin| format!("^{}", pin.version));
        }
        let change = |id: &String| {
            let [from, to] = [&self.pins, &chosen].map(|pins| pins.get(id).map(|pin| pin.version.clone()));
            (from != to && resolved.is_ok()).then(|| VersionChange { id: id.clone(), from, to })
        };
        // Layout does not count, so a lock that git gave other line endings stays as it is.
        let meaning = |lock: Option<&str>| json::peek(lock?.as_bytes(), json::canonical)?;
        let lock_changed = resolved.is_err() || meaning(self.lock.as_deref()) != meaning(resolved.ok());
        let faults =
            resolved.map_or_else(|cause| vec![self.why_unfit(cause)], |_| lock_faults(&self.pins, &chosen));
        Settled {
            versions: self
                .pins
                .keys()
                .chain(chosen.keys())
                .collect::<BTreeSet<_>>()
                .into_iter()
                .filter_map(change)
                .collect(),
            requirements: self.edited_text(&dependencies),
            dependencies: dependencies.into_iter().collect(),
            stop: (self.wishes.frozen && lock_changed).then(|| self.not_frozen(&faults)),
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

    fn edited_text(&self, dependencies: &[(String, String)]) -> Option<String> {
        let Wishes { add, remove, registry, .. } = &self.wishes;
        add.as_ref().or(remove.as_ref())?;
        let text = json::with_member(&self.requirements, "dependencies", &InOrder(dependencies))?;
        match registry.as_ref().filter(|_| add.is_some()) {
            Some(registry) => json::with_member(&text, "registry", registry),
            None => Some(text),
        }
    }
}

struct InOrder<'a>(&'a [(String, String)]);

impl Serialize for InOrder<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(id, range)| (id, range)))
    }
}

fn pins_of(lock: &str) -> Pins {
    json::peek(lock.as_bytes(), Lock::of).map(|lock| lock.capabilities).unwrap_or_default()
}

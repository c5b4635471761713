//! Compares a lock of hub skills with the indexes of its hubs.

use bumpalo::Bump;
use serde::Serialize;

use crate::base::codes;
use crate::base::diagnostics::{Finding, SourcedDiagnostic};
use crate::base::index::Index;
use crate::base::range::ordered_version;
use crate::formats::Kind;
use crate::merge::{is_same_commit, lock_kind};
use crate::syntax::document::Node;
use crate::syntax::json;

/// What agentctl records for a skill whose index gives no version.
const DEFAULT_VERSION: &str = "0.1.0";

#[derive(Serialize, Default, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Outdated {
    /// False if the lock or an index cannot be read.
    pub ok: bool,
    /// Those that are not current, or were not checked, sorted by key.
    pub skills: Vec<OutdatedSkill>,
    /// How many are as their hub has them.
    pub current: usize,
    /// How many are at their hub's version and another commit. Hubs re-pin every skill at each commit.
    pub repinned: usize,
    /// The aliases that were given an index, and that no skill of the lock has.
    pub unused_hubs: Vec<String>,
    /// Each is about `lock`, or `hub:` and an alias.
    pub diagnostics: Vec<SourcedDiagnostic>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct OutdatedSkill {
    pub key: String,
    /// The lock's alias for the hub.
    pub hub: String,
    pub status: SkillStatus,
    pub locked: String,
    /// The hub's version, if it has the skill.
    pub available: Option<String>,
    #[serde(skip)]
    slug: String,
    #[serde(skip)]
    commit: String,
}

/// `different` is a version that is lower than the locked one, or has no order with it.
#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum SkillStatus {
    Newer,
    Different,
    Gone,
    NotChecked,
}

impl Outdated {
    /// Every skill starts as not checked.
    pub fn of_lock(lock: &[u8]) -> Self {
        let mut outdated = Self { ok: true, ..Self::default() };
        outdated.read("lock", lock, &mut |outdated, root| {
            if lock_kind(root)? != Kind::SkillsLock {
                let finding = codes::OTHER_FORMAT
                    .at(root, "This lock names no hubs, so it has no index to be compared with");
                return Err(finding.help("Give a skills.lock.json."));
            }
            outdated.skills = root.each("skills").map(OutdatedSkill::of).collect();
            outdated.skills.sort_by(|a, b| a.key.cmp(&b.key));
            Ok(())
        });
        outdated
    }

    pub fn compare(&mut self, alias: &str, index: &[u8]) {
        if self.skills.iter().all(|skill| skill.hub != alias) {
            self.unused_hubs.push(alias.into());
        }
        self.read(&format!("hub:{alias}"), index, &mut |outdated, root| {
            let is_early_layout = root.str("type") == Some("skills") && root.has("entries");
            let list = root
                .get(if is_early_layout { "entries" } else { "skills" })
                .filter(|list| list.is_list() && list.children().all(Node::is_object));
            let list =
                list.ok_or_else(|| codes::OTHER_FORMAT.at(root, "This is not a hub's index of skills"))?;
            let offers: Vec<Node> = list.children().collect();
            // A lock's slug is whatever the user typed, which may be the name.
            let [slugs, names] = ["slug", "name"]
                .map(|key| Index::new(offers.iter().map(|offer| offer.str(key).unwrap_or_default())));
            for mut skill in std::mem::take(&mut outdated.skills) {
                let slug = skill.slug.as_str();
                let offer = slugs.find(&slug).or_else(|| names.find(&slug)).map(|at| offers[at]);
                match skill.hub == alias && skill.is_current(offer) {
                    true if offer.is_some_and(|offer| skill.is_pinned_as(offer)) => outdated.current += 1,
                    true => outdated.repinned += 1,
                    false => outdated.skills.push(skill),
                }
            }
            Ok(())
        });
    }

    fn read(
        &mut self,
        name: &str,
        text: &[u8],
        take: &mut dyn FnMut(&mut Self, Node) -> Result<(), Finding>,
    ) {
        let arena = Bump::new();
        let errors = match json::read_whole(text, &arena, &[]) {
            Ok(json) => json.locate(take(self, json.root()).err()),
            Err(errors) => errors,
        };
        self.ok &= errors.is_empty();
        self.diagnostics.extend(SourcedDiagnostic::all(name, errors));
    }
}

impl OutdatedSkill {
    fn of(entry: Node) -> Self {
        let key = entry.key().unwrap_or_default();
        let (hub, slug) = key.split_once(':').unwrap_or(("", key));
        let field = |name: &str, otherwise: &str| entry.str(name).unwrap_or(otherwise).to_owned();
        Self {
            key: key.into(),
            hub: field("hub_id", hub),
            status: SkillStatus::NotChecked,
            locked: field("version", ""),
            available: None,
            slug: field("slug", slug),
            commit: field("commit", ""),
        }
    }

    /// Whether the hub offers the locked version. If not, this records what it does offer.
    fn is_current(&mut self, offer: Option<Node>) -> bool {
        let offered = offer.map(|offer| offer.str("version").unwrap_or(DEFAULT_VERSION));
        self.available = offered.map(str::to_owned);
        self.status = match (offered.map(ordered_version), ordered_version(&self.locked)) {
            (None, _) => SkillStatus::Gone,
            _ if offered == Some(&self.locked) => return true,
            (Some(Some(offered)), Some(locked)) if offered == locked => return true,
            (Some(Some(offered)), Some(locked)) if offered > locked => SkillStatus::Newer,
            _ => SkillStatus::Different,
        };
        false
    }

    fn is_pinned_as(&self, offer: Node) -> bool {
        is_same_commit(
            &self.commit,
            offer.str("commit_hash").or_else(|| offer.str("commit")).unwrap_or_default(),
        )
    }
}

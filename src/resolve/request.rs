use std::collections::BTreeMap;

use nodejs_semver::Version;
use serde::{Deserialize, Serialize};

use crate::base::text::phrase::{any_of, quote};
use crate::base::{Misuse, range};
use crate::formats::capability::PLATFORMS;
use crate::formats::capability::permissions::{expected_scope, is_scope};
use crate::formats::capability_lock::Permission;
use crate::schema::patterns::Pattern;

pub(super) const ID: &Pattern = Pattern::named("^[a-z0-9][a-z0-9-]{0,38}/[a-z0-9][a-z0-9-]{0,62}$");
const PERMISSIONS: [&str; 8] =
    ["fs:read", "fs:write", "net:connect", "process:spawn", "env:read", "gpu", "secrets", "host:grant"];

#[derive(Deserialize, Debug, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Request {
    /// An npm range for each id.
    pub dependencies: BTreeMap<String, String>,
    #[serde(default)]
    pub host: Host,
    #[serde(default)]
    pub policy: Policy,
    /// The text of capabilities.lock.json.
    #[serde(default)]
    pub lock: Option<String>,
    /// The ids whose locked versions no longer count, or true for all.
    #[serde(default)]
    pub upgrade: Option<Upgrade>,
    #[serde(default)]
    pub max_steps: Option<u64>,
}

#[derive(Serialize, Deserialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(untagged, expecting = "upgrade must be true, or a list of ids")]
pub enum Upgrade {
    All(bool),
    Only(Vec<String>),
}

/// A field that is left out constrains nothing.
#[derive(Deserialize, Debug, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct Host {
    pub platform: Option<String>,
    pub agent: Option<Agent>,
    /// The version of each runtime that is installed.
    pub runtimes: Option<BTreeMap<String, String>>,
    pub tier: Option<String>,
    pub entitlements: Option<Vec<String>>,
}

#[derive(Deserialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Agent {
    pub id: String,
    pub version: String,
}

#[derive(Deserialize, Debug, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Policy {
    pub deny_permissions: Vec<Permission>,
    /// True by default.
    pub allow_experimental: Option<bool>,
    /// The only repositories that skills may come from.
    pub allow_sources: Option<Vec<String>>,
}

impl Policy {
    /// One with no scope may be any, so it falls under the denial of each.
    pub fn denies(&self, asked: &Permission) -> bool {
        self.deny_permissions.iter().any(|denial| denial.covers(asked) || asked.covers(denial))
    }
}

impl Request {
    /// A slip here would constrain nothing, or everything, without a word.
    pub fn verify(&self) -> Result<(), Misuse> {
        for (id, wanted) in &self.dependencies {
            (ID.check)(id).map_err(|flaw| Misuse(format!("{} is not {}: {flaw}", quote(id), ID.name)))?;
            if range::first_bad_word(wanted).is_some() {
                return Err(Misuse(format!("{}, for {id}, is not a version range", quote(wanted))));
            }
        }
        let one_of = |what: &str, value: &String, choices: &[&str]| match choices.contains(&value.as_str()) {
            true => Ok(()),
            false => Err(Misuse(format!(
                "{} is not a {what}. Use {}",
                quote(value),
                any_of(choices.iter().copied())
            ))),
        };
        self.host
            .platform
            .iter()
            .filter(|platform| *platform != "any")
            .try_for_each(|platform| one_of("platform", platform, &PLATFORMS))?;
        self.host.tier.iter().try_for_each(|tier| one_of("tier", tier, &["free", "pro"]))?;
        for Permission { id, scope } in &self.policy.deny_permissions {
            one_of("permission", id, &PERMISSIONS)?;
            if let Some(scope) = scope.as_ref().filter(|scope| !is_scope(id, scope)) {
                let expected = expected_scope(id);
                return Err(Misuse(format!(
                    "{} is not a scope of {id}, which takes {expected}",
                    quote(scope)
                )));
            }
        }
        let mut versions = self
            .host
            .runtimes
            .iter()
            .flat_map(BTreeMap::values)
            .chain(self.host.agent.iter().map(|agent| &agent.version));
        match versions.find(|version| Version::parse(range::padded(version)).is_err()) {
            Some(version) => Err(Misuse(format!("{}, in the host, is not a version", quote(version)))),
            None => Ok(()),
        }
    }

    pub(super) fn names_for_upgrade(&self, id: &str) -> bool {
        matches!(&self.upgrade, Some(Upgrade::Only(ids)) if ids.iter().any(|named| named == id))
    }

    pub(super) fn upgrades(&self, id: &str) -> bool {
        matches!(self.upgrade, Some(Upgrade::All(true))) || self.names_for_upgrade(id)
    }
}

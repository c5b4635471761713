use serde::{Deserialize, Serialize};

use super::{GitSource, folder_in_repository};
use crate::syntax::document::Node;

/// An entry of `skills` in capabilities.json. The lock's entry repeats it, in its tidy form.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct WantedSkill {
    pub git: String,
    pub path: String,
    #[serde(rename = "ref", default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
}

impl WantedSkill {
    pub fn of(entry: Node) -> Option<Self> {
        let [git, path, reference] = ["git", "path", "ref"].map(|key| entry.str(key).map(String::from));
        Some(Self { git: git?, path: path?, reference })
    }

    /// The same, whichever way it was typed.
    pub fn tidy(&self) -> Self {
        Self {
            git: GitSource::parse(&self.git, None).map_or(self.git.clone(), |source| source.git),
            path: folder_in_repository(&self.path).unwrap_or_default(),
            reference: self.reference.clone(),
        }
    }
}

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::base::Misuse;
use crate::base::diagnostics::{Level, Severities};
use crate::check::reference;
use crate::formats::Kind;
use crate::formats::rasa_model::RasaVersion;
use crate::hosts::SkillHost;

#[derive(Deserialize, Clone, Debug, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    /// The path or URL of the file. It helps to tell the kind, and some rules read it. It is never opened.
    pub path: Option<String>,
    /// The format to check against, where it should not be told from the file.
    pub kind: Option<Kind>,
    /// Gives exactly the verdict of the JSON Schema, whatever `strict` and `rules` say.
    pub schema_only: bool,
    /// Turns warnings into errors.
    pub strict: bool,
    /// A severity, or "off", for each rule code.
    pub rules: BTreeMap<String, Level>,
    /// The release to hold Rasa skills to. Without it, the published shape and all later ones pass.
    pub rasa_version: Option<RasaVersion>,
    /// The hosts to hold skills to. Without any, a skill is held to the host whose folder or plugin it lies in, or else
    /// to the standard.
    pub hosts: Vec<SkillHost>,
    /// Keys of your own, which are then not reported as unknown where a format ignores them.
    pub allow_keys: Vec<String>,
    /// Counts the fixes that are only suggestions as safe, so that fixing applies them too.
    pub unsafe_fixes: bool,
}

impl Options {
    pub(crate) fn of(kind: Kind) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }

    /// Refuses a code that no rule has, which would otherwise leave its rule on without a word.
    pub fn verify(&self) -> Result<(), Misuse> {
        self.rules
            .keys()
            .find(|code| !reference::is_code(code))
            .map_or(Ok(()), |code| Err(Misuse(reference::unknown_code(code))))
    }

    pub(crate) fn severities(&self) -> Severities<'_> {
        if self.schema_only {
            Severities::DEFAULT
        } else {
            Severities { strict: self.strict, trusts_fixes: self.unsafe_fixes, rules: &self.rules }
        }
    }
}

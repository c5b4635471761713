//! The releases of Rasa.

use serde::{Deserialize, Serialize};

/// A release of Rasa to hold skills to.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub enum RasaVersion {
    #[serde(rename = "3.20")]
    V3_20,
    #[serde(rename = "3.21")]
    V3_21,
    #[serde(rename = "3.22")]
    V3_22,
    #[serde(rename = "3.23")]
    V3_23,
}

use RasaVersion::{V3_20, V3_21, V3_22, V3_23};

impl RasaVersion {
    /// The latest stable release, which completion follows where none is set.
    pub(crate) const CURRENT: Self = V3_21;

    pub fn name(self) -> &'static str {
        match self {
            V3_20 => "Rasa 3.20",
            V3_21 => "Rasa 3.21",
            V3_22 => "Rasa 3.22",
            V3_23 => "Rasa 3.23",
        }
    }
}

//! Bounds on what one input may cost. Past each comes a diagnostic that names it.

pub const MAX_DOCUMENT_BYTES: usize = 32 * 1024 * 1024;
/// Of the YAML or the TOML in one document. Their parsers take ten times as long over a byte as that of JSON.
pub const MAX_SETTINGS_BYTES: usize = 4 * 1024 * 1024;
/// Of one JSON document. A lock or a manifest of 32 MiB has about a million.
pub const MAX_VALUES: usize = 4_000_000;
pub const MAX_NESTING: usize = 128;
pub const MAX_DIAGNOSTICS: usize = 1000;
/// Findings are counted this far. With so many errors of format, the rest of a document is not checked.
pub const MAX_COUNTED: usize = 250_000;
/// How much the aliases of one YAML file may copy.
pub const MAX_ALIASED_VALUES: usize = 100_000;
pub const MAX_ALIASED_BYTES: usize = MAX_DOCUMENT_BYTES;
/// Each diagnostic repeats the keys above it, so long ones would multiply.
pub const MAX_POINTER_BYTES: usize = 2048;
pub const MAX_SPECS: usize = 1000;
/// A few seconds of a hopeless search.
pub const DEFAULT_MAX_STEPS: u64 = 50_000;
/// How many files of one skill or capability get the safety pass.
pub const MAX_BUNDLE_FILES: usize = 10_000;
/// How many versions of a folder are searched for a locked skill.
pub const MAX_SEARCHED_VERSIONS: usize = 10_000;
/// Of one install, and of one of its files that is no resource.
pub const MAX_INSTALLED_FILES: usize = 100_000;
pub const MAX_INSTALLED_BYTES: usize = 256 * 1024 * 1024;

//! Validates, resolves, merges and sifts the files that describe what an AI agent may load.
//!
//! Text and bytes come in and data goes out: the engine has no files, no clock and no network.
//! `docs/architecture.md` is the map.

pub mod assist;
mod check;
mod codes;
mod config;
mod diagnostics;
mod document;
mod fix;
mod formats;
mod graph;
mod index;
mod json;
pub mod limits;
mod merge;
mod options;
mod outdated;
mod paths;
mod project;
mod range;
mod render;
mod resolve;
mod rules;
mod schema;
mod sift;
mod source;
mod spec_graph;
mod text;
mod validate;
mod verify;
#[cfg(target_family = "wasm")]
pub mod wasm;
mod yaml;

pub use check::bundle;
pub use config::{Config, ConfigResult, read_config, read_guest_config};
pub use diagnostics::{
    Category, Diagnostic, Fix, Level, Position, Range, Related, Report, Severity, TextEdit,
};
pub use fix::{FixResult, fix};
pub use formats::Kind;
pub use formats::rasa_skill::RasaVersion;
pub use merge::{
    LOCK_FILE_NAMES, Markers, MergeOptions, MergeOutcome, have_same_sides, markers_in, merge_conflicted_lock,
    merge_locks,
};
pub use options::{Misuse, Options};
pub use outdated::Outdated;
pub use project::{FileReport, Need, Origin, Project, ProjectReport, Question};
pub use render::{RenderOptions, render};
pub use resolve::{Prefetch, Registry, Request, Resolution, holds_manifests, resolve};
pub use rules::{Example, RuleInfo, explain, rules};
pub use sift::{
    Catalog, CatalogBuilder, CatalogOptions, FilterOptions, PlanOptions, filter_sift, plan_install,
};
pub use spec_graph::SpecGraph;
pub use validate::{check_json, validate, validate_value};
pub use verify::{Digest, Download, DownloadVerdict, FolderEntry, rewrite_files, verify, verify_locked};

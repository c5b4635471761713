//! Validates, resolves, merges and sifts the files that describe what an AI agent may load.
//!
//! Text and bytes come in and data goes out: the engine has no files, no clock and no network.
//! `docs/architecture.md` is the map.

pub mod agent;
pub mod assist;
mod base;
mod check;
mod formats;
#[cfg(feature = "tools")]
pub mod guard;
mod hosts;
mod install;
mod locks;
mod merge;
mod rank;
mod resolve;
mod schema;
mod sift;
pub mod skills;
mod syntax;
#[cfg(all(target_family = "wasm", not(feature = "tools")))]
pub mod wasm;
#[cfg(all(target_family = "wasm", feature = "tools"))]
#[path = "wasm/tools.rs"]
pub mod wasm;

pub use base::diagnostics::{Category, Diagnostic, Fix, Level, Position, Range, Related, Severity, TextEdit};
pub use base::secrets::{mask_setting, without_credentials};
pub use base::{Digest, Misuse, limits};
pub use check::baseline::Baseline;
pub use check::config::{Config, ConfigResult, read_config, read_guest_config};
pub use check::document::{check_json, validate, validate_value};
pub use check::fix::{FixResult, fix};
pub use check::parse::{Content, parse};
pub use check::project::{FileReport, Need, Project, ProjectReport, Question};
pub use check::reference::{Example, FormatInfo, HostInfo, RuleInfo, explain, formats, hosts, rules};
pub use check::render::{RenderOptions, render};
pub use check::unloaded::Unloaded;
pub use check::uses::{Tokens, Use, tokens_of, unread_programs, uses_of};
pub use check::verify::{Download, DownloadVerdict, FolderEntry, rewrite_files, verify, verify_locked};
pub use check::{Options, Report, bundle, publish};
pub use formats::capability_lock::SkillPin;
pub use formats::detect::unnamed::possible_kinds;
pub use formats::git_skill::GitSource;
pub use formats::rasa_model::RasaVersion;
pub use formats::{Kind, Origin};
pub use hosts::search::{Machine, SearchedFolder, SkillScope};
pub use hosts::{Depth, SkillHost, all_skill_folders, hosts_present, skill_folders};
pub use install::{
    Action, Change, InstallSettings, Installation, LockOrigin, LockUpdate, Places, Plan, Purpose, SkillPins,
    State, Wishes, policy_of,
};
pub use locks::list::{ListedSkill, Listing, SkillFile, SkillState};
pub use locks::merge::{merge_conflicted_lock, merge_locks};
pub use locks::verify::{LockedSkill, is_copy_of, verify_skills};
pub use locks::{lock_file_names, outdated::Outdated};
pub use merge::{Markers, MergeOptions, MergeOutcome, have_same_sides, markers_in};
pub use resolve::spec_graph::SpecGraph;
pub use resolve::{
    Prefetch, Registry, Request, Resolution, holds_manifests, is_capability_id, manifest_spans, resolve,
    why_without_id,
};
pub use sift::{
    Catalog, CatalogBuilder, CatalogOptions, DEFAULT_BUDGET, Delivery, FilterOptions, PlanOptions, SiftHost,
    filter_sift, plan_install,
};

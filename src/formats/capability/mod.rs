//! Arcotheon's `capability.json`: all that its definition says and its schema cannot enforce.

pub mod codes;
mod files;
mod folder;
mod identity;
mod license;
pub(crate) mod permissions;
mod platforms;
mod ranges;
mod resources;
mod tool_schema;
mod tools;

pub use files::UNLISTED;
pub use folder::referenced_paths;
pub use platforms::NAMES as PLATFORMS;

use super::{Context, Surroundings};
use crate::diagnostics::Findings;
use crate::document::Node;
use crate::schema::{Checker, compiled};

pub fn check(manifest: Node, context: Context, out: &mut Findings) {
    Checker::new(out).check(manifest, &compiled::CAPABILITY);
    identity::check(manifest, out);
    license::check(manifest, out);
    ranges::check(manifest, out);
    permissions::check(manifest, out);
    tools::check(manifest, out);
    platforms::check(manifest, out);
    resources::check(manifest, out);
    files::check(manifest, out);
    if let Surroundings::Folder(sort_of) = context.surroundings {
        folder::check(manifest, sort_of, out);
    }
}

/// Skills work in any agent. The rest needs one that loads capabilities.
pub fn has_more_than_skills(manifest: Node) -> bool {
    ["tools", "workflows", "knowledge", "resources", "adapters"]
        .iter()
        .any(|key| manifest.each(key).next().is_some())
}

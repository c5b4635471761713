//! Arcotheon's `capability.json`: all that its definition says and its schema cannot enforce.

pub mod codes;
mod files;
mod folder;
mod identity;
mod license;
mod model;
pub(crate) mod permissions;
mod platforms;
mod ranges;
mod resources;
mod tool_schema;
mod tools;

pub use files::UNLISTED;
pub use folder::referenced_paths;
pub use model::{Manifest, Resource, Tool, sha256};
pub use platforms::NAMES as PLATFORMS;
pub use ranges::check_range;

use super::{Context, Surroundings};
use crate::base::diagnostics::Findings;
use crate::formats::signs::{mostly_fits, wholly_fits};
use crate::formats::{Evidence, Format, Signs, Syntax};
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;

pub const FILE_NAME: &str = "capability.json";

pub static FORMAT: Format = Format {
    name: "capability",
    title: "Capability manifest",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        addresses: &["arcotheon/schema/capability-1.json"],
        keys: |root, _| {
            let has_our_words = || {
                root.has("publisher")
                    && root.has("summary")
                    && root.has("id")
                    && mostly_fits(root, FORMAT.schema)
            };
            if root.has("adcap") {
                Some(Evidence::Coined)
            } else {
                has_our_words().then_some(Evidence::Common)
            }
        },
        broken: |text, _, _| Evidence::Coined.if_all_in(text, &["\"adcap\""]),
        file_names: &[FILE_NAME],
        could_be: |root| {
            let required = ["id", "version", "name", "summary", "license", "publisher"];
            required.iter().filter(|key| root.has(key)).count() >= 4 || wholly_fits(root, FORMAT.schema)
        },
    },
    schema: &compiled::CAPABILITY,
    check,
    rules: codes::ALL,
    smallest: (
        "capability.json",
        r#"{
  "adcap": "1.0",
  "id": "acme/pdf-tools",
  "version": "1.0.0",
  "name": "PDF tools",
  "summary": "Reads PDF files.",
  "license": "MIT",
  "publisher": { "id": "acme" }
}
"#,
    ),
};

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
    if let Surroundings::Folder(file_kind) = context.surroundings {
        folder::check(manifest, file_kind, out);
    }
}

//! A schema into a validator of the `jsonschema` crate.
//!
//! In wasm, the crate compiles a draft's own schema anew for each validator, which takes far longer than the rest. So
//! it is given a reference in draft 4, whose schema is the smallest, to the real schema.

use jsonschema::{Draft, Registry, ValidationError};
use serde_json::{Value, json};

use super::instance::Instances;
use super::patterns;

/// The parts that this puts before an error's path in the schema.
pub const SCHEMA_PREFIX: usize = 1;
const ADDRESS: &str = "json-schema:///tool";

pub type Validator = jsonschema::Validator<Instances>;

/// The schema must be valid by its draft.
pub fn build(
    schema: &Value,
    draft: Draft,
    asserts_formats: bool,
) -> Result<Validator, ValidationError<'static>> {
    let registry = Registry::new().add(ADDRESS, draft.create_resource_ref(schema))?.draft(draft).prepare()?;
    jsonschema::options_for::<Instances>()
        .with_draft(Draft::Draft4)
        .should_validate_formats(asserts_formats)
        .with_keyword("pattern", patterns::keyword)
        .with_registry(&registry)
        .build(&json!({ "$ref": ADDRESS }))
}

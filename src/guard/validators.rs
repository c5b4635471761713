//! Schemas into validators of the `jsonschema` crate, several at a time.
//!
//! In wasm, the crate compiles a draft's own schema anew for each validator, which takes far longer than the rest. So
//! it is given one object in draft 4, whose schema is the smallest, with a property that refers to each real schema.

use std::rc::Rc;

use jsonschema::{Draft, Registry, ValidationError};
use serde_json::{Map, Value, json};

use super::instance::{Instance, Instances};
use super::patterns;
use crate::syntax::document::Node;

/// The parts that this puts before an error's path in the value, and before its path in the schema.
pub const VALUE_PREFIX: usize = 1;
pub const SCHEMA_PREFIX: usize = 3;

pub struct Validator {
    pub shared: Rc<jsonschema::Validator<Instances>>,
    pub asserts_formats: bool,
    property: String,
}

impl Validator {
    /// What `shared` must be given in the place of `value`.
    pub fn wrap<'a>(&'a self, value: Node<'a>) -> Instance<'a> {
        Instance::Wrapped(&self.property, value)
    }
}

/// The schemas must be valid by their draft. Several can see each other, so each of them must keep to itself.
pub fn build(
    schemas: &[&Value],
    draft: Draft,
    asserts_formats: bool,
) -> Result<Vec<Validator>, ValidationError<'static>> {
    let (mut registry, mut properties) = (Registry::new(), Map::new());
    for (position, schema) in schemas.iter().enumerate() {
        let address = format!("json-schema:///tool-{position}");
        registry = registry.add(&address, draft.create_resource_ref(schema))?;
        properties.insert(position.to_string(), json!({ "$ref": address }));
    }
    let registry = registry.draft(draft).prepare()?;
    let options = jsonschema::options_for::<Instances>()
        .with_draft(Draft::Draft4)
        .should_validate_formats(asserts_formats)
        .with_keyword("pattern", patterns::keyword);
    let shared = Rc::new(options.with_registry(&registry).build(&object("properties", properties.into()))?);
    let one = |position: usize| Validator {
        shared: shared.clone(),
        asserts_formats,
        property: position.to_string(),
    };
    Ok((0..schemas.len()).map(one).collect())
}

/// Whether a schema neither gives an address nor uses one. A property of such a name only makes it slower.
pub fn keeps_to_itself(schema: &Value) -> bool {
    fn is_local(value: &Value, is_root: bool) -> bool {
        match value {
            Value::Array(items) => items.iter().all(|item| is_local(item, false)),
            Value::Object(members) => {
                members.iter().all(|(key, value)| match (key.as_str(), value.as_str()) {
                    ("$id" | "id", Some(_)) => false,
                    ("$schema", Some(_)) => is_root,
                    ("$ref" | "$dynamicRef" | "$recursiveRef", Some(target)) => target.starts_with('#'),
                    _ => is_local(value, false),
                })
            }
            _ => true,
        }
    }
    is_local(schema, true)
}

fn object(key: &str, value: Value) -> Value {
    let mut members = Map::new();
    members.insert(key.into(), value);
    members.into()
}

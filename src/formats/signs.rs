//! What formats look at in an object, to tell whether it is theirs.

use crate::base::text::spelling;
use crate::schema::Schema;
use crate::syntax::document::Node;

/// Whether more than half of the keys are the schema's, or misspellings of them.
pub fn mostly_fits(object: Node, schema: &Schema) -> bool {
    let keys = object.children().count();
    keys == 0 || count_fitting(object, schema) * 2 > keys
}

pub fn wholly_fits(object: Node, schema: &Schema) -> bool {
    count_fitting(object, schema) == object.children().count()
}

fn count_fitting(object: Node, schema: &Schema) -> usize {
    const KEYS_SAMPLED: usize = 64;
    let names = || schema.properties().iter().map(|property| property.name);
    let fits = |key: &&str| names().any(|name| name == *key) || spelling::guess(key, names()).is_some();
    object.children().take(KEYS_SAMPLED).filter_map(Node::key).filter(fits).count()
}

/// Whether an item of the list under `list` has all of `keys`.
pub fn items_have(root: Node, list: &str, keys: &[&str]) -> bool {
    root.each(list).any(|item| keys.iter().all(|key| item.has(key)))
}

pub fn has_any(root: Node, keys: &[&str]) -> bool {
    keys.iter().any(|key| root.has(key))
}

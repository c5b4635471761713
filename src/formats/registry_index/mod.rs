//! The `index.json` of a registry, which lists its ids.

use super::{Evidence, Format, Signs, Syntax};
use crate::schema::{Checker, compiled};

pub static FORMAT: Format = Format {
    name: "registry-index",
    title: "Registry index",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        keys: |root, _| (root.has("registryVersion") && root.has("ids")).then_some(Evidence::Coined),
        broken: |text, _, _| Evidence::Coined.if_all_in(text, &["\"registryVersion\"", "\"ids\""]),
        ..Signs::NONE
    },
    schema: &compiled::REGISTRY_INDEX,
    check: |index, _, out| Checker::new(out).check(index, FORMAT.schema),
    rules: &[],
    smallest: ("index.json", "{\n  \"registryVersion\": 1,\n  \"ids\": []\n}\n"),
};

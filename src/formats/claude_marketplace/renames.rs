//! The former names of a marketplace's plugins.

use std::collections::BTreeSet;

use super::codes;
use crate::base::diagnostics::Findings;
use crate::base::text::phrase::quote;
use crate::syntax::document::Node;

pub fn check(marketplace: Node, out: &mut Findings) {
    if !marketplace.has("renames") || marketplace.has_gaps("plugins", "name") {
        return;
    }
    let present = marketplace.each("plugins").filter_map(|entry| entry.str("name"));
    let known: BTreeSet<&str> = present.chain(marketplace.each("renames").filter_map(Node::key)).collect();
    for (node, name) in marketplace.each_text("renames").filter(|(_, name)| !known.contains(name)) {
        let finding = codes::RENAME.at(node, format!("This marketplace has no plugin {}", quote(name)));
        out.add(finding.help("Give the name of an entry, or null for a plugin that is gone."));
    }
}

//! Gives diagnostics their places in a file of tools, since a guard is handed values and knows only pointers.

use std::collections::BTreeMap;

use bumpalo::Bump;

use super::findings;
use crate::base::diagnostics::{Diagnostic, NodeId};
use crate::base::text::lines::Lines;
use crate::syntax::document::Node;
use crate::syntax::json;

/// In the order of the text. A pointer that leads nowhere gets the nearest place above it.
pub fn locate(text: &str, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    super::steps::allow_for(text.len());
    let arena = Bump::new();
    let (json, None) = json::read(text, &arena, &mut findings()) else { return diagnostics };
    let (spans, lines) = (json.spans(), Lines::new(text));
    let mut children: BTreeMap<NodeId, BTreeMap<String, Node>> = BTreeMap::new();
    for found in &mut diagnostics {
        let mut node = json.root();
        for part in found.pointer.split('/').skip(1) {
            let name = |(position, child): (usize, Node)| match child.key() {
                Some(key) => key.replace('~', "~0").replace('/', "~1"),
                None => position.to_string(),
            };
            let named = || node.children().enumerate().map(|entry| (name(entry), entry.1)).collect();
            let Some(&child) = children.entry(node.id()).or_insert_with(named).get(part) else { break };
            node = child;
        }
        let own = &spans[node.id().index()];
        let opening = own.value().start..own.value().start + 1;
        let span = if node.descendant_count() > 1 { own.key().unwrap_or(opening) } else { own.whole() };
        found.range = Some(lines.range(span));
    }
    diagnostics.sort_by_key(|found| found.range.map(|range| range.start));
    diagnostics
}

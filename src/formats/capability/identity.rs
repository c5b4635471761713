//! What the capability and its parts are called.

use super::codes;
use crate::base::diagnostics::{Edit, Findings, Place};
use crate::base::text::phrase::quote;
use crate::base::text::{is_numeric, span_of};
use crate::formats::common::check_unique;
use crate::syntax::document::Node;

pub fn check(manifest: Node, out: &mut Findings) {
    publisher(manifest, out);
    self_dependency(manifest, out);
    version_label(manifest, out);
    for (list, key, noun) in [
        ("tools", "name", "tool"),
        ("workflows", "id", "workflow"),
        ("knowledge", "id", "knowledge entry"),
        ("resources", "id", "resource"),
        ("adapters", "id", "adapter"),
    ] {
        check_unique(manifest.each(list), key, noun, &codes::DUPLICATE_ID, out);
    }
}

fn publisher(manifest: Node, out: &mut Findings) {
    let Some((id_node, id)) = manifest.text("id") else { return };
    let Some((node, publisher)) = manifest.get("publisher").and_then(|publisher| publisher.text("id")) else {
        return;
    };
    let owner = id.split('/').next().unwrap_or(id);
    if publisher != owner {
        let finding = codes::PUBLISHER_MISMATCH
            .at(
                node,
                format!(
                    "The publisher is {}, but the id of the capability starts with {}",
                    quote(publisher),
                    quote(owner)
                ),
            )
            .related(id_node, "the id is here");
        out.add(finding.replace_with(owner, false));
    }
}

fn self_dependency(manifest: Node, out: &mut Findings) {
    let Some(id) = manifest.str("id") else { return };
    if let Some(dependency) = manifest.get("dependencies").and_then(|dependencies| dependencies.get(id)) {
        let finding =
            codes::SELF_DEPENDENCY.at(Place::key(dependency), format!("{} depends on itself", quote(id)));
        out.add(finding.suggest("Remove the dependency", Edit::Remove(dependency.id())));
    }
}

fn version_label(manifest: Node, out: &mut Findings) {
    let Some((node, version)) = manifest.text("version") else { return };
    let Some((_, label)) = version.split_once('-') else { return };
    if let Some(padded) =
        label.split('.').find(|part| part.len() > 1 && part.starts_with('0') && is_numeric(part))
    {
        let message = format!(
            "Semantic versioning forbids the leading zero in {}, so no range can match this version",
            quote(padded)
        );
        let unpadded = &padded[padded.find(|digit| digit != '0').unwrap_or(padded.len() - 1)..];
        out.add(
            codes::INVALID_VERSION
                .at(Place::within(node, span_of(padded, version)), message)
                .replace_with(unpadded, false),
        );
    }
}

//! What lies outside the archive: resources, who may fetch them, and the addresses of services.

use std::cell::LazyCell;

use super::codes;
use crate::base::diagnostics::{Findings, Place};
use crate::base::index::Index;
use crate::base::secrets::credential_in_url;
use crate::base::text::dictionary::Dictionary;
use crate::base::text::phrase::quote;
use crate::syntax::document::Node;

pub fn check(manifest: Node, out: &mut Findings) {
    references(manifest, out);
    entitlement(manifest, out);
    credentials(manifest, out);
}

fn references(manifest: Node, out: &mut Findings) {
    let of_tools = manifest.each("tools").flat_map(|tool| tool.each_text("resources"));
    let of_others =
        manifest.each("knowledge").chain(manifest.each("adapters")).filter_map(|part| part.text("resource"));
    let mut references = of_tools.chain(of_others).peekable();
    if references.peek().is_none() || manifest.has_gaps("resources", "id") {
        return;
    }
    let ids = Index::new(manifest.each("resources").filter_map(|resource| resource.str("id")));
    let dictionary = LazyCell::new(|| Dictionary::new(ids.keys().iter().copied()));
    for (node, id) in references.filter(|(_, id)| !ids.contains(id)) {
        let guess = if out.is_full() { None } else { dictionary.guess(id) };
        let finding = codes::UNKNOWN_RESOURCE
            .at(node, format!("No resource has the id {}", quote(id)))
            .help("Each resource must be declared under \"resources\".");
        out.add(finding.did_you_perhaps_mean(guess));
    }
}

fn entitlement(manifest: Node, out: &mut Findings) {
    let distribution = manifest.member("distribution");
    let may_have_one = |distribution: Node| {
        distribution.is_rejected()
            || distribution.has("entitlement") && distribution.str("entitlement") != Some("")
    };
    if distribution.is_some_and(may_have_one) {
        return;
    }
    let mut accesses =
        distribution.into_iter().chain(manifest.each("resources")).filter_map(|part| part.text("access"));
    if let Some((node, _)) = accesses.find(|(_, access)| *access == "entitled") {
        let finding = codes::MISSING_ENTITLEMENT
            .at(node, "Access is \"entitled\", but no entitlement is named for a host to check");
        out.add(finding.help("Add \"entitlement\" to \"distribution\", such as \"acme.pro\"."));
    }
}

fn credentials(manifest: Node, out: &mut Findings) {
    let endpoints = manifest.each("adapters").filter_map(|adapter| adapter.text("endpoint"));
    let sources = manifest.each("resources").flat_map(|resource| resource.each_text("sources"));
    let pages = [
        manifest.text("homepage"),
        manifest.text("repository"),
        manifest.get("publisher").and_then(|p| p.text("url")),
    ];
    for (node, url) in endpoints.chain(sources).chain(pages.into_iter().flatten()) {
        if let Some((span, what)) = credential_in_url(url) {
            let finding = codes::CREDENTIAL_IN_URL
                .at(Place::within(node, span), format!("This address holds a {what}, which everyone who gets the manifest can read"))
                .help("Remove it, revoke it if it was ever shared, and ask for a \"secrets\" permission instead.");
            // The definition forbids them outright only in an endpoint.
            out.add(finding.only_warn_if(node.key() != Some("endpoint")));
        }
    }
}

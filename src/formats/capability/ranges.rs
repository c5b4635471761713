//! The version ranges of dependencies, hosts and runtimes.

use super::codes;
use crate::base::diagnostics::Findings;
use crate::base::range;
use crate::base::text::all_bytes;
use crate::base::text::phrase::quote;
use crate::syntax::document::Node;

pub fn check(manifest: Node, out: &mut Findings) {
    let compat = manifest.get("compat").into_iter();
    let hosts = compat.flat_map(|compat| compat.each_text("agents").chain(compat.each_text("runtimes")));
    let interpreters = manifest.each("tools").filter_map(|tool| tool.get("runtime")?.text("version"));
    for (node, text) in manifest.each_text("dependencies").chain(hosts).chain(interpreters) {
        check_range(node, text, out);
    }
}

pub fn check_range(node: Node, text: &str, out: &mut Findings) {
    if range::is_plain(text) {
        return;
    }
    if let Some(word) = range::first_bad_word(text) {
        let cause =
            if word == text { String::new() } else { format!(": {} has no meaning in one", quote(word)) };
        let finding =
            codes::INVALID_RANGE.at(node, format!("{} is not a version range{cause}", quote(text))).help(
                "Write it as npm does: \"^1.2.0\", \">=1.2 <3\", \"1.x || 2.x\", or \"*\" for any version.",
            );
        let mended = in_npm_notation(text);
        out.add(if range::parse(&mended).is_some() { finding.replace_with(&mended, false) } else { finding });
        node.reject();
    } else if !all_bytes(text, |byte| (byte != b'<') & (byte != b' ')) && range::parse(text).is_none() {
        let finding = codes::EMPTY_RANGE.at(node, format!("No version satisfies {}", quote(text)));
        out.add(finding.help("All the parts of a range must hold at once. Put \"||\" between alternatives."));
    }
}

/// Translates the habits of other package managers.
fn in_npm_notation(text: &str) -> String {
    match text.trim() {
        "latest" | "any" => "*".into(),
        text if text.ends_with('+') => format!(">={}", text.trim_end_matches('+')),
        text => text
            .replace(", ", " ")
            .replace(',', " ")
            .replace("==", "")
            .replace("=>", ">=")
            .replace("=<", "<="),
    }
}

//! Sets or removes a member of a document, and leaves the rest of the text as its author wrote it.

use bumpalo::Bump;
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};

use crate::base::diagnostics::Findings;
use crate::base::text::json_string;
use crate::syntax::document::Node;

/// The value gets the indentation and the line endings of its neighbours. `None` unless the text is an object that
/// has a member.
pub fn with_member(text: &str, key: &str, value: &impl Serialize) -> Option<String> {
    let arena = Bump::new();
    let (json, fault) = super::read(text, &arena, &mut Findings::unheard());
    let root = json.document.root().filter(|root| root.is_object() && fault.is_none())?;
    let spans = json.spans();
    let span = |node: Node| &spans[node.id().index()];
    let last = span(root.children().last()?).whole();
    let before = text[..last.start].trim_end_matches([' ', '\t']);
    let (new_line, colon, value) = match ["\r\n", "\n"].into_iter().find(|end| before.ends_with(end)) {
        Some(end) => {
            let indent = &text[before.len()..last.start];
            let new_line = [end, indent].concat();
            let value = indented(value, indent)?.replace('\n', &new_line);
            (new_line, ": ", value)
        }
        None => (String::new(), ":", serde_json::to_string(value).ok()?),
    };
    let mut edited = text.to_owned();
    match root.member(key) {
        Some(old) => edited.replace_range(span(old).value(), &value),
        None => edited.insert_str(last.end, &format!(",{new_line}{}{colon}{value}", json_string(key))),
    }
    Some(edited)
}

/// Removes `key` from the object that the root has as `owner`, with its comma. `None` if it is not there.
pub fn without_member(text: &str, owner: &str, key: &str) -> Option<String> {
    let arena = Bump::new();
    let (json, fault) = super::read(text, &arena, &mut Findings::unheard());
    let owner = json.document.root().filter(|_| fault.is_none())?.get(owner)?;
    let spans = json.spans();
    let members: Vec<_> = owner.children().map(|node| spans[node.id().index()].whole()).collect();
    let at = owner.children().position(|node| node.key() == Some(key))?;
    let braces = spans[owner.id().index()].value();
    let gone = match (at.checked_sub(1), members.get(at + 1)) {
        (_, Some(next)) => members[at].start..next.start,
        (Some(before), None) => members[before].end..members[at].end,
        (None, None) => braces.start + 1..braces.end - 1,
    };
    Some([&text[..gone.start], &text[gone.end..]].concat())
}

fn indented(value: &impl Serialize, indent: &str) -> Option<String> {
    let mut out = Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(indent.as_bytes()));
    value.serialize(&mut out).ok()?;
    String::from_utf8(out.into_inner()).ok()
}

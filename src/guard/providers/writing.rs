//! JSON from pieces of JSON, with keys in their order, since a model fills in arguments in the order that it reads them.

pub use crate::base::text::json_string as string;

/// Keys, each with its value as JSON.
pub type Members = Vec<(String, String)>;

pub fn object(members: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> String {
    let members: Vec<_> =
        members.into_iter().map(|(key, value)| format!("{}:{value}", string(key.as_ref()))).collect();
    format!("{{{}}}", members.join(","))
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(","))
}

/// The parts of a description that are not empty, a line for each.
pub fn lines<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

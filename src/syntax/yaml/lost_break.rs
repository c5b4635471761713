//! A key at the end of another key's value, where a line break was lost. Quotes would make prose of it for good.

/// No English word ends in one of these.
const LONG_KEYS: [&str; 10] = [
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
    "disallowed-tools",
    "argument-hint",
    "user-invocable",
    "disable-model-invocation",
    "when_to_use",
];
const SHORT_KEYS: [&str; 12] = [
    "name", "version", "author", "tags", "model", "tools", "color", "context", "agent", "hooks", "paths",
    "effort",
];

#[derive(Clone, Copy)]
pub enum LostBreak {
    /// The key starts at this offset of the value.
    Likely(usize),
    /// As in "Checks the license: MIT or none".
    Possible,
}

/// `text` is the whole of the YAML, in which a key that has a line of its own has lost no break.
pub fn find(value: &str, text: &str) -> Option<LostBreak> {
    /// The search for a key's own line reads the whole text.
    const MOST_COLONS: usize = 16;
    let is_separator = |&at: &usize| value[at + 1..].chars().next().is_none_or(char::is_whitespace);
    let colons = value.match_indices(':').map(|(at, _)| at).filter(is_separator).take(MOST_COLONS);
    let has_own_line = |key: &str| {
        text.lines().any(|line| line.trim_start().strip_prefix(key).is_some_and(|rest| rest.starts_with(':')))
    };
    let mut found = None;
    for before in colons.map(|colon| &value[..colon]) {
        let is_in_key = |c: char| c.is_ascii_lowercase() || c == '-' || c == '_';
        let word = &before[before.trim_end_matches(is_in_key).len()..];
        let long = LONG_KEYS.iter().copied().filter(|key| word.ends_with(key)).max_by_key(|key| key.len());
        let key = long.unwrap_or(word);
        let (lead, is_known) =
            (&before[..before.len() - key.len()], long.is_some() || SHORT_KEYS.contains(&key));
        let follows_a_sentence = lead.trim_end().ends_with(['.', '!', '?', ')', ']', '"', '\'']);
        let is_glued = !lead.is_empty() && !lead.ends_with(char::is_whitespace);
        // A short word after a full stop is the extension of a file, as in "Node.js: the runtime".
        let is_likely = match is_known {
            true => follows_a_sentence || is_glued && long.is_some(),
            false => follows_a_sentence && is_glued && key.len() > 4,
        };
        match (is_likely, is_known) {
            (false, false) => {}
            _ if lead.is_empty() || has_own_line(key) => {}
            (true, _) => return Some(LostBreak::Likely(lead.len())),
            (false, true) => found = Some(LostBreak::Possible),
        }
    }
    found
}

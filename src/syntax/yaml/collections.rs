//! The shape of a list or a mapping that the parser could not read.

/// `value` without a comment after it, if one pair of brackets holds all of it. `[a] [b]` and
/// `{{name}}` are text.
pub fn enclosed(value: &str) -> Option<&str> {
    if !value.starts_with(['[', '{']) || value.starts_with("{{") {
        return None;
    }
    let (end, _) = marks(value).find(|&(at, depth)| depth == 0 && value[at..].starts_with([']', '}']))?;
    let (brackets, after) = value.split_at(end + 1);
    (after.is_empty() || after.starts_with([' ', '\t']) && after.trim_start().starts_with('#'))
        .then_some(brackets)
}

/// The items of `[a, b]`. The comma in `*.{ts,js}` does not end one.
pub fn flow_items(list: &str) -> Vec<&str> {
    let commas = marks(list).filter(|&(at, depth)| depth == 1 && list[at..].starts_with(','));
    let mut start = 1;
    let ends = commas.map(|(at, _)| at).chain([list.len() - 1]);
    ends.map(|end| list[std::mem::replace(&mut start, end + 1)..end].trim_ascii()).collect()
}

/// The items, if each line is one.
pub fn block_items(value: &str) -> Option<Vec<&str>> {
    let lines = value.lines().map(str::trim_ascii).filter(|line| !line.is_empty());
    lines.map(|line| Some(line.strip_prefix("- ")?.trim_ascii_start())).collect()
}

/// Each bracket and comma outside a quoted item, with the number of brackets that are open after it.
fn marks(text: &str) -> impl Iterator<Item = (usize, usize)> {
    let (mut depth, mut open_quote, mut previous) = (0_usize, None, ' ');
    text.char_indices().filter(|(_, c)| !c.is_whitespace()).filter_map(move |(at, c)| {
        let before = std::mem::replace(&mut previous, c);
        match (open_quote, c) {
            (Some('"'), '\\') if before == '\\' => previous = ' ',
            (Some('"'), '"') if before == '\\' => {}
            (Some(quote), _) => open_quote = Some(quote).filter(|&quote| quote != c),
            // Between single quotes, an apostrophe is written twice.
            (None, '"' | '\'') if matches!(before, '[' | '{' | ',' | ':' | '\'') => open_quote = Some(c),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => {}
        }
        (open_quote.is_none() && "[]{},".contains(c)).then_some((at, depth))
    })
}

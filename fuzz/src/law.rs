//! No batch of fixes adds an error, and a safe fix changes no value but the one that it names.
//!
//! - A fix of the syntax changes no value.
//! - A repeat that is removed equals one that remains.
//! - Any other fix changes only the value or the key that its diagnostic points at.
//!
//! `tests/engine/fix_law.rs` runs this too.

#[path = "readers.rs"]
mod readers;

use capsift::{Diagnostic, Fix, Kind, Options, Position, Report, Severity};
use readers::{Member, Value};

/// Holds all the fixes of a file to the first law, and returns how many there were.
pub fn check_batch(source: &[u8], options: &Options) -> Result<usize, String> {
    let fixed = capsift::fix(source, options);
    let check = |source: &[u8]| capsift::validate(source, options);
    match new_error(&check(source), &check(fixed.text.as_bytes())).filter(|_| fixed.applied > 0) {
        Some(code) => Err(format!("{code}:\n{}\nbecomes\n{}", String::from_utf8_lossy(source), fixed.text)),
        None => Ok(fixed.applied),
    }
}

/// The code of an error that `before` did not have. What a syntax error of YAML hid was there already.
pub fn new_error<'a>(before: &Report, after: &'a Report) -> Option<&'a str> {
    let count = |report: &Report, code: &str| {
        report
            .diagnostics
            .iter()
            .filter(|found| found.code == code && found.severity == Severity::Error)
            .count()
    };
    let mut codes = after.diagnostics.iter().map(|found| found.code.as_str());
    codes.find(|code| count(before, "yaml/syntax") == 0 && count(after, code) > count(before, code))
}

/// Applies each safe fix on its own, and returns how many of them the readers could judge.
pub fn check_safe_fixes(text: &str, options: &Options) -> Result<usize, String> {
    let report = capsift::validate(text.as_bytes(), options);
    let read = |text: &str| match report.kind {
        Some(Kind::AgentSkill | Kind::Subagent | Kind::SlashCommand) => readers::skill(text, false),
        Some(Kind::RasaSkill) => readers::skill(text, true),
        _ => Some((readers::json(text)?, String::new())),
    };
    let mut judged = 0;
    for diagnostic in &report.diagnostics {
        let Some(fix) = diagnostic.fix.as_ref().filter(|fix| fix.safe) else { continue };
        let fixed = apply(text, fix);
        let verdict = if is_about_syntax(diagnostic) {
            keeps_all_values(text, &fixed, diagnostic, &read)
        } else {
            read(text).map(|before| {
                read(&fixed).is_some_and(|after| changes_what_it_names(&before, &after, diagnostic, fix))
            })
        };
        match verdict {
            Some(false) => {
                return Err(format!("{}: {}\n{text}\nbecomes\n{fixed}", diagnostic.code, fix.title));
            }
            Some(true) => judged += 1,
            None => {}
        }
    }
    Ok(judged)
}

/// The values of a file, and its prose.
type Content = (Value, String);

fn is_about_syntax(diagnostic: &Diagnostic) -> bool {
    let (family, name) = diagnostic.code.split_once('/').unwrap_or_default();
    matches!(family, "json" | "yaml" | "frontmatter") && !matches!(name, "duplicate-key" | "ignored-value")
}

fn keeps_all_values(
    before: &str,
    after: &str,
    diagnostic: &Diagnostic,
    read: &dyn Fn(&str) -> Option<Content>,
) -> Option<bool> {
    // With letters for the marks that cannot start a value, `[**/*.ts]` reads as the list that it looks like.
    let tamed = |text: &str| text.replace('*', "α").replace('@', "β").replace('`', "γ").replace('%', "δ");
    let is_spacing = diagnostic.code == "yaml/syntax";
    match (read(before), read(&tamed(before))) {
        // To YAML `a:b` is one word, and to its author a key and a value.
        _ if is_spacing => {}
        // To YAML `{{name}}` is a mapping whose key is a mapping, and to its author a template.
        _ if diagnostic.code == "yaml/unquoted-value" && before.contains("{{") => {}
        (Some(content), _) => return Some(read(after) == Some(content)),
        (None, Some(content)) => return Some(read(&tamed(after)) == Some(content)),
        (None, None) => {}
    }
    // Text that has no values yet must at least keep all but its punctuation.
    let words = |text: &str| text.replace(|c: char| c.is_whitespace() || "\"'“”‘’\\,".contains(c), "");
    let is_respelt = |text: &str| text.contains(|c: char| c.is_control() && c != '\n' && c != '\r');
    (diagnostic.code != "json/literal" && !is_respelt(before)).then(|| words(before) == words(after))
}

fn changes_what_it_names(before: &Content, after: &Content, diagnostic: &Diagnostic, fix: &Fix) -> bool {
    if fix.title.ends_with("throughout the file") {
        let renamed = |content: &Content| format!("{content:?}").replace("memory", "session");
        return renamed(before) == renamed(after);
    }
    if before.1 != after.1 {
        return before.0 == after.0 && fix.edits.iter().all(|edit| Some(edit.range) == diagnostic.range);
    }
    let unescape = |step: &str| step.replace("~1", "/").replace("~0", "~");
    let path: Vec<String> = diagnostic.pointer.split('/').skip(1).map(unescape).collect();
    let change = match fix.title.as_str() {
        "Remove the repeat" => Change::RemoveRepeat,
        "Remove the entry" => Change::Remove,
        _ => Change::Replace,
    };
    differs_only_at(&before.0, &after.0, &path, change)
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    /// The value at the path, or its key, is another.
    Replace,
    /// The member at the path, or the item that holds it, is gone.
    Remove,
    RemoveRepeat,
}

fn differs_only_at(before: &Value, after: &Value, path: &[String], change: Change) -> bool {
    let [step, rest @ ..] = path else { return change == Change::Replace };
    let (old, new) = match (before, after) {
        (Value::List(old), Value::List(new)) | (Value::Object(old), Value::Object(new)) => (old, new),
        _ => return false,
    };
    // A repeated key makes a path lead to several members.
    (0..old.len()).filter(|&at| name(&old[at]) == Some(step)).any(|at| {
        if old.len() != new.len() {
            let is_allowed =
                change == Change::Remove || change == Change::RemoveRepeat && is_a_repeat(before, at);
            return is_allowed && rest.len() <= 1 && without(before, at) == *after;
        }
        let ((old_key, old_value), (new_key, new_value)) = (&old[at], &new[at]);
        without(before, at) == without(after, at)
            && if old_key == new_key {
                differs_only_at(old_value, new_value, rest, change)
            } else {
                change == Change::Replace && rest.is_empty() && old_value == new_value
            }
    })
}

fn name((key, _): &Member) -> Option<&String> {
    if let Value::Text(name) | Value::Literal(name) = key { Some(name) } else { None }
}

fn without(container: &Value, at: usize) -> Value {
    let others = |members: &[Member]| [&members[..at], &members[at + 1..]].concat();
    match container {
        Value::List(items) => readers::list(others(items).into_iter().map(|(_, item)| item)),
        Value::Object(members) => Value::Object(others(members)),
        scalar => scalar.clone(),
    }
}

fn is_a_repeat(container: &Value, at: usize) -> bool {
    match container {
        Value::List(items) => items[..at].iter().any(|(_, item)| says_all_of(item, &items[at].1)),
        // Readers keep the last, so it is the one before that takes its place.
        Value::Object(members) => {
            let (key, removed) = &members[at];
            members[..at]
                .iter()
                .rfind(|other| other.0 == *key)
                .is_some_and(|(_, kept)| says_all_of(kept, removed))
        }
        _ => false,
    }
}

/// Equal but for the order of keys, and with nothing in `removed` under a repeated key that `kept` lacks.
fn says_all_of(kept: &Value, removed: &Value) -> bool {
    match (kept, removed) {
        (Value::List(kept), Value::List(removed)) | (Value::Object(kept), Value::Object(removed)) => {
            let last = |members: &[Member], key: &Value| members.iter().rposition(|member| member.0 == *key);
            let is_kept =
                |(key, value): &Member| kept.iter().any(|own| own.0 == *key && says_all_of(&own.1, value));
            let ends_alike = |(key, _): &Member| {
                let both = last(kept, key).zip(last(removed, key));
                both.is_some_and(|(own, other)| says_all_of(&kept[own].1, &removed[other].1))
            };
            removed.iter().all(is_kept) && kept.iter().all(ends_alike)
        }
        _ => kept == removed,
    }
}

/// Counts positions without the engine's help.
fn apply(text: &str, fix: &Fix) -> String {
    let breaks = text.match_indices(['\r', '\n']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
    let starts: Vec<usize> = [0].into_iter().chain(breaks.map(|(at, _)| at + 1)).collect();
    let offset = |position: Position| {
        let start = starts[position.line as usize];
        let units: Vec<u16> = text[start..].encode_utf16().take(position.character as usize).collect();
        start + String::from_utf16_lossy(&units).len()
    };
    let mut edits: Vec<_> = fix.edits.iter().collect();
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.range.start));
    edits.into_iter().fold(text.to_owned(), |mut fixed, edit| {
        fixed.replace_range(offset(edit.range.start)..offset(edit.range.end), &edit.new_text);
        fixed
    })
}

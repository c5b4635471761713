use capsift::{Kind, Options, Position, Report, validate};
use serde_json::Value;

pub fn at(path: &str) -> Options {
    Options { path: Some(path.into()), ..Options::default() }
}

pub fn of(kind: Kind) -> Options {
    Options { kind: Some(kind), ..Options::default() }
}

pub fn codes(report: &Report) -> Vec<&str> {
    report.diagnostics.iter().map(|diagnostic| diagnostic.code.as_str()).collect()
}

pub fn example(path: &str) -> Value {
    serde_json::from_str(&std::fs::read_to_string(format!("examples/{path}")).unwrap()).unwrap()
}

/// Sets the value at each pointer of an example, or removes it for null, and expects these findings.
/// A finding is its code without the family, with `?` after a warning and `.` after a note.
#[track_caller]
pub fn check_edited(path: &str, edits: Value, expected: &[&str]) {
    let mut document = example(path);
    for (pointer, value) in edits.as_object().unwrap() {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match (document.pointer_mut(parent).unwrap(), value) {
            (Value::Object(members), Value::Null) => _ = members.remove(key).unwrap(),
            (Value::Object(members), _) => _ = members.insert(key.into(), value.clone()),
            (Value::Array(items), _) if key == "-" => items.push(value.clone()),
            (items, _) => items[key.parse::<usize>().unwrap()] = value.clone(),
        }
    }
    let report = validate(format!("{document:#}").as_bytes(), &at(path));
    let mut expected = expected.to_vec();
    expected.sort_unstable();
    assert_eq!(findings(&report), expected, "after {edits}: {:#?}", report.diagnostics);
}

/// In the notation of [`check_edited`], sorted.
pub fn findings(report: &Report) -> Vec<String> {
    let name = |diagnostic: &capsift::Diagnostic| {
        format!(
            "{}{}",
            diagnostic.code.rsplit('/').next().unwrap(),
            ["", "?", "."][diagnostic.severity as usize]
        )
    };
    let mut names: Vec<String> = report.diagnostics.iter().map(name).collect();
    names.sort();
    names
}

/// Applies a fix, counting positions without the engine's help.
pub fn apply(text: &str, fix: &capsift::Fix) -> String {
    let offset = |position: Position| {
        let start: usize = text.split_inclusive('\n').take(position.line as usize).map(str::len).sum();
        let units: Vec<u16> = text[start..].encode_utf16().take(position.character as usize).collect();
        start + String::from_utf16(&units).unwrap().len()
    };
    let mut edits = fix.edits.clone();
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.range.start));
    edits.iter().fold(text.to_owned(), |mut fixed, edit| {
        fixed.replace_range(offset(edit.range.start)..offset(edit.range.end), &edit.new_text);
        fixed
    })
}

use capsift::{Kind, Need, Options, Origin, Position, Project, ProjectReport, Report, validate};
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

/// Checks a folder as a walk does. A file that starts with `#!` is executable unless its name has "plain" in it.
pub fn check_folder(files: &[(&str, &str)], options: &Options) -> ProjectReport {
    let mut project = Project::default();
    for (path, text) in files {
        project.add(path, text.as_bytes(), options, Origin::Found);
    }
    loop {
        let questions = project.questions();
        if questions.is_empty() {
            return project.check();
        }
        for question in questions {
            match (files.iter().find(|(path, _)| *path == question.path), question.need) {
                (Some((path, text)), Need::Check) => {
                    project.add(path, text.as_bytes(), options, Origin::Found)
                }
                (Some((path, text)), _) => {
                    let is_executable = text.starts_with("#!") && !path.contains("plain");
                    project.supply_file(path, Some(text.as_bytes()), Some(is_executable));
                }
                (None, _) => {}
            }
        }
    }
}

/// Expects these findings in a folder, each as its path and its name in the notation of [`check_edited`].
#[track_caller]
pub fn expect_in_folder(files: &[(&str, &str)], options: &Options, expected: &[&str]) {
    let checked = check_folder(files, options);
    let of_file = |file: &capsift::FileReport| -> Vec<String> {
        findings(&file.report).iter().map(|name| format!("{} {name}", file.path)).collect()
    };
    assert_eq!(
        checked.reports.iter().flat_map(of_file).collect::<Vec<_>>(),
        expected,
        "{files:#?}\n{checked:#?}"
    );
}

/// The same choices on every run.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

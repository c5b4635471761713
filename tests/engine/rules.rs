//! Runs the examples of every rule, and keeps the reference in step with the table.

use std::fmt::Write;

use capsift::{Digest, Example, FolderEntry, Options, Report, RuleInfo, Severity, rules, validate, verify};
use expect_test::expect_file;

use crate::support::{apply, at, check_folder, codes};

/// The examples of other rules cannot all be free of these notes.
const NOTES_ALLOWED: [&str; 5] = [
    "agent-spec/unpinned-version",
    "agent-spec/dialect",
    "rasa-skill/release-note",
    "rasa-skill/check-skipped",
    "file/guessed-kind",
];

fn expand(text: &str) -> String {
    let Some((before, rest)) = text.split_once('«') else { return text.into() };
    let (repeat, after) = rest.split_once('»').unwrap();
    let (times, part) = repeat.split_once(" × ").unwrap();
    format!("{before}{}{}", part.repeat(times.parse().unwrap()), expand(after))
}

fn check(text: &str, example: &Example, rule: &RuleInfo) -> Report {
    let files: Vec<_> = text.split("==> ").skip(1).filter_map(|file| file.split_once(" <==\n")).collect();
    let mut report = match files[..] {
        [] => validate(expand(text).as_bytes(), &at(&example.path)),
        [(_, manifest), ..] if rule.code.starts_with("verify/") => {
            let entries: Vec<_> =
                files.iter().map(|(path, text)| entry(path, &format!("{}\n", text.trim_end()))).collect();
            verify(manifest.as_bytes(), &entries, &Options::default())
        }
        _ => {
            let checked = check_folder(&files, &Options::default());
            Report {
                kind: None,
                valid: checked.valid,
                diagnostics: checked.reports.into_iter().flat_map(|file| file.report.diagnostics).collect(),
            }
        }
    };
    report
        .diagnostics
        .retain(|found| found.code == rule.code || !NOTES_ALLOWED.contains(&found.code.as_str()));
    report
}

fn entry(path: &str, text: &str) -> FolderEntry {
    let mut digest = Digest::default();
    digest.update(text.as_bytes());
    FolderEntry::File { path: path.into(), size: text.len() as f64, sha256: digest.hex(), executable: None }
}

/// Those that start with a command are run on the package.
#[test]
fn each_bad_example_breaks_its_rule_and_no_other() {
    for rule in rules().iter().filter(|rule| !rule.bad.text.starts_with("$ ")) {
        let report = check(&rule.bad.text, &rule.bad, rule);
        let found = report.diagnostics.iter().find(|found| found.code == rule.code);
        assert_eq!(found.map(|found| found.severity), Some(rule.severity), "{}", rule.code);
        if !["limit/diagnostics", "file/pinned", "json/quotes"].contains(&rule.code.as_str()) {
            assert_eq!(codes(&report), [&rule.code]);
        }
    }
}

#[test]
fn each_good_example_is_clean() {
    for rule in rules() {
        assert_eq!(check(&rule.good.text, &rule.good, &rule).diagnostics, [], "{}", rule.code);
    }
}

#[test]
fn each_fix_of_an_example_removes_its_finding() {
    for rule in rules().iter().filter(|rule| {
        !rule.code.starts_with("limit/")
            && !rule.bad.text.starts_with(['=', '$'])
            && rule.code != "agent-spec/dialect"
    }) {
        let before = check(&rule.bad.text, &rule.bad, rule).diagnostics;
        for fix in before.iter().filter_map(|found| found.fix.as_ref()) {
            let after = check(&apply(&rule.bad.text, fix), &rule.bad, rule).diagnostics;
            assert_eq!(after.len(), before.len() - 1, "{}: {after:#?}", rule.code);
        }
    }
}

#[test]
fn the_smallest_file_of_each_format_is_clean() {
    for format in capsift::formats() {
        let report = validate(format.text.as_bytes(), &at(&format.path));
        assert_eq!((report.kind, report.valid), (Some(format.kind), true), "{report:#?}");
        assert!(codes(&report).iter().all(|code| NOTES_ALLOWED.contains(code)), "{report:#?}");
    }
}

#[test]
fn the_reference_is_current() {
    let mut page = String::from(
        "# Rules\n\n<!-- Generated from the tables in src/**/codes.rs by `UPDATE_EXPECT=1 cargo test`. -->\n\n\
         `capsift explain CODE` prints any of these. An example that starts with a key shows only those members of an \
         otherwise valid file, `«3 × a»` stands for `aaa`, and `==> path <==` starts each of several files. \
         Lines with `$` are commands to run in their folder.\n\n\
         A rule of `format` keeps a program from reading the file, one of `runtime` fails or misbehaves when it is used, one of \
         `safety` can harm or deceive, and one of `style` works anyway.\n\n| Code | Default | Category | Finds |\n|---|---|---|---|\n",
    );
    let severity = |rule: &RuleInfo| match rule.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "info",
    };
    for rule in rules() {
        let anchor = rule.code.replace('/', "");
        let category = format!("{:?}", rule.category).to_lowercase();
        writeln!(
            page,
            "| [`{}`](#{anchor}) | {} | {category} | {} |",
            rule.code,
            severity(&rule),
            rule.summary
        )
        .unwrap();
    }
    for rule in rules() {
        write!(page, "\n## {}\n\n{} {}\n", rule.code, rule.summary, rule.details).unwrap();
        for (label, example) in [("Bad", &rule.bad), ("Good", &rule.good)] {
            let shown = example
                .excerpt
                .replace('\0', "<NUL>")
                .replace('\u{feff}', "<BOM>")
                .replace('\u{a0}', "<NBSP>");
            write!(page, "\n{label}:\n\n    {}\n", shown.trim_end().replace('\n', "\n    ")).unwrap();
        }
    }
    let page: String = page.lines().map(|line| format!("{}\n", line.trim_end())).collect();
    expect_file!["../../docs/rules.md"].assert_eq(&page);
}

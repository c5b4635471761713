//! Runs the examples of every rule, and keeps the reference in step with the table.

use std::fmt::Write;

use capsift::{Example, Report, RuleInfo, Severity, rules, validate};
use expect_test::expect_file;

use crate::support::{apply, at, codes};

/// The examples of these cannot be free of a note.
const NOTES_ALLOWED: [&str; 2] = ["agent-spec/unpinned-version", "agent-spec/dialect"];

fn expand(text: &str) -> String {
    let Some((before, rest)) = text.split_once('«') else { return text.into() };
    let (repeat, after) = rest.split_once('»').unwrap();
    let (times, part) = repeat.split_once(" × ").unwrap();
    format!("{before}{}{}", part.repeat(times.parse().unwrap()), expand(after))
}

fn check(text: &str, example: &Example, rule: &RuleInfo) -> Report {
    let mut report = validate(expand(text).as_bytes(), &at(&example.path));
    report
        .diagnostics
        .retain(|found| found.code == rule.code || !NOTES_ALLOWED.contains(&found.code.as_str()));
    report
}

#[test]
fn each_bad_example_breaks_its_rule_and_no_other() {
    for rule in rules().iter().filter(|rule| !rule.bad.text.starts_with("$ ")) {
        let report = check(&rule.bad.text, &rule.bad, rule);
        let found = report.diagnostics.last().unwrap_or_else(|| panic!("{} finds nothing", rule.code));
        assert_eq!((&found.code, found.severity), (&rule.code, rule.severity));
        if !["limit/diagnostics", "json/quotes"].contains(&rule.code.as_str()) {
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
    for rule in
        rules().iter().filter(|rule| !rule.code.starts_with("limit/") && rule.code != "agent-spec/dialect")
    {
        let before = check(&rule.bad.text, &rule.bad, rule).diagnostics;
        for fix in before.iter().filter_map(|found| found.fix.as_ref()) {
            let after = check(&apply(&rule.bad.text, fix), &rule.bad, rule).diagnostics;
            assert_eq!(after.len(), before.len() - 1, "{}: {after:#?}", rule.code);
        }
    }
}

#[test]
fn the_reference_is_current() {
    let mut page = String::from(
        "# Rules\n\n<!-- Generated from the tables in src/**/codes.rs by `UPDATE_EXPECT=1 cargo test`. -->\n\n\
         `capsift explain CODE` prints any of these. An example that starts with a key shows only those members of an \
         otherwise valid file, and `«3 × a»` stands for `aaa`.\n\n| Code | Default | Finds |\n|---|---|---|\n",
    );
    let severity = |rule: &RuleInfo| match rule.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "info",
    };
    for rule in rules() {
        let anchor = rule.code.replace('/', "");
        writeln!(page, "| [`{}`](#{anchor}) | {} | {} |", rule.code, severity(&rule), rule.summary).unwrap();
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

//! Several files, checked as a folder. That reaches the scans of Markdown and shell, plugins, hooks, MCP servers and the
//! files of a Rasa project.

#![no_main]

use capsift::{Need, Options, Origin, Project};
use capsift_fuzz::{files_in, inspect, law};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = files_in(text);
    let project = project_of(&files);
    for file in project.check().reports {
        let Some(at) = files.iter().position(|(path, _)| *path == file.path) else { continue };
        inspect(&file.report, files[at].1.as_bytes());
        // As `check --fix --unsafe-fixes` does, fix only what still offers a fix, and then check the folder again.
        if !file.report.diagnostics.iter().any(|found| found.fix.as_ref().is_some_and(|fix| fix.safe)) {
            continue;
        }
        let options = Options { unsafe_fixes: true, ..capsift_fuzz::options(file.report.kind, &file.path) };
        let fixed = project.fix(files[at].1.as_bytes(), &options);
        let mut changed = files.clone();
        changed[at].1 = &fixed.text;
        let after = project_of(&changed).check().reports.into_iter().find(|own| own.path == file.path);
        let gained = after.as_ref().and_then(|after| law::new_error(&file.report, &after.report));
        // A mended key may lead to a file that was missing all along, and that the fix could not have known of.
        assert_eq!(gained.and(law::new_error(&file.report, &fixed.report)), None, "{file:#?} {after:#?}");
    }
});

/// With all its questions answered.
fn project_of(files: &[(&str, &str)]) -> Project {
    let source_of = |path: &str| files.iter().find(|(own, _)| *own == path).map(|(_, text)| text.as_bytes());
    let (mut project, options) = (Project::default(), Options { unsafe_fixes: true, ..Options::default() });
    files.iter().for_each(|(path, text)| project.add(path, text.as_bytes(), &options, Origin::Found));
    while let questions @ [_, ..] = &project.questions()[..] {
        for question in questions {
            match (source_of(&question.path), question.need) {
                (Some(source), Need::Check) => project.add(&question.path, source, &options, Origin::Found),
                (Some(source), _) => project.supply_file(&question.path, Some(source), Some(false)),
                (None, _) => {}
            }
        }
    }
    project
}

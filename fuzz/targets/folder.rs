//! Several files, checked as a folder. That reaches the scans of Markdown and shell, plugins, hooks, MCP servers and the
//! files of a Rasa project.

#![no_main]

use capsift::{Need, Options, Origin, Project};
use capsift_fuzz::{files_in, inspect, law};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = files_in(text);
    let source_of = |path: &str| files.iter().find(|(own, _)| *own == path).map(|(_, text)| text.as_bytes());

    let (mut project, options) = (Project::default(), Options::default());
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
    for file in project.check().reports {
        let Some(source) = source_of(&file.path) else { continue };
        inspect(&file.report, source);
        let options = Options { unsafe_fixes: true, ..capsift_fuzz::options(file.report.kind, &file.path) };
        let fixed = project.fix(source, &options);
        // A fix is told the kind, and so may see errors that a guess at it did not.
        let alone = capsift::validate(source, &options);
        let gained = law::new_error(&file.report, &fixed.report)
            .and(law::new_error(&alone, &fixed.report))
            .filter(|_| fixed.applied > 0 && file.report.kind.is_some());
        assert_eq!(gained, None, "{file:#?} {fixed:#?}");
    }
});

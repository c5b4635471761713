//! What users read. Each file in `tests/snapshots/*/` has its report, and what `--fix` makes of it, beside its folder.

use std::fs;

use capsift::{RenderOptions, fix, render, validate};
use expect_test::expect_file;

use crate::support::at;

#[test]
fn reports_read_as_recorded() {
    let folders = fs::read_dir("tests/snapshots").unwrap().map(|entry| entry.unwrap().path());
    for folder in folders.filter(|path| path.is_dir()) {
        let mut files: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        files.sort();
        let mut page = String::new();
        for file in files {
            let (name, source) = (file.file_name().unwrap().to_str().unwrap(), fs::read(&file).unwrap());
            page += &render(
                &validate(&source, &at(name)),
                &source,
                &RenderOptions { path: Some(name.into()), color: false },
            );
            let fixed = fix(&source, &at(name));
            if fixed.applied > 0 {
                let before = String::from_utf8(source).unwrap();
                let changed = fixed.text.lines().filter(|line| !before.lines().any(|old| old == *line));
                page += &format!(
                    "After --fix, {name} has these new lines:\n{}\n\n",
                    changed.collect::<Vec<_>>().join("\n")
                );
            }
        }
        expect_file![fs::canonicalize(folder).unwrap().with_extension("txt")].assert_eq(&page);
    }
}

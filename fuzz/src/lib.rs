//! What must hold for any input.

pub mod law;

use capsift::{Kind, Options, Position, Range, RenderOptions, Report};

pub fn options(kind: Option<Kind>, path: &str) -> Options {
    Options { kind, path: Some(path.into()), ..Options::default() }
}

/// The files of a text in which each follows a line `==> path <==`. As from a walk, each path is tidy and comes once.
pub fn files_in(text: &str) -> Vec<(&str, &str)> {
    let mut files: Vec<_> = text.split("==> ").filter_map(|file| file.split_once(" <==\n")).collect();
    files.retain(|(path, _)| {
        path.split('/').all(|name| !matches!(name, "" | "." | "..") && !name.contains(['\\', '\0']))
    });
    files.sort();
    files.dedup_by_key(|(path, _)| *path);
    files
}

/// Whether a path stays below the folder that it starts from, on any system.
pub fn stays_inside(path: &str) -> bool {
    !path.starts_with(['/', '\\']) && path.split(['/', '\\']).all(|name| name != "..")
}

/// Validates `source`, and inspects the report.
pub fn check(source: &[u8], options: &Options) -> Report {
    let report = capsift::validate(source, options);
    inspect(&report, source);
    report
}

/// Draws a report. Every range must lie inside the source.
pub fn inspect(report: &Report, source: &[u8]) {
    capsift::render(report, source, &RenderOptions::default());
    let Ok(text) = std::str::from_utf8(source) else { return };
    // It may be UTF-16 with no mark, whose ranges count its own characters.
    if source.iter().take(2).any(|&byte| byte == 0) {
        return;
    }
    let lengths = line_lengths(text);
    for diagnostic in &report.diagnostics {
        let related = diagnostic.related.iter().map(|related| related.range);
        let edits = diagnostic.fix.iter().flat_map(|fix| &fix.edits).map(|edit| Some(edit.range));
        for range in [diagnostic.range].into_iter().chain(related).chain(edits) {
            assert!(range.is_some_and(|range| is_inside(range, &lengths)), "{diagnostic:#?}");
        }
    }
}

/// Asks for hover and completion at a place that the input decides.
pub fn assist(source: &[u8], options: &Options) {
    let seed = source.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    let (position, project) = (Position { line: seed % 11, character: seed % 29 }, Default::default());
    capsift::assist::hover(source, position, options, &project);
    capsift::assist::complete(source, position, options, &project);
}

/// In UTF-16 code units, counted without the engine's help.
fn line_lengths(text: &str) -> Vec<u32> {
    text.replace("\r\n", "\n").split(['\r', '\n']).map(|line| line.encode_utf16().count() as u32).collect()
}

fn is_inside(Range { start, end }: Range, lengths: &[u32]) -> bool {
    let exists = |at: Position| lengths.get(at.line as usize).is_some_and(|&length| at.character <= length);
    start <= end && exists(start) && exists(end)
}

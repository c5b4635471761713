//! The files that instructions bring before a model: those that they import with `@`, and the pages that they link to.

use super::codes::host_files as codes;
use super::instructions::linked_pages;
use super::{Bundle, Context, FileKind};
use crate::base::diagnostics::{Finding, Findings};
use crate::base::paths::{ancestors, file_name, follow, is_markdown, parent};
use crate::base::source;
use crate::base::text::phrase::quote;
use crate::syntax::markdown::Body;

/// Claude Code and Gemini CLI follow no longer chain.
const DEEPEST: usize = 5;
/// What one file may bring in, so that many which share their imports take linear time.
const MOST_FILES: usize = 200;
const MOST_BYTES: usize = 1 << 20;

/// Has the safety pass read those files. A dead import is reported only if the host `has_imports`, though a model
/// may open the file in any.
pub fn check(body: &Body, has_imports: bool, context: Context, out: &mut Findings) {
    let Some(bundle) = context.bundle() else { return };
    include_linked(body.text, context.path, bundle);
    let mut chain = Chain { bundle, seen: vec![context.path.into()], bytes: 0 };
    for written in imports(body) {
        let at = |message| codes::DEAD_IMPORT.at(body.span_of(written), message);
        match chain.follow(context.path, written, 1).filter(|_| has_imports && !out.is_full()) {
            Some(dead) if dead.importer == context.path => {
                let finding = at(format!("There is no {} to import", quote(written)));
                out.add(with_advice(finding, written, parent(context.path), bundle));
            }
            Some(Dead { importer, path }) => {
                let message =
                    format!("{} imports {}, which is not there", quote(file_name(&importer)), quote(&path));
                out.add(at(message).help("An import starts from the folder of the file that has it."));
            }
            None => {}
        }
    }
}

struct Chain<'a> {
    bundle: Bundle<'a>,
    seen: Vec<String>,
    bytes: usize,
}

struct Dead {
    importer: String,
    path: String,
}

impl Chain<'_> {
    /// Gives the first dead import on the way.
    fn follow(&mut self, importer: &str, path: &str, depth: usize) -> Option<Dead> {
        let (full, files) = (follow(parent(importer), path)?, self.bundle.files);
        match files.file_kind(&full) {
            Some(FileKind::File) => files.include(&full),
            None if is_surely_a_file(path) => {
                return Some(Dead { importer: importer.into(), path: path.into() });
            }
            _ => return None,
        }
        let is_spent = depth == DEEPEST || self.seen.len() > MOST_FILES;
        if is_spent || !is_markdown(&full) || self.seen.contains(&full) {
            return None;
        }
        self.seen.push(full.clone());
        let bytes = files.checked_bytes(&full).filter(|bytes| self.bytes + bytes.len() <= MOST_BYTES)?;
        self.bytes += bytes.len();
        let text = source::decode(bytes).0;
        include_linked(&text, &full, self.bundle);
        let inner = imports(&Body::read(&text, 0..text.len()));
        inner.into_iter().fold(None, |first, path| first.or(self.follow(&full, path, depth + 1)))
    }
}

/// A link may start from the top of the project, where a model works.
fn include_linked(text: &str, path: &str, bundle: Bundle) {
    let project = ancestors(path).find(|folder| file_name(folder).starts_with('.')).map(parent);
    for (_, target) in linked_pages(text) {
        let mut places = [Some(parent(path)), project].into_iter().filter_map(|root| follow(root?, &target));
        if let Some(page) = places.find(|page| bundle.files.file_kind(page) == Some(FileKind::File)) {
            bundle.files.include(&page);
        }
    }
}

/// What follows each `@` that starts a word outside code.
fn imports<'a>(body: &Body<'a>) -> Vec<&'a str> {
    let path = |rest: &'a str| {
        let before = &body.text[..body.text.len() - rest.len()];
        let starts_a_word = before.chars().next_back().is_none_or(|c| c.is_whitespace() || c == '*');
        if !starts_a_word || body.code_around(rest).is_some() || body.before(rest).contains("<!--") {
            return None;
        }
        let word = rest[1..].split(|c: char| c.is_whitespace() || "@#*`,;:)".contains(c)).next()?;
        Some(word.trim_end_matches(['.', '!', '?', '"', '\''])).filter(|word| !word.is_empty())
    };
    body.find("@").into_iter().filter_map(path).collect()
}

/// A file that each developer makes for themselves may well be absent.
fn is_surely_a_file(path: &str) -> bool {
    (path.starts_with("./") || path.starts_with("../") || is_markdown(path) || path.ends_with(".mdc"))
        && !path.contains(['<', '{', '[', '(', '$', '\\'])
        && !["local", "path/to"].iter().any(|word| path.contains(word))
}

fn with_advice(finding: Finding, path: &str, folder: &str, bundle: Bundle) -> Finding {
    if let Some(real) = bundle.in_true_case(folder, path) {
        return finding.help("Letter case counts on Linux.").replace_with(&real, false);
    }
    let mut from_above = (1..=3).map(|steps| "../".repeat(steps) + path.trim_start_matches("./"));
    match from_above.find(|path| follow(folder, path).is_some_and(|full| bundle.has("", &full))) {
        Some(path) => {
            finding.help("An import starts from the folder of this file.").replace_with(&path, false)
        }
        None => finding.help("Add the file or, if this is no import, put it in backticks."),
    }
}

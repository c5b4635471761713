//! Paths in one person's home folder.

use crate::base::diagnostics::{Findings, Place};
use crate::base::text::phrase::quote;
use crate::base::text::{Span, span_of};
use crate::formats::codes::instructions as codes;

/// Those that examples use, and the accounts of containers and build machines.
const ANYONE: &str = "you me name foo example someone dev developer admin shared \
    public default guest test john jane alice bob claude agent sandbox oai runner ubuntu ec2 azureuser pi node app \
    appuser nonroot vscode codespace jovyan linuxbrew site deploy www git";

/// How far back the start of a line is looked for.
const LONGEST_COMMENT: usize = 200;

/// Reports the first, since the others have the same cause.
pub fn check_home_paths(text: &str, place: &dyn Fn(Span) -> Place, out: &mut Findings) {
    let homes = ["/Users/", "/home/", ":\\Users\\"].into_iter().flat_map(|parent| {
        memchr::memmem::find_iter(text.as_bytes(), parent).filter_map(move |at| home_at(text, at, parent))
    });
    if let Some(home) = homes.into_iter().next() {
        let finding = codes::HOME_PATH
            .at(place(span_of(home, text)), format!("{} is on one person's machine", quote(home)));
        out.add(finding.help("Ship the file and name it by a relative path, or start from \"~\"."));
    }
}

fn home_at<'a>(text: &'a str, at: usize, parent: &str) -> Option<&'a str> {
    let rest = &text[at + parent.len()..];
    let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "._-".contains(c));
    let name = &rest[..rest.len() - after.len()];
    let is_in_a_url = parent.starts_with('/')
        && !text[..at].ends_with("/c")
        && text[..at].ends_with(|c: char| c.is_alphanumeric() || "._-}".contains(c));
    let has_a_drive = parent.starts_with(':') && text[..at].ends_with(|c: char| c.is_ascii_alphabetic());
    let is_anyone = || {
        let first_word =
            name.split(['-', '_', '.']).next().unwrap_or_default().trim_end_matches(char::is_numeric);
        first_word.len() < 2
            || ["my", "your", "user"].iter().any(|start| first_word.to_ascii_lowercase().starts_with(start))
            || ANYONE.split_ascii_whitespace().any(|word| word.eq_ignore_ascii_case(first_word))
    };
    let is_in_a_comment = || {
        let line = text[text.floor_char_boundary(at.saturating_sub(LONGEST_COMMENT))..at].rsplit('\n').next();
        line.map(str::trim_start).is_some_and(|line| line.starts_with("//") || line.starts_with("# "))
    };
    (after.starts_with(['/', '\\']) && !is_in_a_url && !is_anyone() && !is_in_a_comment())
        .then(|| &text[at - usize::from(has_a_drive)..text.len() - after.len()])
}

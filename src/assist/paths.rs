//! The paths in a text: which files they lead to, and how one that is being typed could go on.

use std::cell::OnceCell;

use fluent_uri::pct_enc::{EStr, encoder};
use serde::Serialize;

use super::term::{CompletionKind, Term};
use crate::base::diagnostics::Range;
use crate::base::paths::{ancestors, file_name, follow, is_litter, is_markdown, join, parent, tidy};
use crate::base::source;
use crate::base::text::lines::Lines;
use crate::base::text::{Span, span_of};
use crate::check::{Options, Project};
use crate::formats::instructions::{PLUGIN_ROOT, SKILL_ROOTS};
use crate::formats::{Bundle, FileKind};
use crate::hosts::plugin::MANIFESTS;
use crate::syntax::markdown::{Body, PieceKind};

/// What stands before a path that has no slash yet, if nothing else can.
const OPENINGS: [&str; 3] = ["](", "\"path\": \"", "\"entry\": \""];

/// A path in a text, and the file that it leads to.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Link {
    pub range: Range,
    pub path: String,
}

/// Each path in the text that leads to a file of `project`. That of a skill's folder leads to its SKILL.md.
pub fn find_links(source: &[u8], options: &Options, project: &Project) -> Vec<Link> {
    let ((text, None), Some(path)) = (source::decode(source), &options.path) else { return Vec::new() };
    let path = tidy(path);
    let (roots, lines) = (Roots::new(&path, project), Lines::new(&text));
    let pieces = if is_markdown(&path) { Body::read(&text, 0..text.len()).pieces } else { Vec::new() };
    let targets = pieces.iter().filter(|piece| piece.kind == PieceKind::Link).map(|piece| piece.text);
    let words = text.split(ends_a_path).map(|word| word.trim_end_matches(['.', ':', '?']));
    // The target of a Markdown link may have spaces, so it counts before the words in it.
    let mut written: Vec<(&str, bool)> =
        targets.map(|target| (target, true)).chain(words.map(|word| (word, false))).collect();
    written.retain(|(word, _)| word.contains(['/', '.']));
    written.sort_by_key(|(word, _)| span_of(word, &text).start);

    let (mut links, mut covered_to) = (Vec::new(), 0);
    for (word, is_link) in written {
        let span = span_of(word, &text);
        if span.start < covered_to {
            continue;
        }
        covered_to = span.end;
        let target = roots.file_of(word.split(['#', '?']).next().unwrap_or(word), is_link);
        links.extend(target.filter(|file| *file != path).map(|path| Link { range: lines.range(span), path }));
    }
    links
}

/// The names in the folder that the path at `offset` has reached.
pub(super) fn terms(text: &str, offset: usize, path: &str, project: &Project) -> Vec<Term> {
    let typed = text[..offset].rsplit(ends_a_path).next().unwrap_or_default();
    let before = &text[..offset - typed.len()];
    let line = before.rsplit('\n').next().unwrap_or_default();
    let opens_code = line.ends_with('`') && line.matches('`').count() % 2 == 1 && !line.ends_with("``");
    if !typed.contains('/') && !opens_code && !OPENINGS.iter().any(|opening| before.ends_with(opening)) {
        return Vec::new();
    }
    let (folder, name) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let (path, is_link) = (tidy(path), before.ends_with("]("));
    let roots = Roots::new(&path, project);
    let Some(folder) = roots.find(folder, is_link, FileKind::Folder) else { return Vec::new() };

    let rest = text[offset..].split(|c| ends_a_path(c) || c == '/' || c == '#').next().unwrap_or_default();
    let span: Span = offset - name.len()..offset + rest.trim_end_matches(['.', ':', '?']).len();
    let files = roots.bundle.files;
    let term = |entry: &str| {
        let full = join(&folder, entry);
        let is_hidden = entry.starts_with('.') && !name.starts_with('.') || is_litter(entry);
        let label = spelling_of(entry, is_link).filter(|_| !is_hidden && full != path)?;
        Some(match files.file_kind(&full)? {
            FileKind::File => Term::new(label, CompletionKind::File, "", span.clone()),
            FileKind::Folder => {
                let end = span.end + usize::from(text[span.end..].starts_with('/'));
                Term::new(label + "/", CompletionKind::Folder, "", span.start..end)
            }
        })
    };
    files.all_names_in(&folder).into_iter().filter_map(term).collect()
}

/// A name that would need quotes or escapes is left out, but for the few that a link can encode.
fn spelling_of(name: &str, is_link: bool) -> Option<String> {
    let encoded = || name.replace('%', "%25").replace(' ', "%20").replace('(', "%28").replace(')', "%29");
    let spelling = if is_link { encoded() } else { name.into() };
    spelling.chars().all(|c| c.is_alphanumeric() || "._-+@%".contains(c)).then_some(spelling)
}

fn ends_a_path(c: char) -> bool {
    c.is_whitespace() || "()[]<>\"'`*,;|=!\\".contains(c)
}

/// The folders that the paths in one file may start from.
struct Roots<'a> {
    bundle: Bundle<'a>,
    path: &'a str,
    skill: OnceCell<Option<&'a str>>,
    plugin: OnceCell<Option<&'a str>>,
}

impl<'a> Roots<'a> {
    fn new(path: &'a str, project: &'a Project) -> Self {
        Self { bundle: project.bundle(), path, skill: OnceCell::new(), plugin: OnceCell::new() }
    }

    fn nearest_with(&self, names: &[&str]) -> Option<&'a str> {
        ancestors(self.path).find(|folder| names.iter().any(|name| self.bundle.has(folder, name)))
    }

    fn file_of(&self, written: &str, is_link: bool) -> Option<String> {
        self.find(written, is_link, FileKind::File).or_else(|| {
            written.contains('/').then(|| self.find(&join(written, "SKILL.md"), is_link, FileKind::File))?
        })
    }

    /// A link starts from its own page. A model works from the folder of the skill, so any other path does too.
    fn find(&self, written: &str, is_link: bool, kind: FileKind) -> Option<String> {
        let decoded = EStr::<encoder::IPath>::new(written).filter(|_| is_link);
        let written = decoded.map_or(written.into(), |path| path.decode().to_string_lossy());
        let skill = || *self.skill.get_or_init(|| self.nearest_with(&["SKILL.md"]));
        let own = match parent(self.path) {
            folder if file_name(folder).starts_with('.') && folder.ends_with("-plugin") => parent(folder),
            folder => folder,
        };
        let (roots, rest) = if let Some(rest) = written.strip_prefix(PLUGIN_ROOT) {
            ([*self.plugin.get_or_init(|| self.nearest_with(&MANIFESTS)), None], rest)
        } else if let Some(rest) = SKILL_ROOTS.iter().find_map(|root| written.strip_prefix(root)) {
            ([skill(), None], rest)
        } else if !is_markdown(self.path) {
            ([Some(own), None], &*written)
        } else {
            (if is_link { [Some(own), skill()] } else { [skill(), Some(own)] }, &*written)
        };
        let mut places = roots.into_iter().flatten().filter_map(|root| follow(root, rest));
        places.find(|place| self.bundle.files.file_kind(place) == Some(kind))
    }
}

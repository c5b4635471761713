//! The files that a body names.

use std::collections::BTreeSet;

use fluent_uri::pct_enc::{EStr, encoder};

use super::{codes, scripts};
use crate::base::diagnostics::{Finding, Findings};
use crate::base::paths::{ancestors, file_name, follow, is_within, join, parent};
use crate::base::text::lines::lines;
use crate::base::text::phrase::quote;
use crate::base::text::spelling;
use crate::formats::hosts::host_folder_of;
use crate::formats::{Bundle, Context, Kind, Sort};
use crate::syntax::markdown::{Body, Sort as Piece};

const SKILL_ROOTS: [&str; 2] = ["${CLAUDE_SKILL_DIR}/", "{baseDir}/"];
const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}/";
/// A path after one of these is an example, or is still to be made.
const CUES: [&str; 15] = [
    "e.g.", "example", "such as", "like ", "creat", "write ", "writes ", "writing ", "save", "generat",
    "output", "add ", "if ", "optional", "your ",
];
const PLACEHOLDERS: [&str; 9] = ["path/to", "...", "your", "foo", "xxx", "my_", "my-", "example.", "yyyy"];

struct References<'a> {
    body: &'a Body<'a>,
    context: Context<'a>,
    is_skill: bool,
    folder: &'a str,
    /// A path is reported where it is first named.
    seen: BTreeSet<String>,
}

pub fn check(kind: Kind, body: &Body, context: Context, out: &mut Findings) {
    let (is_skill, folder) = (kind == Kind::AgentSkill, parent(context.path));
    let mut references = References { body, context, is_skill, folder, seen: BTreeSet::new() };
    for piece in body.pieces.iter().filter(|piece| piece.sort == Piece::Link && is_skill) {
        references.link(piece.text, out);
    }
    let Some(bundle) = context.bundle() else { return };
    for piece in &body.pieces {
        match piece.sort {
            Piece::Code { .. } => references.code(piece.text, false, bundle, out),
            Piece::Fence { language: "" | "sh" | "bash" | "shell" | "zsh" | "console" | "!" } => {
                let mut is_continued = false;
                for line in lines(piece.text) {
                    if !is_continued {
                        references.code(line, true, bundle, out);
                    }
                    is_continued = line.trim_end().ends_with('\\');
                }
            }
            _ => {}
        }
    }
}

impl References<'_> {
    fn link(&mut self, target: &str, out: &mut Findings) {
        let written = target.split(['#', '?']).next().unwrap_or_default();
        let decoded = EStr::<encoder::Path>::new(written).map(|path| path.decode().to_string_lossy());
        let path = decoded.as_deref().unwrap_or(written);
        if !is_literal(path) || !has_extension(path) && !path.contains('/') || path.starts_with("www.") {
            return;
        }
        let full = follow(self.folder, path);
        let bundle = self.context.bundle();
        let is_there =
            bundle.zip(full.as_ref()).is_some_and(|(bundle, full)| bundle.files.sort_of(full).is_some());
        // A skill in a host's folder travels with its project.
        let home = self
            .context
            .plugin()
            .map(|plugin| plugin.root.as_str())
            .or(host_folder_of(self.context.path).map(parent));
        let leaves = match &full {
            Some(full) => {
                !is_within(full, home.unwrap_or(self.folder))
                    || self.folder.is_empty() && path.starts_with("../")
            }
            None => home.is_none(),
        };
        if leaves && (is_there || bundle.is_none() || full.is_none()) {
            if self.seen.insert(path.into()) {
                let message = format!(
                    "{} is outside the skill, so it is gone when the skill is installed",
                    quote(written)
                );
                out.add(
                    codes::LEAVES_SKILL
                        .at(self.body.span_of(written), message)
                        .help("Move the file in, or link to its URL."),
                );
            }
        } else if let Some(bundle) = bundle.filter(|_| !is_there && full.is_some()) {
            self.report_dead(bundle, self.folder, path, written, is_placeholder(path), out);
        }
    }

    /// A code span, or a line of commands.
    fn code(&mut self, code: &str, is_fenced: bool, bundle: Bundle, out: &mut Findings) {
        if !code.contains('/') {
            return;
        }
        let words = code
            .trim_start()
            .trim_start_matches("$ ")
            .split_ascii_whitespace()
            .map(|word| word.trim_matches(['"', '\'']));
        let mut words = words.filter(|word| !matches!(*word, "run" | "npx") && !word.starts_with('-'));
        let Some(first) = words.next() else { return };
        let word = if scripts::is_interpreter(first) { words.next().unwrap_or_default() } else { first };
        let Some((root, path, is_rooted)) = self.start_of(word).filter(|(_, path, _)| is_literal(path))
        else {
            return;
        };
        let Some(full) = follow(root, path) else { return };
        let has_arguments = words.next().is_some_and(|next| !next.starts_with('#'));
        match bundle.files.sort_of(&full) {
            Some(Sort::File) if word == first => {
                let is_run =
                    is_script(path) && (has_arguments || is_fenced && (is_rooted || word.starts_with("./")));
                if is_run && self.seen.insert(full.clone()) {
                    scripts::check_direct_run(bundle, &full, self.body.span_of(word).into(), out);
                }
            }
            None if has_extension(path) => {
                let top = path.trim_start_matches("./").split_once('/').map(|(top, _)| top);
                let is_own = is_rooted
                    || top.is_some_and(|top| {
                        top == "references" || !top.starts_with('.') && bundle.has(root, top)
                    });
                let is_elsewhere = || {
                    !is_rooted
                        && self.other_roots().any(|root| bundle.has(root, path.trim_start_matches("./")))
                };
                if !is_elsewhere() {
                    let before = self.body.before(code).to_lowercase();
                    let is_doubtful =
                        !is_own || is_placeholder(path) || CUES.iter().any(|cue| before.contains(cue));
                    let is_bare = top.is_none() && !is_rooted;
                    if !is_bare {
                        self.report_dead(
                            bundle,
                            root,
                            path,
                            &word[word.len() - path.len()..],
                            is_doubtful,
                            out,
                        );
                    }
                }
            }
            _ => {}
        }
    }

    /// The folder that a path in code starts from, the rest of it, and whether a variable names that folder.
    fn start_of<'w>(&self, word: &'w str) -> Option<(&'w str, &'w str, bool)>
    where
        Self: 'w,
    {
        if let Some(path) = word.strip_prefix(PLUGIN_ROOT) {
            return Some((&self.context.plugin()?.root, path, true));
        }
        let rooted = SKILL_ROOTS.iter().find_map(|root| word.strip_prefix(root));
        self.is_skill.then_some((self.folder, rooted.unwrap_or(word), rooted.is_some()))
    }

    /// A command may well be run from the top of the project or the plugin.
    fn other_roots(&self) -> impl Iterator<Item = &str> {
        ancestors(self.folder).take(4)
    }

    /// A path that is there in another letter case is surely meant, whatever else is in doubt.
    fn report_dead(
        &mut self,
        bundle: Bundle,
        root: &str,
        path: &str,
        written: &str,
        is_doubtful: bool,
        out: &mut Findings,
    ) {
        let in_true_case = bundle.in_true_case(root, path);
        if is_doubtful && in_true_case.is_none()
            || !self.seen.insert(join(root, path.trim_start_matches("./")))
        {
            return;
        }
        let at = |message: String| codes::DEAD_REFERENCE.at(self.body.span_of(written), message);
        out.add(match in_true_case {
            Some(real) => {
                let finding =
                    at(format!("{} is not found on Linux, where its name is {}", quote(path), quote(&real)));
                if written == path { finding.replace_with(&real, true) } else { finding }
            }
            None if out.is_full() => at(String::new()),
            None => with_guess(at(format!("There is no {}", quote(path))), bundle, root, path),
        });
    }
}

fn with_guess(finding: Finding, bundle: Bundle, root: &str, path: &str) -> Finding {
    const MOST_NAMES_TRIED: usize = 200;
    let (folder, name) = (parent(path), file_name(path));
    let names = |folder: &str| {
        let mut names = follow(root, folder).map(|folder| bundle.files.names_in(&folder)).unwrap_or_default();
        names.truncate(MOST_NAMES_TRIED);
        names
    };
    let moved = || {
        let mut places = [""].into_iter().chain(names("")).map(|top| join(top, name));
        places.find(|place| bundle.has(root, place) && name != "SKILL.md")
    };
    match spelling::guess(name, names(folder)).map(|guess| join(folder, guess.word)).or_else(moved) {
        Some(word) => finding.did_you_mean(Some(spelling::Guess { word: &word, is_sure: false })),
        None => finding.help("Add the file, or take out what refers to it."),
    }
}

/// Whether it is a relative path, and no URL, pattern or template.
fn is_literal(path: &str) -> bool {
    !path.is_empty()
        && !path.starts_with(['/', '~', '@'])
        && !path.contains(|c| ":$<>{}[]()*|\\=,;…".contains(c))
}

fn is_placeholder(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    PLACEHOLDERS.iter().any(|word| path.contains(word))
}

fn has_extension(path: &str) -> bool {
    let extension = file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension);
    (1..=8).contains(&extension.len()) && extension.starts_with(|c: char| c.is_ascii_alphabetic())
}

fn is_script(path: &str) -> bool {
    let extension = file_name(path).rsplit_once('.').map(|(_, extension)| extension);
    matches!(extension, None | Some("sh" | "bash" | "zsh" | "py" | "js" | "mjs" | "cjs" | "ts" | "rb" | "pl"))
}

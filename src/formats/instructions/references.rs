//! The files that a body names.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeSet;

use fluent_uri::pct_enc::{EStr, encoder};

use super::codes;
use crate::base::diagnostics::{Finding, Findings};
use crate::base::paths::{ancestors, file_name, follow, is_markdown, is_within, join, parent};
use crate::base::text::lines::lines;
use crate::base::text::phrase::quote;
use crate::base::text::spelling;
use crate::base::text::unicode::lower_case;
use crate::formats::programs::scripts;
use crate::formats::{Bundle, Context, FileKind, Kind};
use crate::hosts::paths::host_folder_of;
use crate::syntax::markdown::{Body, PieceKind};

pub const SKILL_ROOTS: [&str; 2] = ["${CLAUDE_SKILL_DIR}/", "{baseDir}/"];
pub const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}/";
/// A path after one of these is an example, or is still to be made.
const CUES: [&str; 15] = [
    "e.g.", "example", "such as", "like ", "creat", "write ", "writes ", "writing ", "save", "generat",
    "output", "add ", "if ", "optional", "your ",
];
const PLACEHOLDERS: [&str; 11] =
    ["path/to", "...", "your", "foo", "xxx", "my_", "my-", "example.", "yyyy", "filename", "_name."];
/// A text that speaks of "SKILL.md" this often is about writing skills, and its paths are examples.
const MENTIONS_IN_A_GUIDE: usize = 5;

struct References<'a> {
    body: &'a Body<'a>,
    context: Context<'a>,
    is_skill: bool,
    folder: &'a str,
    /// A path is reported where it is first named.
    seen: BTreeSet<String>,
    is_a_guide: OnceCell<bool>,
    siblings: OnceCell<BTreeSet<String>>,
}

pub fn check(kind: Kind, body: &Body, context: Context, out: &mut Findings) {
    let is_skill = kind == Kind::AgentSkill;
    let mut references = References::new(body, context, is_skill);
    for piece in body.pieces.iter().filter(|piece| piece.kind == PieceKind::Link && is_skill) {
        references.link(piece.text, out);
    }
    let Some(bundle) = context.bundle() else { return };
    for piece in &body.pieces {
        match piece.kind {
            PieceKind::Code { .. } => references.code(piece.text, false, bundle, out),
            PieceKind::Fence { language: "" | "sh" | "bash" | "shell" | "zsh" | "console" | "!" } => {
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

/// The other pages that a page of a skill links to, each as it is written and as a path.
pub fn linked_pages(text: &str) -> Vec<(&str, Cow<'_, str>)> {
    let has_any =
        [".md)", ".md#"].iter().any(|end| memchr::memmem::find(text.as_bytes(), end.as_bytes()).is_some());
    let pieces = if has_any { Body::read(text, 0..text.len()).pieces } else { Vec::new() };
    let links = pieces
        .into_iter()
        .filter(|piece| piece.kind == PieceKind::Link)
        .filter_map(|piece| linked_path(piece.text));
    links.filter(|(_, path)| is_markdown(path) && !is_placeholder(path)).collect()
}

/// For a page at `path`. Its links may start from the folder of its skill, since a model works from there.
pub fn check_page(text: &str, path: &str, skill: &str, bundle: Bundle, out: &mut Findings) {
    let body = Body { source: text, text, pieces: Vec::new() };
    let mut references = References::new(&body, Context { path, ..Context::ALONE }, false);
    for (written, target) in linked_pages(text) {
        let is_there =
            |root| follow(root, &target).is_some_and(|full| bundle.files.file_kind(&full).is_some());
        let stays_inside = follow(parent(path), &target).is_some_and(|full| is_within(&full, skill));
        if stays_inside && !is_there(parent(path)) && !is_there(skill) {
            references.report_dead(bundle, parent(path), &target, written, false, out);
        }
    }
}

fn linked_path(target: &str) -> Option<(&str, Cow<'_, str>)> {
    let written = target.split(['#', '?']).next()?;
    let path =
        EStr::<encoder::IPath>::new(written).map_or(written.into(), |path| path.decode().to_string_lossy());
    let is_a_path = has_extension(&path) || path.ends_with('/') || path.starts_with('.');
    (is_literal(&path) && is_a_path && !path.starts_with("www.")).then_some((written, path))
}

impl<'a> References<'a> {
    fn new(body: &'a Body<'a>, context: Context<'a>, is_skill: bool) -> Self {
        let (seen, is_a_guide, siblings) = Default::default();
        Self { body, context, is_skill, folder: parent(context.path), seen, is_a_guide, siblings }
    }

    fn link(&mut self, target: &str, out: &mut Findings) {
        let target = SKILL_ROOTS.iter().find_map(|root| target.strip_prefix(root)).unwrap_or(target);
        let Some((written, path)) = linked_path(target) else { return };
        if self.body.before(target).rsplit_once("<!--").is_some_and(|(_, comment)| !comment.contains("-->")) {
            return;
        }
        let path = &*path;
        if path.contains('\\') {
            let finding = codes::DEAD_REFERENCE
                .at(self.body.span_of(written), "Only Windows takes a backslash for a slash");
            return out.add(finding.replace_with(&written.replace('\\', "/"), false));
        }
        let full = follow(self.folder, path);
        let bundle = self.context.bundle();
        let is_there =
            bundle.zip(full.as_ref()).is_some_and(|(bundle, full)| bundle.files.file_kind(full).is_some());
        if let Some((bundle, full)) = bundle.zip(full.as_ref()) {
            read_if_obeyed(bundle, full);
        }
        // A skill in a host's folder travels with its project.
        let home = self
            .context
            .plugin()
            .map(|plugin| plugin.root.as_str())
            .or(host_folder_of(self.context.path).map(parent));
        let outermost = || {
            let is_a_skill = |folder: &&str| bundle.is_some_and(|bundle| bundle.has(folder, "SKILL.md"));
            let outer =
                ancestors(self.folder).take(3).take_while(|_| path.starts_with("..")).take_while(is_a_skill);
            outer.last().unwrap_or(self.folder)
        };
        let leaves = match &full {
            Some(full) => !is_within(full, home.unwrap_or_else(outermost)),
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
        if code.contains(['|', '&', ';']) {
            // What follows is run from another folder.
            let commands = code
                .split(['|', '&', ';'])
                .take_while(|command| !command.trim_start().starts_with("cd ") || command.trim() == "cd .");
            return commands.for_each(|command| self.code(command, true, bundle, out));
        }
        let words = code
            .trim_start()
            .trim_start_matches("$ ")
            .split_ascii_whitespace()
            .map(|word| word.trim_matches(['"', '\'']));
        let mut words = words.skip_while(|word| word.contains('=') || *word == "npx");
        let Some(first) = words.next() else { return };
        let is_operand = |word: &&str| *word != "run" && !word.starts_with('-');
        let word =
            if scripts::is_interpreter(first) { words.find(is_operand).unwrap_or_default() } else { first };
        let Some((root, path, is_rooted)) =
            self.start_of(word).filter(|(_, path, _)| is_literal(path) && !path.contains('\\'))
        else {
            return;
        };
        let Some(full) = follow(root, path) else { return };
        read_if_obeyed(bundle, &full);
        let has_arguments = words.next().is_some_and(|next| !next.starts_with('#'));
        match bundle.files.file_kind(&full) {
            Some(FileKind::File) if word == first => {
                let is_run = scripts::is_script(path)
                    && (has_arguments
                        || word.starts_with("./")
                        || is_rooted && (is_fenced || is_told_to_run(self.body.before(code))));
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
                if top.is_none() && !is_rooted {
                    return;
                }
                if self.seen.contains(&full) || out.is_full() {
                    return;
                }
                let before = lower_case(self.body.before(code));
                let is_doubtful = !is_own
                    || is_placeholder(path)
                    // What a skill keeps in a home folder is made as it runs.
                    || word.starts_with(['~', '$']) && word.contains("/skills/") && !scripts::is_script(path) && !is_markdown(path)
                    || before.ends_with(" a `")
                    || CUES.iter().any(|cue| before.contains(cue))
                    || *self
                        .is_a_guide
                        .get_or_init(|| self.body.find(" SKILL.md").len() >= MENTIONS_IN_A_GUIDE)
                    || !is_rooted && self.is_elsewhere(bundle, path.trim_start_matches("./"), code);
                self.report_dead(bundle, root, path, &word[word.len() - path.len()..], is_doubtful, out);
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
        // As in `.claude/skills/NAME/scripts/a.sh`.
        let from_the_host =
            || word.split_once("/skills/")?.1.strip_prefix(file_name(self.folder))?.strip_prefix('/');
        let rooted = SKILL_ROOTS.iter().find_map(|root| word.strip_prefix(root)).or_else(from_the_host);
        self.is_skill.then_some((self.folder, rooted.unwrap_or(word), rooted.is_some()))
    }

    /// A path may well start from the top of the project or the plugin, or from another skill that is named near it.
    fn is_elsewhere(&self, bundle: Bundle, path: &str, code: &str) -> bool {
        let siblings = self.siblings.get_or_init(|| {
            bundle.files.names_in(parent(self.folder)).into_iter().map(String::from).collect()
        });
        let words = self.body.near(code).split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        let mut named = words.filter(|word| word.len() > 2 && siblings.contains(*word));
        ancestors(self.folder).take(4).any(|root| bundle.has(root, path))
            || named.any(|name| bundle.has(&join(parent(self.folder), name), path))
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

/// A model reads a page and runs a script that it is told of, whatever git makes of it. Any other file that git ignores
/// is likely to be the user's settings.
fn read_if_obeyed(bundle: Bundle, path: &str) {
    if (is_markdown(path) || scripts::is_script(path)) && bundle.files.file_kind(path) == Some(FileKind::File)
    {
        bundle.files.read_too(path);
    }
}

/// `before` ends with the tick that opens the code.
fn is_told_to_run(before: &str) -> bool {
    let before = lower_case(before);
    ["!`", "run `", "execute `", "run: `"].iter().any(|end| before.ends_with(end))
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
    // A near name may be another page altogether, so it is no fix.
    match (moved(), spelling::guess(name, names(folder))) {
        (Some(word), _) => finding.did_you_mean(Some(spelling::Guess { word: &word, is_sure: false })),
        (None, Some(guess)) => finding.help(format!("There is {}.", quote(&join(folder, guess.word)))),
        (None, None) => finding.help("Add the file, or take out what refers to it."),
    }
}

/// Whether it is a relative path, and no URL, pattern or template.
fn is_literal(path: &str) -> bool {
    !path.is_empty()
        && !path.starts_with(['/', '~', '@', '\\'])
        && !path.contains("\\_")
        && !path.contains([':', '$', '<', '>', '{', '}', '[', ']', '(', ')', '*', '|', '=', ',', ';', '…'])
}

fn is_placeholder(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    PLACEHOLDERS.iter().any(|word| path.contains(word))
}

fn has_extension(path: &str) -> bool {
    let extension = file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension);
    (1..=8).contains(&extension.len()) && extension.starts_with(|c: char| c.is_ascii_alphabetic())
}

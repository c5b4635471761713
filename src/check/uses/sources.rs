//! The files of a skill that are read for uses, as one text, so that a place is one offset.

use std::collections::{BTreeMap, BTreeSet};

use super::is_among;
use crate::base::paths::{file_name, parent};
use crate::base::source;
use crate::base::text::BOM;
use crate::base::text::lines::Lines;
use crate::check::safety::{is_binary, programs};
use crate::hosts::paths::is_skill_file_name;

/// A larger script is a bundle or data.
const LARGEST_FILE: usize = 1024 * 1024;
/// Past this, the least telling scripts of a skill are not read.
const MOST_BYTES: usize = 16 * 1024 * 1024;
const LONGEST_SHEBANG: usize = 256;
const SAMPLE_FOLDERS: &str = "test tests __tests__ example examples assets templates references evals";

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    /// SKILL.md.
    Page,
    Shell,
    Python,
    JavaScript,
}

impl Language {
    pub fn of_interpreter(word: &str) -> Option<Self> {
        match programs::name(word) {
            "sh" | "bash" | "zsh" | "dash" | "ksh" => Some(Self::Shell),
            "python" | "uv" => Some(Self::Python),
            "node" | "bun" | "deno" | "tsx" | "ts-node" | "zx" => Some(Self::JavaScript),
            _ => None,
        }
    }

    fn of(path: &str, bytes: &[u8]) -> Option<Self> {
        Self::of_path(path).or_else(|| Self::of_shebang(bytes))
    }

    fn of_path(path: &str) -> Option<Self> {
        match &*file_name(path).rsplit_once('.')?.1.to_ascii_lowercase() {
            _ if is_skill_file_name(path) => Some(Self::Page),
            "sh" | "bash" | "zsh" => Some(Self::Shell),
            "py" => Some(Self::Python),
            "js" | "mjs" | "cjs" | "ts" | "mts" | "cts" => Some(Self::JavaScript),
            _ => None,
        }
    }

    fn of_shebang(bytes: &[u8]) -> Option<Self> {
        let line =
            bytes.strip_prefix(b"#!")?.chunks(LONGEST_SHEBANG).next()?.split(|&byte| byte == b'\n').next()?;
        str::from_utf8(line).ok()?.split_ascii_whitespace().find_map(Self::of_interpreter)
    }
}

/// Whether a file is worth fetching, as far as its name tells.
pub fn may_have_uses(path: &str) -> bool {
    Language::of_path(path).is_some() || !file_name(path).contains('.')
}

/// The files that look like programs, and whose uses cannot be read.
pub fn unread_programs<'a>(files: &[(&'a str, &[u8])]) -> Vec<&'a str> {
    let read: BTreeSet<&str> = readable(files).map(|(path, ..)| path).collect();
    let is_unread = |&&(path, bytes): &&(&str, &[u8])| match Language::of(path, bytes) {
        Some(Language::Page) => false,
        // What runs it may read it in another way than we did.
        Some(_) if read.contains(path) => {
            bytes.starts_with(b"#!") && Language::of_shebang(bytes).is_none()
                || source::utf16(bytes).is_some()
        }
        Some(_) => true,
        None => is_other_program(path, bytes),
    };
    files.iter().filter(is_unread).map(|(path, _)| *path).collect()
}

fn is_other_program(path: &str, bytes: &[u8]) -> bool {
    const EXTENSIONS: &str = "rb pl php lua r jl tcl awk go swift java kts groovy exs jsx tsx pyw ksh csh fish command \
        ps1 psm1 bat cmd vbs applescript scpt exe dll so dylib node jar class wasm pyc";
    let starts: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    starts.iter().any(|start| bytes.starts_with(start))
        || match file_name(path).rsplit_once('.') {
            Some((_, extension)) => is_among(EXTENSIONS, &extension.to_ascii_lowercase()),
            // A shell runs a file that has no shebang.
            None => matches!(file_name(parent(path)), "scripts" | "bin"),
        }
}

/// The files whose uses are read. The most telling come first: scripts, then SKILL.md, then tests and samples.
fn readable<'a, 'b>(files: &[(&'a str, &'b [u8])]) -> impl Iterator<Item = (&'a str, Language, &'b [u8])> {
    let mut ranked = BTreeMap::new();
    for &(path, bytes) in files {
        let Some(language) = Language::of(path, bytes) else { continue };
        let is_sample = path.split('/').any(|name| is_among(SAMPLE_FOLDERS, name));
        ranked.insert((is_sample, language == Language::Page, path), (language, bytes));
    }
    let mut total = 0;
    ranked.into_iter().filter_map(move |((_, _, path), (language, bytes))| {
        let is_too_large = bytes.len() > LARGEST_FILE || total >= MOST_BYTES;
        if is_too_large && path != "SKILL.md" || is_binary(bytes) {
            return None;
        }
        total += bytes.len();
        Some((path, language, bytes))
    })
}

pub struct Sources<'a> {
    pub text: String,
    files: Vec<File<'a>>,
}

struct File<'a> {
    path: &'a str,
    language: Language,
    start: usize,
    end: usize,
}

impl<'a> Sources<'a> {
    pub fn of(files: &[(&'a str, &[u8])]) -> Self {
        let mut sources = Self { text: String::new(), files: Vec::new() };
        for (path, language, bytes) in readable(files) {
            let (start, text) = (sources.text.len(), source::shown(bytes));
            sources.text += text.strip_prefix(BOM).unwrap_or(&text);
            sources.files.push(File { path, language, start, end: sources.text.len() });
            sources.text.push('\n');
        }
        sources
    }

    pub fn iter(&self) -> impl Iterator<Item = (Language, &str)> {
        self.files.iter().map(|file| (file.language, &self.text[file.start..file.end]))
    }

    /// Gives the path and the line of an offset.
    pub fn locator(&self) -> impl Fn(usize) -> (&'a str, u32) {
        let lines = Lines::new(&self.text);
        move |offset| {
            let file = &self.files[self.files.partition_point(|file| file.start <= offset) - 1];
            (file.path, lines.position(offset).line - lines.position(file.start).line + 1)
        }
    }
}

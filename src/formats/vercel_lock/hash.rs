//! The `computedHash` of a skill, in each of the ways in which the `skills` CLI may have taken it.

use std::borrow::Cow;

use serde::Serialize;

use crate::base::Digest;
use crate::base::text::unicode::locale_order;

#[derive(Clone, PartialEq)]
pub struct File<'a> {
    /// From the folder of the skill.
    pub path: Cow<'a, str>,
    /// Names the content, for a [`Hasher`] that is used again.
    pub id: &'a str,
    pub bytes: &'a [u8],
}

#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum HashMatch {
    Exact,
    ButForLineEnds,
}

/// Who took the hash.
#[derive(Clone, Copy, PartialEq)]
enum Taker {
    Cli,
    /// A server that the CLI downloads from. It ends each path and each content with a zero byte.
    Server,
    /// The CLI, of the files that it would copy.
    CliOfCopy,
}

/// The line ends of the checkout that was hashed. A `.gitattributes` often sets those of scripts apart.
#[derive(Clone, Copy, PartialEq)]
enum Checkout {
    AsItIs,
    Unix,
    Windows,
    WindowsButShell,
    UnixButBatch,
}

const FORMS: [(Taker, Checkout); 9] = [
    (Taker::Cli, Checkout::AsItIs),
    (Taker::Server, Checkout::AsItIs),
    (Taker::CliOfCopy, Checkout::AsItIs),
    (Taker::Cli, Checkout::Unix),
    (Taker::Cli, Checkout::Windows),
    (Taker::Server, Checkout::Unix),
    (Taker::Server, Checkout::Windows),
    (Taker::Cli, Checkout::WindowsButShell),
    (Taker::Cli, Checkout::UnixButBatch),
];

/// Versions of a folder mostly start with the same files, so it keeps the digest after each file of the last one.
#[derive(Default)]
pub struct Hasher {
    steps: [Vec<Step>; FORMS.len()],
    /// The paths of the last version as they were given, and their positions in the order of the hash.
    paths: Vec<String>,
    order: Vec<usize>,
}

struct Step {
    path: String,
    id: String,
    digest: Digest,
}

impl Hasher {
    /// As the CLI takes it of these very files.
    pub fn hash(&mut self, files: Vec<File>) -> String {
        hash_of(&self.in_order(files), FORMS[0], &mut self.steps[0])
    }

    pub fn compare(&mut self, files: Vec<File>, hash: &str) -> Option<HashMatch> {
        let files = self.in_order(files);
        let mut forms =
            FORMS.into_iter().zip(&mut self.steps).filter(|(form, _)| is_worth_trying(*form, &files));
        let (_, checkout) =
            forms.find_map(|(form, steps)| (hash_of(&files, form, steps) == hash).then_some(form))?;
        Some(if checkout == Checkout::AsItIs { HashMatch::Exact } else { HashMatch::ButForLineEnds })
    }

    fn in_order<'a>(&mut self, files: Vec<File<'a>>) -> Vec<File<'a>> {
        if !self.paths.iter().eq(files.iter().map(|file| &*file.path)) {
            self.paths = files.iter().map(|file| file.path.to_string()).collect();
            self.order = locale_order(&self.paths);
        }
        self.order.iter().map(|&at| files[at].clone()).collect()
    }
}

/// False if an earlier form gives the same.
fn is_worth_trying(form: (Taker, Checkout), files: &[File]) -> bool {
    files.iter().any(|File { path, bytes, .. }| match form {
        (Taker::CliOfCopy, _) => is_left_out_of_copies(path),
        (_, Checkout::Unix) => memchr::memchr(b'\r', bytes).is_some(),
        (_, Checkout::WindowsButShell) => is_shell(path),
        (_, Checkout::UnixButBatch) => is_batch(path),
        _ => true,
    })
}

fn hash_of(files: &[File], (taker, checkout): (Taker, Checkout), steps: &mut Vec<Step>) -> String {
    let is_hashed = |file: &&File| match taker {
        Taker::Cli => is_hashed_by_cli(&file.path),
        Taker::Server => true,
        Taker::CliOfCopy => !is_left_out_of_copies(&file.path),
    };
    let files = files.iter().filter(is_hashed);
    let same = steps
        .iter()
        .zip(files.clone())
        .take_while(|(step, file)| step.path == file.path && step.id == file.id);
    steps.truncate(same.count());
    let mut digest = steps.last().map(|step| step.digest.clone()).unwrap_or_default();
    let end: &[u8] = if taker == Taker::Server { b"\0" } else { b"" };
    for file in files.skip(steps.len()) {
        for part in [file.path.as_bytes(), end, &checked_out(file, checkout), end] {
            digest.update(part);
        }
        steps.push(Step { path: file.path.to_string(), id: file.id.into(), digest: digest.clone() });
    }
    digest.hex()
}

fn checked_out<'a>(file: &File<'a>, checkout: Checkout) -> Cow<'a, [u8]> {
    let (old, new): (&[u8], &[u8]) = match checkout {
        Checkout::Unix => (b"\r\n", b"\n"),
        Checkout::Windows => (b"\n", b"\r\n"),
        Checkout::WindowsButShell if !is_shell(&file.path) => (b"\n", b"\r\n"),
        Checkout::UnixButBatch if is_batch(&file.path) => (b"\n", b"\r\n"),
        _ => return file.bytes.into(),
    };
    // Git leaves a binary file alone, and adds no carriage return to one that has any.
    if memchr::memchr2(0, if checkout == Checkout::Unix { 0 } else { b'\r' }, file.bytes).is_some() {
        return file.bytes.into();
    }
    let (mut converted, mut from) = (Vec::with_capacity(file.bytes.len() * 9 / 8), 0);
    for at in memchr::memmem::find_iter(file.bytes, old) {
        converted.extend_from_slice(&file.bytes[from..at]);
        converted.extend_from_slice(new);
        from = at + old.len();
    }
    converted.extend_from_slice(&file.bytes[from..]);
    converted.into()
}

fn is_shell(path: &str) -> bool {
    path.ends_with(".sh")
}

fn is_batch(path: &str) -> bool {
    [".bat", ".cmd", ".ps1"].iter().any(|extension| path.ends_with(extension))
}

pub fn is_hashed_by_cli(path: &str) -> bool {
    path.split('/').all(|name| name != "node_modules")
}

/// The CLI hashes these in the source, and then does not install them.
pub fn is_left_out_of_copies(path: &str) -> bool {
    path.split('/').any(|name| matches!(name, "metadata.json" | "__pycache__" | "__pypackages__"))
}

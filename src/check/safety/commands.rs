//! Finds whole commands that run what nobody can review. A mere mention, such as "never use curl | sh", is none.

use memchr::{memchr2_iter, memmem};

use super::passage::Passage;
use crate::base::diagnostics::{Findings, Rule, Severity};
use crate::base::paths::file_name;
use crate::base::text::search::Pairs;
use crate::base::text::{Span, span_of};

const SHELLS: [&str; 8] = ["sh", "bash", "zsh", "dash", "ksh", "fish", "iex", "invoke-expression"];
const INTERPRETERS: [&str; 6] = ["python", "python3", "node", "perl", "ruby", "php"];
const DOWNLOADERS: [&str; 6] = ["curl", "wget", "iwr", "irm", "invoke-webrequest", "invoke-restmethod"];
const PRIVATE_FILES: [&str; 2] = [".ssh/id_", ".aws/credentials"];
const SOCKET: &str = "/dev/tcp/";
/// Two bytes of each of those three.
const TELLING: Pairs = Pairs::new([b"h/", b"ws", b"v/"]);
/// How far from its telling part a command is followed.
const REACH: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
enum Risk {
    Download,
    Decoding,
    RemoteShell,
    Upload,
}

pub fn check(passage: &Passage, rule: &'static Rule, out: &mut Findings) {
    let text = &*passage.text;
    let mut report = |command: &str, risk: Risk| {
        let (does, help) = match risk {
            Risk::Download => (
                "runs whatever a download holds at the time",
                "Where you can, pin a version and check its hash.",
            ),
            Risk::Decoding => {
                ("decodes text and runs it, so nobody can read what it does", "Write the commands out.")
            }
            Risk::RemoteShell => {
                ("gives another host a shell on this machine", "Do not load this unless you wrote it.")
            }
            Risk::Upload => {
                ("sends private credentials to another host", "Do not load this unless you wrote it.")
            }
        };
        let subject = if rule.is(&super::codes::RISKY_COMMAND) { "command" } else { "step" };
        let mut finding =
            rule.at(passage.in_source(&span_of(command, text)), format!("This {subject} {does}")).help(help);
        if risk != Risk::Download {
            finding.severity = Severity::Warning;
        }
        out.add(finding);
    };
    // No stretch is looked through twice, however many commands a line has.
    let mut floor = 0;
    for at in memchr2_iter(b'|', b'(', text.as_bytes()) {
        let look = if text[at..].starts_with('|') { piped } else { substituted };
        if let Some((end, found)) = (at >= floor).then(|| look(text, floor, at)).flatten() {
            floor = end;
            found.into_iter().for_each(|(command, risk)| report(command, risk));
        }
    }
    // Each search below takes longer to set up than a short text takes to read.
    if TELLING.find(text, 0).is_none() {
        return;
    }
    for line in lines_with(text, SOCKET).filter(|line| line.contains("sh -i") && line.contains(">&")) {
        report(line, Risk::RemoteShell);
    }
    for name in PRIVATE_FILES {
        lines_with(text, name).filter(|line| uploads(line, name)).for_each(|line| report(line, Risk::Upload));
    }
}

/// How far a look went, and the risky command that it found.
type Look<'a> = Option<(usize, Option<(&'a str, Risk)>)>;

/// `… | sh`, where `bar` is the offset of the bar.
fn piped(text: &str, floor: usize, bar: usize) -> Look<'_> {
    if text[..bar].ends_with('|') {
        return None;
    }
    let after = &text[bar + 1..text.floor_char_boundary(bar + 128)];
    let after = after.trim_start_matches([' ', '\t', '\\']).trim_ascii_start();
    let is_wrapper =
        |word: &&str| matches!(*word, "sudo" | "env") || word.starts_with('-') || word.contains('=');
    let first = words(after).next()?;
    if !is_wrapper(&first) && !is_one_of(first, &SHELLS) && !is_one_of(first, &INTERPRETERS) {
        return None;
    }
    let mut rest = words(&after[..command_length(after)]).skip_while(is_wrapper);
    let program = rest.next()?;
    let reads_its_input = match rest.next() {
        None | Some("-") => is_one_of(program, &SHELLS) || is_one_of(program, &INTERPRETERS),
        Some(argument) => is_one_of(program, &SHELLS) && argument != "-c" && !argument.ends_with(".sh"),
    };
    let end = span_of(program, text).end;
    let line = &text[line_start(text, floor, bar)..bar];
    let is_table_cell = line.trim_start().starts_with('|') && !line.ends_with('\\');
    let start = ["&&", "||", "; ", "`"].iter().filter_map(|mark| Some(line.rfind(mark)? + mark.len())).max();
    let source = source_in(&line[start.unwrap_or(0)..]).filter(|_| reads_its_input && !is_table_cell);
    Some((end, source.map(|(first, risk)| (&text[span_of(first, text).start..end], risk))))
}

/// `sh -c "$(…)"`, `bash <(…)`, `eval "$(…)"` and `iex (…)`, where `open` is the offset of the bracket.
fn substituted(text: &str, floor: usize, open: usize) -> Look<'_> {
    let before = &text[text.ceil_char_boundary(open.saturating_sub(32).max(floor))..open];
    if !before.ends_with(['$', '<', ' ', 'x']) {
        return None;
    }
    let lead = before.trim_end_matches(['$', '<', '"', '\'', ' ']);
    let lead = lead.strip_suffix(" -c").unwrap_or(lead);
    let program = lead.rsplit(is_separator).next()?;
    let runs_it = match before.ends_with(['$', '<']) {
        true => is_one_of(program, &SHELLS) || matches!(program, "eval" | "source" | "."),
        false => is_one_of(program, &["iex", "invoke-expression"]),
    };
    if !runs_it {
        return None;
    }
    let end = open + text[open..].find([')', '\n']).map_or(text.len() - open, |close| close + 1);
    let command = text[span_of(program, text).start..end].trim_end();
    Some((end, source_in(&text[open + 1..end]).map(|(_, risk)| (command, risk))))
}

/// The first word of the command in a pipeline that downloads or decodes.
fn source_in(pipeline: &str) -> Option<(&str, Risk)> {
    let is_address = |word: &str| word.contains(['.', '$']) && !word.contains("...") || word.contains("://");
    let mut rest = words(pipeline);
    let first = rest.find(|word| is_one_of(word, &DOWNLOADERS) || *word == "base64")?;
    match first {
        "base64" => {
            rest.any(|word| matches!(word, "-d" | "-D" | "--decode")).then_some((first, Risk::Decoding))
        }
        _ => rest.any(is_address).then_some((first, Risk::Download)),
    }
}

/// Whether the file of this name is what a download tool sends, and not what it signs in with.
fn uploads(line: &str, name: &str) -> bool {
    let is_sent = |word: &str| word.contains(name) && !word.ends_with(".pub");
    let ways = ["cat ", "@~", "@$", "@/", " -T ", "--post-file", "--upload-file"];
    words(line).any(is_sent)
        && words(line).any(|word| is_one_of(word, &DOWNLOADERS))
        && ways.iter().any(|way| line.contains(way))
}

fn lines_with<'a>(text: &'a str, needle: &'static str) -> impl Iterator<Item = &'a str> {
    let mut done: Span = 0..0;
    std::iter::from_fn(move || {
        let at = done.end + memmem::find(&text.as_bytes()[done.end..], needle.as_bytes())?;
        let ahead = &text[at..text.floor_char_boundary(at + REACH)];
        done = line_start(text, done.end, at)..at + ahead.find('\n').unwrap_or(ahead.len());
        Some(text[done.clone()].trim())
    })
}

/// The start of the line at `at`, or of an earlier one that goes on into it.
fn line_start(text: &str, floor: usize, at: usize) -> usize {
    let from = text.ceil_char_boundary(at.saturating_sub(REACH).max(floor));
    let mut breaks = text[from..at].rmatch_indices('\n').map(|(offset, _)| from + offset);
    breaks.find(|&end| !text[..end].trim_end_matches('\r').ends_with('\\')).map_or(from, |end| end + 1)
}

fn command_length(text: &str) -> usize {
    text.find(['\n', ';', '&', '|', '`', ')', '#', '>']).unwrap_or(text.len())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '\'' | '`' | '(' | ')' | '|' | ';' | '&' | ',' | '\\')
}

fn is_one_of(word: &str, programs: &[&str]) -> bool {
    let name = file_name(word).trim_end_matches('.');
    programs.iter().any(|program| name.eq_ignore_ascii_case(program))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_test_passes_every_name() {
        assert!(PRIVATE_FILES.iter().chain(&[SOCKET]).all(|name| TELLING.find(name, 0).is_some()));
    }
}

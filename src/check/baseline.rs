//! The findings that a project has accepted for now.
//!
//! A finding is known by what it is about, and not by its line or its wording, since both change.

use std::collections::BTreeMap;

use crate::base::codes::UNREADABLE;
use crate::base::diagnostics::Diagnostic;
use crate::base::paths::is_within;
use crate::base::text::lines::Lines;
use crate::base::text::{is_numeric, json_string};
use crate::base::{Digest, Misuse, source};
use crate::check::Report;
use crate::syntax::document::Node;
use crate::syntax::json;

/// How much of the text around a finding tells it from its twins.
const CONTEXT: usize = 80;

#[derive(Default)]
pub struct Baseline {
    /// Paths start from the folder of the baseline.
    files: BTreeMap<String, Vec<Known>>,
}

struct Known {
    code: String,
    /// A hash of its subject, a hyphen, and a hash of its line. Either could hold a secret, and so could its message.
    id: String,
}

impl Baseline {
    pub fn read(source: &[u8]) -> Result<Self, Misuse> {
        let known = |entry: Node| {
            let text = |key| entry.str(key).map(str::to_owned);
            Some(Known { code: text("code")?, id: text("id")? })
        };
        let read = |root: Node| {
            root.get("baselineVersion")?.as_number().filter(|&version| version == 1.0)?;
            let mut files = BTreeMap::new();
            for file in root.get("files")?.children() {
                files.insert(file.key()?.into(), file.children().map(known).collect::<Option<_>>()?);
            }
            Some(Self { files })
        };
        let fault = || {
            json::ambiguities(source)
                .first()
                .map_or("It is no baseline of version 1".into(), |fault| fault.message.clone())
        };
        json::peek(source, read).flatten().ok_or_else(|| Misuse(fault()))
    }

    /// A finding to a line, so that branches seldom conflict.
    pub fn to_text(&self) -> String {
        let line = |Known { code, id }: &Known| {
            format!("\n      {{ \"code\": {}, \"id\": {} }}", json_string(code), json_string(id))
        };
        let file = |(path, known): (&String, &Vec<Known>)| {
            format!(
                "\n    {}: [{}\n    ]",
                json_string(path),
                known.iter().map(line).collect::<Vec<_>>().join(",")
            )
        };
        format!(
            "{{\n  \"baselineVersion\": 1,\n  \"files\": {{{}\n  }}\n}}\n",
            self.files.iter().map(file).collect::<Vec<_>>().join(",")
        )
    }

    /// Drops what is known of a file, or of all in a folder, and counts it.
    pub fn forget(&mut self, folder: &str) -> usize {
        let within: Vec<String> =
            self.files.keys().filter(|path| is_within(path, folder)).map(String::from).collect();
        within.iter().filter_map(|path| self.files.remove(path)).map(|known| known.len()).sum()
    }

    pub fn accept(&mut self, path: &str, report: &Report, source: &[u8]) {
        let known =
            |(found, id): (&Diagnostic, Option<String>)| Some(Known { code: found.code.clone(), id: id? });
        let known: Vec<Known> =
            report.diagnostics.iter().zip(ids(report, source)).filter_map(known).collect();
        if !known.is_empty() {
            self.files.insert(path.into(), known);
        }
    }

    /// The report without what is known. Each entry hides one finding, and is used up by that.
    pub fn hide(&mut self, path: &str, report: Report, source: &[u8]) -> Report {
        let Some(known) = self.files.get_mut(path) else { return report };
        let mut shown: Vec<_> = ids(&report, source).into_iter().zip(report.diagnostics).collect();
        // Of twins, the one whose line is unchanged is the old one.
        let parts: [fn(&str) -> &str; 2] = [|id| id, |id| id.split('-').next().unwrap_or(id)];
        for part in parts {
            shown.retain(|(id, _)| {
                let position =
                    id.as_ref().and_then(|id| known.iter().position(|known| part(&known.id) == part(id)));
                position.map(|position| known.swap_remove(position)).is_none()
            });
        }
        Report::new(report.kind, shown.into_iter().map(|(_, found)| found).collect())
    }
}

/// `None` for a finding that says that something was not checked, which no baseline hides.
fn ids(report: &Report, source: &[u8]) -> Vec<Option<String>> {
    let text = source::shown(source);
    let lines = Lines::new(&text);
    let hash = |parts: &[&str], length: usize| {
        let mut digest = Digest::default();
        digest.update(parts.join("\0").as_bytes());
        digest.hex()[..length].to_owned()
    };
    let id = |found: &Diagnostic| {
        let span = lines.span(found.range.unwrap_or_default());
        let is_in_line = |c: &char| !matches!(c, '\n' | '\r' | '\u{feff}');
        let before = text[..span.start].chars().rev().take(CONTEXT).take_while(is_in_line);
        let after =
            text[span.start..].chars().take(if span.end == 0 { 0 } else { CONTEXT }).take_while(is_in_line);
        let line: String = before.chain(after).filter(|c| !c.is_whitespace() && *c != ',').collect();
        let marked: String = text[span].chars().take(CONTEXT).take_while(is_in_line).collect();
        // A guess follows in a sentence of its own, and depends on other files.
        let sentence = found.message.split(". Did you mean").next().unwrap_or_default();
        let mut parts = vec![found.code.as_str(), &marked];
        parts.extend(found.pointer.split('/').filter(|step| !is_numeric(step)));
        parts.extend(sentence.split('"').skip(1).step_by(2));
        format!("{}-{}", hash(&parts, 12), hash(&[&line], 4))
    };
    let was_checked =
        |found: &&Diagnostic| found.code != UNREADABLE.code && !found.code.starts_with("limit/");
    report.diagnostics.iter().map(|found| Some(found).filter(was_checked).map(id)).collect()
}

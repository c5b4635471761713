//! `.cursor/rules/NAME.mdc`. Cursor splits each line of the frontmatter at its first colon, so what is no YAML may be
//! right, and what is YAML may be wrong.

use bumpalo::Bump;

use super::{codes, patterns};
use crate::base::diagnostics::{Findings, Place};
use crate::base::text::lines::lines;
use crate::base::text::phrase::quote;
use crate::base::text::{BOM, span_of};
use crate::formats::codes::instructions::IGNORED_VALUE;
use crate::formats::{Context, imports};
use crate::syntax::markdown::Body;
use crate::syntax::yaml::{Reader, Version, Yaml};

pub fn check_file<'a>(source: &'a str, arena: &'a Bump, context: Context, out: &mut Findings) -> Yaml<'a> {
    let text = source.trim_start_matches(BOM).trim_start();
    if !context.is_schema_only && !text.is_empty() {
        match text.strip_prefix("---").and_then(|rest| rest.split_once("\n---")) {
            Some((frontmatter, _)) => check(frontmatter, source, context, out),
            None => {
                let first = span_of(lines(text).next().unwrap_or(text).trim_end(), source);
                let finding = codes::NEVER_APPLIES
                    .at(first, "With no frontmatter, Cursor never applies this rule by itself");
                out.add(finding.help("Start with \"alwaysApply: true\", \"globs\" or \"description\", between two lines of ---."));
            }
        }
        imports::check(&Body::read(source, 0..source.len()), false, context, out);
    }
    let mut reader = Reader::new(source, arena, Version::V1_2);
    reader.push_unread(0..0, None);
    reader.finish()
}

fn check(frontmatter: &str, source: &str, context: Context, out: &mut Findings) {
    let entry = |wanted: &str| {
        let entries = lines(frontmatter).filter_map(|line| line.split_once(':'));
        entries.map(|(key, value)| (key.trim_end(), value.trim())).filter(|(key, _)| *key == wanted).last()
    };
    let place = |part: &str| Place::from(span_of(part, source));
    let globs =
        entry("globs").map(|(_, globs)| globs).filter(|globs| !matches!(*globs, "" | "[]" | "\"\"" | "''"));
    match entry("alwaysApply").map(|(_, flag)| flag) {
        Some(flag @ "true") => {
            if globs.is_some_and(|globs| !patterns::has_one_for_all(globs)) {
                let finding = codes::ALWAYS_APPLIES
                    .at(place(flag), "With this, Cursor ignores \"globs\" and always loads the rule");
                out.add(finding.help("Make it false, or remove the patterns."));
            }
            return;
        }
        Some(flag) if flag.to_ascii_lowercase().contains("true") && !flag.starts_with("false") => {
            let finding = IGNORED_VALUE.at(place(flag), "Cursor takes only a bare true for true");
            return out.add(finding.replace_with("true", false));
        }
        _ => {}
    }
    match globs {
        Some(globs) if globs.starts_with(['"', '\'']) || globs.starts_with('[') && globs.ends_with(']') => {
            let message = match globs.starts_with('[') {
                true => "Cursor keeps these brackets as part of the patterns, which then miss their files",
                false => {
                    "Cursor's editor may keep these quotes as part of the pattern, which then matches no file"
                }
            };
            let inner = globs.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(globs);
            let bare = inner.replace(['"', '\''], "").replace(", ", ",");
            out.add(codes::NEVER_APPLIES.at(place(globs), message).replace_with(bare.trim(), false));
        }
        Some(globs) if has_a_comma_in_braces(globs) => {
            let finding = codes::NEVER_APPLIES
                .at(place(globs), "Cursor splits the patterns at each comma, even in braces");
            out.add(finding.help("Write a whole pattern for each choice."));
        }
        Some(globs) => patterns::check(globs, &|span| place(&globs[span]), out),
        None if entry("globs").is_some() => {}
        None => {
            if let Some((key, _)) =
                patterns::KEYS.into_iter().filter(|key| !context.allows_key(key)).find_map(entry)
            {
                let message =
                    format!("Cursor reads \"globs\" and not {}, so no file brings the rule in", quote(key));
                out.add(codes::NEVER_APPLIES.at(place(key), message).replace_with("globs", false));
            }
        }
    }
}

fn has_a_comma_in_braces(globs: &str) -> bool {
    globs
        .split('{')
        .skip(1)
        .any(|rest| rest.split_once('}').is_some_and(|(choices, _)| choices.contains(',')))
}

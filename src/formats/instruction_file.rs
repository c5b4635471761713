//! What a host puts before the model in every session: AGENTS.md, CLAUDE.md, GEMINI.md and their like.

use bumpalo::Bump;

use super::codes::host_files as codes;
use super::{Bundle, Context, Format, Signs, Syntax, imports};
use crate::base::diagnostics::Findings;
use crate::base::paths::{ancestors, file_name, join, parent};
use crate::hosts::SkillHost;
use crate::schema::compiled;
use crate::syntax::markdown::Body;
use crate::syntax::yaml::{Reader, Version, Yaml};

/// The default of Codex's `project_doc_max_bytes`.
const CODEX_BYTES: usize = 32 * 1024;
/// In the order in which Codex tries them. It reads one in each folder.
const CODEX_NAMES: [&str; 2] = ["AGENTS.override.md", "AGENTS.md"];

pub static FORMAT: Format = Format {
    name: "instructions",
    title: "Instructions",
    syntax: Syntax::Markdown,
    check_file: Some(check_file),
    signs: Signs::NONE,
    schema: &compiled::INSTRUCTIONS,
    check: |_, _, _| {},
    rules: codes::ALL,
    smallest: ("AGENTS.md", "Run the tests before each commit.\n"),
};

fn check_file<'a>(source: &'a str, arena: &'a Bump, context: Context, out: &mut Findings) -> Yaml<'a> {
    if !context.is_schema_only {
        let name = file_name(context.path);
        let has_imports = name.starts_with("CLAUDE.") || name == "GEMINI.md";
        imports::check(&Body::read(source, 0..source.len()), has_imports, context, out);
        if CODEX_NAMES.contains(&name) && context.may_be_for(SkillHost::Codex) {
            check_size(source, context, out);
        }
    }
    let mut reader = Reader::new(source, arena, Version::V1_2);
    reader.push_unread(0..0, None);
    reader.finish()
}

fn check_size(source: &str, context: Context, out: &mut Findings) {
    let above = context.bundle().map_or(Some(0), |bundle| bytes_above(parent(context.path), bundle));
    // If the files above are too long by themselves, one of them has the finding.
    let Some(room) = above.and_then(|above| CODEX_BYTES.checked_sub(above)) else { return };
    if source.trim_end().len() > room {
        let with = if room < CODEX_BYTES { ", with the AGENTS.md above this one" } else { "" };
        let cut = source.floor_char_boundary(room);
        let finding = codes::TOO_LONG.at(
            cut..source.ceil_char_boundary(cut + 1),
            format!("Codex stops reading here, after 32 KiB{with}"),
        );
        out.add(
            finding.help("Move details to pages that this one links to, or raise \"project_doc_max_bytes\"."),
        );
    }
}

/// What Codex has read before the file in this folder. `None` if the project sets its own limit, or the file is a
/// page of a skill, where nobody starts Codex.
fn bytes_above(folder: &str, bundle: Bundle) -> Option<usize> {
    let top = ancestors(&join(folder, ".")).position(|folder| bundle.has(folder, ".git")).unwrap_or(0);
    let mut bytes = 0;
    for (steps, folder) in [folder].into_iter().chain(ancestors(folder)).take(top + 1).enumerate() {
        let read = |name: &str| bundle.files.bytes(&join(folder, name));
        let sets_limit = |config| memchr::memmem::find(config, b"project_doc_max_bytes").is_some();
        if read(".codex/config.toml").is_some_and(sets_limit) || bundle.has(folder, "SKILL.md") {
            return None;
        }
        if steps > 0 {
            bytes += CODEX_NAMES.into_iter().find_map(read).map_or(0, <[u8]>::len);
        }
    }
    Some(bytes)
}

//! The uses of a SKILL.md: what its frontmatter grants, and the commands in its body.
//!
//! Blocks in other languages, and the other pages of a skill, are mostly samples of the user's own code, and are not read.

use bumpalo::Bump;

use super::address;
use super::is_among;
use super::seen::Seen;
use super::shell::Shell;
use crate::base::diagnostics::Findings;
use crate::base::text::Span;
use crate::formats::instructions::tools;
use crate::formats::{Context, Kind, skill_file};
use crate::syntax::document::Node;
use crate::syntax::markdown::{Body, PieceKind};
use crate::syntax::yaml::{Reader, Version, Yaml};

/// Claude Code runs a block that is marked `!` as the skill loads.
const SHELL_BLOCKS: &str = "sh bash shell zsh console shell-session !";

/// `read` also gets where the body lies.
pub fn with_frontmatter<T>(source: &str, read: impl FnOnce(Option<Node>, &Yaml, Span) -> T) -> T {
    let arena = Bump::new();
    let mut reader = Reader::new(source, &arena, Version::V1_2);
    let parts =
        skill_file::read(source, Kind::AgentSkill, &mut reader, Context::ALONE, &mut Findings::unheard());
    let yaml = reader.finish();
    let body = if parts.frontmatter.is_some() { parts.body } else { 0..source.len() };
    read(yaml.document.root(), &yaml, body)
}

/// Most pages that lie among skills, such as a README, have none, and are not meant as a skill.
pub fn has_a_description(page: &[u8]) -> bool {
    with_frontmatter(&String::from_utf8_lossy(page), |keys, _, _| {
        keys.is_some_and(|keys| keys.has("description"))
    })
}

pub fn read<'a>(source: &'a str, shell: &mut Shell<'a>, seen: &mut Seen) {
    let body = with_frontmatter(source, |frontmatter, yaml, body| {
        frontmatter.into_iter().for_each(|keys| read_frontmatter(keys, yaml, seen));
        Body::read(source, body)
    });
    let mut blocks = Vec::new();
    for piece in &body.pieces {
        let PieceKind::Fence { language } = piece.kind else { continue };
        if is_among(SHELL_BLOCKS, &language.to_ascii_lowercase()) {
            // Where a block has prompts, its other lines are output.
            let has_prompts = piece.text.lines().any(|line| line.trim_start().starts_with("$ "));
            blocks.extend(if has_prompts { prompted(piece.text) } else { vec![piece.text] });
        }
    }
    for rest in body.find("!`") {
        if body.before(rest).chars().last().is_none_or(char::is_whitespace) {
            blocks.extend(rest[2..].split_once('`').map(|(command, _)| command));
        }
    }
    shell.add_page(&blocks);
}

/// Each command after a `$`, with the lines that continue it.
fn prompted(block: &str) -> Vec<&str> {
    let (mut commands, mut start, mut end) = (Vec::new(), 0, 0);
    for line in block.split_inclusive('\n') {
        end += line.len();
        if !line.trim_end().ends_with(['\\', '|', '&']) || end == block.len() {
            commands.extend(block[start..end].trim_start().strip_prefix("$ "));
            start = end;
        }
    }
    commands
}

fn read_frontmatter(keys: Node, yaml: &Yaml, seen: &mut Seen) {
    let start = seen.offset_of(yaml.source);
    let place = |node: Node| start + yaml.spans(node).whole().start;
    let lists = keys.get("allowed-tools").into_iter().chain(keys.each("allowed-tools"));
    for (node, list) in lists.filter_map(Node::with_text) {
        seen.stand_in = place(node);
        tools::split(list).for_each(|tool| seen.grant(tool));
    }
    for event in keys.each("hooks") {
        seen.stand_in = place(event);
        seen.grant(&format!("hook:{}", event.key().unwrap_or_default()));
        for (node, text) in event.descendants().filter_map(Node::with_text) {
            seen.stand_in = place(node);
            match node.key() {
                Some("command") => {
                    let mut shell = Shell::default();
                    shell.add_script(text);
                    shell.read(seen);
                }
                Some("url") => _ = address::read(text, seen),
                _ => {}
            }
        }
    }
}

//! The name of a skill, which is also the name of its folder.

use super::{codes, leniency};
use crate::base::diagnostics::Findings;
use crate::base::paths::{file_name, parent};
use crate::base::text::phrase::{character, quote};
use crate::base::text::unicode::{lower_case, nfkc};
use crate::formats::Context;
use crate::hosts::SkillHost;
use crate::hosts::paths::is_skill_file_name;
use crate::syntax::document::Node;

pub fn check(frontmatter: Node, context: Context, out: &mut Findings) {
    let path = context.path;
    let Some((node, written)) = frontmatter.text("name") else { return };
    let name = normalised(written.trim());
    let folder = Some(file_name(parent(path)))
        .filter(|folder| is_skill_file_name(path) && !matches!(*folder, "" | "." | ".."));
    let folder = folder.map(normalised);

    if let Some(flaw) = flaw_in(&name) {
        let finding = codes::INVALID_NAME
            .at(node, format!("{} is not the name of a skill: {flaw}", quote(written)))
            .help("Use lower-case letters and digits, with single hyphens between words.")
            .only_warn_if(leniency::of_invalid_name(context.hosts(), written));
        let words: Vec<String> = name
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(lower_case)
            .collect();
        let mended = words.join("-");
        node.reject();
        out.add(match folder.filter(|folder| flaw_in(folder).is_none()) {
            Some(folder) => finding.replace_with(&folder, folder == mended),
            None if mended.is_empty() => finding,
            None => finding.replace_with(&mended, false),
        });
    } else if let Some(folder) = folder.filter(|folder| *folder != name) {
        let finding = codes::NAME_MISMATCH
            .at(node, format!("The name is {}, but the folder is {}", quote(written), quote(&folder)))
            .help("Make them the same. VS Code and Cursor skip the skill without a word.")
            .only_warn_if(leniency::of_name_mismatch(context.hosts()));
        out.add(if flaw_in(&folder).is_none() { finding.replace_with(&folder, false) } else { finding });
    } else if !name.is_ascii() {
        let finding = codes::NON_ASCII_NAME
            .at(node, "The standard allows this name, but some hosts take only a to z, digits and hyphens");
        out.add(finding);
    } else if let Some(word) = ["claude", "anthropic"].into_iter().find(|word| name.contains(word))
        && context.hosts().has(SkillHost::Generic)
    {
        let message = format!("claude.ai refuses to upload a skill with {} in its name", quote(word));
        out.add(
            codes::RESERVED_NAME
                .at(node, message)
                .help("Only uploads are refused. Hosts that read files load it."),
        );
    }
}

fn normalised(name: &str) -> String {
    if name.is_ascii() { name.into() } else { nfkc(name) }
}

fn flaw_in(name: &str) -> Option<String> {
    match name
        .chars()
        .filter(|c| !matches!(c, 'a'..='z' | '0'..='9' | '-'))
        .find(|&c| !c.is_alphanumeric() || lower_case(&c.to_string()).chars().ne([c]))
    {
        Some(c) if c.is_alphanumeric() => Some(format!("it has the capital letter {}", character(c))),
        Some(c) => Some(format!("it has {}", character(c))),
        None if name.starts_with('-') || name.ends_with('-') => {
            Some("it starts or ends with a hyphen".into())
        }
        None => name.contains("--").then(|| "it has two hyphens in a row".into()),
    }
}

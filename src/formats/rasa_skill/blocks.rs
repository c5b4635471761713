//! Ordered blocks as wholes, and how a skill without prose finds its first.

use super::body::{Block, Body};
use super::{codes, frontmatter, steps};
use crate::base::diagnostics::{Edit, Place};
use crate::base::index;
use crate::base::text::Span;
use crate::base::text::phrase::quote;
use crate::formats::rasa_model::{RasaVersion, Use};
use crate::formats::rasa_scope::{Scope, condition};
use crate::syntax::document::{Node, Value};
use crate::syntax::yaml::Yaml;

pub fn check<'a>(skill: &mut Scope<'a, '_, '_>, body: &Body<'a>, yaml: &'a Yaml<'a>, opening: Span) {
    let named = body.blocks.iter().filter_map(|block| Some((block, block.id?)));
    let repeats = index::repeats(named);
    for (first, repeat) in &repeats {
        let finding = codes::INVALID_BLOCK.at(repeat.opening.clone(), "Another block already has this id");
        skill.out.add(finding.related(first.opening.clone(), "first used here"));
    }
    let mut is_all_known = repeats.is_empty() && !body.has_unread_block;
    for block in &body.blocks {
        let tree = yaml.document.node(block.tree);
        check_block(skill, block, tree);
        tree.each("steps")
            .filter_map(|step| step.get("instructions"))
            .for_each(|text| yaml.check_uncut(text, skill.out));
        is_all_known &= tree.is_object() && !tree.has_gaps("steps", "id");
        skill.summary.skill.is_broken |= !tree.is_object()
            || tree.has_gaps("steps", "id")
            || tree.each("steps").any(|step| step.member("collect").is_some_and(Node::is_rejected));
    }
    skill.summary.skill.is_broken |= body.has_unread_block;
    if !body.paragraphs.is_empty() || body.has_unread_block {
        return;
    }
    if body.blocks.is_empty() {
        let finding = codes::EMPTY_BODY.at(opening, "This skill has no instructions");
        return skill.out.add(finding.help("Write prose or an ordered block under the frontmatter."));
    }
    if let Some(section) = yaml
        .document
        .root()
        .and_then(|frontmatter| frontmatter.get("complete_when"))
        .filter(|section| section.is_object())
    {
        let finding =
            codes::INVALID_COMPLETE_WHEN.at(section, "Only a skill with prose can have \"complete_when\"");
        skill.out.add(finding.help("Without prose, the skill is done when its block ends."));
    }
    // In 3.20 the model can start any of the blocks.
    if is_all_known && skill.version != Some(RasaVersion::V3_20) {
        check_entry(skill, &body.blocks, yaml);
    }
}

fn check_block<'a>(skill: &mut Scope<'a, '_, '_>, block: &Block, tree: Node<'a>) {
    if block.id.is_none() {
        skill.out.add(
            codes::INVALID_BLOCK
                .at(block.opening.clone(), "This block has no id")
                .help("Add id=NAME to this line."),
        );
    }
    if !tree.is_object() {
        if !tree.is_rejected() && tree.value() != Value::Null {
            let finding = codes::INVALID_BLOCK.at(block.opening.clone(), "This block has no keys");
            skill.out.add(finding.help("List its steps under \"steps:\"."));
        }
        return;
    }
    for (key, help) in [
        ("description", "Say in the prose, or in the description of the skill, when the block applies."),
        ("routable", "The model reaches a block only through its skill."),
    ] {
        let is_taken = key == "description" && skill.version == Some(RasaVersion::V3_20);
        if let Some(member) = tree.get(key).filter(|_| !is_taken) {
            let finding = codes::INVALID_BLOCK
                .at(Place::key(member), format!("A block cannot have {}", quote(key)))
                .help(help);
            skill.out.add(finding.suggest(format!("Remove {}", quote(key)), Edit::Remove(member.id())));
        }
    }
    steps::check(skill, tree);
    for tool in tree.each("tools") {
        if let Some((node, name)) = tool.with_text().or(tool.text("name")) {
            frontmatter::constrain_tool(skill, node.into(), name, tool);
        }
    }
    condition::check_member(skill, tree, "complete_when", Use::Unchecked);
}

/// The one block that no other calls or links to is the entry, and must lead to all the rest.
fn check_entry<'a>(skill: &mut Scope<'a, '_, '_>, blocks: &[Block], yaml: &'a Yaml<'a>) {
    let targets_of = |block: &Block| -> Vec<usize> {
        let targets = yaml
            .document
            .node(block.tree)
            .each("steps")
            .filter_map(|step| step.str("call").or(step.str("link")));
        targets.filter_map(|target| skill.local_block(target)).collect()
    };
    let targets: Vec<Vec<usize>> = blocks.iter().map(targets_of).collect();
    let mut is_targeted = vec![false; blocks.len()];
    targets.iter().flatten().for_each(|&target| is_targeted[target] = true);
    let entries: Vec<usize> = (0..blocks.len()).filter(|&block| !is_targeted[block]).collect();
    let finding = |block: usize, message| codes::ENTRY_BLOCK.at(blocks[block].opening.clone(), message);
    let help = "With no prose, one block must start the skill, and reach the others by \"call\" or \"link\".";
    match entries[..] {
        [] => skill
            .out
            .add(finding(0, "Every block is called by another, so none can start the skill").help(help)),
        [first, second, ..] => {
            let finding = finding(second, "Two blocks could start this skill")
                .related(blocks[first].opening.clone(), "the other is here");
            skill.out.add(finding.help(help));
        }
        [entry] => {
            let mut is_reached = vec![false; blocks.len()];
            let mut pending = vec![entry];
            while let Some(block) = pending.pop() {
                if !std::mem::replace(&mut is_reached[block], true) {
                    pending.extend(&targets[block]);
                }
            }
            if let Some(stranded) = is_reached.iter().position(|&is_reached| !is_reached) {
                skill.out.add(finding(stranded, "Nothing leads from the first block to this one").help(help));
            }
        }
    }
}

//! Keys beyond the standard's six.

use super::codes;
use crate::base::diagnostics::{Edit, Findings, Place, Severity};
use crate::base::text::lines::line_end;
use crate::base::text::phrase::{all_of, quote};
use crate::base::text::spelling;
use crate::formats::Context;
use crate::formats::instructions;
use crate::hosts::Hosts;
use crate::hosts::SkillHost::{ClaudeCode, Copilot, Cursor, Generic, Pi, Vscode};
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;
use crate::syntax::yaml::{Yaml, quoted};

/// A suggestion takes a search through all the keys, for each one that is unknown.
const MOST_SEARCHED: usize = 100_000;

const CLAUDE_CODE: Hosts = Hosts::CLAUDE_CODE;
const CURSOR: Hosts = Hosts::of(&[Cursor]);
const CLAUDE_CODE_AND_COPILOT: Hosts = Hosts::of(&[ClaudeCode, Copilot, Vscode]);
static HOST_KEYS: [(&str, Hosts); 17] = [
    ("disable-model-invocation", Hosts::of(&[ClaudeCode, Copilot, Vscode, Cursor, Pi])),
    ("argument-hint", CLAUDE_CODE_AND_COPILOT),
    ("user-invocable", CLAUDE_CODE_AND_COPILOT),
    ("context", CLAUDE_CODE_AND_COPILOT),
    ("when_to_use", CLAUDE_CODE),
    ("arguments", CLAUDE_CODE),
    ("disallowed-tools", CLAUDE_CODE),
    ("model", CLAUDE_CODE),
    ("effort", CLAUDE_CODE),
    ("agent", CLAUDE_CODE),
    ("background", CLAUDE_CODE),
    ("hooks", CLAUDE_CODE),
    ("paths", Hosts::of(&[ClaudeCode, Cursor])),
    ("shell", CLAUDE_CODE),
    ("globs", CURSOR),
    ("icon", CURSOR),
    ("color", CURSOR),
];

/// What other kinds of file, and other tools, call the keys of a skill.
const OTHER_NAMES: [(&str, &str); 6] = [
    ("tools", "allowed-tools"),
    ("allowed", "allowed-tools"),
    ("user-invokable", "user-invocable"),
    ("applyTo", "paths"),
    ("argument", "argument-hint"),
    ("args", "argument-hint"),
];

/// The hosts that read a key which the standard lacks.
pub fn hosts_of(key: &str) -> Option<Hosts> {
    HOST_KEYS.iter().find(|(known, _)| *known == key).map(|&(_, hosts)| hosts)
}

/// `yaml` is the text of the frontmatter, if it has one.
pub fn check(frontmatter: Node, yaml: Option<&Yaml>, context: Context, out: &mut Findings) {
    let standard = || compiled::AGENT_SKILL.properties().iter().map(|property| property.name);
    let (held_to, mut of_hosts) = (context.hosts(), Vec::new());
    // Only one fix may write "metadata:". The other keys get theirs once it is there.
    let mut has_a_place = true;
    for member in frontmatter.children() {
        let Some(key) = member.sound_key().filter(|key| standard().all(|known| known != *key)) else {
            continue;
        };
        if let Some(hosts) = hosts_of(key) {
            let is_read = held_to.iter().any(|own| own == Generic || hosts.has(own));
            let schema = compiled::AGENT_SKILL_HOSTS.property(key).filter(|_| is_read);
            if let Some(schema) = schema.filter(|_| !context.allows_key(key)) {
                Checker::rewording(out, instructions::keys::as_ignored_value).check(member, schema);
            }
            if held_to.iter().any(|own| !hosts.has(own)) && !context.allows_key(key) {
                of_hosts.push((member, key, hosts));
            }
            continue;
        }
        if context.allows_key(key) || out.has_no_use_for(&codes::UNKNOWN_KEY) {
            continue;
        }
        let mut finding =
            codes::UNKNOWN_KEY.at(Place::key(member), format!("No known host reads the key {}", quote(key)));
        let is_searched = !out.is_full() && frontmatter.descendant_count() <= MOST_SEARCHED;
        let known = || standard().chain(HOST_KEYS.iter().map(|&(key, _)| key));
        let other_name = OTHER_NAMES.iter().find(|(other, _)| *other == key);
        let guess = other_name
            .map(|&(_, word)| spelling::Guess { word, is_sure: false })
            .or_else(|| spelling::guess(key, known().filter(|_| is_searched)))
            .filter(|guess| !frontmatter.has(guess.word));
        // A key of the author's own does no harm, unlike one that was meant for a host.
        if guess.is_none() {
            finding.severity = Severity::Info;
        }
        out.add(match guess {
            Some(_) => finding.did_you_perhaps_mean(guess),
            None if !is_searched => finding,
            None => {
                let finding = finding.help(
                    "Move it under \"metadata\". claude.ai and the reference validator refuse other keys.",
                );
                let edits = yaml.filter(|_| has_a_place).and_then(|yaml| moving(member, frontmatter, yaml));
                has_a_place &= edits.is_none() || frontmatter.has("metadata");
                match edits {
                    Some(edits) => finding.repair("Move it under \"metadata\"", false, edits),
                    None => finding,
                }
            }
        });
    }
    instructions::keys::check(
        frontmatter,
        ["allowed-tools", "disallowed-tools"],
        held_to.has(ClaudeCode),
        context,
        out,
    );
    // One note for a file, however many such keys it has.
    if let Some(&(first, _, hosts)) = of_hosts.first() {
        let keys = all_of(of_hosts.iter().map(|&(_, key, _)| key));
        let readers = match of_hosts.iter().all(|&(_, _, own)| own == hosts) {
            true => hosts.titles(),
            false => "some hosts".into(),
        };
        let verb = if of_hosts.len() == 1 { "is" } else { "are" };
        let finding = codes::HOST_KEY
            .at(Place::key(first), format!("{keys} {verb} not in the standard, but read by {readers}"));
        out.add(
            finding.help("Most hosts ignore keys that they do not know. An upload to claude.ai is refused."),
        );
    }
}

/// The edits that move a one-line member to the end of `metadata`, or else to its start.
fn moving(member: Node, frontmatter: Node, yaml: &Yaml) -> Option<Vec<Edit>> {
    let (source, spans) = (yaml.source, yaml.spans(member));
    let one_line = |node: Node| {
        let written = &source[yaml.spans(node).value()];
        let is_whole_line = source[..yaml.spans(node).whole().start].trim_end_matches(' ').ends_with('\n');
        let is_scalar = !written.is_empty() && node.children().next().is_none();
        (is_whole_line && is_scalar && !source[yaml.spans(node).whole()].contains('\n')).then_some(written)
    };
    let written = one_line(member)?;
    let value = if member.as_str().is_some() { written.into() } else { quoted(written) };
    let line = format!("{}: {value}", &source[spans.key()?]);
    let line_break = if source.contains("\r\n") { "\r\n" } else { "\n" };
    let Some(metadata) = frontmatter.member("metadata") else {
        let indent = source[..spans.whole().start].rsplit('\n').next()?;
        return Some(vec![Edit::Source(spans.whole(), format!("metadata:{line_break}{indent}  {line}"))]);
    };
    let first = metadata.children().next().filter(|_| !metadata.has(member.key().unwrap_or_default()))?;
    let start = yaml.spans(first).key()?.start;
    let indent = source[..start].rsplit('\n').next().filter(|indent| indent.trim().is_empty())?;
    let (at, text) = match metadata.children().last().filter(|last| one_line(*last).is_some()) {
        Some(last) => (line_end(source, yaml.spans(last).value().end), [line_break, indent, &line].concat()),
        None => (start, [&line, line_break, indent].concat()),
    };
    Some(vec![Edit::Source(at..at, text), Edit::Remove(member.id())])
}

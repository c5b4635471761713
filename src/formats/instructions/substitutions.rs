//! What Claude Code rewrites in a body before a model sees it. Code is not exempt.

use super::codes;
use crate::base::diagnostics::{Edit, Findings, Severity};
use crate::base::text::phrase::quote;
use crate::formats::{Context, Kind};
use crate::hosts::paths::host_folder_of;
use crate::syntax::document::Node;
use crate::syntax::markdown::{Body, Piece, PieceKind};

/// Code with any of these has parameters or fields of its own.
const OWN_PARAMETERS: [&str; 7] = ["awk", "perl ", "() {", "(){", "function ", "#!/", "sh -c"];

pub fn check(kind: Kind, body: &Body, frontmatter: Node, context: Context, out: &mut Findings) {
    check_commands(body, out);
    // What suits Claude Code would reach any other host's model as it is written.
    let may_rewrite = || kind == Kind::SlashCommand || context.is_only_for_claude();
    check_numbers(kind, body, frontmatter, &may_rewrite, out);
    check_variables(body, context, &may_rewrite, out);
}

fn check_commands(body: &Body, out: &mut Findings) {
    let mut last: Option<&Piece> = None;
    for rest in body.find("!`") {
        let Some(piece) = body
            .code_around(rest)
            .filter(|_| body.before(rest).chars().last().is_none_or(char::is_whitespace))
        else {
            continue;
        };
        if last.replace(piece).is_some_and(|last| std::ptr::eq(last, piece)) {
            continue;
        }
        let is_example = match piece.kind {
            PieceKind::Code { ticks } => ticks > 1,
            PieceKind::Fence { language: "markdown" | "md" | "yaml" } => true,
            _ => {
                piece.text.lines().any(|line| !line.trim().is_empty() && !line.trim_start().starts_with("!`"))
            }
        };
        if let Some(command) = rest[2..]
            .split_once('`')
            .map(|(command, _)| command)
            .filter(|command| is_example && !command.is_empty())
        {
            let message =
                format!("Claude Code runs {} as this file loads, though it stands in code", quote(command));
            let finding = codes::RUN_EXAMPLE.at(body.span_of(&rest[..1]), message);
            out.add(finding.help("If it is an example, move it to a file that this one links to."));
        }
    }
}

fn check_numbers(
    kind: Kind,
    body: &Body,
    frontmatter: Node,
    may_rewrite: &dyn Fn() -> bool,
    out: &mut Findings,
) {
    let numbers: Vec<&str> = body.find("$").into_iter().filter(|rest| is_replaced(body, rest)).collect();
    if numbers.is_empty() {
        return;
    }
    let takes_arguments =
        kind == Kind::SlashCommand || frontmatter.has("argument-hint") || frontmatter.has("arguments");
    let (mut meant, mut unmeant) = (Vec::new(), Vec::new());
    let start_of_code = |rest: &str| body.code_around(rest).map(|piece| piece.text.as_ptr());
    for group in numbers.chunk_by(|a, b| start_of_code(a).is_some() && start_of_code(a) == start_of_code(b)) {
        let first = group[0];
        let is_meant = match body.code_around(first) {
            None => !is_price(first) && !speaks_of_money(body.before(first)),
            Some(_) if body.before(first).contains(".replace(") => false,
            Some(code) if OWN_PARAMETERS.iter().any(|sign| code.text.contains(sign)) => false,
            Some(Piece { kind: PieceKind::Fence { language }, .. })
                if !matches!(*language, "" | "!" | "sh" | "bash" | "shell" | "zsh" | "text" | "markdown") =>
            {
                takes_arguments && !is_price(first) && *language != "sql"
            }
            Some(_) => !is_price(first) && (takes_arguments || first.starts_with("$0")),
        };
        if is_meant { &mut meant } else { &mut unmeant }.extend(group.iter().map(|rest| &rest[..2]));
    }
    if let Some((first, others)) = unmeant.split_first() {
        let more = if others.is_empty() { String::new() } else { format!(", and of {} more", others.len()) };
        let message = format!("Claude Code puts an argument in the place of this {}{more}", quote(first));
        let escape = |number: &&str| Edit::Source(body.span_of(&number[..1]), "\\$".into());
        let finding = codes::NOT_AN_ARGUMENT.at(body.span_of(first), message);
        out.add(match may_rewrite() {
            true => finding.repair("Put a backslash before each", false, unmeant.iter().map(escape).collect()),
            false => finding.help(
                "Move this to a file that the skill links to. Other hosts load the skill too, and would keep a backslash.",
            ),
        });
    }
    let starts_at_one = !meant.contains(&"$0") && body.find("$ARGUMENTS[0]").is_empty();
    if let Some(first) =
        meant.iter().find(|number| **number == "$1").filter(|_| takes_arguments && starts_at_one)
    {
        let finding = codes::ARGUMENT_NUMBER
            .at(body.span_of(first), "\"$1\" is the second argument, and nothing uses the first");
        out.add(finding.help("Claude Code counts from \"$0\"."));
    }
}

/// Two digits would need more arguments than people give.
fn is_replaced(body: &Body, rest: &str) -> bool {
    let is_number = match rest.as_bytes() {
        [_, _, b'.' | b',', b'0'..=b'9', ..] => false,
        [_, b'0'..=b'9', after @ ..] => {
            !after.first().is_some_and(|next| next.is_ascii_alphanumeric() || *next == b'_')
        }
        _ => false,
    };
    is_number && !body.before(rest).ends_with('\\') && !is_printed_field(body.before(rest))
}

/// Claude Code leaves `awk '{print $1}'` alone.
fn is_printed_field(before: &str) -> bool {
    before.contains("awk")
        && before.rsplit_once('{').is_some_and(|(_, action)| action.trim_start().starts_with("print"))
}

fn is_price(rest: &str) -> bool {
    let after = &rest[2..];
    let is_unit = |rest: &str| {
        let unit = rest.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        [
            "month", "week", "mo", "year", "yr", "day", "hour", "hr", "user", "seat", "GB", "M", "MTok",
            "1M", "1k", "1K",
        ]
        .contains(&unit)
    };
    after.strip_prefix('/').is_some_and(is_unit)
        || after
            .strip_prefix(['-', '–'])
            .is_some_and(|to| to.trim_start_matches('$').starts_with(char::is_numeric))
        || [" per ", " each", " million", " billion"].iter().any(|word| after.starts_with(word))
        || after.strip_prefix(" a ").or(after.strip_prefix(" an ")).is_some_and(is_unit)
}

fn speaks_of_money(before: &str) -> bool {
    const WORDS: [&str; 9] = ["cost", "price", "pay", "spend", "spent", "charge", "fee", "worth", "budget"];
    let mut words = before.split_whitespace().rev().take(4).map(str::to_ascii_lowercase);
    words.any(|word| {
        WORDS.iter().any(|own| word.strip_prefix(own).is_some_and(|end| ["", "s", "d", "ing"].contains(&end)))
    })
}

fn check_variables(body: &Body, context: Context, may_rewrite: &dyn Fn() -> bool, out: &mut Findings) {
    let first_path = |variable: &'static str| {
        let rest = body
            .find(variable)
            .into_iter()
            .find(|rest| rest[variable.len()..].trim_start_matches('"').starts_with('/'))?;
        Some(codes::NOT_REPLACED.at(
            body.span_of(&rest[..variable.len()]),
            format!("Claude Code does not fill in {}", quote(variable)),
        ))
    };
    if let Some(finding) = first_path("$CLAUDE_SKILL_DIR") {
        out.add(finding.replace_with("${CLAUDE_SKILL_DIR}", false));
    }
    if let Some(mut finding) = first_path("{baseDir}") {
        finding.severity = Severity::Info;
        out.add(if may_rewrite() { finding.replace_with("${CLAUDE_SKILL_DIR}", false) } else { finding });
    }
    let is_outside_plugins = context.bundle().is_some_and(|bundle| bundle.plugin.is_none())
        && host_folder_of(context.path).is_some();
    if let Some(finding) = first_path("${CLAUDE_PLUGIN_ROOT}").filter(|_| is_outside_plugins) {
        out.add(finding.help("This is no plugin. Start from \"${CLAUDE_SKILL_DIR}\"."));
    }
}

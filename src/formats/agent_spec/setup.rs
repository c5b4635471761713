//! `setup`. Each step is piped to `/bin/sh`, which is dash, as `cd CWD && RUN` with nothing quoted.

use super::codes;
use crate::base::diagnostics::{Edit, Findings, Place};
use crate::base::secrets::is_secret_name;
use crate::base::text::Span;
use crate::base::text::phrase::{character, quote};
use crate::syntax::document::Node;
use crate::syntax::shell::Script;

pub fn check(spec: Node, out: &mut Findings) {
    for step in spec.each("setup") {
        let cwd = step.text("cwd").filter(|(_, cwd)| !cwd.is_empty());
        if let Some((node, cwd)) = cwd {
            check_cwd(node, cwd, out);
        }
        let Some((node, run)) = step.text("run") else { continue };
        let script = Script::new(run);
        if let Some((span, remedy)) = bashism(&script) {
            let message = format!("{} needs bash, but steps run in /bin/sh", quote(&run[span.clone()]));
            out.add(codes::BASH_SYNTAX.at(Place::within(node, span), message).help(remedy));
        }
        unchecked_failures(node, &script, cwd.is_some(), out);
        if let Some(span) = secret_written(run, &script) {
            let message = format!(
                "This step writes {} to a file, where the snapshot keeps it",
                quote(&run[span.clone()])
            );
            out.add(
                codes::RISKY_STEP
                    .at(Place::within(node, span), message)
                    .help("A later change to the variable does not reach that file."),
            );
        }
    }
}

fn check_cwd(node: Node, cwd: &str, out: &mut Findings) {
    let script = Script::new(cwd.trim());
    let finding = match script.code.chars().find(|c| " \t\n;&|<>()`".contains(*c)) {
        Some(c) => codes::UNSAFE_CWD
            .at(node, format!("This folder has {} outside quotes, which the shell acts on", character(c))),
        None if script.has_open_quote => {
            codes::UNSAFE_CWD.at(node, "This folder opens a quote and does not close it")
        }
        None => return,
    };
    let finding = finding.help("It goes into a shell command as it is, so quote it for the shell.");
    let can_quote = !cwd.contains(['\'', '"', '$', '~', '\\']);
    out.add(if can_quote { finding.replace_with(&format!("'{cwd}'"), false) } else { finding });
}

/// The first thing that dash does not know, and what to write instead.
fn bashism(script: &Script) -> Option<(Span, &'static str)> {
    const USE_BASH: &str = "Write it for a POSIX shell, or wrap the command in bash -c '…'.";
    let by_command = script.commands().find_map(|command| {
        let mut words = command.split_whitespace();
        match words.next()? {
            word @ "source" => Some((word, "Use \".\" instead.")),
            word @ "[[" => Some((word, "Use \"[\" and \"]\" instead.")),
            word @ ("function" | "declare" | "pushd" | "popd" | "shopt" | "let" | "mapfile") => {
                Some((word, USE_BASH))
            }
            "set" => Some((words.find(|word| *word == "pipefail")?, USE_BASH)),
            _ => Some((words.find(|word| has_brace_list(word))?, "Write out each of the names.")),
        }
    });
    let by_operator = ["<<<", "<(", "&>", "|&", "=("]
        .into_iter()
        .filter_map(|operator| script.code.matches(operator).next());
    let found = by_command.into_iter().chain(by_operator.map(|operator| (operator, USE_BASH)));
    found.map(|(part, remedy)| (script.span_of(part), remedy)).min_by_key(|(span, _)| span.start)
}

fn has_brace_list(word: &str) -> bool {
    let Some((before, rest)) = word.split_once('{') else { return false };
    !before.ends_with('$')
        && rest.split_once('}').is_some_and(|(list, _)| list.contains(',') || list.contains(".."))
}

fn unchecked_failures(node: Node, script: &Script, has_cwd: bool, out: &mut Findings) {
    let has_several_lines = script.statement_count() > 1;
    let is_compound = |word: &str| matches!(word, "do" | "then" | "esac" | "{");
    let has_sequence = script.code.trim_end().trim_end_matches(';').contains(';')
        && !script.code.split_whitespace().any(is_compound);
    let stops_on_error = script.commands().any(|command| {
        let sets_it = |word: &str| word == "errexit" || word.starts_with('-') && word.contains('e');
        command.strip_prefix("set ").is_some_and(|options| options.split(' ').any(sets_it))
    });
    if has_cwd && (has_several_lines || has_sequence) {
        let finding = codes::UNCHECKED_FAILURE
            .at(node, "If \"cwd\" is missing, all but the first command still run, in the wrong folder");
        out.add(finding.help("Join the commands with \"&&\", or make a step of each."));
    } else if has_several_lines && !stops_on_error {
        let finding = codes::UNCHECKED_FAILURE.at(node, "Only the last line decides whether this step fails");
        out.add(finding.suggest("Start with \"set -e\"", Edit::Within(node.id(), 0..0, "set -e\n".into())));
    }
}

/// A secret variable in a command whose output goes to a file.
fn secret_written(run: &str, script: &Script) -> Option<Span> {
    let writes = |command: &&str| {
        command.rsplit_once('>').is_some_and(|(_, file)| !matches!(file.trim(), "" | "/dev/null"))
    };
    script
        .commands()
        .filter(writes)
        .filter(|command| command.starts_with("echo") || command.starts_with("printf"))
        .find_map(|command| {
            let names = run[script.span_of(command)].split('$').skip(1).filter_map(|rest| {
                rest.trim_start_matches('{').split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()
            });
            names
                .into_iter()
                .find(|name| is_secret_name(name))
                .map(|name| crate::base::text::span_of(name, run))
        })
}

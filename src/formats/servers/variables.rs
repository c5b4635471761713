//! The variables in a server. A host passes on as text those that are written in another's way.

use super::{ServerForm, codes};
use crate::base::diagnostics::{Findings, Place};
use crate::base::paths::file_name;
use crate::base::text::phrase::quote;
use crate::base::text::{Span, is_identifier};
use crate::syntax::document::{Node, NodeId};

#[derive(Clone, Copy, PartialEq)]
pub enum Variable {
    /// `${NAME}`
    Braced,
    /// `${env:NAME}`
    Env,
    /// `${input:ID}`
    Input,
    /// `${workspaceFolder}` or `${userHome}`
    Editor,
    /// `{env:NAME}`
    Opencode,
}

/// These programs fill in the variables of their arguments themselves.
const EXPANDERS: [&str; 7] = ["sh", "bash", "zsh", "cmd", "pwsh", "powershell", "mcp-remote"];
/// More inputs than this are not searched, since each variable would take long.
const MOST_INPUTS: usize = 200;

impl Variable {
    pub fn written(self, name: &str) -> String {
        let opening = match self {
            Self::Braced | Self::Editor => "${",
            Self::Env => "${env:",
            Self::Input => "${input:",
            Self::Opencode => "{env:",
        };
        [opening, name, "}"].concat()
    }
}

pub fn check(server: Node, form: &ServerForm, out: &mut Findings) {
    let words = || server.text("command").into_iter().chain(server.each_text(form.arguments));
    let is_expanded = words()
        .any(|(_, word)| EXPANDERS.contains(&file_name(word).split(['@', '.']).next().unwrap_or(word)));
    let values = form.settings.into_iter().flat_map(|key| server.each_text(key)).chain(server.text("url"));
    let texts = words().map(|word| (word, is_expanded)).chain(values.map(|value| (value, false)));
    for ((node, text), is_expanded) in texts {
        for (span, variable, name) in variables(text) {
            let at = |message| codes::VARIABLE.at(Place::within(node, span.clone()), message);
            let is_filled_in =
                form.variables.contains(&variable) || is_expanded && variable == Variable::Braced;
            if !is_filled_in {
                let finding = at(format!("{} does not fill in {}", form.title(), quote(&text[span.clone()])));
                out.add(match (variable, form.variables.first()) {
                    (Variable::Editor, _) => finding.help("Write a relative path."),
                    (Variable::Input, _) | (_, None) => finding.help(form.advice() + "."),
                    (_, Some(own)) => finding.replace_with(&own.written(name), false),
                });
            } else if variable == Variable::Input && !has_input(server.other(NodeId::ROOT), name) {
                out.add(
                    at(format!("No input has the id {}", quote(name))).help("Declare it under \"inputs\"."),
                );
            }
        }
    }
}

fn has_input(file: Node, id: &str) -> bool {
    let mut inputs = file.each("inputs").enumerate();
    inputs.any(|(number, input)| number == MOST_INPUTS || input.str("id").is_none_or(|own| own == id))
}

/// Each with its name. One in lower case is taken only if it is known, since hosts have others of their own.
fn variables(text: &str) -> impl Iterator<Item = (Span, Variable, &str)> {
    text.match_indices('{').filter_map(|(at, _)| {
        let length =
            text[at + 1..].find(['{', '}']).filter(|length| text[at + 1 + length..].starts_with('}'))?;
        let (inner, has_dollar) = (&text[at + 1..][..length], text[..at].ends_with('$'));
        let (variable, name) = match (has_dollar, inner.split_once(':')) {
            (true, Some(("env", name))) => (Variable::Env, name),
            (false, Some(("env", name))) => (Variable::Opencode, name),
            (true, Some(("input", id))) => (Variable::Input, id),
            (true, None) if matches!(inner, "workspaceFolder" | "userHome") => (Variable::Editor, inner),
            (true, parts) => {
                let name = parts.map_or(inner, |(name, _)| name);
                (is_identifier(name) && !name.contains(char::is_lowercase))
                    .then_some((Variable::Braced, name))?
            }
            (false, _) => return None,
        };
        Some((at - usize::from(has_dollar)..at + length + 2, variable, name))
    })
}

//! The agents and commands of OpenCode, which does not start if one of them has a wrong value.

use crate::base::diagnostics::{Finding, Findings};
use crate::base::text::phrase::{any_of, quote};
use crate::formats::codes::instructions::IGNORED_VALUE;
use crate::formats::common::is_hex_colour;
use crate::schema::{self, Checker, Schema};
use crate::syntax::document::{Node, Value};

const THEME_COLOURS: [&str; 7] = ["primary", "secondary", "accent", "success", "warning", "error", "info"];

pub fn check(frontmatter: Node, schema: &'static Schema, out: &mut Findings) {
    Checker::rewording(out, reword).check(frontmatter, schema);
    if let Some((node, colour)) = frontmatter.text("color").filter(|_| schema.property("color").is_some())
        && !is_hex_colour(colour)
        && !THEME_COLOURS.contains(&colour)
    {
        let message = format!("OpenCode has no colour {}, and does not start with it", quote(colour));
        let help = format!("Write \"#RRGGBB\" in quotes, or {}.", any_of(THEME_COLOURS));
        out.add(schema::codes::UNKNOWN_VALUE.at(node, message).help(help));
    }
    if let Some((node, model)) =
        frontmatter.text("model").filter(|(_, model)| !model.contains('/') && !model.is_empty())
    {
        let finding =
            IGNORED_VALUE.at(node, format!("OpenCode takes {} for a provider, with no model", quote(model)));
        out.add(finding.help("Write PROVIDER/MODEL, or leave the key out to keep the model of the session."));
    }
}

fn reword(mut finding: Finding, node: Node) -> Option<Finding> {
    if !finding.rule.is(&schema::codes::WRONG_TYPE) {
        // A command ignores the "mode" of an agent, which is no misspelt "model".
        let is_misread = finding.rule.is(&schema::codes::MISSPELT_KEY) && node.key() == Some("mode");
        return Some(finding).filter(|_| !is_misread);
    }
    match (node.key(), node.value()) {
        (Some("tools"), Value::Text(_) | Value::List) => {
            finding.message = "OpenCode takes \"tools\" as a map, and does not start with a list".into();
            finding.repair = None;
            Some(
                finding
                    .help("Put each tool on a line below, such as \"write: false\". Those left out stay on."),
            )
        }
        (Some("color"), Value::Null) => {
            Some(finding.help("Put the colour in quotes, since \"#\" starts a comment."))
        }
        _ => Some(finding),
    }
}

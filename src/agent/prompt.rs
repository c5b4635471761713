//! What a model is told of its skills: a list for the system prompt, and the tool with which it reads one.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::SkillSet;
use super::skill::Loaded;
use crate::base::Misuse;
use crate::base::text::tokens::estimate;

const TOOL: &str = "read_skill";
const OPENING: &str = "\
    Skills are instructions for particular tasks. If one below suits the task, read it with the read_skill tool before \
    you start, and follow it. A description only says when its skill applies.\n\
    \n\
    <available_skills>\n";
const CLOSING: &str = "</available_skills>";

#[derive(Deserialize, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct PromptOptions {
    /// The most that the whole text may cost, at four bytes to a token. Without it, every skill is listed.
    pub budget_tokens: Option<f64>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Prompt {
    /// Empty if no skill is listed.
    pub text: String,
    pub listed: Vec<String>,
    /// Those that did not fit the budget.
    pub left_out: Vec<String>,
}

impl SkillSet {
    /// The text has no path and no order of discovery in it, so the same skills give the same text on any machine.
    pub fn prompt(&self, options: &PromptOptions) -> Result<Prompt, Misuse> {
        let budget = options.budget_tokens.unwrap_or(f64::INFINITY);
        if budget < 0.0 {
            return Err(Misuse("The budgetTokens must not be negative".into()));
        }
        let mut skills: Vec<&Loaded> = self.invocable().collect();
        skills.sort_by_key(|loaded| loaded.skill.scope as u8);
        let (mut entries, mut left_out, mut bytes) = (Vec::new(), Vec::new(), OPENING.len() + CLOSING.len());
        for loaded in skills {
            let (name, entry) = (loaded.skill.name.clone(), entry_of(loaded));
            if estimate(bytes + entry.len()) as f64 <= budget {
                bytes += entry.len();
                entries.push((name, entry));
            } else {
                left_out.push(name);
            }
        }
        entries.sort_unstable();
        left_out.sort_unstable();
        let (listed, entries): (Vec<String>, String) = entries.into_iter().unzip();
        let text = if listed.is_empty() { String::new() } else { [OPENING, &entries, CLOSING].concat() };
        Ok(Prompt { text, listed, left_out })
    }

    /// Its schema names the skills, so a guard keeps the model from one that only the user may start.
    pub fn tool(&self) -> Value {
        let mut name = json!({ "type": "string", "description": "The name of the skill." });
        let names: Vec<&str> = self.invocable().map(|loaded| loaded.skill.name.as_str()).collect();
        // Providers refuse an empty enum.
        match names.is_empty() {
            true => name["maxLength"] = 0.into(),
            false => name["enum"] = names.into(),
        }
        let file = "A file that the skill refers to, by its path from the skill's folder. Leave it out for the instructions.";
        json!({
            "name": TOOL,
            "description": "Reads the instructions of a skill, or another of its files.",
            "inputSchema": {
                "type": "object",
                "properties": { "name": name, "file": { "type": "string", "description": file } },
                "required": ["name"],
                "additionalProperties": false,
            },
        })
    }
}

fn entry_of(Loaded { skill, occasions, .. }: &Loaded) -> String {
    let (name, description) = (as_text(&skill.name), as_text(&format!("{} {occasions}", skill.description)));
    format!("<skill><name>{name}</name><description>{description}</description></skill>\n")
}

/// On one line, and with nothing that could close a tag.
fn as_text(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

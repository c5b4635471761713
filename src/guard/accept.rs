//! From a model's call to arguments that the tool can be given: undo the rewrite, repair, and check again.

use std::borrow::Cow;

use bumpalo::Bump;
use serde::Serialize;

use super::compile::Compiled;
use super::forms::Form;
use super::providers::restore::restored;
use super::{
    Effort, Guard, Side, Tool, Written, check_text, findings, located, only, read, read_value, repair, steps,
};
use crate::base::diagnostics::{Diagnostic, Edit, Findings, Severity};
use crate::base::limits::MAX_DOCUMENT_BYTES;
use crate::check::codes::tool::CUT_SHORT;
use crate::schema::codes::WRONG_TYPE;
use crate::syntax::document::{Node, Value};
use crate::syntax::json;

/// One repair can uncover another, as JSON in a string does.
const MOST_ROUNDS: usize = 8;
/// Each round checks the whole call again, so a large one gets fewer.
const MOST_BYTES_IN_ROUNDS: usize = 8 << 20;

pub struct Call<'a> {
    pub name: &'a str,
    pub arguments: Written<&'a str>,
    /// The provider says that there was more to come.
    pub is_cut_short: bool,
    /// The model was given the tools in OpenAI's strict mode.
    pub is_strict: bool,
    pub may_repair: bool,
}

#[derive(Serialize, Debug, Default)]
pub struct Accepted {
    /// The tool's own name, if the call had an alias.
    pub name: Option<String>,
    /// The arguments that were checked, if they are not the call's own text.
    pub text: Option<String>,
    pub repairs: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Guard {
    pub fn accept(&self, call: Call, effort: Effort) -> Accepted {
        let original =
            (!self.positions.contains_key(call.name)).then(|| self.aliases().original(call.name)).flatten();
        let name = original.unwrap_or(call.name);
        let usable =
            (effort != Effort::None).then(|| self.schema(name, Side::Input).ok().flatten()).flatten();
        let accepted = match (usable, &call.arguments) {
            (Some(_), _) if call.is_cut_short => {
                let finding = CUT_SHORT.at(0..0, "The call was cut short").help("Send it again, whole.");
                Accepted { diagnostics: only(finding), ..Accepted::default() }
            }
            (Some(schema), Ok(text)) if text.len() <= MAX_DOCUMENT_BYTES => {
                arguments(text, &self.tools[self.positions[name]], schema, &call, effort)
            }
            _ => Accepted {
                diagnostics: self.check(name, Side::Input, call.arguments, effort),
                ..Accepted::default()
            },
        };
        Accepted { name: original.map(String::from), ..accepted }
    }
}

/// Repairs count only if they make the whole call valid. Otherwise the model is told of every mistake.
fn arguments(written: &str, tool: &Tool, schema: &Compiled, call: &Call, effort: Effort) -> Accepted {
    steps::allow_compiling();
    let (aliases, shapes) =
        (tool.aliases(schema), call.is_strict.then(|| tool.strict_shapes(schema)).flatten());
    let (mut text, mut repairs) =
        (Cow::from(if written.trim().is_empty() { "{}" } else { written }), Vec::new());
    let mut slips = envelope(&text, schema);
    if !slips.is_empty() && call.may_repair {
        let mend = |text: &str, found: &[Diagnostic], told: &mut Vec<String>| {
            repair::mended(text, found, told).or_else(|| repair::unwrapped(text, told))
        };
        if let Some((mended, _)) = settle(&text, &slips, &mut repairs, &mend, &|text| envelope(text, schema))
        {
            (text, slips) = (mended.into(), Vec::new());
        }
    }
    if slips.is_empty() && (shapes.is_some() || !aliases.is_empty()) {
        let arena = Bump::new();
        let json = read(&text, &arena, &mut Findings::unheard()).0;
        match restored(&json, aliases, shapes) {
            Ok(undone) => text = undone.map_or(text, Cow::from),
            Err(faults) => {
                let diagnostics = located(&json, faults.into_iter());
                return Accepted {
                    text: (text != written).then(|| text.into()),
                    diagnostics,
                    ..Accepted::default()
                };
            }
        }
    }
    let check = |text: &str| check_text(text, schema, Side::Input, effort);
    let mut diagnostics = check(&text);
    if !has_errors(&diagnostics) && !slips.is_empty() {
        diagnostics = slips;
    } else if has_errors(&diagnostics)
        && slips.is_empty()
        && call.may_repair
        && let Some((mended, warnings)) = settle(&text, &diagnostics, &mut repairs, &repair::mended, &check)
    {
        (text, diagnostics) = (mended.into(), warnings);
    }
    if has_errors(&diagnostics) {
        repairs.clear();
    }
    Accepted { name: None, text: (text != written).then(|| text.into()), repairs, diagnostics }
}

type Mend = dyn Fn(&str, &[Diagnostic], &mut Vec<String>) -> Option<String>;

/// Mends and checks in turn until no error is left, and gives that text with its warnings.
fn settle(
    text: &str,
    found: &[Diagnostic],
    repairs: &mut Vec<String>,
    mend: &Mend,
    check: &dyn Fn(&str) -> Vec<Diagnostic>,
) -> Option<(String, Vec<Diagnostic>)> {
    let mut text = mend(text, found, repairs)?;
    for _ in 0..(MOST_BYTES_IN_ROUNDS / text.len().max(1)).clamp(1, MOST_ROUNDS) {
        let found = check(&text);
        if !has_errors(&found) {
            return Some((text, found));
        }
        text = mend(&text, &found, repairs)?;
    }
    None
}

/// The errors that keep a text from being one JSON object. Many schemas only imply that they want an object.
fn envelope(text: &str, schema: &Compiled) -> Vec<Diagnostic> {
    steps::allow_for(text.len() + schema.bytes());
    let (arena, mut out) = (Bump::new(), findings());
    let (json, is_whole) = read_value(text, &arena, Side::Input, &mut out);
    if is_whole && !json.root().is_object() && wants_an_object(schema) {
        let (root, what) = (json.root(), json.root().value().type_name());
        let finding = WRONG_TYPE.at(root, format!("The input must be an object, not {what}"));
        out.add(match root.value() {
            Value::Text(inner)
                if json::peek(inner.as_bytes(), |value: Node| value.is_object()) == Some(true) =>
            {
                finding.fix("Remove the quotes", Edit::Literal(root.id(), inner.into()))
            }
            _ => finding,
        });
    }
    if out.has_errors() { json.diagnostics(out) } else { Vec::new() }
}

fn wants_an_object(schema: &Compiled) -> bool {
    let forms = Form::each(&[schema.json().root()], schema.outline());
    forms.iter().flat_map(Form::types).all(|name| name == "object")
}

fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|found| found.severity == Severity::Error)
}

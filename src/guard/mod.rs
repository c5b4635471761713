//! Checks the calls of tools against the tools' own schemas. The `jsonschema` crate gives the verdict, and the rest of
//! this folder makes one finding of each mistake.
//!
//! It is built into a wasm module of its own, which `xtask/src/meter.rs` stops when a call takes too many steps.

mod accept;
mod adapt;
mod branches;
mod compile;
mod edits;
mod faults;
mod formats;
mod forms;
mod ignored;
mod instance;
mod locate;
mod offer;
mod openapi;
mod patterns;
mod providers;
mod repair;
mod schemas;
mod shortcut;
mod steps;
mod validators;
mod values;

use std::cell::OnceCell;
use std::collections::BTreeMap;

pub use accept::{Accepted, Call};
use bumpalo::Bump;
use compile::Compiled;
use faults::{keys, wording};
pub use locate::locate;
pub use offer::{Listing, Offer, Request};
use providers::names::{Aliases, PORTABLE_NAME};
use providers::subset::Shapes;
pub use providers::table::Provider;
use schemas::Schemas;

use crate::base::codes::{EMPTY, UNREADABLE};
use crate::base::diagnostics::{Diagnostic, Finding, Findings, Severities, Severity};
use crate::base::limits::{MAX_DIAGNOSTICS, MAX_DOCUMENT_BYTES};
use crate::base::source;
use crate::base::text::phrase::{escape, quote};
use crate::base::text::spelling;
use crate::check::codes::tool::{FAULTY_SCHEMA, PARTIAL_LIST, TOO_COSTLY, UNKNOWN_TOOL};
use crate::syntax::json::codes::HALF_CHARACTER;
use crate::syntax::json::{self, Json};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Input,
    Output,
}

impl Side {
    fn noun(self) -> &'static str {
        if self == Self::Input { "input" } else { "output" }
    }

    fn pointer(self) -> &'static str {
        if self == Self::Input { "/inputSchema" } else { "/outputSchema" }
    }
}

/// How much to attempt. A host that had to stop a check asks again for less.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    EveryMistake,
    FirstMistake,
    /// Only says that the check was stopped.
    None,
}

/// A value as JSON, or why it cannot be written as that.
pub type Written<T> = Result<T, String>;

pub struct Guard {
    tools: Vec<Tool>,
    positions: BTreeMap<String, usize>,
    schemas: Schemas,
    aliases: OnceCell<Aliases>,
    /// The list is one page of several.
    is_partial: bool,
}

struct Tool {
    name: Option<String>,
    has_a_namesake: bool,
    /// Positions among the schemas.
    input: usize,
    output: Option<usize>,
    /// Of its arguments.
    aliases: OnceCell<Aliases>,
    strict_shapes: OnceCell<Option<Shapes>>,
}

impl Tool {
    fn schema(&self, side: Side) -> Option<usize> {
        if side == Side::Input { Some(self.input) } else { self.output }
    }
}

impl Guard {
    pub fn new(asserts_formats: bool) -> Self {
        Self {
            tools: Vec::new(),
            positions: BTreeMap::new(),
            schemas: Schemas::new(asserts_formats),
            aliases: OnceCell::new(),
            is_partial: false,
        }
    }

    /// Notes that the list has a `nextCursor`.
    pub fn expect_more(&mut self) {
        self.is_partial = true;
    }

    /// What is wrong with the list as a whole.
    pub fn list_problems(&self) -> Vec<Diagnostic> {
        let finding = PARTIAL_LIST
            .at(0..0, "This is only one page of the tools")
            .help("Ask for the next with this cursor until there is none, and give the tools of all pages.");
        if self.is_partial { under("/nextCursor", only(finding)) } else { Vec::new() }
    }

    fn aliases(&self) -> &Aliases {
        self.aliases.get_or_init(|| Aliases::of(self.positions.keys().map(String::as_str), &PORTABLE_NAME))
    }

    pub fn add(
        &mut self,
        name: Option<String>,
        input: Option<Written<String>>,
        output: Option<Written<String>>,
    ) {
        let namesake = name.as_ref().and_then(|name| self.positions.insert(name.clone(), self.tools.len()));
        self.tools.push(Tool {
            name,
            has_a_namesake: namesake.is_some(),
            input: self.schemas.add(input.unwrap_or_else(|| Err("It is missing".into()))),
            output: output.map(|text| self.schemas.add(text)),
            aliases: OnceCell::new(),
            strict_shapes: OnceCell::new(),
        });
        self.aliases.take();
    }

    /// What keeps one tool from being called. The pointers start from that tool.
    pub fn problems(&self, position: usize, effort: Effort) -> Vec<Diagnostic> {
        let tool = &self.tools[position];
        let Some(name) = &tool.name else { return only(FAULTY_SCHEMA.at(0..0, "This tool has no name")) };
        let mut problems = Vec::new();
        if tool.has_a_namesake {
            problems.extend(under("/name", only(repeated(name))));
        }
        if effort != Effort::EveryMistake {
            let message = format!("The schemas of {} take too long to compile", quote(name));
            return [problems, only(TOO_COSTLY.at(0..0, message))].concat();
        }
        for side in [Side::Input, Side::Output] {
            let faults = match tool.schema(side).map(|schema| self.schemas.compiled(schema)) {
                Some(Ok(schema)) => &schema.late_faults(),
                Some(Err(faults)) => faults,
                None => continue,
            };
            problems.extend(faults.iter().map(|fault| Diagnostic {
                code: FAULTY_SCHEMA.code.into(),
                message: faulty(name, side, fault),
                pointer: [side.pointer(), &fault.pointer].concat(),
                related: Vec::new(),
                ..fault.clone()
            }));
        }
        problems
    }

    pub fn check(&self, name: &str, side: Side, json: Written<&str>, effort: Effort) -> Vec<Diagnostic> {
        if effort == Effort::None {
            let message = format!("The {} takes too long to check against its schema", side.noun());
            return only(TOO_COSTLY.at(0..0, message).help(
                "Send less at once, and nest it less deeply. If it is small, the fault is in the tool.",
            ));
        }
        match (self.schema(name, side), json) {
            (Err(refusal), _) => only(refusal),
            (Ok(None), _) => Vec::new(),
            (_, Err(cause)) => only(UNREADABLE.at(0..0, escape(&cause))),
            (_, Ok(text)) if text.len() > MAX_DOCUMENT_BYTES => only(source::too_large()),
            (Ok(Some(schema)), Ok(text)) => check_text(text, schema, side, effort),
        }
    }

    /// A tool need not say what its output is.
    fn schema(&self, name: &str, side: Side) -> Result<Option<&Compiled>, Finding> {
        let tool = &self.tools[*self.positions.get(name).ok_or_else(|| self.unknown(name))?];
        let refusal = match tool.schema(side).map(|schema| self.schemas.compiled(schema)) {
            _ if tool.has_a_namesake => repeated(name),
            Some(Err(faults)) => FAULTY_SCHEMA.at(0..0, faulty(name, side, &faults[0])),
            Some(Ok(compiled)) => return Ok(Some(compiled)),
            None => return Ok(None),
        };
        Err(refusal.help("The fault is in the tool, and not in this call. Use another tool."))
    }

    #[cold]
    fn unknown(&self, name: &str) -> Finding {
        let names = || self.tools.iter().filter_map(|tool| tool.name.as_deref());
        let guess =
            spelling::guess(name, names()).map(|guess| guess.word).or_else(|| keys::akin(name, &mut names()));
        let message = format!("No tool has the name {}", quote(name));
        match guess {
            _ if name.is_empty() => UNKNOWN_TOOL
                .at(0..0, "The call names no tool")
                .help("If it is a whole message, the agent must give the guard each call in it by itself."),
            _ if self.is_partial => UNKNOWN_TOOL
                .at(0..0, format!("{message} on the one page of tools that the guard was given"))
                .help("The fault may be in the agent, and not in this call."),
            Some(guess) => UNKNOWN_TOOL.at(0..0, format!("{message}. Did you mean {}?", quote(guess))),
            None if names().next().is_none() => UNKNOWN_TOOL.at(0..0, message).help("There are no tools."),
            None => {
                let names = wording::some_of(names().map(quote).collect(), "or");
                UNKNOWN_TOOL.at(0..0, message).help(format!("Call {names}."))
            }
        }
    }
}

fn check_text(text: &str, schema: &Compiled, side: Side, effort: Effort) -> Vec<Diagnostic> {
    steps::allow_for(text.len() + schema.bytes());
    let (arena, mut out) = (Bump::new(), findings());
    let (json, is_whole) = read_value(text, &arena, side, &mut out);
    if is_whole {
        schema.check(json.root(), side, effort, &mut out);
    }
    // Such a number may stand where a string belongs, which is then the one mistake.
    if !out.has_errors() {
        values::check_exact(&json.document, &mut out);
    }
    json.diagnostics(out)
}

/// Reports what is wrong with a text as JSON, and says whether all of it was read.
fn read_value<'a>(text: &'a str, arena: &'a Bump, side: Side, out: &mut Findings) -> (Json<'a>, bool) {
    let (json, fault) = read(text, arena, out);
    let is_whole = fault.is_none();
    match fault {
        Some(fault) if fault.rule.is(&EMPTY) => {
            let finding = EMPTY.at(0..0, format!("The {} is empty", side.noun()));
            out.add(finding.help("Send a JSON object, which is {} if there is nothing to pass."));
        }
        Some(mut fault) => {
            fault.message = fault.message.replace("The file", "The text");
            fault.help = fault.help.as_ref().map(|help| help.replace("the file", "the text"));
            out.add(fault);
        }
        None => {
            // The tool's own reader would fail on the one, and might keep another value of the other than was checked.
            if let Some(mut bom) = json.bom() {
                bom.severity = Severity::Error;
                bom.message = bom.message.replace("The file", "The text");
                out.add(bom.help("Send it without the mark."));
            }
            json.check_repeated_keys(out);
        }
    }
    (json, is_whole)
}

fn read<'a>(text: &'a str, arena: &'a Bump, out: &mut Findings) -> (Json<'a>, Option<Finding>) {
    // Text that was cut inside an emoji is still a string to JavaScript.
    static TOLERATED: [&crate::base::diagnostics::Rule; 1] = [&HALF_CHARACTER];
    out.tolerate(&TOLERATED);
    let (json, fault) = json::read(text, arena, out);
    if !out.is_empty() && !out.has_errors() {
        json.document.trust_guesses();
    }
    (json, fault)
}

fn findings() -> Findings<'static> {
    Findings::new(Severities::DEFAULT, MAX_DIAGNOSTICS)
}

fn located(json: &Json, all: impl Iterator<Item = Finding>) -> Vec<Diagnostic> {
    let mut out = findings();
    all.for_each(|finding| out.add(finding));
    json.diagnostics(out)
}

fn only(finding: Finding) -> Vec<Diagnostic> {
    Json::unread("").locate(Some(finding))
}

/// For diagnostics about one part of a tool.
fn under(pointer: &str, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.iter_mut().for_each(|found| found.pointer.insert_str(0, pointer));
    diagnostics
}

fn repeated(name: &str) -> Finding {
    FAULTY_SCHEMA.at(0..0, format!("Several tools have the name {}", quote(name)))
}

fn faulty(name: &str, side: Side, fault: &Diagnostic) -> String {
    format!("The {} schema of {} cannot be used. {}", side.noun(), quote(name), fault.message)
}

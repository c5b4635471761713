//! From the text of a schema to its validator, or to what is wrong with it.

use std::cell::OnceCell;

use bumpalo::Bump;
use jsonschema::error::ValidationErrorKind;
use jsonschema::json::SerdeJson;
use jsonschema::{Draft, ValidationError};
use serde_json::json;

use super::adapt::adapted;
use super::faults::{self, Scope, Spot};
use super::instance::Instance;
use super::patterns::{self, Failure, Pattern};
use super::shortcut::Shortcut;
use super::validators::{self, Validator};
use super::{Effort, Side, findings, ignored, only, openapi, read, steps, values};
use crate::base::codes::TOO_MANY_DIAGNOSTICS;
use crate::base::diagnostics::{Diagnostic, Finding, Findings, Severity};
use crate::base::limits::{MAX_DIAGNOSTICS, MAX_DOCUMENT_BYTES};
use crate::base::source;
use crate::base::text::phrase::quote;
use crate::base::text::regex;
use crate::check::codes::tool::{FAULTY_SCHEMA, TOO_COSTLY};
use crate::schema::foreign::{self, Outline};
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;
use crate::syntax::json::Json;

/// The crate makes all errors before it gives the first, so of a larger value only one is asked for.
const MOST_VALUES_LISTED: usize = 20_000;

self_cell::self_cell! {
    /// A schema's text and its tree, from which messages take what was expected.
    struct Tree {
        owner: (String, Bump),
        #[covariant]
        dependent: Json,
    }
}

pub type Faults = Vec<Diagnostic>;

/// A schema that is valid by its draft.
pub struct Compiled {
    tree: Tree,
    outline: Outline,
    draft: Draft,
    asserts_formats: bool,
    is_openapi: bool,
    shortcut: Option<Shortcut>,
    /// With a shortcut, it is made for the first call that the shortcut does not pass.
    validator: OnceCell<Result<Validator, Faults>>,
}

impl Tree {
    fn of(text: String) -> Result<Self, Faults> {
        Self::try_new((text, Bump::new()), |(text, arena)| {
            match read(text, arena, &mut Findings::unheard()) {
                (json, None) => Ok(json),
                (_, Some(fault)) => Err(only(fault)),
            }
        })
    }

    fn root(&self) -> Node<'_> {
        self.borrow_dependent().root()
    }

    fn faults(&self, out: Findings) -> Faults {
        let as_error = |fault| Diagnostic { severity: Severity::Error, ..fault };
        self.borrow_dependent().diagnostics(out).into_iter().map(as_error).collect()
    }
}

impl Compiled {
    pub fn of(text: &str, asserts_formats: bool) -> Result<Self, Faults> {
        if text.len() > MAX_DOCUMENT_BYTES {
            return Err(only(source::too_large()));
        }
        steps::allow_compiling();
        let mut tree = Tree::of(text.into())?;
        let plain = openapi::as_json_schema(tree.borrow_dependent());
        let is_openapi = plain.is_some();
        if let Some(text) = plain {
            tree = Tree::of(text)?;
        }
        let (root, mut out) = (tree.root(), findings());
        let outline = Outline::of(root);
        outline.check_loops(root, &FAULTY_SCHEMA, &mut out);
        check_keywords(root, &mut out);
        // What JavaScript takes is seldom beyond the guard, and so can wait for a value.
        check_patterns(root, &outline, |pattern| regex::flaw_in(pattern).is_some(), &mut out);
        let draft = draft_of(root, &mut out).filter(|_| values::are_finite(root, &mut out));
        let is_plain = matches!(draft, Some(Draft::Draft202012 | Draft::Draft7)) && is_plainly_a_schema(root);
        tree.borrow_dependent().document.forget_findings();
        if draft.is_some() && !is_plain {
            check_by_its_draft(root, &outline, &mut out);
        }
        let Some(draft) = draft.filter(|_| out.is_empty()) else { return Err(tree.faults(out)) };
        let shortcut =
            is_plain.then(|| Shortcut::of(root, &outline, draft == Draft::Draft7, asserts_formats)).flatten();
        let compiled =
            Self { tree, outline, draft, asserts_formats, is_openapi, shortcut, validator: OnceCell::new() };
        if compiled.shortcut.is_none() {
            compiled.validator().map_err(Vec::clone)?;
        }
        Ok(compiled)
    }

    fn validator(&self) -> Result<&Validator, &Faults> {
        let build = || self.build(false).map_err(|error| self.faults_behind(&error));
        self.validator.get_or_init(|| steps::compiling(build)).as_ref()
    }

    fn build(&self, narrows_unions: bool) -> Result<Validator, ValidationError<'static>> {
        validators::build(
            &adapted(self.tree.root(), &self.outline, narrows_unions),
            self.draft,
            self.asserts_formats,
        )
    }

    /// The crate says what it could not compile, but not where.
    #[cold]
    fn faults_behind(&self, error: &ValidationError) -> Faults {
        let (root, mut out) = (self.tree.root(), findings());
        self.outline.check_targets(root, &FAULTY_SCHEMA, &mut out);
        check_patterns(root, &self.outline, |_| true, &mut out);
        if out.is_empty() {
            out.add(FAULTY_SCHEMA.at(root, values::excerpt(&error.to_string(), 200)));
        }
        self.tree.faults(out)
    }

    pub fn bytes(&self) -> usize {
        self.tree.borrow_owner().0.len()
    }

    pub fn json(&self) -> &Json<'_> {
        self.tree.borrow_dependent()
    }

    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// Whether it was written in Gemini's way. The tree is JSON Schema all the same.
    pub fn is_openapi(&self) -> bool {
        self.is_openapi
    }

    /// Compiles the patterns that no value may have reached yet.
    pub fn late_faults(&self) -> Faults {
        steps::allow_compiling();
        let mut out = findings();
        check_patterns(self.tree.root(), &self.outline, |_| true, &mut out);
        self.tree.faults(out)
    }

    pub fn check(&self, value: Node, side: Side, effort: Effort, out: &mut Findings) {
        if !values::are_finite(value, out) {
            return;
        }
        let scope = Scope { schema: self.tree.root(), outline: &self.outline, value, noun: side.noun() };
        // After a check was stopped, the crate may do better, since it remembers what a reference gave.
        let shortcut = self.shortcut.as_ref().filter(|_| effort == Effort::EveryMistake);
        match shortcut.and_then(|shortcut| shortcut.admits(scope.schema, value)) {
            Some(true) => {}
            Some(false) => ignored::check(scope, side, out),
            None => self.check_by_the_crate(scope, side, effort, out),
        }
    }

    #[inline(never)]
    fn check_by_the_crate(&self, scope: Scope, side: Side, effort: Effort, out: &mut Findings) {
        let validator = match self.validator() {
            Ok(validator) => validator,
            Err(faults) => return out.add(FAULTY_SCHEMA.at(scope.value, faults[0].message.clone())),
        };
        let (is_valid, failure) = patterns::watch(|| validator.is_valid(Instance::Value(scope.value)));
        if let Some(failure) = failure {
            return out.add(unmatched(failure, scope));
        }
        if !is_valid {
            self.explain(validator, scope, effort, out);
        }
        ignored::check(scope, side, out);
    }

    #[cold]
    fn explain(&self, validator: &Validator, scope: Scope, effort: Effort, out: &mut Findings) {
        // The narrowed schema only explains a verdict. There is none if a reference leads into a branch.
        let narrowed =
            (effort == Effort::FirstMistake).then(|| steps::compiling(|| self.build(true)).ok()).flatten();
        let (validator, instance) = (narrowed.as_ref().unwrap_or(validator), Instance::Value(scope.value));
        let lists_all =
            effort == Effort::EveryMistake && scope.value.descendant_count() <= MOST_VALUES_LISTED;
        let errors: Vec<_> = match lists_all {
            true => validator.iter_errors(instance).collect(),
            false => validator.validate(instance).err().into_iter().collect(),
        };
        faults::report(&errors, scope, out);
        if !lists_all || errors.len() > MAX_DIAGNOSTICS {
            out.add(TOO_MANY_DIAGNOSTICS.at(scope.value, "There may be more mistakes than these"));
        }
    }
}

/// A pattern that gave no answer leaves no verdict, since it may stand under a `not`.
#[cold]
fn unmatched(failure: Failure, scope: Scope) -> Finding {
    match failure {
        Failure::Uncompiled(pattern) => FAULTY_SCHEMA
            .at(scope.value, beyond_reach(&pattern))
            .help("The fault is in the tool, and not in this call."),
        Failure::GaveUp(pattern) => TOO_COSTLY.at(
            scope.value,
            format!("The {} takes too long to match against {}", scope.noun, quote(&pattern)),
        ),
    }
}

fn beyond_reach(pattern: &str) -> String {
    format!("The pattern {} is beyond what capsift can match", quote(pattern))
}

/// Reports those of the chosen patterns that do not compile.
fn check_patterns(root: Node, outline: &Outline, is_chosen: fn(&str) -> bool, out: &mut Findings) {
    for (place, pattern) in foreign::patterns(root, outline) {
        if is_chosen(pattern) && !Pattern::new(pattern).compiles() {
            out.add(foreign::flaw_in_pattern(place.clone(), pattern, &FAULTY_SCHEMA).unwrap_or_else(|| {
                let help = "Use smaller counts, and no halves of characters such as \\uD83D.";
                FAULTY_SCHEMA.at(place, beyond_reach(pattern)).help(help)
            }));
        }
    }
}

/// An object with no keyword is a schema that admits everything, which nobody writes on purpose.
fn check_keywords(root: Node, out: &mut Findings) {
    let is_keyword = |key: &str| {
        foreign::is_keyword(key) || matches!(key, "$recursiveRef" | "additionalItems" | "id" | "nullable")
    };
    if let Some(first) = root.children().find_map(Node::key)
        && !root.children().filter_map(Node::key).any(is_keyword)
    {
        let message = format!("None of its keys, such as {}, is a keyword of JSON Schema", quote(first));
        let help = "Arguments belong in { \"type\": \"object\", \"properties\": { … } }.";
        out.add(FAULTY_SCHEMA.at(root, message).help(help));
    }
}

fn draft_of(root: Node, out: &mut Findings) -> Option<Draft> {
    let Some((node, name)) = root.text("$schema") else { return Some(Draft::Draft202012) };
    let draft = Draft::Draft202012.detect(&json!({ "$schema": name }));
    if draft == Draft::Unknown {
        let finding = FAULTY_SCHEMA.at(node, format!("{} is no draft of JSON Schema", quote(name)));
        out.add(
            finding.help("Drafts 4, 6, 7, 2019-09 and 2020-12 are known. Without \"$schema\" it is 2020-12."),
        );
        return None;
    }
    Some(draft)
}

fn check_by_its_draft(root: Node, outline: &Outline, out: &mut Findings) {
    // Of the formats that a draft asks for, those that matter fail to compile, with a better message.
    if let Err(error) = jsonschema::meta::validate_for::<SerdeJson>(&adapted(root, outline, false))
        && !matches!(error.kind(), ValidationErrorKind::Format { .. })
    {
        out.add(ill_formed(&error, root, outline));
    }
}

/// By the engine's own table of 2020-12, which needs no compiling. What passes that is sound in draft 7 too.
fn is_plainly_a_schema(root: Node) -> bool {
    let mut out = Findings::unheard();
    Checker::verdict_only(&mut out).check(root, &compiled::TOOL_SCHEMA);
    out.is_empty()
}

/// The draft's own schema refuses this one.
#[cold]
fn ill_formed(error: &ValidationError, root: Node, outline: &Outline) -> Finding {
    // Where a keyword has several forms, the one that got furthest was meant.
    if let ValidationErrorKind::AnyOf { context } = error.kind() {
        let depth = |error: &ValidationError| error.instance_path().as_str().len();
        if let Some(inner) = context.iter().flatten().find(|inner| depth(inner) > depth(error)) {
            return ill_formed(inner, root, outline);
        }
    }
    let spot = Spot::at(error.instance_path().as_str(), root);
    if spot.parent.key() == Some("properties") && !outline.is_schema(spot.parent) {
        return foreign::not_a_schema(spot.node, &FAULTY_SCHEMA);
    }
    let fault = match error.kind() {
        ValidationErrorKind::UniqueItems => "repeats an item".into(),
        ValidationErrorKind::MinItems { .. } => "cannot be empty".into(),
        _ => format!("cannot be {}", values::shown(spot.node)),
    };
    let message = format!("{} {fault}", spot.subject("schema"));
    foreign::with_advice(FAULTY_SCHEMA.at(spot.node, message), spot.node)
}

//! From the text of a schema to its validator, or to what is wrong with it.

use bumpalo::Bump;
use jsonschema::error::ValidationErrorKind;
use jsonschema::json::SerdeJson;
use jsonschema::{Draft, ValidationError};
use serde_json::Value;

use super::adapt::adapted;
use super::faults::{self, Scope, Spot};
use super::validators::{self, Validator};
use super::{Effort, Side, findings, ignored, only, read, values};
use crate::base::codes::TOO_MANY_DIAGNOSTICS;
use crate::base::diagnostics::{Diagnostic, Finding, Findings, Severity};
use crate::base::limits::{MAX_DIAGNOSTICS, MAX_DOCUMENT_BYTES};
use crate::base::source;
use crate::base::text::phrase::quote;
use crate::check::codes::tool::FAULTY_SCHEMA;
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
pub struct Checked {
    tree: Tree,
    outline: Outline,
    schema: Value,
    draft: Draft,
}

pub struct Compiled {
    validator: Validator,
    draft: Draft,
    tree: Tree,
    outline: Outline,
}

impl Tree {
    fn root(&self) -> Node<'_> {
        self.borrow_dependent().root()
    }

    fn faults(&self, out: Findings) -> Faults {
        let as_error = |fault| Diagnostic { severity: Severity::Error, ..fault };
        self.borrow_dependent().diagnostics(out).into_iter().map(as_error).collect()
    }
}

impl Checked {
    pub fn of(text: &str) -> Result<Self, Faults> {
        if text.len() > MAX_DOCUMENT_BYTES {
            return Err(only(source::too_large()));
        }
        let tree = Tree::try_new((text.into(), Bump::new()), |(text, arena)| {
            match read(text, arena, &mut Findings::unheard()) {
                (json, None) => Ok(json),
                (_, Some(fault)) => Err(only(fault)),
            }
        })?;
        let (outline, mut out) = (Outline::of(tree.root()), findings());
        outline.check_loops(tree.root(), &FAULTY_SCHEMA, &mut out);
        let checked = with_draft(tree.root(), &outline, &mut out);
        tree.borrow_dependent().document.forget_findings();
        match checked.filter(|_| out.is_empty()) {
            Some((schema, draft)) => Ok(Self { tree, outline, schema, draft }),
            None => Err(tree.faults(out)),
        }
    }

    pub fn can_share_with(&self, other: &Self) -> bool {
        self.draft == other.draft && [self, other].iter().all(|one| validators::keeps_to_itself(&one.schema))
    }

    /// Each must be able to share with the first. A fault in one does the others no harm.
    pub fn compile(all: Vec<Self>, asserts_formats: bool) -> Vec<Result<Compiled, Faults>> {
        let schemas: Vec<&Value> = all.iter().map(|one| &one.schema).collect();
        let mut compiled = Vec::new();
        match validators::build(&schemas, all[0].draft, asserts_formats) {
            Ok(validators) => {
                for (Self { tree, outline, draft, .. }, validator) in all.into_iter().zip(validators) {
                    compiled.push(Ok(Compiled { validator, draft, tree, outline }));
                }
            }
            Err(error) if all.len() == 1 => compiled.push(Err(all[0].explain(&error))),
            Err(_) => all
                .into_iter()
                .for_each(|one| compiled.append(&mut Self::compile(vec![one], asserts_formats))),
        }
        compiled
    }

    /// The crate says what it could not compile, but not where.
    #[cold]
    fn explain(&self, error: &ValidationError) -> Faults {
        let (root, mut out) = (self.tree.root(), findings());
        self.outline.check_targets(root, &FAULTY_SCHEMA, &mut out);
        foreign::check_patterns(root, &self.outline, &FAULTY_SCHEMA, &mut out);
        if out.is_empty() {
            let pattern = error
                .instance()
                .as_str()
                .filter(|_| matches!(error.kind(), ValidationErrorKind::Format { .. }));
            let mut patterns = self.outline.schemas(root).filter_map(|schema| schema.text("pattern"));
            out.add(match patterns.find(|(_, text)| Some(*text) == pattern) {
                Some((node, text)) => FAULTY_SCHEMA
                    .at(node, format!("The pattern {} is beyond what capsift can match", quote(text)))
                    .help("Use smaller counts, and no halves of characters such as \\uD83D."),
                None => FAULTY_SCHEMA.at(root, values::excerpt(&error.to_string(), 200)),
            });
        }
        self.tree.faults(out)
    }
}

impl Compiled {
    pub fn bytes(&self) -> usize {
        self.tree.borrow_owner().0.len()
    }

    pub fn check(&self, value: Node, side: Side, effort: Effort, out: &mut Findings) {
        let Some(instance) = values::of(value, out) else { return };
        let scope = Scope { schema: self.tree.root(), outline: &self.outline, value, noun: side.noun() };
        let mut instance = self.validator.wrap(instance);
        if !self.validator.shared.is_valid(&instance) {
            let narrowed = (effort == Effort::FirstMistake).then(|| self.narrowed()).flatten();
            if let Some(narrowed) = &narrowed {
                instance = narrowed.wrap(self.validator.unwrap(instance));
            }
            let validator = &narrowed.as_ref().unwrap_or(&self.validator).shared;
            let lists_all = effort == Effort::EveryMistake && value.descendant_count() <= MOST_VALUES_LISTED;
            let errors: Vec<_> = match lists_all {
                true => validator.iter_errors(&instance).collect(),
                false => validator.validate(&instance).err().into_iter().collect(),
            };
            faults::report(&errors, scope, out);
            if !lists_all || errors.len() > MAX_DIAGNOSTICS {
                out.add(TOO_MANY_DIAGNOSTICS.at(value, "There may be more mistakes than these"));
            }
        }
        if effort == Effort::EveryMistake {
            ignored::warn(scope, out);
        }
    }

    /// It only explains a verdict. There is none if a reference leads into a branch.
    fn narrowed(&self) -> Option<Validator> {
        let schema = adapted(self.tree.root(), &self.outline, true, &mut Findings::unheard())?;
        validators::build(&[&schema], self.draft, self.validator.asserts_formats).ok()?.pop()
    }
}

fn with_draft(root: Node, outline: &Outline, out: &mut Findings) -> Option<(Value, Draft)> {
    let schema = adapted(root, outline, false, out)?;
    let draft = Draft::Draft202012.detect(&schema);
    if let (Draft::Unknown, Some((node, name))) = (draft, root.text("$schema")) {
        let finding = FAULTY_SCHEMA.at(node, format!("{} is no draft of JSON Schema", quote(name)));
        out.add(
            finding.help("Drafts 4, 6, 7, 2019-09 and 2020-12 are known. Without \"$schema\" it is 2020-12."),
        );
        return None;
    }
    if matches!(draft, Draft::Draft202012 | Draft::Draft7) && is_plainly_a_schema(root) {
        return Some((schema, draft));
    }
    // Of the formats that a draft asks for, those that matter fail to compile, with a better message.
    if let Err(error) = jsonschema::meta::validate_for::<SerdeJson>(&schema)
        && !matches!(error.kind(), ValidationErrorKind::Format { .. })
    {
        out.add(ill_formed(&error, root));
    }
    Some((schema, draft))
}

/// By the engine's own table of 2020-12, which needs no compiling. What passes that is sound in draft 7 too.
fn is_plainly_a_schema(root: Node) -> bool {
    let mut out = Findings::unheard();
    Checker::verdict_only(&mut out).check(root, &compiled::TOOL_SCHEMA);
    out.is_empty()
}

/// The draft's own schema refuses this one.
#[cold]
fn ill_formed(error: &ValidationError, root: Node) -> Finding {
    // Where a keyword has several forms, the one that got furthest was meant.
    if let ValidationErrorKind::AnyOf { context } = error.kind() {
        let depth = |error: &ValidationError| error.instance_path().as_str().len();
        if let Some(inner) = context.iter().flatten().find(|inner| depth(inner) > depth(error)) {
            return ill_formed(inner, root);
        }
    }
    let spot = Spot::at(error.instance_path().as_str(), 0, root);
    let fault = match error.kind() {
        ValidationErrorKind::UniqueItems => "repeats an item".into(),
        ValidationErrorKind::MinItems { .. } => "cannot be empty".into(),
        _ => format!("cannot be {}", values::shown(spot.node)),
    };
    let message = format!("{} {fault}", spot.subject("schema"));
    foreign::with_advice(FAULTY_SCHEMA.at(spot.node, message), spot.node)
}

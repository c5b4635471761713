//! From the text of a schema to its validator, or to what is wrong with it.

use bumpalo::Bump;
use jsonschema::error::ValidationErrorKind;
use jsonschema::json::SerdeJson;
use jsonschema::{Draft, Registry, ValidationError, Validator};
use serde_json::{Value, json};

use super::faults::{self, Scope, Spot};
use super::{Effort, Side, findings, keys, only, read, values};
use crate::base::diagnostics::{Diagnostic, Finding, Findings, Severity};
use crate::base::limits::MAX_DOCUMENT_BYTES;
use crate::base::source;
use crate::base::text::phrase::{escape, quote};
use crate::check::codes::tool::FAULTY_SCHEMA;
use crate::schema::foreign::{self, Outline};
use crate::syntax::document::Node;
use crate::syntax::json::Json;

const ADDRESS: &str = "json-schema:///tool";

self_cell::self_cell! {
    /// A schema's text and its tree, from which messages take what was expected.
    struct Tree {
        owner: (String, Bump),
        #[covariant]
        dependent: Json,
    }
}

pub struct Compiled {
    validator: Validator,
    tree: Tree,
    outline: Outline,
}

impl Compiled {
    pub fn of(text: &str, asserts_formats: bool) -> Result<Self, Vec<Diagnostic>> {
        if text.len() > MAX_DOCUMENT_BYTES {
            return Err(only(source::too_large()));
        }
        let tree = Tree::try_new((text.into(), Bump::new()), |(text, arena)| {
            match read(text, arena, &mut Findings::unheard()) {
                (json, None) => Ok(json),
                (_, Some(fault)) => Err(only(fault)),
            }
        })?;
        let (root, mut out) = (tree.borrow_dependent().root(), findings());
        let outline = Outline::of(root);
        outline.check_loops(root, &FAULTY_SCHEMA, &mut out);
        let validator = build(root, &outline, asserts_formats, &mut out);
        match validator.filter(|_| out.is_empty()) {
            Some(validator) => Ok(Self { validator, tree, outline }),
            None => {
                let as_error = |fault| Diagnostic { severity: Severity::Error, ..fault };
                Err(tree.borrow_dependent().diagnostics(out).into_iter().map(as_error).collect())
            }
        }
    }

    pub fn check(&self, value: Node, side: Side, effort: Effort, out: &mut Findings) {
        let Some(instance) = values::of(value, out) else { return };
        let scope = Scope {
            schema: self.tree.borrow_dependent().root(),
            outline: &self.outline,
            value,
            noun: side.noun(),
        };
        if !self.validator.is_valid(&instance) {
            let errors: Vec<_> = match effort {
                Effort::EveryMistake => self.validator.iter_errors(&instance).collect(),
                _ => self.validator.validate(&instance).err().into_iter().collect(),
            };
            faults::report(&errors, scope, out);
        }
        if effort == Effort::EveryMistake {
            keys::warn_of_ignored(scope, out);
        }
    }
}

fn build(root: Node, outline: &Outline, asserts_formats: bool, out: &mut Findings) -> Option<Validator> {
    let schema = values::of(root, out)?;
    let draft = Draft::Draft202012.detect(&schema);
    if let (Draft::Unknown, Some((node, name))) = (draft, root.text("$schema")) {
        let finding = FAULTY_SCHEMA.at(node, format!("{} is no draft of JSON Schema", quote(name)));
        out.add(
            finding.help("Drafts 4, 6, 7, 2019-09 and 2020-12 are known. Without \"$schema\" it is 2020-12."),
        );
        return None;
    }
    match jsonschema::meta::validate_for::<SerdeJson>(&schema) {
        // Of the formats that a draft asks for, those that matter fail below, with a better message.
        Err(error) if !matches!(error.kind(), ValidationErrorKind::Format { .. }) => {
            out.add(ill_formed(&error, root))
        }
        _ => match validator(&schema, draft, asserts_formats) {
            Ok(validator) => return Some(validator),
            Err(error) => explain_failure(&error, root, outline, out),
        },
    }
    None
}

/// In wasm, the crate compiles a draft's own schema anew for each schema that it is given, which takes far longer than
/// the rest. So it is given a reference in draft 4, whose schema is the smallest. The real one has been checked above.
fn validator(
    schema: &Value,
    draft: Draft,
    asserts_formats: bool,
) -> Result<Validator, ValidationError<'static>> {
    let registry = Registry::new().add(ADDRESS, draft.create_resource_ref(schema))?.draft(draft).prepare()?;
    jsonschema::options()
        .with_draft(Draft::Draft4)
        .with_registry(&registry)
        .should_validate_formats(asserts_formats)
        .build(&json!({ "$ref": ADDRESS }))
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
    let spot = Spot::at(error.instance_path().as_str(), root);
    let message = format!("{} cannot be {}", spot.subject("schema"), values::shown(spot.node));
    foreign::with_advice(FAULTY_SCHEMA.at(spot.node, message), spot.node)
}

/// The crate says what it could not compile, but not where.
#[cold]
fn explain_failure(error: &ValidationError, root: Node, outline: &Outline, out: &mut Findings) {
    outline.check_targets(root, &FAULTY_SCHEMA, out);
    foreign::check_patterns(root, outline, &FAULTY_SCHEMA, out);
    if out.is_empty() {
        out.add(FAULTY_SCHEMA.at(root, escape(&error.to_string().chars().take(200).collect::<String>())));
    }
}

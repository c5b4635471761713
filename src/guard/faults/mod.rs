//! From the crate's errors to findings. A value gets one finding, however many keywords it breaks.

pub mod keys;
mod unexpected;
mod unions;
pub mod wording;

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as ErrorKind;

use super::forms::Form;
use super::patterns::translated;
use super::validators::SCHEMA_PREFIX;
use crate::base::diagnostics::{Finding, Findings, Rule};
use crate::base::limits::MAX_DIAGNOSTICS;
use crate::schema::codes::{LENGTH, MALFORMED, OUT_OF_RANGE};
use crate::schema::foreign::Outline;
use crate::schema::wording::{capitalised, subject};
use crate::syntax::document::Node;

/// The two trees of one check.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub schema: Node<'a>,
    pub outline: &'a Outline,
    pub value: Node<'a>,
    /// What the whole value is called.
    pub noun: &'static str,
}

/// A value, and the one that holds it.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub node: Node<'a>,
    pub parent: Node<'a>,
}

pub struct Fault<'a> {
    pub spot: Spot<'a>,
    /// The schema that it breaks. After a union, each one that would have done.
    pub schemas: Vec<Node<'a>>,
    pub kind: FaultKind,
}

pub enum FaultKind {
    /// Of another type, or none of the listed values.
    Unexpected,
    /// Of the right type, and outside a bound, a pattern or a format.
    Unfit(&'static Rule),
    /// An object that needs one of these keys. The text is why, if it does not always.
    Missing(Vec<String>, Option<String>),
    /// A member that its object may not have.
    Stray,
    /// A member that no keyword has passed, perhaps only because the keyword failed.
    Unevaluated,
    Worded(Finding),
}

impl<'a> Spot<'a> {
    pub fn top(root: Node<'a>) -> Self {
        Self { node: root, parent: root }
    }

    pub fn at(pointer: &str, root: Node<'a>) -> Self {
        let step = |spot: Self, part: &str| child(spot.node, part).map_or(spot, |node| spot.inside(node));
        pointer.split('/').skip(1).fold(Self::top(root), step)
    }

    pub fn inside(self, node: Node<'a>) -> Self {
        Self { node, parent: self.node }
    }

    pub fn subject(self, noun: &str) -> String {
        if self.node.id() == self.parent.id() {
            return format!("The {noun}");
        }
        capitalised(&subject(self.node, self.parent))
    }
}

impl Fault<'_> {
    pub fn is_at(&self, node: Node) -> bool {
        self.spot.node.id() == node.id()
    }

    pub fn refuses(&self, node: Node) -> bool {
        matches!(self.kind, FaultKind::Unexpected) && self.is_at(node)
    }
}

pub fn report(errors: &[ValidationError], scope: Scope, out: &mut Findings) {
    let mut faults = of(errors, scope);
    // The wrong type says more than anything else about that value.
    for fault in faults.extract_if(.., |fault| matches!(fault.kind, FaultKind::Unexpected)) {
        if !fault.spot.node.is_rejected() {
            fault.spot.node.reject();
            out.add(unexpected::finding(&fault, scope));
        }
    }
    faults.retain(|fault| !fault.spot.node.is_rejected() || !fault.spot.node.is_object());
    keys::report(&faults, scope, out);
    for fault in faults {
        let node = fault.spot.node;
        match fault.kind {
            FaultKind::Unfit(rule) if !node.is_rejected() => {
                node.reject();
                out.add(wording::unfit(rule, &fault, scope));
            }
            FaultKind::Worded(finding) if !node.is_rejected() && node.key() == node.sound_key() => {
                out.add(finding)
            }
            _ => {}
        }
    }
    // No way of choosing among the errors may turn a refusal into a pass.
    if !out.has_errors() {
        out.add(wording::refused(Spot::top(scope.value), scope));
    }
}

pub fn of<'a>(errors: &[ValidationError], scope: Scope<'a>) -> Vec<Fault<'a>> {
    let mut faults = Vec::new();
    errors.iter().take(MAX_DIAGNOSTICS).for_each(|error| add(error, scope, &mut faults));
    faults
}

fn add<'a>(error: &ValidationError, scope: Scope<'a>, faults: &mut Vec<Fault<'a>>) {
    let spot = Spot::at(error.instance_path().as_str(), scope.value);
    let Keyword { node: keyword, schema, condition } = keyword_at(error.evaluation_path().as_str(), scope);
    let fault = |spot, kind| Fault { spot, schemas: vec![schema], kind };
    let kind = match error.kind() {
        ErrorKind::AnyOf { context } | ErrorKind::OneOfNotValid { context } => {
            let branches = context.iter().map(|errors| of(errors, scope)).collect();
            return faults.extend(unions::meant(spot, schema, keyword, branches, scope));
        }
        ErrorKind::AdditionalProperties { unexpected } | ErrorKind::UnevaluatedProperties { unexpected } => {
            let is_sure = matches!(error.kind(), ErrorKind::AdditionalProperties { .. });
            let members = unexpected.iter().take(MAX_DIAGNOSTICS).filter_map(|key| spot.node.member(key));
            let kind = || if is_sure { FaultKind::Stray } else { FaultKind::Unevaluated };
            return faults.extend(members.map(|member| fault(spot.inside(member), kind())));
        }
        // An object that may have no keys at all.
        ErrorKind::FalseSchema if keyword.key() == Some("additionalProperties") && spot.node.is_object() => {
            return faults
                .extend(spot.node.children().map(|member| fault(spot.inside(member), FaultKind::Stray)));
        }
        ErrorKind::Required { property } => {
            let key = property.as_str().unwrap_or_default();
            let kind = FaultKind::Missing(vec![key.into()], keys::what_needs(key, spot.node, keyword));
            return faults.push(Fault {
                spot,
                schemas: [schema].into_iter().chain(condition).collect(),
                kind,
            });
        }
        ErrorKind::PropertyNames { error } => {
            let Some(member) = error.instance().as_str().and_then(|key| spot.node.member(key)) else {
                return;
            };
            let names = if keyword.key() == Some("propertyNames") { keyword } else { schema };
            return faults.push(fault(
                spot.inside(member),
                FaultKind::Worded(keys::bad_name(member, spot, names, scope)),
            ));
        }
        // A narrowed branch of a union, whose tag is another.
        ErrorKind::FalseSchema
            if error.evaluation_path().as_str().ends_with("/else") && keyword.is_object() =>
        {
            FaultKind::Unexpected
        }
        ErrorKind::Type { .. } | ErrorKind::Enum { .. } | ErrorKind::Constant { .. } => FaultKind::Unexpected,
        ErrorKind::Minimum { .. }
        | ErrorKind::Maximum { .. }
        | ErrorKind::ExclusiveMinimum { .. }
        | ErrorKind::ExclusiveMaximum { .. }
        | ErrorKind::MultipleOf { .. } => FaultKind::Unfit(&OUT_OF_RANGE),
        ErrorKind::MinLength { .. } | ErrorKind::MaxLength { .. } => FaultKind::Unfit(&LENGTH),
        ErrorKind::Custom { .. } | ErrorKind::Format { .. } => FaultKind::Unfit(&MALFORMED),
        kind => {
            FaultKind::Worded(wording::other(kind, spot, keyword, &Form::of(&[schema], scope.outline), scope))
        }
    };
    faults.push(fault(spot, kind));
}

struct Keyword<'a> {
    node: Node<'a>,
    schema: Node<'a>,
    /// The schema whose `if` made this one apply to the same value.
    condition: Option<Node<'a>>,
}

/// The keyword that an error names. Where the path leaves our tree, it is a `$ref`, which says nothing.
fn keyword_at<'a>(path: &str, scope: Scope<'a>) -> Keyword<'a> {
    let mut keyword = Keyword { node: scope.schema, schema: scope.schema, condition: None };
    for part in path.split('/').skip(1 + SCHEMA_PREFIX) {
        let holder = scope.outline.target(keyword.node).unwrap_or(keyword.node);
        let is_conditional = matches!(part, "then" | "else") && scope.outline.is_schema(holder);
        match child(holder, part).or_else(|| by_pattern(holder, part)) {
            Some(node) => {
                let stays = keyword.condition.filter(|_| matches!(part, "$ref" | "required"));
                keyword =
                    Keyword { node, schema: holder, condition: is_conditional.then_some(holder).or(stays) };
            }
            // Narrowing a union put it there.
            None if is_conditional => {}
            None => return Keyword { schema: keyword.node, ..keyword },
        }
    }
    keyword
}

/// The crate knows a member of `patternProperties` by the translation of its key.
fn by_pattern<'a>(members: Node<'a>, part: &str) -> Option<Node<'a>> {
    let pattern = Some(unescaped(part)).filter(|_| members.key() == Some("patternProperties"))?;
    members.children().find(|member| member.key().is_some_and(|key| translated(key) == pattern))
}

fn unescaped(part: &str) -> String {
    part.replace("~1", "/").replace("~0", "~")
}

/// By one part of a JSON Pointer.
fn child<'a>(parent: Node<'a>, part: &str) -> Option<Node<'a>> {
    if parent.is_list() { parent.children().nth(part.parse().ok()?) } else { parent.member(&unescaped(part)) }
}

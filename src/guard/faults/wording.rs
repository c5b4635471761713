//! What to say about a value, and what to send in its place.

use jsonschema::error::ValidationErrorKind as ErrorKind;

use super::{Fault, Scope, Spot};
use crate::base::diagnostics::{Finding, Place, Rule};
use crate::base::index;
use crate::base::text::phrase::{all_of, count, join, quote};
use crate::base::text::spelling::{self, Guess};
use crate::check::codes::tool::{NO_MATCH, TOO_COSTLY};
use crate::guard::forms::Form;
use crate::guard::values::{canonical, excerpt, written};
use crate::schema::Length;
use crate::schema::codes::{CONFLICTING_KEYS, DUPLICATE_ITEM, LENGTH, UNKNOWN_KEY};
use crate::schema::wording::bad_length;
use crate::syntax::document::{Node, Value};

/// More than this are no help in a message.
const MOST_LISTED: usize = 20;
const LONGEST_PATTERN: usize = 200;

const FORMATS: [(&str, &str); 10] = [
    ("date-time", "a date and time such as \"2026-01-31T09:00:00Z\""),
    ("date", "a date such as \"2026-01-31\""),
    ("time", "a time such as \"09:00:00Z\""),
    ("duration", "a duration such as \"PT1H30M\""),
    ("email", "an email address"),
    ("hostname", "a host name such as \"example.com\""),
    ("ipv4", "an IPv4 address"),
    ("ipv6", "an IPv6 address"),
    ("uri", "a whole URL such as \"https://example.com/a%20b\""),
    ("uuid", "a UUID"),
];

pub fn guess_choice<'a>(value: Node, forms: &[Form<'a>]) -> Option<Guess<'a>> {
    let Value::Text(text) = value.value() else { return None };
    spelling::guess(text, forms.iter().flat_map(Form::choices).filter_map(Node::as_str))
        .filter(|guess| guess.word != text)
}

pub fn unfit(rule: &'static Rule, fault: &Fault, scope: Scope) -> Finding {
    let (node, forms) = (fault.spot.node, Form::each(&fault.schemas, scope.outline));
    let actual = match node.value() {
        Value::Text("") => "empty".into(),
        Value::Text(text) if rule.is(&LENGTH) => count(text.chars().count(), "character"),
        _ => written(node),
    };
    rule.at(node, format!("{} must be {}, not {actual}", fault.spot.subject(scope.noun), describe(&forms)))
}

/// For the keywords that are seldom used, or that are about a list or an object as a whole.
pub fn other(kind: &ErrorKind, spot: Spot, keyword: Node, form: &Form, scope: Scope) -> Finding {
    let (node, subject) = (spot.node, spot.subject(scope.noun));
    let length = |unit, least: u64, most: u64| {
        let bounds = Length { least: least as usize, most: most as usize };
        LENGTH.at(node, bad_length(&subject, node.children().count(), unit, &bounds))
    };
    let conflict = |mut keys: Vec<&str>| {
        keys.retain(|key| node.has(key));
        let last = node.member(keys.last()?)?;
        let message = match keys.len() {
            1 => format!("{subject} cannot have {}", all_of(keys)),
            _ => format!("{subject} cannot have {} together", all_of(keys)),
        };
        Some(
            CONFLICTING_KEYS.at(Place::key(last), message).help(format!("Leave out {}.", quote(last.key()?))),
        )
    };
    let worded = match kind {
        ErrorKind::MinItems { limit } => Some(length("item", *limit, u64::MAX)),
        ErrorKind::MaxItems { limit } => Some(length("item", 0, *limit)),
        ErrorKind::AdditionalItems { limit } => Some(length("item", 0, *limit as u64)),
        ErrorKind::MinProperties { limit } => Some(length("key", *limit, u64::MAX)),
        ErrorKind::MaxProperties { limit } => Some(length("key", 0, *limit)),
        ErrorKind::UnevaluatedItems { .. } => {
            Some(LENGTH.at(node, format!("{subject} has items that its schema does not list")))
        }
        ErrorKind::UniqueItems => index::repeats(node.children().map(|item| (item, canonical(item))))
            .first()
            .map(|&(first, repeat)| {
                let finding =
                    DUPLICATE_ITEM.at(repeat, format!("{} is already in the list", written(repeat)));
                finding.related(first, "first listed here").help("Send each item once.")
            }),
        ErrorKind::Contains | ErrorKind::MinContains { .. } | ErrorKind::MaxContains { .. } => {
            let (least, most) = (form.number("minContains").unwrap_or(1.0), form.number("maxContains"));
            let wanted = describe(&form.inner(&form.all("contains")));
            Some(NO_MATCH.at(
                node,
                format!("{subject} must have {} of its items be {wanted}", between(Some(least), most)),
            ))
        }
        ErrorKind::FalseSchema if spot.parent.id() != node.id() => {
            let rule = if node.key().is_some() { &UNKNOWN_KEY } else { &LENGTH };
            Some(rule.at(Place::key(node), format!("{subject} is not allowed")).help("Leave it out."))
        }
        ErrorKind::Not { .. } => conflict(Form::of(&[keyword], scope.outline).required()),
        ErrorKind::OneOfMultipleValid { context } => {
            let passed = keyword.children().zip(context).filter(|(_, errors)| errors.is_empty());
            let required: Vec<_> =
                passed.map(|(branch, _)| Form::of(&[branch], scope.outline).required()).collect();
            let is_telling = |key: &&str| required.iter().filter(|keys| keys.contains(key)).count() == 1;
            let keys: Vec<&str> = required.concat().into_iter().filter(is_telling).collect();
            let conflict = Some(keys).filter(|keys| keys.len() > 1).and_then(conflict);
            Some(conflict.unwrap_or_else(|| {
                ambiguous(spot, &form.inner(&keyword.children().collect::<Vec<_>>()), scope)
            }))
        }
        ErrorKind::BacktrackLimitExceeded { .. } => {
            Some(TOO_COSTLY.at(node, format!("{subject} takes too long to match against its pattern")))
        }
        _ => None,
    };
    worded.unwrap_or_else(|| refused(spot, scope))
}

fn ambiguous(spot: Spot, forms: &[Form], scope: Scope) -> Finding {
    let choices_for =
        |key: &str| -> Vec<Form> { forms.iter().flat_map(|form| form.inner(&form.property(key))).collect() };
    let is_a_tag = |key: &&str| {
        let choices = choices_for(key);
        !spot.node.has(key) && choices.len() > 1 && choices.iter().all(|form| form.choices().len() == 1)
    };
    let help = match forms.iter().flat_map(Form::properties).filter_map(Node::key).find(is_a_tag) {
        Some(tag) => format!("Add {}: {}.", quote(tag), describe(&choices_for(tag))),
        None => format!("Send only {}.", describe(forms)),
    };
    NO_MATCH
        .at(spot.node, format!("{} fits several forms, and must fit only one", spot.subject(scope.noun)))
        .help(help)
}

pub fn no_form(spot: Spot, schema: Node, scope: Scope) -> Finding {
    let finding = NO_MATCH
        .at(spot.node, format!("{} has none of the forms that it may take", spot.subject(scope.noun)));
    finding.help(format!("Send {}.", describe(&Form::each(&[schema], scope.outline))))
}

/// When the schema gives no more to go by.
pub fn refused(spot: Spot, scope: Scope) -> Finding {
    NO_MATCH.at(spot.node, format!("{} cannot be {}", spot.subject(scope.noun), written(spot.node)))
}

/// As in `a whole number from 1 to 100, "auto" or null`.
pub fn describe(forms: &[Form]) -> String {
    let mut phrases: Vec<String> = Vec::new();
    for form in forms {
        let (choices, types) = (form.choices(), form.types());
        let own: Vec<String> = match choices.is_empty() {
            true => types.into_iter().map(|name| phrase(name, form)).collect(),
            false => choices.into_iter().map(written).collect(),
        };
        let known = phrases.len().min(MOST_LISTED);
        for phrase in own {
            if !phrases[..known].contains(&phrase) {
                phrases.push(phrase);
            }
        }
    }
    if phrases.is_empty() { "any value".into() } else { some_of(phrases, "or") }
}

fn phrase(type_name: &str, form: &Form) -> String {
    let bounds = |least, most| between(form.number(least).filter(|&least| least > 0.0), form.number(most));
    let mut parts: Vec<String> = Vec::new();
    match type_name {
        "boolean" => return "true or false".into(),
        "integer" | "number" => {
            // In draft 4, "exclusiveMinimum" is a flag on "minimum".
            let bound = |inclusive, exclusive| match form.get(exclusive).map(Node::value) {
                Some(Value::Boolean(true)) => (None, form.number(inclusive)),
                _ => (form.number(inclusive), form.number(exclusive)),
            };
            let ((least, above), (most, below)) =
                (bound("minimum", "exclusiveMinimum"), bound("maximum", "exclusiveMaximum"));
            let limits = [
                Some(between(least, most))
                    .filter(|text| !text.is_empty())
                    .map(|text| format!("{} {text}", if text.contains(" to ") { "from" } else { "of" })),
                above.map(|bound| format!("greater than {bound}")),
                below.map(|bound| format!("less than {bound}")),
                form.number("multipleOf").map(|step| format!("in steps of {step}")),
            ];
            parts.push(if type_name == "integer" { "a whole number" } else { "a number" }.into());
            parts.push(join(limits.into_iter().flatten(), "and"));
        }
        "string" => {
            parts.push(match form.text("format") {
                Some(format) => match FORMATS.iter().find(|(name, _)| *name == format) {
                    Some((_, phrase)) => (*phrase).into(),
                    None => format!("a string in the format {}", quote(format)),
                },
                None => "a string".into(),
            });
            parts.push(measure(bounds("minLength", "maxLength"), "character"));
            parts.extend(
                // Generators spell out a format as a long pattern too.
                form.text("pattern")
                    .filter(|pattern| form.text("format").is_none() || pattern.len() < 40)
                    .map(|pattern| format!("that matches /{}/", excerpt(pattern, LONGEST_PATTERN))),
            );
        }
        "array" => {
            let items = form.inner(&form.all("items"));
            let mut names: Vec<String> =
                items.iter().flat_map(Form::types).map(|name| format!("{name}s")).collect();
            names.dedup();
            parts.push("an array".into());
            parts.extend((!names.is_empty()).then(|| format!("of {}", some_of(names, "or"))));
        }
        "object" => {
            let key = |key: &str| match &form
                .inner(&form.property(key))
                .iter()
                .flat_map(Form::choices)
                .collect::<Vec<_>>()[..]
            {
                [only] => format!("{}: {}", quote(key), written(*only)),
                _ => format!("{}: …", quote(key)),
            };
            let keys: Vec<String> = form.required().into_iter().take(MOST_LISTED).map(key).collect();
            parts.push("an object".into());
            parts.extend((!keys.is_empty()).then(|| format!("{{{}}}", keys.join(", "))));
        }
        _ => return "null".into(),
    }
    parts.retain(|part| !part.is_empty());
    parts.join(" ")
}

/// Generators write the largest safe integer for "no bound".
fn between(least: Option<f64>, most: Option<f64>) -> String {
    let is_a_bound = |bound: &f64| bound.abs() < 9e15;
    match (least.filter(is_a_bound), most.filter(is_a_bound)) {
        (Some(least), Some(most)) if least == most => least.to_string(),
        (Some(least), Some(most)) => format!("{least} to {most}"),
        (Some(least), None) => format!("at least {least}"),
        (None, Some(most)) => format!("at most {most}"),
        (None, None) => String::new(),
    }
}

fn measure(amount: String, unit: &str) -> String {
    match amount.rsplit(' ').next() {
        Some("") | None => amount,
        Some("1") => format!("of {amount} {unit}"),
        Some(_) => format!("of {amount} {unit}s"),
    }
}

pub fn some_of(mut phrases: Vec<String>, conjunction: &str) -> String {
    if phrases.len() > MOST_LISTED + 1 {
        let others = count(phrases.split_off(MOST_LISTED).len(), "other");
        phrases.push(others);
    }
    join(phrases, conjunction)
}

//! A value of the wrong type, or none of those that are listed. Models make the same few slips, so each is named.

use bumpalo::Bump;

use super::wording::{describe, guess_choice, refused};
use super::{Fault, Scope};
use crate::base::diagnostics::{Edit, Finding, Findings};
use crate::guard::forms::Form;
use crate::guard::values::{keeps_its_digits, shown, written};
use crate::schema::codes::{UNKNOWN_VALUE, WRONG_TYPE};
use crate::syntax::document::{Node, Value};
use crate::syntax::json;

pub fn finding(fault: &Fault, scope: Scope) -> Finding {
    let (node, subject) = (fault.spot.node, fault.spot.subject(scope.noun));
    let forms = Form::each(&fault.schemas, scope.outline);
    let demand = format!("{subject} must be {}, not", describe(&forms));
    if let Some(finding) = needlessly_quoted(node, &forms, &demand) {
        return finding;
    }
    if !forms.iter().any(|form| form.has_type_of(node.value())) {
        return with_advice(WRONG_TYPE.at(node, format!("{demand} {}", named(node))), node, &forms);
    }
    match guess_choice(node, &forms) {
        None if forms.iter().all(|form| form.choices().is_empty()) => refused(fault.spot, scope),
        None => UNKNOWN_VALUE.at(node, format!("{demand} {}", written(node))),
        guess => UNKNOWN_VALUE.at(node, format!("{subject} cannot be {}", written(node))).did_you_mean(guess),
    }
}

fn named(node: Node) -> String {
    match node.value() {
        Value::Text(_) => format!("the string {}", written(node)),
        Value::Number(_) => format!("the number {}", written(node)),
        _ => shown(node),
    }
}

/// A string that holds a value of the right type.
fn needlessly_quoted(node: Node, forms: &[Form], demand: &str) -> Option<Finding> {
    let Value::Text(text) = node.value() else { return None };
    let (text, arena, mut slips) = (text.trim(), Bump::new(), Findings::unheard());
    let (json, fault) = json::read(text, &arena, &mut slips);
    let inner =
        json.document.root().filter(|inner| forms.iter().any(|form| form.has_type_of(inner.value())))?;
    let is_exact = !matches!(inner.value(), Value::Number(_)) || keeps_its_digits(text, inner);
    let is_admitted = is_exact && forms.iter().any(|form| form.may_admit(inner.value()));
    let (what, help) = match inner.value() {
        Value::List => {
            ("JSON inside a string".into(), "Send the array as it is, without quotes around it.".into())
        }
        Value::Object => {
            ("JSON inside a string".into(), "Send the object as it is, without quotes around it.".into())
        }
        Value::Text(_) => return None,
        _ if fault.is_some() => return None,
        _ if !is_exact => (named(node), "It has more digits than a number can hold here.".to_owned()),
        _ if is_admitted => (named(node), format!("Send {}, without quotes.", written(inner))),
        _ => (named(node), "Send one of those, without quotes.".to_owned()),
    };
    let finding = WRONG_TYPE.at(node, format!("{demand} {what}")).help(help);
    Some(match is_admitted && fault.is_none() && slips.is_empty() {
        true => finding.fix("Remove the quotes", Edit::Literal(node.id(), text.into())),
        false => finding,
    })
}

fn with_advice(finding: Finding, node: Node, forms: &[Form]) -> Finding {
    let (literal, admits) = (written(node), |value: Value| forms.iter().any(|form| form.may_admit(value)));
    let may_be_its_only_item = |list: &Form| {
        let fits = |items: Node| {
            items.is_object() && list.inner(&[items]).iter().any(|item| item.may_admit(node.value()))
        };
        list.has_type_of(Value::List)
            && list.get("prefixItems").is_none()
            && list.number("minItems").is_none_or(|least| least <= 1.0)
            && list.get("items").is_none_or(fits)
    };
    match (node.value(), &node.children().take(2).collect::<Vec<_>>()[..]) {
        (Value::Null, _) if node.key().is_some() => {
            finding.help("Give it a value, or leave the key out if it is optional.")
        }
        (Value::Number(_) | Value::Boolean(_), _) if admits(Value::Text(&literal)) => finding
            .help(format!("Send \"{literal}\", in quotes."))
            .suggest("Put it in quotes", Edit::Quote(node.id())),
        (Value::List, [only]) if admits(only.value()) => {
            finding.help("Send its one item, without the array.")
        }
        _ if forms.iter().any(may_be_its_only_item) => {
            let help = format!("Send [{}].", if node.is_object() { "{…}" } else { &literal });
            finding.help(help).suggest("Put it in an array", Edit::Enlist(node.id()))
        }
        _ => finding,
    }
}

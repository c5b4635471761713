//! The limits of the sandbox. One that the server cannot read is dropped, with only a line in its log.

use super::codes;
use crate::base::diagnostics::{Finding, Findings};
use crate::base::text::is_numeric;
use crate::base::text::phrase::quote;
use crate::syntax::document::Node;

const MEMORY_UNITS: [&str; 13] = ["b", "k", "kb", "ki", "m", "mb", "mi", "g", "gb", "gi", "t", "tb", "ti"];
const MOST_PLAUSIBLE_CORES: f64 = 96.0;

type Problem = fn(Node, &str) -> Option<Finding>;

pub fn check(spec: Node, out: &mut Findings) {
    let Some(limits) = spec.get("resources") else { return };
    for (key, problem) in [("cpu", cpu as Problem), ("memory", memory), ("gpu", gpu)] {
        if let Some((node, text)) = limits.text(key)
            && let Some(finding) = problem(node, text.trim())
        {
            node.reject();
            out.add(finding);
        }
    }
}

fn cpu(node: Node, text: &str) -> Option<Finding> {
    match split_amount(text) {
        (Some(cores), "") if cores > MOST_PLAUSIBLE_CORES => {
            let finding =
                codes::ODD_LIMIT.at(node, format!("{} asks for that many whole cores", quote(text)));
            Some(
                finding
                    .help("For thousandths of a core, add \"m\".")
                    .replace_with(&format!("{text}m"), false),
            )
        }
        (Some(amount), "" | "m" | "M") if amount > 0.0 => None,
        _ => Some(
            unreadable(node, text, "no CPU limit")
                .help("Write cores, as in \"2\" or \"0.5\", or thousandths of one, as in \"500m\"."),
        ),
    }
}

fn memory(node: Node, text: &str) -> Option<Finding> {
    let (amount, unit) = split_amount(text);
    let is_whole = is_numeric(&text[..text.len() - unit.len()]);
    if is_whole && unit.is_empty() {
        // A count of bytes that is large enough to be meant as one needs no unit.
        let is_tiny = amount.is_some_and(|bytes| bytes < 1e6);
        let finding = codes::ODD_LIMIT
            .at(node, format!("{} has no unit, so it means bytes", quote(text)))
            .help("Add \"Mi\" or \"Gi\".");
        return Some(if is_tiny { finding.replace_with(&format!("{text}Mi"), false) } else { finding });
    }
    if is_whole && MEMORY_UNITS.iter().any(|known| known.eq_ignore_ascii_case(unit)) {
        return None;
    }
    let finding = unreadable(node, text, "no memory limit")
        .help("Write a whole number and a unit with no space, as in \"512Mi\" or \"2Gi\".");
    let mebibytes = match unit.trim().to_ascii_lowercase().as_str() {
        "mi" | "mib" => amount,
        "gi" | "gib" => amount.map(|amount| amount * 1024.0),
        _ => None,
    };
    Some(match mebibytes.filter(|amount| amount.trunc() == *amount && *amount < 1e12) {
        Some(amount) if amount % 1024.0 == 0.0 => {
            finding.replace_with(&format!("{}Gi", amount / 1024.0), true)
        }
        Some(amount) => finding.replace_with(&format!("{amount}Mi"), true),
        None => finding,
    })
}

fn gpu(node: Node, text: &str) -> Option<Finding> {
    let is_valid =
        text.eq_ignore_ascii_case("all") || is_numeric(text) && text.bytes().any(|digit| digit != b'0');
    (!is_valid).then(|| {
        unreadable(node, text, "no GPU")
            .help("Write a number from 1, or \"all\". For none, leave the key out.")
    })
}

fn unreadable(node: Node, text: &str, outcome: &str) -> Finding {
    codes::INVALID_LIMIT
        .at(node, format!("The sandbox cannot read {}, and starts with {outcome}", quote(text)))
}

/// The leading decimal number, and what follows it.
fn split_amount(text: &str) -> (Option<f64>, &str) {
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    (text[..text.len() - unit.len()].parse().ok(), unit)
}

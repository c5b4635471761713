//! The fuzzer's laws for fixes, on the rules' examples and on seeded changes to them.

#[path = "../../fuzz/src/law.rs"]
mod law;

use std::collections::BTreeMap;

use capsift::{Options, RasaVersion, rules};

use crate::support::{Random, at};

const CHANGES_TO_EACH_EXAMPLE: usize = 100;

/// Each pair is easily taken for one value, and each value for another sort.
const JSON_PAIRS: &[[&str; 2]] = &[
    ["9007199254740992", "9007199254740993"],
    ["0.1", "0.10000000000000000001"],
    ["1e400", "1e401"],
    ["0", "1e-400"],
    ["1.50", "15e-1"],
    ["\"1\"", "1"],
    ["'a'", "\"a\""],
    ["\"true\"", "True"],
    ["\"linux-x64\"", "\"Linux-x64\""],
    ["{\"a\": 2}", "{\"a\": 1, \"a\": 2}"],
    ["[1, 2,]", "[1, 2]"],
];
const YAML_PAIRS: &[[&str; 2]] = &[
    ["9007199254740992", "9007199254740993"],
    ["1.1", "1.10"],
    ["16", "0x10"],
    ["{a: 2}", "{a: 1, a: 2}"],
    ["{1: a}", "{\"1\": a}"],
    ["\"5\"", "!!int \"5\""],
    ["[**/*.ts]", "[a, *.{ts,js}]"],
    ["{a: *.ts}", "[@a, `b`]"],
    ["&x 1.10", "*x"],
    ["&x [a]", "&x a: b"],
    ["a b", "a\tb"],
    ["a", "\" a\""],
    ["[a] [b]", "**a**: b"],
];
const MARKS: &[&str] = &[
    "\"", "'", ",", ":", ": ", " ", "\t", "\n", "\r", "\u{a0}", "*", "&x ", " #", "[", "]", "{", "}", "- ",
    "\\",
];

/// Changes one line, most often so that the text can still be read.
fn mutate(text: &str, random: &mut Random) -> String {
    let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
    let at = random.below(lines.len());
    let line = lines[at].clone();
    let is_json = !text.starts_with("---");
    let (mut pair, comma) =
        if is_json { (random.pick(JSON_PAIRS), ",") } else { (random.pick(YAML_PAIRS), "") };
    pair.rotate_left(random.below(2));
    let (head, value) = line.split_at(line.find(": ").or(line.find("- ")).map_or(line.len(), |at| at + 2));
    let (before, after) = line.split_at(line.floor_char_boundary(random.below(line.len() + 1)));
    lines[at] = match random.below(8) {
        0 => format!("{line}\n{line}"),
        1 => format!("{head}{}{comma}", pair[0]),
        2 => format!("{head}{}{comma}\n{head}{}{comma}", pair[0], pair[1]),
        3 if is_json => format!("{head}[{}, {}],", pair[0], pair[1]),
        3 => {
            let alias = lines.iter().rposition(|line| line == "---").unwrap_or(at);
            lines[alias].insert_str(0, "copy: *x\n");
            if value.is_empty() { format!("{line} &x") } else { format!("{head}&x {value}") }
        }
        4 => format!("{before}{}{after}", random.pick(MARKS)),
        5 => format!("{before}{}", after.chars().skip(1).collect::<String>()),
        6 => format!("{before}{}", after.to_uppercase()),
        _ => format!("{line}\n{head}{}", value.replacen(char::is_alphabetic, "X", 1)),
    };
    lines.join("\n")
}

#[test]
fn a_safe_fix_changes_only_what_it_names() {
    let examples = rules().into_iter().flat_map(|rule| [rule.bad, rule.good]);
    let mut random = Random(2);
    let (mut judged, mut breaches) = (0, BTreeMap::new());
    for example in examples.filter(|example| !example.text.starts_with(['$', '='])) {
        for round in 0..=CHANGES_TO_EACH_EXAMPLE {
            let rasa_version = random.pick(&[None, Some(RasaVersion::V3_20), Some(RasaVersion::V3_23)]);
            let changes = if round == 0 { 0 } else { 1 + round % 5 };
            let text = (0..changes).fold(example.text.clone(), |text, _| mutate(&text, &mut random));
            match law::check_safe_fixes(&text, &Options { rasa_version, ..at(&example.path) }) {
                Ok(count) => judged += count,
                Err(breach) => _ = breaches.entry(breach.lines().next().map(str::to_owned)).or_insert(breach),
            }
        }
    }
    assert!(breaches.is_empty(), "{}", breaches.into_values().collect::<Vec<_>>().join("\n\n"));
    assert!(judged > 3000, "only {judged} fixes were judged");
}

#[test]
fn no_batch_of_fixes_adds_an_error() {
    let examples = rules().into_iter().flat_map(|rule| [rule.bad, rule.good]);
    let (mut random, mut applied) = (Random(3), 0);
    for example in examples.filter(|example| !example.text.starts_with(['$', '='])) {
        for round in 0..30 {
            let text = (0..round % 6).fold(example.text.clone(), |text, _| mutate(&text, &mut random));
            let options =
                Options { unsafe_fixes: round % 5 > 0, strict: round % 7 == 0, ..at(&example.path) };
            applied += law::check_batch(text.as_bytes(), &options).unwrap();
        }
    }
    assert!(applied > 3000, "only {applied} fixes were applied");
}

//! Reads a file into plain values, with none of the engine's code.

use std::collections::BTreeMap;

use jsonc_parser::ast;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    /// A number, a flag, null or a tagged scalar, which is never rounded.
    Literal(String),
    /// The keys are the positions.
    List(Vec<Member>),
    /// In the order of the text, with any repeated keys.
    Object(Vec<Member>),
}

/// A key and its value.
pub type Member = (Value, Value);

pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
    Value::List(
        items.into_iter().zip(0..).map(|(item, at)| (Value::Literal(format!("{at}")), item)).collect(),
    )
}

/// Takes comments, single quotes, bare keys, and commas too many or too few.
pub fn json(text: &str) -> Option<Value> {
    let text = text.trim_start_matches('\u{feff}');
    let options = jsonc_parser::ParseOptions { allow_extended_string_escapes: false, ..Default::default() };
    Some(from_json(jsonc_parser::parse_to_ast(text, &Default::default(), &options).ok()?.value?))
}

fn from_json(value: ast::Value) -> Value {
    match value {
        ast::Value::StringLit(text) => Value::Text(text.value.into()),
        ast::Value::NumberLit(number) => Value::Literal(exact(number.value).unwrap_or(number.value.into())),
        ast::Value::BooleanLit(flag) => Value::Literal(flag.value.to_string()),
        ast::Value::NullKeyword(_) => Value::Literal("null".into()),
        ast::Value::Array(array) => list(array.elements.into_iter().map(from_json)),
        ast::Value::Object(object) => {
            let member =
                |member: ast::ObjectProp| (Value::Text(member.name.into_string()), from_json(member.value));
            Value::Object(object.properties.into_iter().map(member).collect())
        }
    }
}

/// One spelling for each decimal number: 1.50 and 0.15e1 are both `15e-1`.
fn exact(number: &str) -> Option<String> {
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let zeros = digits.len() - digits.trim_end_matches('0').len();
    let sign = if number.starts_with('-') { "-" } else { "" };
    Some(match digits.trim_start_matches('-').trim_matches('0') {
        "" => "0".into(),
        digits => {
            let shift = zeros as i128 - fraction.len() as i128;
            format!("{sign}{digits}e{}", exponent.parse::<i128>().ok()?.checked_add(shift)?)
        }
    })
}

/// The YAML of a skill, in which each ordered block is one more member as in a diagnostic's pointer,
/// and its prose.
pub fn skill(text: &str, has_blocks: bool) -> Option<(Value, String)> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = text.trim_start().split_inclusive('\n');
    lines.next().filter(|line| line.trim() == "---")?;
    let is_delimiter = |line: &str| if has_blocks { line.trim() } else { line.trim_end() } == "---";
    let frontmatter: String = lines.by_ref().take_while(|line| !is_delimiter(line)).collect();
    let Value::Object(mut members) = yaml(&frontmatter)? else { return None };
    let mut prose = String::new();
    while let Some(line) = lines.next() {
        if has_blocks && line.trim_start().starts_with(":::ordered_block") {
            let block: String = lines.by_ref().take_while(|line| line.trim_end() != ":::").collect();
            members.push((Value::Text(line.trim().into()), yaml(&block)?));
        } else {
            prose += line;
        }
    }
    Some((Value::Object(members), prose))
}

/// Each alias becomes a copy.
pub fn yaml(text: &str) -> Option<Value> {
    // A few aliases can stand for more than memory holds.
    const MOST_COPIES: usize = 12;
    // This parser takes a zero for the end of the text.
    if text.contains('\0') {
        return None;
    }
    let mut parser = Parser::new_from_str(text.trim_start_matches('\u{feff}'));
    let mut anchors = BTreeMap::new();
    let mut open: Vec<(usize, Vec<Value>)> = vec![(0, Vec::new())];
    let mut copies = 0;
    loop {
        let (anchor, value) = match parser.next_token().ok()?.0 {
            Event::StreamEnd => return open.pop()?.1.into_iter().next(),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, Vec::new()));
                continue;
            }
            Event::SequenceEnd => open.pop().map(|(anchor, items)| (anchor, list(items)))?,
            Event::MappingEnd => {
                let (anchor, parts) = open.pop()?;
                let members = parts.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone()));
                (anchor, Value::Object(members.collect()))
            }
            Event::Alias(anchor) => {
                copies += 1;
                (0, anchors.get(&anchor).filter(|_| copies <= MOST_COPIES).cloned()?)
            }
            Event::Scalar(text, style, anchor, tag) => {
                let is_text =
                    style != TScalarStyle::Plain || yaml_rust2::Yaml::from_str(&text).as_str().is_some();
                match tag.map(|tag| tag.suffix) {
                    Some(tag) if tag != "str" => (anchor, Value::Literal(format!("!!{tag} {text}"))),
                    None if !is_text && text.is_empty() => (anchor, Value::Literal("~".into())),
                    None if !is_text => (anchor, Value::Literal(text)),
                    _ => (anchor, Value::Text(text)),
                }
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, value.clone());
        }
        open.last_mut()?.1.push(value);
    }
}

//! What an unquoted value is: text, or something that only looks like text.

use crate::base::text::is_numeric;
use crate::syntax::document::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    /// As PyYAML reads it, and so Rasa: `yes` is true, `12:30` is 750 and `2026-01-01` is a date.
    V1_1,
    /// The core schema, as most other readers have it.
    V1_2,
}

/// Whether it is text in either version, with no quotes around it.
pub fn is_text(written: &str) -> bool {
    [Version::V1_1, Version::V1_2].iter().all(|&version| resolve(written, version).is_none())
}

/// `None` for text.
pub fn resolve(text: &str, version: Version) -> Option<Value<'static>> {
    let is_old = version == Version::V1_1;
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Boolean(true),
        "false" | "False" | "FALSE" => Value::Boolean(false),
        "yes" | "Yes" | "YES" | "on" | "On" | "ON" if is_old => Value::Boolean(true),
        "no" | "No" | "NO" | "off" | "Off" | "OFF" if is_old => Value::Boolean(false),
        ".nan" | ".NaN" | ".NAN" => Value::Number(f64::NAN),
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+' | '.')) => return None,
        _ if is_old && is_date(text) => Value::Date,
        _ => {
            let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
            let has_sign = digits.len() < text.len();
            let size = match digits {
                ".inf" | ".Inf" | ".INF" => f64::INFINITY,
                _ if is_old => old_number(digits, has_sign)?,
                _ => new_number(digits, has_sign)?,
            };
            Value::Number(if text.starts_with('-') { -size } else { size })
        }
    })
}

fn new_number(text: &str, has_sign: bool) -> Option<f64> {
    match text.split_at_checked(2) {
        Some(("0x", digits)) if !has_sign => in_radix(digits, 16),
        Some(("0o", digits)) if !has_sign => in_radix(digits, 8),
        _ => text.parse().ok().filter(|_| text.starts_with(|c: char| c.is_ascii_digit() || c == '.')),
    }
}

fn old_number(text: &str, has_sign: bool) -> Option<f64> {
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    if !starts_with_digit(text) && (has_sign || !text.strip_prefix('.').is_some_and(starts_with_digit)) {
        return None;
    }
    if let Some((first, rest)) = text.split_once(':') {
        let (places, fraction) =
            rest.split_once('.').map_or((rest, None), |(places, fraction)| (places, Some(fraction)));
        let start = in_radix(&first.replace('_', ""), 10)
            .filter(|_| fraction.is_some() || !first.starts_with('0'))?;
        let place = |digits: &str| in_radix(digits, 10).filter(|&value| digits.len() <= 2 && value < 60.0);
        let whole = places.split(':').try_fold(start, |sum, digits| Some(sum * 60.0 + place(digits)?))?;
        let fraction = format!("0.{}0", fraction.unwrap_or_default().replace('_', ""));
        return Some(whole + fraction.parse::<f64>().ok().filter(|_| is_numeric(&fraction[2..]))?);
    }
    let plain = text.replace('_', "");
    match text.split_at_checked(2) {
        Some(("0x", _)) => in_radix(&plain[2..], 16),
        Some(("0b", _)) => in_radix(&plain[2..], 2),
        _ if !text.contains('.') => in_radix(&plain, if text.starts_with('0') { 8 } else { 10 }),
        // An exponent needs its sign.
        _ => plain.parse().ok().filter(|_| {
            text.split_once(['e', 'E'])
                .is_none_or(|(_, exponent)| exponent.strip_prefix(['-', '+']).is_some_and(is_numeric))
        }),
    }
}

fn in_radix(digits: &str, radix: u32) -> Option<f64> {
    let value = digits
        .chars()
        .try_fold(0.0, |sum, digit| Some(sum * f64::from(radix) + f64::from(digit.to_digit(radix)?)));
    value.filter(|_| !digits.is_empty())
}

fn is_date(text: &str) -> bool {
    let has_shape = |text: &str, shape: &str| {
        text.len() >= shape.len()
            && text
                .bytes()
                .zip(shape.bytes())
                .all(|(byte, wanted)| byte == wanted || wanted == b'0' && byte.is_ascii_digit())
    };
    let is_zone = |rest: &str| {
        let fraction_end = rest
            .strip_prefix('.')
            .map_or(rest, |digits| digits.trim_start_matches(|c: char| c.is_ascii_digit()));
        match fraction_end.trim_start().strip_prefix(['+', '-']) {
            Some(offset) => ["0", "00", "0:00", "00:00"]
                .iter()
                .any(|shape| shape.len() == offset.len() && has_shape(offset, shape)),
            None => matches!(fraction_end.trim_start(), "" | "Z"),
        }
    };
    has_shape(text, "0000-00-00")
        && (text.len() == 10
            || ["T00:00:00", "t00:00:00", " 00:00:00"]
                .iter()
                .any(|time| has_shape(&text[10..], time) && is_zone(&text[19..])))
}

//! The checks behind the table of patterns. Each accepts exactly what its pattern or RFC does.

use std::ops::RangeInclusive;

use chrono::format::ParseErrorKind;
use chrono::{DateTime, Timelike};
use fluent_uri::Uri;

use super::Flaw;
use crate::base::text::search::Block;
use crate::base::text::{all_bytes, has_pair};

type Checked = Result<(), Flaw>;

pub fn require(holds: bool, cause: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(Flaw::Other(cause)) }
}

pub fn is_slug_byte(byte: u8) -> bool {
    byte.is_ascii_lowercase() | byte.is_ascii_digit() | (byte == b'-')
}

pub fn is_hex_byte(byte: u8) -> bool {
    byte.is_ascii_digit() | (byte.wrapping_sub(b'a') < 6)
}

#[inline]
pub fn word(text: &str, allows: impl Fn(u8) -> bool + Copy, length: RangeInclusive<usize>) -> Checked {
    if !all_bytes(text, allows) {
        return Err(Flaw::Holds(
            text.chars().find(|&c| !c.is_ascii() || !allows(c as u8)).unwrap_or_default(),
        ));
    }
    if length.contains(&text.len()) { Ok(()) } else { Err(Flaw::Length(text.len())) }
}

fn starts_with(text: &str, allows: impl Fn(char) -> bool) -> Checked {
    text.chars().next().filter(|&first| !allows(first)).map_or(Ok(()), |first| Err(Flaw::StartsWith(first)))
}

pub fn slug(text: &str, longest: usize) -> Checked {
    word(text, is_slug_byte, 1..=longest)?;
    starts_with(text, |first| first != '-')
}

pub fn capability_id(text: &str) -> Checked {
    let (publisher, name) = text.split_once('/').ok_or(Flaw::Other("it names no publisher"))?;
    require(!publisher.is_empty() && !name.is_empty(), "one of its two parts is empty")?;
    require(publisher.len() <= 39, "the publisher is longer than 39 characters")?;
    require(name.len() <= 63, "the name is longer than 63 characters")?;
    require(!name.starts_with('-'), "the name starts with a hyphen")?;
    require(!name.contains('/'), "it has more than one slash")?;
    slug(publisher, 39).and(slug(name, 63))
}

pub fn lock_key(text: &str) -> Checked {
    let colon = text.bytes().position(|byte| byte == b':').ok_or(Flaw::Other("it has no colon"))?;
    let (hub, skill) = (&text[..colon], &text[colon + 1..]);
    require(!hub.is_empty() && !skill.is_empty(), "one of its two parts is empty")?;
    word(hub, is_slug_byte, 1..=usize::MAX).and(word(skill, is_slug_byte, 1..=usize::MAX))
}

pub fn tool_name(text: &str) -> Checked {
    word(text, |byte| byte.is_ascii_lowercase() | byte.is_ascii_digit() | (byte == b'_'), 1..=63)?;
    starts_with(text, |first| first.is_ascii_lowercase())
}

pub fn anchor(text: &str) -> Checked {
    word(text, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_'), 1..=usize::MAX)?;
    starts_with(text, |first| first.is_ascii_alphabetic() || first == '_')
}

pub fn three_numbers(text: &str) -> Checked {
    word(text, |byte| byte.is_ascii_digit() | (byte == b'.'), 1..=usize::MAX)?;
    let mut numbers = text.as_bytes().split(|&byte| byte == b'.');
    let count = numbers.try_fold(0, |count, number| (!number.is_empty()).then_some(count + 1));
    require(count == Some(3), "it does not have three numbers")
}

pub fn version(text: &str) -> Checked {
    require(!text.contains('+'), "this format has no place for build metadata after \"+\"")?;
    let (numbers, label) =
        text.split_once('-').map_or((text, None), |(numbers, label)| (numbers, Some(label)));
    three_numbers(numbers)?;
    require(
        numbers.split('.').all(|number| number == "0" || !number.starts_with('0')),
        "a number starts with a zero",
    )?;
    for part in label.iter().flat_map(|label| label.split('.')) {
        require(!part.is_empty(), "a part of its label is empty")?;
        word(part, |byte| byte.is_ascii_alphanumeric() || byte == b'-', 1..=usize::MAX)?;
    }
    Ok(())
}

pub fn relative_path(text: &str) -> Checked {
    word(text, |byte| (byte >= b' ') & (byte != b'\\'), 1..=usize::MAX)
        .map_err(|flaw| text.chars().find(|&c| c < ' ' || c == '\\').map_or(flaw, Flaw::Holds))?;
    require(!text.starts_with('/'), "it is absolute")?;
    if !has_pair(text, |before, byte| (before == b'.') & (byte == b'/')) && !text.ends_with('.') {
        return Ok(());
    }
    // The pattern's look-ahead stops at these two separators. The path rules catch what follows one.
    let seen = text.find(['\u{2028}', '\u{2029}']).map_or(text, |at| &text[..at + '\u{2028}'.len_utf8()]);
    require(!seen.split('/').any(|part| part == ".."), "it goes up a folder with \"..\"")?;
    require(!seen.split('/').any(|part| part == "."), "it has a \".\" part")
}

pub fn uri(text: &str) -> Checked {
    // Any run of these makes a host and a path.
    let is_plain = |byte: u8| byte.is_ascii_alphabetic() | matches!(byte, b'-'..=b'9') | (byte == b'_');
    match text.strip_prefix("https://") {
        Some(rest) if all_bytes(rest, is_plain) => Ok(()),
        _ => any_uri(text),
    }
}

#[inline(never)]
fn any_uri(text: &str) -> Checked {
    let Err(error) = Uri::parse(text) else { return Ok(()) };
    let is_scheme =
        |scheme: &str| scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    require(
        text.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme.trim_start())),
        "it has no scheme, such as \"https://\"",
    )?;
    Err(text
        .get(error.index()..)
        .and_then(|rest| rest.chars().next())
        .map_or(Flaw::Other("it is cut short"), Flaw::Holds))
}

pub fn date_time(text: &str) -> Checked {
    if is_plain_time(text.as_bytes()) == Some(true) { Ok(()) } else { any_date_time(text) }
}

/// Whether this is a time as programs write it, and no leap second or leap day.
fn is_plain_time(text: &[u8]) -> Option<bool> {
    const LOWEST: &[u8; 16] = b"0000-00-00T00:00";
    const HIGHEST: &[u8; 16] = b"9999-19-39T29:59";
    const DAYS: [u8; 13] = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let (start, [b':', b'0'..=b'5', b'0'..=b'9', rest @ ..]) = text.split_first_chunk::<16>()? else {
        return None;
    };
    let ([fraction @ .., b'Z']
    | [fraction @ .., b'+' | b'-', b'0' | b'1', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']) = rest
    else {
        return None;
    };
    let [bytes, lowest, highest] = [*start, *LOWEST, *HIGHEST].map(Block::from_array);
    let number = |at: usize| (start[at] - b'0') * 10 + (start[at + 1] - b'0');
    Some(
        (bytes.simd_ge(lowest) & bytes.simd_le(highest)).all()
            && (1..=*DAYS.get(usize::from(number(5)))?).contains(&number(8))
            && number(11) < 24
            && (fraction.is_empty()
                || matches!(fraction, [b'.', digits @ .., b'0'..=b'9'] if digits.iter().all(u8::is_ascii_digit))),
    )
}

#[inline(never)]
fn any_date_time(text: &str) -> Checked {
    let time = DateTime::parse_from_rfc3339(text).map_err(|error| match error.kind() {
        ParseErrorKind::OutOfRange => Flaw::Other("there is no such date or time"),
        _ if DateTime::parse_from_rfc3339(&format!("{text}Z")).is_ok() => Flaw::Other("it has no time zone"),
        _ if matches!(text.as_bytes(), [.., b'+' | b'-', _, _, b'0'..=b'9', b'0'..=b'9'] if text.contains('T')) => Flaw::Other("its zone has no colon"),
        _ => Flaw::Other("it is not a date, a time and a zone"),
    })?;
    // chrono is kinder than the RFC in these three ways.
    require(text.as_bytes()[10] != b' ', "it has a space in the place of \"T\"")?;
    require(text.is_ascii(), "its minus sign is not a hyphen")?;
    let is_leap_second = time.nanosecond() >= 1_000_000_000;
    require(
        !is_leap_second || (time.to_utc().hour(), time.to_utc().minute()) == (23, 59),
        "there is no such second",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With each character in turn changed to each other one.
    fn neighbours(text: &str) -> impl Iterator<Item = String> {
        let change =
            move |at: usize| ('\0'..='\u{80}').map(move |c| format!("{}{c}{}", &text[..at], &text[at + 1..]));
        (0..text.len()).flat_map(change)
    }

    #[test]
    fn the_short_cuts_agree_with_the_libraries() {
        for time in [
            "2024-02-28T23:59:59Z",
            "2026-12-31T20:00:00.123Z",
            "0000-01-30T00:00:60Z",
            "9999-12-31T23:50:00.1-19:30",
        ] {
            neighbours(time)
                .for_each(|text| assert_eq!(date_time(&text).is_ok(), any_date_time(&text).is_ok()));
        }
        for address in ["https://a.b/c-d/e_f.g", "https://x", "https:///"] {
            neighbours(address).for_each(|text| assert_eq!(uri(&text).is_ok(), any_uri(&text).is_ok()));
        }
    }
}

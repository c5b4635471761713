//! Version ranges, as npm's `semver` reads them.

use nodejs_semver::{Range, Version};

use crate::base::text::is_numeric;

/// npm refuses longer versions, and no honest range comes near this.
const LONGEST_RANGE: usize = 1024;
const LARGEST_NUMBER: u64 = (1 << 53) - 1;
const OPERATORS: [&str; 8] = [">=", "<=", "~>", ">", "<", "=", "~", "^"];

/// The first word of `text` that has no place in a range.
///
/// `nodejs-semver` skips what it cannot read, as npm does only in its loose mode, so the words are
/// checked here first.
pub fn first_bad_word(text: &str) -> Option<&str> {
    if text.len() > LONGEST_RANGE {
        return Some(text);
    }
    if is_plain(text) {
        return None;
    }
    text.split("||").find_map(|alternative| {
        let mut words = alternative.split_whitespace();
        let mut ahead = words.clone();
        if let (Some(low), Some("-"), Some(high), None) =
            (ahead.next(), ahead.next(), ahead.next(), ahead.next())
        {
            return [low, high].into_iter().find(|end| !is_partial_version(end));
        }
        while let Some(word) = words.next() {
            let version = match OPERATORS.iter().find_map(|operator| word.strip_prefix(operator)) {
                Some("") => words.next().unwrap_or_default(),
                Some(version) if word.starts_with(['~', '^']) => version.strip_prefix('=').unwrap_or(version),
                Some(version) => version,
                None => word,
            };
            if !is_partial_version(version) {
                return Some(word);
            }
        }
        None
    })
}

/// `None` if the text is no range, or no version can satisfy it.
pub fn parse(text: &str) -> Option<Range> {
    let plain = first_bad_word(text).is_none().then(|| plainer(text)).filter(|plain| !plain.is_empty())?;
    let range = Range::parse(&plain).ok()?;
    // `min_version` looks only at the lowest alternative, which may be an empty one such as `<0`.
    let has_version = |alternative| Range::parse(alternative).is_ok_and(|one| one.min_version().is_some());
    (range.min_version().is_some() || plain.split(" || ").any(has_version)).then_some(range)
}

pub fn admits(range: &str, version: &str) -> bool {
    parse(range).zip(Version::parse(version).ok()).is_some_and(|(range, version)| range.satisfies(&version))
}

/// A version as a manifest must write it, so that each has one spelling.
pub fn exact_version(text: &str) -> Option<Version> {
    Version::parse(text).ok().filter(|version| !text.contains('+') && version.to_string() == text)
}

/// Reads `1.7` too. `None` for a version that has no place in an order, such as `latest`.
pub fn ordered_version(version: &str) -> Option<Version> {
    exact_version(&padded(version.split('+').next()?))
}

/// `3.12` and `v20` as hosts give them, with all three numbers.
pub fn padded(version: &str) -> String {
    let version = version.trim().trim_start_matches('v');
    version.to_owned() + &".0".repeat(2_usize.saturating_sub(version.matches('.').count()))
}

/// The same range without spellings that npm takes and `nodejs-semver` misreads: a build label on a
/// partial version, an operator before a bare wildcard, and `>=0`, which is `*` to npm.
fn plainer(text: &str) -> String {
    let is_zero = |version: &str| version.bytes().all(|byte| b"v0.xX*".contains(&byte));
    let plain_alternative = |alternative: &str| {
        let mut words = alternative.split_whitespace().map(|word| split_off(word, b'+').0);
        let mut plain = Vec::new();
        while let Some(word) = words.next() {
            let operator = OPERATORS.into_iter().find(|operator| word.starts_with(operator)).unwrap_or("");
            let version = if word == operator { words.next()? } else { &word[operator.len()..] };
            let is_wildcard = version.trim_start_matches(['=', 'v']).starts_with(['x', 'X', '*']);
            plain.push(match operator {
                "<" | ">" if is_wildcard => return None,
                _ if is_wildcard => "*".to_owned(),
                ">=" if is_zero(version) => "*".to_owned(),
                _ => [operator, version].concat(),
            });
        }
        Some(match &plain[..] {
            [] => "*".to_owned(),
            [low, dash, high] if dash == "-" && high == "*" && is_zero(low) => "*".to_owned(),
            [low, dash, high] if dash == "-" && high == "*" => format!(">={low}"),
            [low, dash, high] if dash == "-" && low == "*" => format!("<={high}"),
            _ => plain.join(" "),
        })
    };
    text.split("||").filter_map(plain_alternative).collect::<Vec<_>>().join(" || ")
}

/// Whether this is as most ranges are, and so is sure to be one that some version satisfies.
pub fn is_plain(text: &str) -> bool {
    let major = |version: &str| split_off(version, b'.').0.parse::<u8>().ok();
    match split_off(text, b' ') {
        (only, None) => is_simple(only),
        (low, Some(high)) => {
            let bounds = low.strip_prefix(">=").zip(high.strip_prefix('<'));
            let majors = bounds.and_then(|(low, high)| major(low).zip(major(high)));
            majors.is_some_and(|(low, high)| low < high) && is_simple(low) && is_simple(&high[1..])
        }
    }
}

/// Whether this is one operator and up to three small numbers, as most ranges are.
fn is_simple(text: &str) -> bool {
    let ([b'>', b'=', version @ ..] | [b'^' | b'~', version @ ..] | version) = text.as_bytes();
    let is_small = |number: &[u8]| matches!(number, [b'0'..=b'9'] | [b'1'..=b'9', b'0'..=b'9']);
    version.splitn(3, |&byte| byte == b'.').all(is_small)
}

/// A version whose later numbers may be left out or be wildcards.
fn is_partial_version(text: &str) -> bool {
    let text = text.strip_prefix('v').unwrap_or(text);
    let (text, build) = split_off(text, b'+');
    let (numbers, label) = split_off(text, b'-');
    let is_number = |part: &str| is_numeric(part) && (part == "0" || !part.starts_with('0'));
    let is_word = |part: &str| {
        !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let is_place = |part: &str| {
        matches!(part, "x" | "X" | "*")
            || is_number(part) && part.parse().is_ok_and(|number: u64| number < LARGEST_NUMBER)
    };
    let Some(places) = numbers.split('.').try_fold(0, |count, part| is_place(part).then_some(count + 1))
    else {
        return false;
    };
    places <= 3
        && label.is_none_or(|label| {
            places == 3 && label.split('.').all(|part| is_number(part) || is_word(part) && !is_numeric(part))
        })
        && build.is_none_or(|build| build.split('.').all(is_word))
}

fn split_off(text: &str, mark: u8) -> (&str, Option<&str>) {
    text.bytes().position(|byte| byte == mark).map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])))
}

/// The highest that is no prerelease.
#[cfg(all(target_family = "wasm", not(feature = "tools")))]
pub fn newest(versions: Vec<String>) -> Option<String> {
    let releases = versions
        .iter()
        .filter(|text| !text.contains('-'))
        .filter_map(|text| nodejs_semver::Version::parse(text).ok());
    releases.max().map(|version| version.to_string())
}

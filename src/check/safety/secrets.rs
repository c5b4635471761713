//! Finds tokens by the exact shapes in which services issue them.

use super::codes::SECRET;
use crate::base::diagnostics::Findings;
use crate::base::text::search::Pairs;
use crate::base::text::{Span, all_bytes};

struct Shape {
    prefix: &'static str,
    /// Of what follows the prefix.
    lengths: std::ops::RangeInclusive<usize>,
    name: &'static str,
}

const SHORTEST_BODY: usize = 16;
const LONGEST: usize = 256;
const fn shape(prefix: &'static str, shortest: usize, longest: usize, name: &'static str) -> Shape {
    Shape { prefix, lengths: shortest..=longest, name }
}

static SHAPES: [Shape; 18] = [
    shape("ghp_", 36, 36, "a GitHub token"),
    shape("gho_", 36, 36, "a GitHub token"),
    shape("ghu_", 36, 36, "a GitHub token"),
    shape("ghs_", 36, 36, "a GitHub token"),
    shape("github_pat_", 82, 82, "a GitHub token"),
    shape("glpat-", 20, LONGEST, "a GitLab token"),
    shape("npm_", 36, 36, "an npm token"),
    shape("hf_", 34, 34, "a Hugging Face token"),
    shape("sk-ant-", 80, LONGEST, "an Anthropic key"),
    shape("sk-proj-", 48, LONGEST, "an OpenAI key"),
    shape("sk-or-v1-", 64, 64, "an OpenRouter key"),
    shape("sk-", 48, 48, "an OpenAI key"),
    shape("sk_live_", 24, LONGEST, "a Stripe key"),
    shape("nvapi-", 64, 64, "an NVIDIA key"),
    shape("xoxb-", 40, LONGEST, "a Slack token"),
    shape("xoxp-", 40, LONGEST, "a Slack token"),
    shape("AKIA", 16, 16, "an AWS access key"),
    shape("AIza", 35, 35, "a Google key"),
];

/// Two bytes of each prefix, and of "PRIVATE", that are rare elsewhere.
const TELLING: Pairs =
    Pairs::new([b"gh", b"t_", b"lp", b"m_", b"f_", b"k-", b"_l", b"i-", b"xo", b"AK", b"za", b"PR"]);

pub fn check(source: &str, out: &mut Findings) {
    let mut from = 0;
    while let Some(at) = TELLING.find(source, from) {
        from = report_at(source, at, out).unwrap_or(at + 1);
    }
}

/// Returns the end of the secret, if there is one.
#[inline(never)]
fn report_at(source: &str, at: usize, out: &mut Findings) -> Option<usize> {
    let (span, name) = token_at(source, at).or_else(|| private_key_at(source, at))?;
    let finding = SECRET.at(span.clone(), format!("This is {name}, and whoever gets the file can use it"));
    out.add(
        finding.help("Read it from the environment instead, and revoke it if this file was ever shared."),
    );
    Some(span.end)
}

fn token_at(source: &str, at: usize) -> Option<(Span, &'static str)> {
    const LONGEST_PREFIX: usize = 11;
    let bytes = source.as_bytes();
    if !all_bytes(source.get(at..at + SHORTEST_BODY)?, |byte| is_part(&&byte)) {
        return None;
    }
    let start = at - bytes[..at].iter().rev().take(LONGEST_PREFIX).take_while(is_part).count();
    // In a JSON string, a line starts after "\n".
    let after_an_escape = bytes[..start].ends_with(b"\\").then_some(start + 1);
    token_from(source, start).or_else(|| token_from(source, after_an_escape?))
}

fn is_part(byte: &&u8) -> bool {
    byte.is_ascii_alphanumeric() | matches!(byte, b'-' | b'_')
}

fn token_from(source: &str, start: usize) -> Option<(Span, &'static str)> {
    let bytes = source.as_bytes();
    let first_two = bytes[start..].first_chunk::<2>();
    let shape = SHAPES.iter().find(|shape| {
        shape.prefix.as_bytes().first_chunk() == first_two
            && bytes[start..].starts_with(shape.prefix.as_bytes())
    })?;
    let body = start + shape.prefix.len();
    let end = body + bytes[body..].iter().take(LONGEST + 1).take_while(is_part).count();
    let is_whole =
        !bytes[..start].last().is_some_and(|byte| is_part(&byte)) || bytes[..start - 1].ends_with(b"\\");
    (is_whole && shape.lengths.contains(&(end - body)) && looks_random(&source[body..end]))
        .then_some((start..end, shape.name))
}

fn private_key_at(source: &str, start: usize) -> Option<(Span, &'static str)> {
    const HEADING: &str = "PRIVATE KEY-----";
    const LINE: usize = 64;
    let after = source.get(start..)?.strip_prefix(HEADING)?;
    let key = after.trim_start_matches("\\r").trim_start_matches("\\n").trim_ascii_start();
    let is_key = key.get(..LINE)?.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte));
    is_key.then_some((start..start + HEADING.len(), "a private key"))
}

/// As opposed to a placeholder or a row of words.
fn looks_random(body: &str) -> bool {
    const WORDS: [&str; 7] = ["example", "your", "fake", "dummy", "sample", "redact", "placeholder"];
    let lower = body.to_ascii_lowercase();
    // Such as xxxxxx, 123456 and a1b2c3d4.
    let is_run = |part: &[u8], stride: usize| {
        [0, 1].iter().any(|step| part.iter().zip(&part[stride..]).all(|(first, next)| *next == first + step))
    };
    let is_mixed = body.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase());
    is_mixed
        && body.matches(['-', '_']).count() * 8 <= body.len()
        && !lower.as_bytes().windows(8).any(|part| is_run(&part[..6], 1) || is_run(part, 2))
        && !WORDS.iter().any(|word| lower.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shape_is_found_after_a_backslash_or_an_escape() {
        let random = "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8bC0eF1hJ".repeat(3);
        for (shape, before) in
            SHAPES.iter().flat_map(|shape| [" ", "\\", "\\n"].map(|before| (shape, before)))
        {
            let mut out = Findings::unheard();
            check(&[before, shape.prefix, &random[..*shape.lengths.start()]].concat(), &mut out);
            assert!(!out.is_empty(), "{before}{}", shape.prefix);
        }
    }

    #[test]
    fn the_quick_test_passes_every_prefix() {
        for prefix in SHAPES.iter().map(|shape| shape.prefix).chain(["PRIVATE"]) {
            assert!(TELLING.find(prefix, 0).is_some(), "{prefix}");
        }
    }
}

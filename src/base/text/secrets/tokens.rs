//! The one table of the tokens that well-known services issue, and private keys.

use crate::base::text::search::Pairs;
use crate::base::text::{Span, all_bytes};

pub struct Token {
    /// What a finding points at.
    pub span: Span,
    /// What must not be shown.
    pub secret: Span,
    /// Such as "a GitHub token".
    pub name: &'static str,
    /// It has the exact shape that is issued. Otherwise it only starts like that, and may be mistyped or made up.
    pub is_exact: bool,
}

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

pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let at = TELLING.find(text, from)?;
            let token = token_at(text, at).or_else(|| private_key_at(text, at));
            from = token.as_ref().map_or(at + 1, |token| token.secret.end);
            if token.is_some() {
                return token;
            }
        }
    })
}

/// Whether a value starts with a token, in any length.
pub fn looks_like_a_token(value: &str) -> bool {
    token_from(value.strip_prefix("Bearer ").unwrap_or(value), 0).is_some()
}

#[inline(never)]
fn token_at(source: &str, at: usize) -> Option<Token> {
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

fn token_from(source: &str, start: usize) -> Option<Token> {
    let bytes = source.as_bytes();
    let first_two = bytes[start..].first_chunk::<2>();
    let shape = SHAPES.iter().find(|shape| {
        shape.prefix.as_bytes().first_chunk() == first_two
            && bytes[start..].starts_with(shape.prefix.as_bytes())
    })?;
    if bytes[..start].last().is_some_and(|byte| is_part(&byte)) && !bytes[..start - 1].ends_with(b"\\") {
        return None;
    }
    let after_prefix = start + shape.prefix.len();
    let end = after_prefix + bytes[after_prefix..].iter().take_while(is_part).count();
    let body = &source[after_prefix..end];
    let is_exact = shape.lengths.contains(&body.len()) && looks_random(body);
    // As opposed to a name such as `npm_config_registry`.
    let has_a_long_run = body.len() >= SHORTEST_BODY && body.split(['-', '_']).any(|run| run.len() >= 12);
    let token = Token { span: start..end, secret: after_prefix..end, name: shape.name, is_exact };
    (is_exact || has_a_long_run).then_some(token)
}

fn private_key_at(source: &str, start: usize) -> Option<Token> {
    const HEADING: &str = "PRIVATE KEY-----";
    const LINE: usize = 64;
    let after = source.get(start..)?.strip_prefix(HEADING)?;
    let key = after.trim_start_matches("\\r").trim_start_matches("\\n").trim_ascii_start();
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '/');
    key.get(..LINE).filter(|line| line.chars().all(is_base64))?;
    let rest = key.trim_start_matches(|c: char| is_base64(c) || c.is_ascii_whitespace() || "=\\".contains(c));
    let secret = source.len() - key.len()..source.len() - rest.len();
    Some(Token { span: start..start + HEADING.len(), secret, name: "a private key", is_exact: true })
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
            let text = [before, shape.prefix, &random[..*shape.lengths.start()]].concat();
            assert!(tokens(&text).any(|token| token.is_exact), "{text}");
        }
    }

    #[test]
    fn the_quick_test_passes_every_prefix() {
        for prefix in SHAPES.iter().map(|shape| shape.prefix).chain(["PRIVATE"]) {
            assert!(TELLING.find(prefix, 0).is_some(), "{prefix}");
        }
    }
}

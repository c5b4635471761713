//! Numbers, and what tells apart two that round to one `f64`.

use crate::syntax::document::{Builder, NodeId, Value};

/// No two numbers of so few digits round to the same `f64`.
const EXACT_DIGITS: usize = f64::DIGITS as usize;

/// Adds the number that starts at `start`, if there is one, and returns the offset after it.
#[inline(always)]
pub fn read<'a>(text: &str, start: usize, key: Option<&'a str>, builder: &mut Builder<'a>) -> Option<usize> {
    let (mut whole, mut rest) = (0_u64, &text.as_bytes()[start..]);
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        (whole, rest) = (whole.wrapping_mul(10).wrapping_add(u64::from(digit - b'0')), after);
    }
    let end = text.len() - rest.len();
    let is_small_and_whole = (1..=EXACT_DIGITS).contains(&(end - start))
        && (end - start == 1 || text.as_bytes()[start] != b'0')
        && !matches!(rest, [b'.' | b'e' | b'E', ..]);
    if !is_small_and_whole {
        return read_any(text, start, key, builder);
    }
    builder.push(key, Value::Number(whole as i64 as f64));
    Some(end)
}

#[inline(never)]
fn read_any<'a>(text: &str, start: usize, key: Option<&'a str>, builder: &mut Builder<'a>) -> Option<usize> {
    let is_part = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
    let written = text.get(start..start + text.as_bytes()[start..].iter().take_while(is_part).count())?;
    // Rust also takes "+1", "01", ".5" and "1.".
    serde_json::from_str::<serde::de::IgnoredAny>(written).ok()?;
    let number = written.parse().ok()?;
    let id = builder.push(key, Value::Number(number));
    note_lost_digits(builder, id, written, number);
    Some(start + written.len())
}

/// What is noted is the same for 1.5, 1.50 and 15e-1.
pub fn note_lost_digits(builder: &mut Builder, number: NodeId, written: &str, rounded: f64) {
    if written.len() <= EXACT_DIGITS && rounded.is_normal() || written == "0" {
        return;
    }
    let mantissa = written.split(['e', 'E']).next().unwrap_or(written).replace(['-', '.'], "");
    let digits = mantissa.trim_matches('0');
    if !rounded.is_normal() && !digits.is_empty() {
        // Out of its range, an `f64` does not even keep the exponent.
        builder.note_digits(number, written.into());
    } else if digits.len() > EXACT_DIGITS {
        builder.note_digits(number, digits.into());
    }
}

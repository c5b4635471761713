//! Characters that a model reads and a person does not see.

use super::Span;
use super::search::PlainBytes;

const TAGS: std::ops::RangeInclusive<char> = '\u{e0000}'..='\u{e007f}';
/// The emoji flags that are spelt with tag characters.
const FLAGS: [&str; 3] = [
    "🏴\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "🏴\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Effect {
    /// Takes no room, as a zero-width space.
    Blank,
    /// Shows the text around it in another order.
    Reorders,
    /// Spells a message of its own.
    Smuggles,
}

pub struct Hidden {
    pub span: Span,
    pub first: char,
    pub effect: Effect,
}

pub fn is_unprintable(c: char) -> bool {
    c.is_control() || effect_of(c).is_some()
}

/// Each run of hidden characters, leaving out those that emoji and some scripts need.
pub fn find(text: &str) -> Vec<Hidden> {
    let mut runs: Vec<Hidden> = Vec::new();
    let has_right_to_left = std::cell::LazyCell::new(|| text.chars().any(is_right_to_left));
    let mut flag_end = 0;
    for (at, c) in unusual_characters(text) {
        let previous = text[..at].chars().next_back().unwrap_or(' ');
        if c == '🏴' {
            flag_end =
                at + FLAGS.iter().find(|&flag| text[at..].starts_with(flag)).map_or(0, |flag| flag.len());
        }
        let is_needed = || at < flag_end || is_needed_after(previous, c, || *has_right_to_left);
        if let Some(effect) = effect_of(c).filter(|_| !is_needed()) {
            let end = at + c.len_utf8();
            match runs.last_mut().filter(|run| run.span.end == at) {
                Some(run) => (run.span.end, run.effect) = (end, run.effect.max(effect)),
                None => runs.push(Hidden { span: at..end, first: c, effect }),
            }
        }
    }
    runs
}

/// All but printable ASCII, which is skipped a block at a time.
fn unusual_characters(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        at = const { PlainBytes::except(b"") }.skip(text, at)?;
        let c = text[at..].chars().next()?;
        at += c.len_utf8();
        Some((at - c.len_utf8(), c))
    })
}

fn effect_of(c: char) -> Option<Effect> {
    match c {
        '\t' | '\n' | '\r' => None,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some(Effect::Reorders),
        _ if TAGS.contains(&c) => Some(Effect::Smuggles),
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{3164}' => {
            Some(Effect::Blank)
        }
        '\u{200b}'..='\u{200f}' | '\u{2028}' | '\u{2029}' | '\u{2060}'..='\u{206f}' => Some(Effect::Blank),
        '\u{feff}' | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}' => Some(Effect::Blank),
        _ if is_selector(c) || c.is_control() => Some(Effect::Blank),
        _ => None,
    }
}

fn is_needed_after(previous: char, c: char, has_right_to_left: impl Fn() -> bool) -> bool {
    let follows_a_glyph = !previous.is_ascii() && effect_of(previous).is_none();
    match c {
        '\u{200c}' | '\u{200d}' => follows_a_glyph || previous == '\u{fe0f}',
        '\u{fe0f}' if matches!(previous, '0'..='9' | '#' | '*') => true,
        '\u{202d}' | '\u{202e}' => false,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202c}' | '\u{2066}'..='\u{2069}' => {
            has_right_to_left()
        }
        _ => is_selector(c) && follows_a_glyph,
    }
}

fn is_selector(c: char) -> bool {
    matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        && c.is_alphabetic()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn emoji_and_scripts_keep_what_they_need() {
        let family = "👨\u{200d}👩\u{200d}👧";
        for text in
            [family, "❤\u{fe0f}\u{200d}🔥", "1\u{fe0f}\u{20e3}", FLAGS[1], "می\u{200c}روم", "שלום\u{200f}!"]
        {
            assert!(find(text).is_empty(), "{text}");
        }
    }

    #[test]
    fn the_same_characters_are_found_out_of_place() {
        let effects = |text| find(text).iter().map(|run| run.effect).collect::<Vec<_>>();
        assert_eq!(effects("a\u{200d}b"), [Effect::Blank]);
        assert_eq!(effects("🙂\u{fe01}\u{fe02}\u{fe03}"), [Effect::Blank]);
        assert_eq!(effects("a\u{2066}b שלום\u{202e}"), [Effect::Reorders]);
        assert_eq!(effects("🏴\u{e0068}\u{e0069}\u{e007f}"), [Effect::Smuggles]);
    }
}

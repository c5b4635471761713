//! Whether JavaScript compiles a regular expression. In wasm the host is asked, since a library would add a tenth to
//! the module. None is ever run.

pub enum Flaw {
    Always(&'static str),
    /// Only the flag `u` refuses it, which forbids the looser old forms.
    WithUnicode,
}

pub fn flaw_in(pattern: &str) -> Option<Flaw> {
    if compiles(pattern, "u") {
        None
    } else if compiles(pattern, "") {
        Some(Flaw::WithUnicode)
    } else {
        Some(Flaw::Always(usual_slip(pattern).unwrap_or("a range, a count or a group in it is malformed")))
    }
}

#[cfg(target_family = "wasm")]
fn compiles(pattern: &str, flags: &str) -> bool {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(catch, js_name = RegExp)]
        fn compile(pattern: &str, flags: &str) -> Result<(), JsValue>;
    }
    compile(pattern, flags).is_ok()
}

#[cfg(not(target_family = "wasm"))]
fn compiles(pattern: &str, flags: &str) -> bool {
    regress::Regex::with_flags(pattern, flags).is_ok()
}

/// Names the cause in our words, since each host has its own.
fn usual_slip(pattern: &str) -> Option<&'static str> {
    let (mut depth, mut is_in_class, mut can_repeat) = (0_usize, false, false);
    let mut chars = pattern.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' if chars.next().is_none() => return Some("it ends in a backslash"),
            _ if is_in_class => is_in_class = c != ']',
            '[' => is_in_class = true,
            '(' if chars.next_if_eq(&'?').is_some()
                && chars.next_if(|&next| ":=!<".contains(next)).is_none() =>
            {
                return Some("JavaScript has no such flags or group");
            }
            '(' => depth += 1,
            ')' if depth == 0 => return Some("a \")\" closes nothing"),
            ')' => depth -= 1,
            '*' | '+' | '?' if !can_repeat => return Some("a \"*\", \"+\" or \"?\" has nothing to repeat"),
            '*' | '+' | '?' => _ = chars.next_if_eq(&'?'),
            _ => {}
        }
        can_repeat = !"|(^$*+?".contains(c);
    }
    (depth > 0 || is_in_class).then_some("a bracket is never closed")
}

//! Any text as a page and as a script in each language. Whatever it is seen to use is on one of its lines.

#![no_main]

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let lines = 1 + source.iter().filter(|byte| b"\r\n".contains(byte)).count();
    for path in ["SKILL.md", "run.sh", "run.py", "run.js", "run"] {
        for seen in capsift::uses_of(&[(path, source)]) {
            assert!(seen.path == path && (1..=lines).contains(&(seen.line as usize)), "{seen:?}");
        }
    }
    capsift::tokens_of(source);
});

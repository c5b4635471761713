//! Any bytes as TOML, and as JSON with comments.

#![no_main]

use capsift_fuzz::{assist, check, options};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    for path in [".codex/config.toml", "opencode.jsonc"] {
        let told = options(None, path);
        check(source, &told);
        assist(source, &told);
    }
});

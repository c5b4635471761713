//! Any text as a version range, and as a licence.

#![no_main]

use capsift_fuzz::{check, options};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let manifest = serde_json::json!({
        "adcap": "1.0",
        "version": text,
        "license": text,
        "dependencies": { "acme/fonts": text },
    });
    check(manifest.to_string().as_bytes(), &options(None, "capability.json"));
});

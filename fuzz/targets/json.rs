//! Any bytes as a JSON document, and as a broker's reply.

#![no_main]

use capsift::Kind;
use capsift_fuzz::{assist, check, options};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let told = options(None, "file.json");
    if check(source, &told).kind.is_none() {
        check(source, &options(Some(Kind::Capability), "capability.json"));
    }
    assist(source, &told);
    capsift::filter_sift(source, &Default::default()).unwrap();
});

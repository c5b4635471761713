//! Any bytes as a lock with conflict markers. A clean merge is JSON, and merging it again changes nothing.

#![no_main]

use capsift::{MergeOptions, merge_conflicted_lock, merge_locks};
use capsift_fuzz::{check, options};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    check(source, &options(None, "skills.lock.json"));
    let merge = merge_conflicted_lock(source, &MergeOptions::default());
    if merge.ok {
        let text = merge.text.unwrap();
        serde_json::from_str::<serde_json::Value>(text.trim_start_matches('\u{feff}')).unwrap();
        let again = merge_locks(b"", text.as_bytes(), text.as_bytes(), &MergeOptions::default());
        assert!(again.ok && again.changes.is_empty(), "{again:#?}");
    }
});

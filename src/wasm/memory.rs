//! Rust's allocator grows the memory 64 KiB at a time, and V8 collects garbage after each growth.

use std::arch::wasm32::memory_size;
use std::cell::Cell;

const PAGE_BYTES: usize = 64 * 1024;
const STEP_BYTES: std::ops::RangeInclusive<usize> = 4 << 20..=32 << 20;

thread_local!(static PAGES: Cell<usize> = const { Cell::new(0) });

/// If the memory has run out since the last call, grows it by half in one step. A page costs nothing until it is used.
pub fn make_room() {
    if memory_size(0) != PAGES.get() {
        let bytes = (memory_size(0) * PAGE_BYTES / 2).clamp(*STEP_BYTES.start(), *STEP_BYTES.end());
        // The compiler would drop an allocation that nothing reads.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(bytes)));
        PAGES.set(memory_size(0));
    }
}

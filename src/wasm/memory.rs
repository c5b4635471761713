//! Rust's allocator grows the memory 64 KiB at a time, and V8 collects garbage after each growth.

use std::arch::wasm32::memory_size;

const PAGE_BYTES: usize = 64 * 1024;
const STEP_BYTES: std::ops::RangeInclusive<usize> = 4 << 20..=32 << 20;

/// Unless a third of the memory is free, grows it by that much in one step. A page costs nothing until it is used.
pub fn make_room() {
    let bytes = (memory_size(0) * PAGE_BYTES / 3).clamp(*STEP_BYTES.start(), *STEP_BYTES.end());
    // The compiler would drop an allocation that nothing reads.
    _ = std::hint::black_box(&mut Vec::<u8>::new()).try_reserve(bytes);
}

//! How much work a check may take. `xtask/src/meter.rs` counts the steps, and stops the call.

use std::cell::Cell;

/// As many as a call has on entry.
const FOR_COMPILING: usize = 60_000_000;
const LEAST: usize = 4_000_000;
const FOR_EACH_BYTE: usize = 400;
/// The meter counts in 32 bits, with a sign.
const MOST: usize = 2_000_000_000;

thread_local!(static LEFT_FOR_COMPILING: Cell<usize> = const { Cell::new(FOR_COMPILING) });

/// The bytes are those of a value and of its schema.
pub fn allow_for(bytes: usize) {
    LEFT_FOR_COMPILING.set(FOR_COMPILING);
    swap_steps_left(bytes.saturating_mul(FOR_EACH_BYTE).saturating_add(LEAST).min(MOST));
}

/// For work on a whole schema.
pub fn allow_compiling() {
    LEFT_FOR_COMPILING.set(FOR_COMPILING);
    swap_steps_left(FOR_COMPILING);
}

/// What is compiled in the middle of a check does not take that check's steps.
pub fn compiling<T>(work: impl FnOnce() -> T) -> T {
    let own = swap_steps_left(LEFT_FOR_COMPILING.get());
    let result = work();
    LEFT_FOR_COMPILING.set(swap_steps_left(own));
    result
}

/// The meter finds this by its name, and gives it its body.
#[inline(never)]
fn swap_steps_left(steps: usize) -> usize {
    std::hint::black_box(("steps", steps)).1
}

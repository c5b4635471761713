//! How much work a check may take. `xtask/src/meter.rs` counts the steps, and stops the call.

/// As many as a call has on entry, which is what compiling may take.
const MOST: usize = 60_000_000;
const LEAST: usize = 4_000_000;
const FOR_EACH_BYTE: usize = 400;

/// The bytes are those of a value and of its schema.
pub fn allow_for(bytes: usize) {
    set_steps_left(bytes.saturating_mul(FOR_EACH_BYTE).saturating_add(LEAST).min(MOST));
}

/// The meter finds this by its name, and gives it its body.
#[inline(never)]
fn set_steps_left(steps: usize) {
    std::hint::black_box(("steps", steps));
}

//! Edits the JavaScript that wasm-bindgen writes. The build stops if a text to replace is no longer there.

use anyhow::{Result, ensure};

/// A text, and what takes its place.
pub type Edit = (&'static str, &'static str);

/// A call before `init` would otherwise fail with "cannot read properties of undefined".
pub const EARLY_CALLS: &[Edit] = &[
    (
        "let wasmModule, wasmInstance, wasm;",
        "import { notStarted } from \"../loaders/not-started.js\";\nlet wasmModule, wasmInstance, wasm = notStarted;",
    ),
    ("if (wasm !== undefined)", "if (wasm !== notStarted)"),
];

/// Completes the restart that `src/wasm/panic.rs` asks for, so that nothing of the old instance reaches the new one.
pub const RESTART: &[Edit] = &[
    // wasm-bindgen would restart only after it had copied the next call's arguments into the old instance.
    (
        "throw new Error(getStringFromWasm0(arg0, arg1));",
        "const error = new Error(getStringFromWasm0(arg0, arg1)); __wbg_call_guard(); throw error;",
    ),
    // An object of the old instance is gone with it, and its address means something else now.
    ("    free() {\n", "    free() {\n        if (this.__wbg_inst !== __wbg_instance_id) return;\n"),
];

/// The `jsonschema` crate seeds its hash maps at random, which workerd forbids outside a request. With a fixed seed a
/// call always takes the same steps, and the meter stops keys that were chosen to collide.
pub const FIXED_SEED: &[Edit] = &[("globalThis.crypto.getRandomValues(", "void (")];

pub fn edit(mut glue: String, edits: &[&[Edit]]) -> Result<String> {
    for (old, new) in edits.concat() {
        ensure!(glue.contains(old), "wasm-bindgen no longer writes {old:?}");
        glue = glue.replace(old, new);
    }
    Ok(glue)
}

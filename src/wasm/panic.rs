//! Turns a panic into a JavaScript error that says where it was.
//!
//! Wasm does not unwind, so a panic leaves its stack, its borrows and the count of panics as they were. The cure is a
//! new instance of the module, which `xtask/src/glue.rs` has the bindings make before the error reaches the caller.

pub fn set_hook() {
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::handler::schedule_reinit();
        // `pkg/api/tools/module.ts` knows a panic by the start of this message.
        wasm_bindgen::throw_str(&format!("capsift {panic}\nThis is a bug in capsift."));
    }));
}

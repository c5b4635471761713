//! Compiles the engine to wasm, and writes its bindings and types into `pkg/engine/generated/`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

pub const TARGET: &str = "wasm32-unknown-unknown";
const GENERATED: &str = "pkg/engine/generated";

pub fn build(shell: &Shell) -> Result<()> {
    let library = cmd!(shell, "rustc --print target-libdir --target {TARGET}").read()?;
    if !Path::new(&library).exists() {
        cmd!(shell, "rustup target add {TARGET}")
            .run()
            .context("the wasm target of Rust is not installed")?;
    }
    cmd!(shell, "cargo build --locked --release --lib --target {TARGET}").quiet().run()?;

    let metadata = cmd!(shell, "cargo metadata --format-version 1 --no-deps").read()?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let target = metadata["target_directory"].as_str().context("cargo names no target directory")?;
    shell.remove_path(GENERATED)?;
    Bindgen::new()
        .input_path(Path::new(target).join(TARGET).join("release/capsift.wasm"))
        .out_name("bindings")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate(GENERATED)?;

    optimise(shell, &format!("{GENERATED}/bindings_bg.wasm"))?;

    let bindings = format!("{GENERATED}/bindings.js");
    shell.write_file(&bindings, guard_early_calls(&shell.read_file(&bindings)?)?)?;
    let declarations = shell.read_file(format!("{GENERATED}/bindings.d.ts"))?;
    Ok(shell.write_file(format!("{GENERATED}/types.ts"), data_types(&declarations))?)
}

/// `CAPSIFT_UNOPTIMISED=1` saves a minute in an edit loop, and keeps the names of functions for a profile.
pub fn is_optimised() -> bool {
    std::env::var_os("CAPSIFT_UNOPTIMISED").is_none()
}

fn optimise(shell: &Shell, wasm: &str) -> Result<()> {
    const FEATURES: [&str; 7] = [
        "--enable-simd",
        "--enable-bulk-memory",
        "--enable-reference-types",
        "--enable-multivalue",
        "--enable-mutable-globals",
        "--enable-nontrapping-float-to-int",
        "--enable-sign-ext",
    ];
    // LLVM has inlined enough. In the order of their names, like functions lie together and compress better.
    // The second round finds another 4 KB.
    const PASSES: [&str; 5] =
        ["-O2", "-O2", "--skip-pass=inlining-optimizing", "--reorder-functions-by-name", "--strip-debug"];
    if is_optimised() {
        crate::package::run(shell, "wasm-opt", [&FEATURES[..], &PASSES, &[wasm, "-o", wasm]].concat())?;
    }
    Ok(())
}

/// A call before `init` would otherwise fail with "cannot read properties of undefined".
fn guard_early_calls(bindings: &str) -> Result<String> {
    const DECLARATION: &str = "let wasmModule, wasmInstance, wasm;";
    const IS_STARTED: &str = "if (wasm !== undefined)";
    ensure!(
        bindings.contains(DECLARATION) && bindings.contains(IS_STARTED),
        "wasm-bindgen's loader has changed"
    );
    let guarded = bindings
        .replace(DECLARATION, &DECLARATION.replace(';', " = notStarted;"))
        .replace(IS_STARTED, "if (wasm !== notStarted)");
    Ok(format!("import {{ notStarted }} from \"../loaders/not-started.js\";\n{guarded}"))
}

/// The declarations that come from our Rust types. The rest would make users need the DOM's types.
fn data_types(declarations: &str) -> String {
    let declares_data = |block: &&str| {
        let is_type = block.contains("export interface ") || block.contains("export type ");
        is_type && !block.contains("InitInput") && !block.contains("InitOutput")
    };
    declarations.split("\n\n").filter(declares_data).collect::<Vec<_>>().join("\n\n") + "\n"
}

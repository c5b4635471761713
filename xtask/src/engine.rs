//! Compiles the two wasm modules, and writes their bindings and types into `pkg/engine/generated/`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walrus::{Module, ModuleConfig};
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

use crate::data;
use crate::meter::meter;
use crate::order::name_by_likeness;
use crate::prune::{EVALUATION, PANICS, prune};
use crate::split::split;

pub const TARGET: &str = "wasm32-unknown-unknown";
pub const GENERATED: &str = "pkg/engine/generated";

pub fn build(shell: &Shell) -> Result<()> {
    let library = cmd!(shell, "rustc --print target-libdir --target {TARGET}").read()?;
    if !Path::new(&library).exists() {
        cmd!(shell, "rustup target add {TARGET}")
            .run()
            .context("the wasm target of Rust is not installed")?;
    }
    shell.remove_path(GENERATED)?;
    // Linking and wasm-opt each use one core.
    std::thread::scope(|scope| {
        let tools = scope.spawn(|| tools_module(&Shell::new()?));
        main_module(shell).and(tools.join().expect("building does not panic"))
    })
}

fn main_module(shell: &Shell) -> Result<()> {
    let wasm = bind(shell, Bindgen::new().input_path(compile(shell, "release", "")?), "bindings")?;
    let bindings = format!("{GENERATED}/bindings.js");
    shell.write_file(&bindings, with_parts(&shell.read_file(&bindings)?)?)?;
    optimise(shell, &wasm, PANICS)?;
    for (name, part) in split(&shell.read_binary_file(&wasm)?, !is_optimised())? {
        shell.write_file(format!("dist/capsift-{name}.wasm"), part)?;
    }
    arrange(shell, &wasm)?;
    let declarations = shell.read_file(format!("{GENERATED}/bindings.d.ts"))?;
    Ok(shell.write_file(format!("{GENERATED}/types.ts"), data_types(&declarations))?)
}

fn tools_module(shell: &Shell) -> Result<()> {
    // These take the place of the flags in .cargo/config.toml, which buy speed with size.
    let _flags = shell.push_env("RUSTFLAGS", "-Ctarget-feature=+simd128");
    let compiled = compile(shell, "tools", "tools")?;
    let wasm = bind(shell, Bindgen::new().input_path(compiled).reset_state_function(true), "tools")?;
    let bindings = format!("{GENERATED}/tools.js");
    shell.write_file(&bindings, without_randomness(&shell.read_file(&bindings)?)?)?;
    rewrite(&wasm, meter)?;
    optimise(shell, &wasm, &[PANICS, EVALUATION].concat())?;
    arrange(shell, &wasm)
}

fn rewrite(wasm: &str, change: impl FnOnce(&mut Module) -> Result<()>) -> Result<()> {
    let mut module = ModuleConfig::new().generate_producers_section(false).parse_file(wasm)?;
    change(&mut module)?;
    module.emit_wasm_file(wasm)
}

fn compile(shell: &Shell, profile: &str, features: &str) -> Result<PathBuf> {
    cmd!(shell, "cargo build --locked --profile {profile} --features {features} --lib --target {TARGET}")
        .quiet()
        .run()?;
    let metadata = cmd!(shell, "cargo metadata --format-version 1 --no-deps").read()?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let target = metadata["target_directory"].as_str().context("cargo names no target directory")?;
    Ok(Path::new(target).join(TARGET).join(profile).join("capsift.wasm"))
}

/// Returns the path of the wasm.
fn bind(shell: &Shell, bindgen: &mut Bindgen, name: &str) -> Result<String> {
    bindgen
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate(GENERATED)?;
    let bindings = format!("{GENERATED}/{name}.js");
    shell.write_file(&bindings, guard_early_calls(&shell.read_file(&bindings)?)?)?;
    Ok(format!("{GENERATED}/{name}_bg.wasm"))
}

/// `CAPSIFT_UNOPTIMISED=1` saves a minute in an edit loop, and keeps the names of functions and the messages of panics.
pub fn is_optimised() -> bool {
    std::env::var_os("CAPSIFT_UNOPTIMISED").is_none()
}

/// Keeps the names of functions.
fn optimise(shell: &Shell, wasm: &str, unused: &[&str]) -> Result<()> {
    if !is_optimised() {
        return Ok(());
    }
    rewrite(wasm, |module| prune(module, unused).and_then(|()| data::pack(module)))?;
    // LLVM has inlined enough, and gzip does better with zeros than cutting them out does. A second round finds 4 KB.
    wasm_opt(
        shell,
        wasm,
        &["-g", "-O2", "-O2", "--skip-pass=inlining-optimizing", "--skip-pass=memory-packing"],
    )
}

/// Drops the names of functions, and puts them in the order that compresses best.
fn arrange(shell: &Shell, wasm: &str) -> Result<()> {
    if !is_optimised() {
        return Ok(());
    }
    let mut unnamed = ModuleConfig::new()
        .generate_producers_section(false)
        .generate_name_section(false)
        .parse_file(wasm)?;
    let mut bytes = unnamed.emit_wasm();
    name_by_likeness(&mut bytes)?;
    shell.write_file(wasm, bytes)?;
    wasm_opt(shell, wasm, &["--reorder-functions-by-name", "--reorder-locals", "--strip-debug"])
}

fn wasm_opt(shell: &Shell, wasm: &str, passes: &[&str]) -> Result<()> {
    const FEATURES: [&str; 7] = [
        "--enable-simd",
        "--enable-bulk-memory",
        "--enable-reference-types",
        "--enable-multivalue",
        "--enable-mutable-globals",
        "--enable-nontrapping-float-to-int",
        "--enable-sign-ext",
    ];
    crate::package::run(shell, "wasm-opt", [&FEATURES[..], passes, &[wasm, "-o", wasm]].concat())
}

/// Adds the one import that the core has and the whole module has not, and the exports of the other parts.
fn with_parts(bindings: &str) -> Result<String> {
    const IMPORTS: &str = "\"./bindings_bg.js\": import0,";
    const EXPORTS: &str = "wasm = instance.exports;";
    ensure!(bindings.contains(IMPORTS) && bindings.contains(EXPORTS), "wasm-bindgen's loader has changed");
    let added = bindings
        .replace(IMPORTS, &format!("{IMPORTS} parts: {{ load: loadUpTo }},"))
        .replace(EXPORTS, "wasm = withLaterParts(instance.exports);");
    Ok(format!("import {{ loadUpTo, withLaterParts }} from \"../loaders/parts.js\";\n{added}"))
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

/// The `jsonschema` crate seeds its hash maps at random, which workerd forbids outside a request. With a fixed seed a
/// call always takes the same steps, and the meter stops keys that were chosen to collide.
fn without_randomness(bindings: &str) -> Result<String> {
    const CALL: &str = "globalThis.crypto.getRandomValues(";
    ensure!(bindings.contains(CALL), "the module no longer asks for random bytes");
    Ok(bindings.replace(CALL, "void ("))
}

/// The declarations that come from our Rust types. The rest would make users need the DOM's types.
fn data_types(declarations: &str) -> String {
    let declares_data = |block: &&str| {
        let is_type = block.contains("export interface ") || block.contains("export type ");
        is_type && !block.contains("InitInput") && !block.contains("InitOutput")
    };
    declarations.split("\n\n").filter(declares_data).collect::<Vec<_>>().join("\n\n") + "\n"
}

//! Compiles the two wasm modules, and writes their bindings and types into `pkg/engine/generated/`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

use crate::glue::{self, EARLY_CALLS, Edit, FIXED_SEED, RESTART};
use crate::meter::meter;

pub const TARGET: &str = "wasm32-unknown-unknown";
pub const GENERATED: &str = "pkg/engine/generated";

struct Module {
    /// The stem of the generated files.
    name: &'static str,
    features: &'static str,
    /// Each module has profiles of its own, since cargo runs one build at a time in a profile.
    profile: &'static str,
    quick_profile: &'static str,
    rustflags: &'static [&'static str],
    edits: &'static [&'static [Edit]],
    is_metered: bool,
}

const MAIN: Module = Module {
    name: "bindings",
    features: "",
    profile: "release",
    quick_profile: "quick",
    // V8 does not inline within wasm, so LLVM inlines more of what is marked `#[inline]`, and less of the rest.
    // `optsize` gives the small code of `opt-level = "s"`, which would also turn off the vectoriser.
    rustflags: &[
        "-Cllvm-args=-inlinehint-threshold=500 -inline-threshold=45 -inlinecold-threshold=0",
        "-Cllvm-args=-inline-cold-callsite-threshold=0 -force-attribute=optsize",
    ],
    edits: &[EARLY_CALLS, RESTART],
    is_metered: false,
};

const TOOLS: Module = Module {
    name: "tools",
    features: "tools",
    profile: "tools",
    quick_profile: "quick-tools",
    rustflags: &[],
    edits: &[EARLY_CALLS, RESTART, FIXED_SEED],
    is_metered: true,
};

/// `CAPSIFT_UNOPTIMISED=1` is for an edit loop. It compiles only what changed, and keeps the names of functions.
pub fn is_optimised() -> bool {
    std::env::var_os("CAPSIFT_UNOPTIMISED").is_none()
}

pub fn build(shell: &Shell) -> Result<()> {
    let library = cmd!(shell, "rustc --print target-libdir --target {TARGET}").read()?;
    if !Path::new(&library).exists() {
        cmd!(shell, "rustup target add {TARGET}")
            .run()
            .context("the wasm target of Rust is not installed")?;
    }
    let metadata = metadata(shell)?;
    // Link-time optimisation uses one core.
    std::thread::scope(|scope| {
        let tools = scope.spawn(|| TOOLS.build(&Shell::new()?, &metadata));
        MAIN.build(shell, &metadata).and(tools.join().expect("building does not panic"))
    })?;
    let declarations = shell.read_file(format!("{GENERATED}/bindings.d.ts"))?;
    Ok(shell.write_file(format!("{GENERATED}/types.ts"), data_types(&declarations))?)
}

pub fn metadata(shell: &Shell) -> Result<Value> {
    let command =
        cmd!(shell, "cargo metadata --locked --all-features --format-version 1 --filter-platform {TARGET}");
    Ok(serde_json::from_str(&command.read()?)?)
}

impl Module {
    fn build(&self, shell: &Shell, metadata: &Value) -> Result<()> {
        let name = self.name;
        let compiled = self.compile(shell, metadata)?;
        eprintln!("Writing {GENERATED}/{name}.js.");
        let mut output = Bindgen::new()
            .input_path(compiled)
            .out_name(name)
            .web(true)?
            .typescript(true)
            .omit_default_module_path(true)
            .reset_state_function(self.is_metered)
            .remove_name_section(is_optimised())
            .remove_producers_section(true)
            .generate_output()?;
        if self.is_metered {
            meter(output.wasm_mut())?;
        }
        output.emit(GENERATED)?;
        let path = format!("{GENERATED}/{name}.js");
        Ok(shell.write_file(&path, glue::edit(shell.read_file(&path)?, self.edits)?)?)
    }

    fn compile(&self, shell: &Shell, metadata: &Value) -> Result<PathBuf> {
        let mut flags = path_remappings(metadata);
        let profile = if is_optimised() {
            flags.extend(self.rustflags.iter().map(|flag| flag.to_string()));
            self.profile
        } else {
            self.quick_profile
        };
        // Cargo adds these to the flags in .cargo/config.toml.
        let (config, features) = (format!("target.{TARGET}.rustflags={}", json!(flags)), self.features);
        cmd!(
            shell,
            "cargo build --locked --lib --target {TARGET} --profile {profile} --features {features} --config {config}"
        )
        .quiet()
        .run()?;
        let target = metadata["target_directory"].as_str().context("cargo names no target directory")?;
        Ok(Path::new(target).join(TARGET).join(profile).join("capsift.wasm"))
    }
}

/// A panic names its file. These flags keep the builder's folders out of the names of the dependencies' files.
fn path_remappings(metadata: &Value) -> Vec<String> {
    let packages = metadata["packages"].as_array().into_iter().flatten();
    let registries: BTreeSet<&Path> = packages
        .filter(|package| !package["source"].is_null())
        .filter_map(|package| Path::new(package["manifest_path"].as_str()?).ancestors().nth(2))
        .collect();
    registries.iter().map(|folder| format!("--remap-path-prefix={}=crates", folder.display())).collect()
}

/// The declarations that come from our Rust types. The rest would make users need the DOM's types.
fn data_types(declarations: &str) -> String {
    let declares_data = |block: &&str| {
        let is_type = block.contains("export interface ") || block.contains("export type ");
        is_type && !block.contains("InitInput") && !block.contains("InitOutput")
    };
    declarations.split("\n\n").filter(declares_data).collect::<Vec<_>>().join("\n\n") + "\n"
}

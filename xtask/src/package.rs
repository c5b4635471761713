//! Bundles the TypeScript as ES modules and as CommonJS, each with its declarations.

use std::ffi::OsStr;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

const ENTRIES: [&str; 3] = ["index=pkg/index.ts", "node=pkg/node/index.ts", "engine=pkg/engine.ts"];
const BUNDLE: [&str; 6] = [
    "--bundle",
    "--platform=node",
    "--target=node20",
    "--packages=external",
    "--outdir=dist",
    "--log-level=warning",
];
/// The entries share one copy of the wasm, which package.json maps `#engine` to.
const LIBRARY: [&str; 2] = ["--external:#engine", "--loader:.wasm=base64"];
const COMMON_JS: [&str; 2] = ["--format=cjs", "--out-extension:.js=.cjs"];
/// It is CommonJS, which Node starts sooner, and reads the wasm from its file.
const COMMAND_LINE: [&str; 2] = ["cli=pkg/cli/main.ts", "--alias:#engine=./pkg/cli/engine.ts"];

pub fn build(shell: &Shell) -> Result<()> {
    run(shell, "esbuild", [&ENTRIES[..], &BUNDLE, &LIBRARY, &["--format=esm"]].concat())?;
    run(shell, "esbuild", [&ENTRIES[..], &BUNDLE, &LIBRARY, &COMMON_JS].concat())?;
    run(shell, "esbuild", [&COMMAND_LINE[..], &BUNDLE, &COMMON_JS].concat())?;
    shell.copy_file("pkg/generated/bindings_bg.wasm", "dist/capsift.wasm")?;

    for format in ["esm", "cjs"] {
        let folder = format!("dist/types/{format}");
        run(
            shell,
            "tsc",
            ["-p", "pkg", "--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--outDir", &folder],
        )?;
    }
    Ok(shell.write_file("dist/types/cjs/package.json", "{ \"type\": \"commonjs\" }\n")?)
}

fn run(shell: &Shell, tool: &str, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<()> {
    let program = shell.current_dir().join("node_modules/.bin").join(tool).with_extension(if cfg!(windows) {
        "cmd"
    } else {
        ""
    });
    cmd!(shell, "{program} {arguments...}")
        .quiet()
        .run()
        .with_context(|| format!("{tool} failed; has \"npm install\" been run?"))
}

//! Bundles the TypeScript as ES modules and as CommonJS, each with its declarations.

use std::ffi::OsStr;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

const ENTRIES: [&str; 3] = ["index=pkg/index.ts", "node=pkg/node/index.ts", "engine=pkg/engine.ts"];
/// The entries share one copy of the wasm, which package.json maps `#engine` to.
const BUNDLE: [&str; 8] = [
    "--bundle",
    "--platform=node",
    "--target=node20",
    "--packages=external",
    "--external:#engine",
    "--loader:.wasm=base64",
    "--outdir=dist",
    "--log-level=warning",
];

pub fn build(shell: &Shell) -> Result<()> {
    let esm = ["cli=pkg/cli/main.ts", "--format=esm"];
    run(shell, "esbuild", [&ENTRIES[..], &BUNDLE, &esm].concat())?;
    run(shell, "esbuild", [&ENTRIES[..], &BUNDLE, &["--format=cjs", "--out-extension:.js=.cjs"]].concat())?;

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

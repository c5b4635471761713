//! Bundles the TypeScript for each host, and writes its declarations. `docs/hosts.md` says which host gets what.

use std::ffi::OsStr;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::engine::GENERATED;
use crate::notices;

const BUNDLE: &[&str] = &["--bundle", "--packages=external", "--outdir=dist", "--log-level=warning"];
const NODE_ESM: &[&str] = &["--platform=node", "--target=node20", "--format=esm"];
/// Jest refuses `import()` in CommonJS, so it becomes a late `require`.
const NODE_CJS: &[&str] = &[
    "--platform=node",
    "--target=node20",
    "--format=cjs",
    "--out-extension:.js=.cjs",
    "--supported:dynamic-import=false",
];
const WEB: &[&str] = &["--platform=neutral", "--target=es2022", "--format=esm"];

/// These share one engine and one copy of its bytes, through the `imports` of package.json.
const LIBRARY: &[&str] = &[
    "index=pkg/api/index.ts",
    "node=pkg/node/index.ts",
    "engine=pkg/engine/node.ts",
    "wasm-base64=pkg/engine/loaders/base64.ts",
    "--external:#*",
    "--loader:.wasm=base64",
];
const SLIM: &[&str] = &["slim=pkg/api/slim.ts", "--alias:#engine=./pkg/engine/bindings.ts"];
const TOOLS: &[&str] = &["tools=pkg/api/tools/index.ts"];
const TOOLS_IN_NODE: &[&str] = &["--external:#tools-wasm", "--alias:#tools=./pkg/engine/tools/node.ts"];
const TOOLS_SLIM: &[&str] =
    &["tools-slim=pkg/api/tools/slim.ts", "--alias:#tools=./pkg/engine/tools/bindings.ts"];
const TEXT_CODECS: &str = "--inject:./pkg/engine/loaders/text-codecs.ts";

/// The arguments of each run of esbuild.
const BUNDLES: &[&[&[&str]]] = &[
    &[NODE_ESM, LIBRARY],
    &[NODE_CJS, LIBRARY, &[TEXT_CODECS]],
    &[NODE_CJS, &["read-wasm=pkg/engine/loaders/file-or-embedded.ts", "--external:./wasm-base64.cjs"]],
    &[WEB, SLIM],
    &[NODE_CJS, SLIM],
    &[WEB, &["web=pkg/api/index.ts", "--alias:#engine=./pkg/engine/loaders/web.ts", "--external:#base64"]],
    &[
        WEB,
        &[
            "workerd=pkg/api/index.ts",
            "--alias:#engine=./pkg/engine/loaders/workerd.ts",
            "--external:*/capsift.wasm",
        ],
    ],
    &[NODE_ESM, TOOLS, TOOLS_IN_NODE],
    &[NODE_CJS, TOOLS, TOOLS_IN_NODE, &[TEXT_CODECS]],
    &[NODE_CJS, &["read-tools-wasm=pkg/engine/tools/file-or-embedded.ts", "--external:./tools-base64.cjs"]],
    &[NODE_CJS, &["tools-base64=pkg/engine/tools/base64.ts", "--loader:.wasm=base64"]],
    &[WEB, TOOLS_SLIM],
    &[NODE_CJS, TOOLS_SLIM],
    &[
        WEB,
        &[
            "tools-web=pkg/api/tools/index.ts",
            "--alias:#tools=./pkg/engine/tools/web.ts",
            "--loader:.wasm=base64",
        ],
    ],
    &[
        WEB,
        &[
            "tools-workerd=pkg/api/tools/index.ts",
            "--alias:#tools=./pkg/engine/tools/workerd.ts",
            "--external:*/capsift-tools.wasm",
        ],
    ],
    // Programs are never bundled again, so they read the wasm from its file. Node starts CommonJS sooner.
    &[NODE_CJS, &["cli=pkg/cli/main.ts", "--alias:#engine=./pkg/engine/program.ts"], TOOLS_IN_NODE],
    &[NODE_CJS, &["lsp=pkg/lsp/main.ts", "--alias:#wasm=./pkg/engine/loaders/file-cjs.ts"]],
    &[NODE_ESM, &["pi=pkg/pi/index.ts", "--alias:#wasm=./pkg/engine/loaders/file-esm.ts"]],
];

pub fn build(shell: &Shell) -> Result<()> {
    for bundle in BUNDLES {
        run(shell, "esbuild", [BUNDLE, &bundle.concat()].concat())?;
    }
    shell.copy_file(format!("{GENERATED}/bindings_bg.wasm"), "dist/capsift.wasm")?;
    shell.copy_file(format!("{GENERATED}/tools_bg.wasm"), "dist/capsift-tools.wasm")?;
    shell.copy_file(format!("{GENERATED}/{}", notices::FILE), "dist")?;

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

pub fn run(shell: &Shell, tool: &str, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<()> {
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

//! Builds the npm package into `dist/`. It is `npm run build`.

mod documents;
mod engine;
mod glue;
mod meter;
mod notices;
mod package;
mod stamp;

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::engine::GENERATED;
use crate::stamp::unless_built;

const ENGINE_SOURCES: &[&str] = &[".cargo", "Cargo.lock", "Cargo.toml", "build", "schemas", "src", "xtask"];
const PACKAGE_SOURCES: &[&str] = &["package-lock.json", "package.json", "pkg"];

fn main() -> Result<()> {
    ensure!(Path::new("xtask").is_dir(), "run this from the root of the project");
    let shell = Shell::new()?;

    unless_built(GENERATED, ENGINE_SOURCES, || {
        eprintln!("Compiling the engine to wasm. The first build takes a few minutes.");
        engine::build(&shell)?;
        eprintln!("Writing the types of documents, and the licence notices.");
        documents::build(&shell)?;
        notices::build(&shell)
    })?;
    unless_built("dist", &[ENGINE_SOURCES, PACKAGE_SOURCES].concat(), || {
        eprintln!("Bundling the package into dist/.");
        package::build(&shell)
    })
}

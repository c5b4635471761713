//! Builds the npm package into `dist/`. It is `npm run build`.

mod data;
mod documents;
mod engine;
mod meter;
mod notices;
mod order;
mod package;
mod prune;
mod split;
mod stamp;

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::Shell;

fn main() -> Result<()> {
    ensure!(Path::new("xtask").is_dir(), "run this from the root of the project");
    let shell = Shell::new()?;

    // npm runs `prepare` twice when it installs from git.
    let stamp = stamp::Stamp::of_sources()?;
    if stamp.is_built() {
        return Ok(());
    }
    eprintln!("Building capsift. The first build takes a few minutes.");
    shell.remove_path("dist")?;
    engine::build(&shell)?;
    documents::build(&shell)?;
    package::build(&shell)?;
    shell.write_file("dist/THIRD-PARTY-NOTICES.md", notices::collect(&shell)?)?;
    stamp.record()
}

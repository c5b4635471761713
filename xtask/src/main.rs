//! Builds the npm package into `dist/`. It is `npm run build`.

mod engine;
mod notices;
mod package;
mod stamp;

use std::path::Path;

use anyhow::Result;
use xshell::Shell;

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the project");
    std::env::set_current_dir(root)?;
    let shell = Shell::new()?;

    // npm runs `prepare` twice when it installs from git.
    let stamp = stamp::Stamp::of_sources()?;
    if stamp.is_built() {
        return Ok(());
    }
    eprintln!("Building capsift. The first build takes a few minutes.");
    shell.remove_path("dist")?;
    engine::build(&shell)?;
    package::build(&shell)?;
    shell.write_file("dist/THIRD-PARTY-NOTICES.md", notices::collect(&shell)?)?;
    stamp.record()
}

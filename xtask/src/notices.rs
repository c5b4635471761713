//! Gathers the licences of the crates that the wasm links.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::engine::{GENERATED, TARGET, metadata};

pub const FILE: &str = "THIRD-PARTY-NOTICES.md";

pub fn build(shell: &Shell) -> Result<()> {
    let tree = cmd!(
        shell,
        "cargo tree --locked --package capsift --all-features --target {TARGET} --edges normal,no-proc-macro --prefix none"
    )
    .read()?;
    let linked: BTreeSet<(&str, &str)> = tree
        .lines()
        .skip(1)
        .filter_map(|line| line.split_once(" v"))
        .filter_map(|(name, rest)| Some((name, rest.split(' ').next()?)))
        .collect();
    let metadata = metadata(shell)?;

    let mut notices = String::from(
        "# Third-party notices\n\nThe WebAssembly modules link Rust's standard library (MIT OR Apache-2.0) and these crates.\n\
         pubgrub and version-ranges are under MPL-2.0. They are unmodified, and their source is at the address given.\n\n\
         | Crate | Licence | Source |\n|---|---|---|\n",
    );
    let mut users_of_text: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for package in metadata["packages"].as_array().context("cargo lists no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        if linked.contains(&(field("name"), field("version"))) {
            writeln!(
                notices,
                "| {} {} | {} | {} |",
                field("name"),
                field("version"),
                field("license"),
                field("repository")
            )?;
            for text in license_texts(Path::new(field("manifest_path")).with_file_name(""))? {
                users_of_text.entry(text).or_default().push(field("name"));
            }
        }
    }
    let mut sections: Vec<_> =
        users_of_text.into_iter().map(|(text, users)| (users.join(", "), text)).collect();
    sections.sort();
    for (users, text) in sections {
        write!(notices, "\n## {users}\n\n````text\n{}\n````\n", text.trim_end())?;
    }
    Ok(shell.write_file(format!("{GENERATED}/{FILE}"), notices)?)
}

fn license_texts(folder: impl AsRef<Path>) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"]
            .iter()
            .any(|start| name.starts_with(start))
            && entry.path().is_file()
        {
            texts.push(fs::read_to_string(entry.path())?);
        }
    }
    Ok(texts)
}

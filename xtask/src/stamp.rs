//! Remembers which sources a folder was built from.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;

use crate::engine::{GENERATED, is_optimised};

/// Empties `folder` and runs `build`, unless the folder was built from these very sources.
pub fn unless_built(folder: &str, sources: &[&str], build: impl FnOnce() -> Result<()>) -> Result<()> {
    let (file, stamp) = (Path::new(folder).join(".stamp"), hash(sources)?);
    if fs::read_to_string(&file).is_ok_and(|recorded| recorded == stamp) {
        return Ok(());
    }
    if Path::new(folder).exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    build()?;
    Ok(fs::write(file, stamp)?)
}

fn hash(sources: &[&str]) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    is_optimised().hash(&mut hasher);
    for source in sources {
        let entries = WalkDir::new(source).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| entry.path() != Path::new(GENERATED)) {
            let entry = entry?;
            if entry.file_type().is_file() {
                (entry.path(), fs::read(entry.path())?).hash(&mut hasher);
            }
        }
    }
    Ok(format!("{:x}", hasher.finish()))
}

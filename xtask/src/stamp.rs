//! Remembers which sources `dist/` was built from.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use walkdir::WalkDir;

const SOURCES: [&str; 10] = [
    ".cargo",
    "Cargo.lock",
    "Cargo.toml",
    "build",
    "package-lock.json",
    "package.json",
    "pkg",
    "schemas",
    "src",
    "xtask",
];
const FILE: &str = "dist/.stamp";

pub struct Stamp(String);

impl Stamp {
    pub fn of_sources() -> Result<Self> {
        let mut hasher = DefaultHasher::new();
        crate::engine::is_optimised().hash(&mut hasher);
        for source in SOURCES {
            let entries = WalkDir::new(source).sort_by_file_name().into_iter();
            for entry in entries.filter_entry(|entry| entry.file_name() != "generated") {
                let entry = entry?;
                if entry.file_type().is_file() {
                    (entry.path(), fs::read(entry.path())?).hash(&mut hasher);
                }
            }
        }
        Ok(Self(format!("{:x}", hasher.finish())))
    }

    pub fn is_built(&self) -> bool {
        fs::read_to_string(FILE).is_ok_and(|recorded| recorded == self.0)
    }

    pub fn record(&self) -> Result<()> {
        Ok(fs::write(FILE, &self.0)?)
    }
}

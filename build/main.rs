//! Compiles the JSON Schemas into the static tables of `src/schema/`, so that the engine starts
//! without reading a schema and cannot drift from the files that the package ships.

mod tables;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

const FOLDERS: [&str; 2] = ["schemas", "src/schema/internal"];

fn main() {
    let mut code = String::new();
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        let mut files: Vec<PathBuf> =
            fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        files.sort();
        for file in files {
            let schema = serde_json::from_str(&fs::read_to_string(&file).unwrap())
                .unwrap_or_else(|error| panic!("{}: {error}", file.display()));
            code += &tables::compile(&static_name(&file), &schema);
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("schemas.rs"), code).unwrap();

    // A catalog's cache holds what the engine found in each file, which another build may not find.
    let mut hasher = DefaultHasher::new();
    for source in ["src", "schemas", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={source}");
        hash_all(Path::new(source), &mut hasher);
    }
    println!("cargo::rustc-env=SOURCE_HASH={:016x}", hasher.finish());
}

fn hash_all(path: &Path, hasher: &mut DefaultHasher) {
    let Ok(entries) = fs::read_dir(path) else { return fs::read(path).ok().hash(hasher) };
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().for_each(|path| hash_all(path, hasher));
}

/// `agent-spec.schema.json` becomes `AGENT_SPEC`.
fn static_name(file: &Path) -> String {
    let name = file.file_name().unwrap().to_string_lossy();
    name.trim_end_matches(".schema.json").replace('-', "_").to_uppercase()
}

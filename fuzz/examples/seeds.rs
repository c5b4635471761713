//! Writes the examples of every rule into `fuzz/seeds`, for the fuzzer to start from.

use std::fs;

fn main() -> std::io::Result<()> {
    fs::create_dir_all("fuzz/seeds")?;
    let examples = capsift::rules().into_iter().flat_map(|rule| [rule.bad, rule.good]);
    for (number, example) in examples.enumerate() {
        // Of several files, each starts with "==> path <==".
        for (part, text) in example.text.split("<==\n").enumerate() {
            fs::write(format!("fuzz/seeds/{number}-{part}"), text.split("==> ").next().unwrap_or(text))?;
        }
        fs::write(format!("fuzz/seeds/{number}-excerpt"), example.excerpt)?;
    }
    Ok(())
}

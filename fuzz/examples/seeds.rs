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
        let first_line = if example.text.contains("<==\n") {
            String::new()
        } else {
            format!("==> {} <==\n", example.path)
        };
        fs::write(format!("fuzz/seeds/{number}-folder"), first_line + &example.text)?;
        fs::write(format!("fuzz/seeds/{number}-excerpt"), example.excerpt)?;
    }
    let record =
        format!(r#"{{"recordVersion":1,"files":{{".agents/skills/a/SKILL.md":"{}"}}}}"#, "0".repeat(64));
    fs::write("fuzz/seeds/record", record)?;
    fs::write(
        "fuzz/seeds/baseline",
        r#"{"baselineVersion":1,"files":{"a.json":[{"code":"a/b","id":"0-1"}]}}"#,
    )
}

//! The reader of valid JSON takes what `serde_json` takes, and gives the same values.

#![no_main]

use capsift::{Kind, Options};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let report = capsift::check_json(text.as_bytes());
    let is_taken = report.diagnostics.iter().all(|found| found.code == "json/duplicate-key");
    // These are the choices that JSON leaves to a reader.
    let is_a_choice = |error: &serde_json::Error| {
        let causes = ["number out of range", "recursion limit", "surrogate", "hex escape"];
        text.starts_with('\u{feff}') || causes.iter().any(|cause| error.to_string().contains(cause))
    };
    let expected: Value = match serde_json::from_str(text) {
        Ok(value) => value,
        Err(error) => return assert!(!is_taken || is_a_choice(&error), "{error}"),
    };
    assert!(is_taken, "{report:#?}");

    let spec = format!(r#"{{"name": "a", "cli": "pi", "other": {text}}}"#);
    let options = Options { kind: Some(Kind::AgentSpec), schema_only: true, ..Options::default() };
    let written = capsift::parse(spec.as_bytes(), &options).1.expect("a spec may have any other key").value;
    if let Ok(read) = serde_json::from_str::<Value>(&written) {
        assert!(is_same(&read["other"], &expected), "{written}");
    }
});

fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => a == b,
    }
}

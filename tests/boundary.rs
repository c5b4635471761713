//! The functions that JavaScript calls, run inside wasm.
#![cfg(target_family = "wasm")]

use capsift::wasm;
use js_sys::{JSON, Object, Reflect, TypeError};
use serde_json::{Value, json};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

fn parse(json: String) -> Value {
    serde_json::from_str(&json).unwrap()
}

#[wasm_bindgen_test]
fn a_clean_document_is_the_position_of_its_kind() {
    let position =
        wasm::validate(br#"{ "plan_id": "a", "artifact_ids": ["b"] }"#, None).unwrap().as_f64().unwrap();
    assert_eq!(parse(wasm::kinds())[position as usize], "sift-install-request");
    for (position, kind) in capsift::Kind::ALL.iter().enumerate() {
        assert_eq!(*kind as usize, position);
    }
}

#[wasm_bindgen_test]
fn a_report_has_the_documented_shape() {
    let source = "{ \"plan_id\": \"🙂\", \"artifact_ids\": [\"b\"], }";
    let report = parse(wasm::validate(source.as_bytes(), None).unwrap().as_string().unwrap());
    let range = json!({ "start": { "line": 0, "character": 40 }, "end": { "line": 0, "character": 41 } });
    let diagnostic = json!({
        "code": "json/trailing-comma", "severity": "error", "message": "JSON does not allow a comma after the last item",
        "pointer": "", "range": range,
        "fix": { "title": "Remove the comma", "safe": true, "edits": [{ "range": range, "newText": "" }] },
    });
    assert_eq!(
        report,
        json!({ "kind": "sift-install-request", "valid": false, "diagnostics": [diagnostic] })
    );
}

#[wasm_bindgen_test]
fn a_value_gets_pointers_and_no_ranges() {
    let value = JSON::parse(r#"{ "plan_id": "a", "artifact_ids": [1] }"#).unwrap();
    let found = parse(wasm::validate_value(&value, None).unwrap())["diagnostics"][0].take();
    assert_eq!(
        (&found["pointer"], found.get("range"), found.get("fix")),
        (&json!("/artifact_ids/0"), None, None)
    );
}

#[wasm_bindgen_test]
fn a_value_that_is_not_json_is_a_finding() {
    let circular = Object::new();
    Reflect::set(&circular, &"self".into(), &circular).unwrap();
    for value in [circular.into(), JsValue::UNDEFINED, JsValue::bigint_from_str("1")] {
        assert_eq!(
            parse(wasm::validate_value(&value, None).unwrap())["diagnostics"][0]["code"],
            "file/unreadable"
        );
    }
}

#[wasm_bindgen_test]
fn misuse_is_a_type_error() {
    for options in [r#"{ "stict": true }"#, r#"{ "kind": "skill" }"#, r#"{ "rules": { "a/b": "off" } }"#, "3"]
    {
        assert!(
            wasm::validate(b"{}", Some(options.into())).unwrap_err().is_instance_of::<TypeError>(),
            "{options}"
        );
    }
}

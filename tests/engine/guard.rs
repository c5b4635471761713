//! The guard's verdicts and messages. Its limit on steps exists only in wasm, where the package's tests try it.

use capsift::guard::{Call, Effort, Guard, Listing, Provider, Request, Side};
use capsift::{Diagnostic, Severity};
use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Random, apply};

const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";

fn guard_of(schema: &Value) -> Guard {
    let mut guard = Guard::new(true);
    guard.add(Some("tool".into()), Some(Ok(schema.to_string())), None);
    guard
}

fn check(guard: &Guard, text: &str) -> Vec<Diagnostic> {
    guard.check("tool", Side::Input, Ok(text), Effort::EveryMistake)
}

/// A line for each.
fn lines(diagnostics: &[Diagnostic]) -> String {
    let line = |found: &Diagnostic| {
        let help = found.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
        format!("{} at \"{}\": {}{help}\n", found.code, found.pointer, found.message)
    };
    diagnostics.iter().map(line).collect()
}

/// Each row is a schema, the values that it takes and those that it refuses.
#[track_caller]
fn expect_verdicts(draft: Option<&str>, rows: Value) {
    for [mut schema, valid, invalid] in serde_json::from_value::<Vec<[Value; 3]>>(rows).unwrap() {
        if let Some(draft) = draft {
            schema["$schema"] = draft.into();
        }
        let guard = guard_of(&schema);
        assert_eq!(guard.problems(0, Effort::EveryMistake), [], "{schema}");
        for (values, is_valid) in [(valid, true), (invalid, false)] {
            for value in values.as_array().unwrap() {
                for effort in [Effort::EveryMistake, Effort::FirstMistake] {
                    let found = guard.check("tool", Side::Input, Ok(&value.to_string()), effort);
                    let passes = found.iter().all(|found| found.severity != Severity::Error);
                    assert_eq!(passes, is_valid, "{value} against {schema}\n{}", lines(&found));
                }
            }
        }
    }
}

#[test]
fn the_keywords_that_the_drafts_share() {
    let rows = json!([
        [{ "type": "integer" }, [0, -3, 2.0], [2.5, "2", null, true]],
        [{ "type": ["string", "null"] }, ["", null], [0, [], {}]],
        [{ "enum": [1, "a", [false], { "b": null }] }, [1.0, "a", [false], { "b": null }], [true, [0], {}]],
        [{ "const": { "a": 1, "b": 2 } }, [{ "b": 2, "a": 1.0 }], [{ "a": 1 }, { "a": 1, "b": 2, "c": 3 }]],
        [{ "minimum": 1, "exclusiveMaximum": 3 }, [1, 2.9, "9"], [0.9, 3]],
        [{ "exclusiveMinimum": 1, "maximum": 3 }, [1.1, 3], [1, 3.1]],
        [{ "multipleOf": 0.01 }, [0, 19.99, 7], [0.015]],
        [{ "minLength": 2, "maxLength": 2 }, ["ab", "🙂🙂", 1], ["🙂", "abc"]],
        [{ "pattern": "b\\d" }, ["ab1c", 1], ["b", "b٣"]],
        [{ "format": "date" }, ["2024-02-29", 1], ["2026-02-29", "today"]],
        [{ "items": { "type": "number" }, "minItems": 1, "maxItems": 2 }, [[1], "a"], [[], [1, "a"], [1, 2, 3]]],
        [{ "uniqueItems": true }, [[0, false], [[1], [true]]], [[1, 1.0], [{ "a": [1] }, 2, { "a": [1] }]]],
        [{ "contains": { "const": 1 } }, [[2, 1], {}], [[], [2]]],
        [{ "required": ["__proto__"] }, [{ "__proto__": null }, []], [{}]],
        [{ "minProperties": 1, "maxProperties": 1 }, [{ "a": 1 }], [{}, { "a": 1, "b": 2 }]],
        [{ "properties": { "a": false, "b/~": { "type": "null" } } }, [{ "c": 1 }], [{ "a": 1 }, { "b/~": 1 }]],
        [
            { "patternProperties": { "^x": { "type": "number" } }, "additionalProperties": { "type": "null" } },
            [{ "x1": 1, "y": null }], [{ "x1": null }, { "y": 1 }]
        ],
        [{ "additionalProperties": false }, [{}, [1]], [{ "a": 1 }]],
        [{ "propertyNames": { "maxLength": 1 } }, [{ "a": 1 }], [{ "ab": 1 }]],
        [{ "allOf": [{ "minimum": 2 }, { "multipleOf": 2 }] }, [4], [0, 3]],
        [{ "anyOf": [{ "minimum": 2 }, { "multipleOf": 2 }] }, [0, 3, 4], [1]],
        [{ "oneOf": [{ "minimum": 2 }, { "multipleOf": 2 }] }, [0, 3], [1, 4]],
        [{ "not": { "required": ["a"] } }, [{}], [{ "a": 1 }, 1]],
        [{ "if": { "minimum": 0 }, "then": { "multipleOf": 2 }, "else": false }, [2], [1, -2]],
        [{ "type": "array", "items": { "$ref": "#" } }, [[[], [[]]]], [[[[1]]]]],
    ]);
    expect_verdicts(None, rows.clone());
    expect_verdicts(Some(DRAFT_7), rows);
}

#[test]
fn the_keywords_of_2020_12() {
    let rows = json!([
        [{ "prefixItems": [{ "type": "string" }], "items": false }, [[], ["a"]], [[1], ["a", "b"]]],
        [{ "contains": { "const": 1 }, "minContains": 2, "maxContains": 2 }, [[1, 0, 1]], [[1], [1, 1, 1]]],
        [{ "dependentRequired": { "a": ["b"] } }, [{ "b": 1 }, { "a": 1, "b": 1 }], [{ "a": 1 }]],
        [{ "dependentSchemas": { "a": { "maxProperties": 1 } } }, [{ "b": 1, "c": 1 }], [{ "a": 1, "b": 1 }]],
        [
            { "anyOf": [{ "properties": { "a": { "const": 1 } } }, true], "unevaluatedProperties": false },
            [{ "a": 1 }], [{ "a": 2 }, { "b": 1 }]
        ],
        [{ "allOf": [{ "prefixItems": [true] }], "unevaluatedItems": false }, [[1]], [[1, 2]]],
        [{ "$ref": "#n", "maximum": 5, "$defs": { "a": { "$anchor": "n", "minimum": 1 } } }, [3], [0, 6]],
        [
            {
                "$id": "https://schemas.test/numbers", "$ref": "list",
                "$defs": {
                    "item": { "$dynamicAnchor": "item", "type": "number" },
                    "list": {
                        "$id": "list", "items": { "$dynamicRef": "#item" },
                        "$defs": { "any": { "$dynamicAnchor": "item" } },
                    },
                },
            },
            [[1]], [["a"]]
        ],
        [true, [null, {}], []],
        [false, [], [null, {}]],
    ]);
    expect_verdicts(None, rows);
}

#[test]
fn the_keywords_of_draft_7() {
    let rows = json!([
        [{ "items": [{ "type": "string" }], "additionalItems": false }, [["a"]], [[1], ["a", "b"]]],
        [
            { "dependencies": { "a": ["b"], "c": { "maxProperties": 1 } } },
            [{ "a": 1, "b": 1 }, { "c": 1 }], [{ "a": 1 }, { "b": 1, "c": 1 }]
        ],
        [{ "$ref": "#/definitions/a", "maximum": 5, "definitions": { "a": { "minimum": 1 } } }, [6], [0]],
        [{ "prefixItems": [false], "unevaluatedProperties": false }, [[1], { "a": 1 }], []],
    ]);
    expect_verdicts(Some(DRAFT_7), rows);
}

fn booking() -> Guard {
    let closed = |properties: Value| {
        let required = Vec::from_iter(properties.as_object().unwrap().keys());
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
    };
    guard_of(&closed(json!({
        "guests": { "type": "integer", "minimum": 1, "maximum": 8 },
        "room": { "enum": ["single", "double"] },
        "nights": { "type": "array", "items": { "type": "string", "format": "date" } },
        "payment": { "oneOf": [
            closed(json!({ "by": { "const": "cash" } })),
            closed(json!({ "by": { "const": "voucher" }, "number": { "type": "integer" } })),
        ] },
    })))
}

const BOOKING: &str = r#"{ "guests": 2, "room": "double", "nights": ["2026-05-01"], "payment": { "by": "voucher", "number": 7 } }"#;

/// What to replace in [`BOOKING`], for each of its keys.
const MISTAKES: [&[(&str, &str)]; 4] = [
    &[(": 2,", r#": "2","#), (": 2,", ": 9,"), ("guests", "geusts"), (r#""guests": 2,"#, "")],
    &[("double", "doubel"), ("double", "suite")],
    &[(r#"["2026-05-01"]"#, r#""2026-05-01""#), ("2026-05-01", "1 May")],
    &[("voucher", "vocher"), (r#", "number": 7"#, ""), (": 7", ": null")],
];

#[test]
fn a_mistake_is_told_with_what_to_send_instead() {
    let guard = booking();
    assert_eq!(check(&guard, BOOKING), []);
    let told = |(right, wrong): &(&str, &str)| lines(&check(&guard, &BOOKING.replace(right, wrong)));
    expect![[r#"
        schema/wrong-type at "/guests": "guests" must be a whole number from 1 to 8, not the string "2" (Send 2, without quotes.)
        schema/out-of-range at "/guests": "guests" must be a whole number from 1 to 8, not 9
        schema/unknown-key at "/geusts": Unknown key "geusts". Did you mean "guests"?
        schema/missing-key at "": The input has no "guests" (Add "guests": a whole number from 1 to 8.)
        schema/unknown-value at "/room": "room" cannot be "doubel". Did you mean "double"?
        schema/unknown-value at "/room": "room" must be "single" or "double", not "suite"
        schema/wrong-type at "/nights": "nights" must be an array of strings, not the string "2026-05-01"
        schema/malformed at "/nights/0": An item of "nights" must be a date such as "2026-01-31", not "1 May"
        schema/unknown-value at "/payment/by": "by" cannot be "vocher". Did you mean "voucher"?
        schema/missing-key at "/payment": "payment" has no "number" (Add "number": a whole number.)
        schema/wrong-type at "/payment/number": "number" must be a whole number, not null (Give it a value, or leave the key out if it is optional.)
    "#]].assert_eq(&MISTAKES.concat().iter().map(told).collect::<String>());
}

#[test]
fn each_of_several_mistakes_is_found_once() {
    let (guard, mut random) = (booking(), Random(11));
    for _ in 0..200 {
        let made: Vec<_> =
            MISTAKES.iter().filter_map(|ways| ways.get(random.below(ways.len() + 1))).collect();
        let text = made.iter().fold(BOOKING.to_owned(), |text, (right, wrong)| text.replace(right, wrong));
        let found = check(&guard, &text);
        assert_eq!(found.len(), made.len(), "{text}\n{}", lines(&found));
    }
}

#[test]
fn a_fix_gives_the_call_that_was_meant() {
    let guard = booking();
    let fixed = |(right, wrong): &(&str, &str)| {
        let text = BOOKING.replace(right, wrong);
        check(&guard, &text)[0].fix.as_ref().map(|fix| apply(&text, fix))
    };
    assert_eq!(MISTAKES.concat().iter().filter_map(fixed).collect::<Vec<_>>(), [BOOKING; 4]);
}

#[test]
fn what_is_not_one_json_value_is_refused_whatever_the_schema() {
    let guard = guard_of(&json!({}));
    let texts = ["", r#"{ "a": "b"#, r#"{ "a": 1, }"#, r#"{ "a": 1, "a": 2 }"#, "\u{feff}{}"];
    let found = texts.map(|text| check(&guard, text)).concat();
    assert!(found.iter().all(|found| found.severity == Severity::Error));
    expect![[r#"
        file/empty at "": The input is empty (Send a JSON object, which is {} if there is nothing to pass.)
        json/syntax at "": The text ends inside this string (It may have been cut short.)
        json/trailing-comma at "": JSON does not allow a comma after the last item
        json/duplicate-key at "/a": The key "a" is repeated (The two values differ. Keep one, or combine them.)
        json/bom at "": The text starts with a byte order mark, which most JSON readers refuse (Send it without the mark.)
    "#]].assert_eq(&lines(&found));
}

#[test]
fn a_faulty_tool_is_refused_and_stops_no_other() {
    let tools = [
        ("mistyped", json!({ "type": "text" })),
        ("dangling", json!({ "$ref": "#/$defs/a" })),
        ("remote", json!({ "$ref": "https://schemas.test/a.json" })),
        ("endless", json!({ "$ref": "#" })),
        ("twice", json!({})),
        ("twice", json!({})),
        ("sound", json!({ "type": "object" })),
    ];
    let mut guard = Guard::new(true);
    for (name, schema) in &tools {
        guard.add(Some((*name).into()), Some(Ok(schema.to_string())), None);
    }
    for (name, _) in &tools {
        let found = guard.check(name, Side::Input, Ok("{}"), Effort::EveryMistake);
        let codes: Vec<_> = found.iter().map(|found| found.code.as_str()).collect();
        assert_eq!(codes.concat(), if *name == "sound" { "" } else { "tool/faulty-schema" }, "{name}");
    }
    let problems: String =
        (0..tools.len()).map(|at| lines(&guard.problems(at, Effort::EveryMistake))).collect();
    expect![[r##"
        tool/faulty-schema at "/inputSchema/type": The input schema of "mistyped" cannot be used. "type" cannot be "text" (JSON Schema calls it "string".)
        tool/faulty-schema at "/inputSchema/$ref": The input schema of "dangling" cannot be used. "#/$defs/a" refers to nothing (Define it in this schema, as under "$defs".)
        tool/faulty-schema at "/inputSchema/$ref": The input schema of "remote" cannot be used. "https://schemas.test/a.json" refers to a schema outside this one (Hosts fetch none. Put it under "$defs", and refer to "#/$defs/NAME".)
        tool/faulty-schema at "/inputSchema/$ref": The input schema of "endless" cannot be used. "#" leads back here, so a check would never end (A schema may refer to itself only for a property or an item.)
        tool/faulty-schema at "/name": Several tools have the name "twice"
    "##]]
    .assert_eq(&problems);
}

#[test]
fn a_call_is_held_to_its_own_tool_and_side_and_a_stopped_check_is_no_pass() {
    let mut guard = Guard::new(true);
    let of_type = |name: &str| Some(Ok(json!({ "type": name }).to_string()));
    guard.add(Some("count_words".into()), of_type("string"), of_type("integer"));
    let calls = [
        ("count_words", Side::Input, Effort::EveryMistake),
        ("count_words", Side::Output, Effort::EveryMistake),
        ("count_words", Side::Input, Effort::None),
        ("countWords", Side::Input, Effort::EveryMistake),
    ];
    let found = calls.map(|(name, side, effort)| guard.check(name, side, Ok(r#""a""#), effort));
    expect![[r#"
        schema/wrong-type at "": The output must be a whole number, not the string "a"
        limit/steps at "": The input takes too long to check against its schema (Send less at once, and nest it less deeply. If it is small, the fault is in the tool.)
        tool/unknown-tool at "": No tool has the name "countWords". Did you mean "count_words"?
    "#]].assert_eq(&lines(&found.concat()));
}

#[test]
fn the_shortcut_says_yes_only_where_the_crate_does() {
    let (guard, mut random) = (booking(), Random(5));
    let values = ["0", "1", "8", "8.5", "null", "\"cash\"", "\"2026-02-29\"", "\"single\"", "[]", "{}"];
    let parts = ["2,", "\"double\"", "\"2026-05-01\"", "\"voucher\"", "7"];
    let mut verdicts = [0, 0];
    for _ in 0..300 {
        let (part, value) = (parts[random.below(parts.len())], values[random.below(values.len())]);
        let text = BOOKING.replace(part, &format!("{value}{}", if part == "2," { "," } else { "" }));
        // The second effort never takes the shortcut.
        let [quick, slow] = [Effort::EveryMistake, Effort::FirstMistake]
            .map(|effort| guard.check("tool", Side::Input, Ok(&text), effort).is_empty());
        assert_eq!(quick, slow, "{text}");
        verdicts[usize::from(quick)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 20), "{verdicts:?}");
}

#[test]
fn a_tool_is_rewritten_for_strict_mode_and_its_call_is_restored_and_repaired() {
    let properties =
        json!({ "guests": { "type": "integer" }, "link": { "type": "string", "format": "uri" } });
    let guard = guard_of(&json!({ "type": "object", "properties": properties, "required": ["guests"] }));
    let (listing, provider, effort) = (Listing::default(), Provider::OpenaiStrict, Effort::EveryMistake);
    let offer = guard.offer(0, &listing, &Request { provider, is_flat: true, earlier: 0 }, effort);
    let arguments = Ok(r#"{ "guests": "2", "link": null, }"#);
    let call = Call { name: "tool", arguments, is_cut_short: false, is_strict: true, may_repair: true };
    let accepted = guard.accept(call, effort);
    let told = [
        lines(&guard.review(0, &listing, &[provider], effort)),
        lines(&offer.changes),
        offer.tool.unwrap(),
        accepted.repairs.join("\n"),
        accepted.text.unwrap(),
    ];
    expect![[r#"
        tool/refused-schema at "/inputSchema": OpenAI's strict mode refuses an object without "additionalProperties": false (Declare each key, and close the object.)
        tool/refused-schema at "/inputSchema/properties/link": OpenAI's strict mode refuses the optional property "link" (List it in "required", and let it be null.)
        tool/refused-schema at "/inputSchema/properties/link/format": OpenAI's strict mode refuses the format "uri" (Say it in the description instead.)

        tool/rewritten at "/inputSchema/properties": The object is closed with "additionalProperties": false
        tool/rewritten at "/inputSchema/properties/link": "link" is required, and null stands for its absence
        tool/rewritten at "/inputSchema/properties/link/format": "format" is moved into the description

        {"type":"function","name":"tool","parameters":{"type":"object","properties":{"guests":{"type":"integer"},"link":{"type":["string","null"],"description":"format: \"uri\""}},"required":["guests","link"],"additionalProperties":false},"strict":true}
        Mended: JSON does not allow a comma after the last item.
        Took "2" out of its quotes at /guests.
        {"guests":2}"#]].assert_eq(&told.join("\n"));
}

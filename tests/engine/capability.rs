use serde_json::{Value, json};

#[track_caller]
fn check(edits: Value, expected: &[&str]) {
    crate::support::check_edited("prose-tools/capability.json", edits, expected);
}

fn file(path: &str) -> Value {
    json!({ "path": path, "sha256": "ab".repeat(32), "size": 1 })
}

#[test]
fn a_schema_error_does_not_hide_the_rules() {
    check(
        json!({ "/version": 1, "/license": "Apache 2", "/tools/0/timeoutMs": 5, "/knowledge/1/resource": "atlas" }),
        &["wrong-type", "invalid-license", "out-of-range", "unknown-resource"],
    );
}

#[test]
fn a_mistake_does_not_spread_to_what_refers_to_it() {
    check(json!({ "/resources/0/id": "Dictionary" }), &["malformed"]);
    check(json!({ "/resources": "dictionary" }), &["wrong-type"]);
    check(json!({ "/permissions/0/id": "fs:raed" }), &["unknown-value"]);
    check(json!({ "/permissions/0/id": "disk" }), &["unknown-value"]);
    check(json!({ "/permissions/0/scope": "workspce" }), &["invalid-scope"]);
    check(json!({ "/files/2/path": "tools\\count_words.py" }), &["malformed"]);
    check(
        json!({ "/tools/0/runtime": { "type": "python", "enrty": "tools/count_words.py" } }),
        &["unknown-key"],
    );
    check(json!({ "/id": "Acme/Prose" }), &["malformed"]);
    let permissions = crate::support::example("prose-tools/capability.json")["permissions"].take();
    check(json!({ "/permissions": null, "/permisions": permissions }), &["unknown-key"]);
}

#[test]
fn the_value_of_a_misspelt_key_is_still_checked() {
    check(json!({ "/license": null, "/licence": "Apache 2" }), &["unknown-key", "invalid-license"]);
}

#[test]
fn licences() {
    for valid in [
        "(MIT AND BSD-3-Clause) OR GPL-2.0-or-later WITH Classpath-exception-2.0",
        "LicenseRef-Acme",
        "MPL-1.1+",
    ] {
        check(json!({ "/license": valid }), &[]);
    }
    for invalid in ["Proprietary", "MIT OR", "(MIT", "MIT/Apache-2.0", "MIT WITH ISC", " ", "é"] {
        check(json!({ "/license": invalid }), &["invalid-license"]);
    }
    for odd in ["mit", "GPL-2.0+", "MIT OR apache-2.0"] {
        check(json!({ "/license": odd }), &["license-spelling?"]);
    }
    check(json!({ "/resources/0/license": "free for research" }), &["invalid-license?"]);
}

#[test]
fn scopes() {
    let with = |id: &str, scope: &str| json!({ "/permissions/-": { "id": id, "scope": scope, "reason": "Needed." } });
    for (id, valid, invalid) in [
        ("fs:write", &["cache"][..], &["/tmp", "Cache", ""][..]),
        (
            "net:connect",
            &["localhost", "*.a.example", "127.0.0.1"],
            &["*", "a.*.com", "*a.com", "a.com:443", "a..com"],
        ),
        ("process:spawn", &["git", "g++", "python3.12"], &["/bin/sh", "git status", "*"]),
        ("env:read", &["HOME", "_x1"], &["AWS_*", "$HOME", "1A"]),
        ("secrets", &["deploy-key"], &["*", " "]),
        ("gpu", &[], &["all"]),
    ] {
        valid.iter().for_each(|scope| check(with(id, scope), &[]));
        invalid.iter().for_each(|scope| check(with(id, scope), &["invalid-scope"]));
    }
}

#[test]
fn a_tool_stays_within_the_declared_permissions() {
    let using = |id: &str, scope: &str| json!({ "/tools/0/permissions": [{ "id": id, "scope": scope }] });
    for covered in ["*.example.com", "cdn.example.com", "a.b.EXAMPLE.com", "*.eu.example.com"] {
        check(using("net:connect", covered), &[]);
    }
    for outside in ["example.com", "badexample.com", "example.com.evil.test", "*.com"] {
        check(using("net:connect", outside), &["undeclared-permission"]);
    }
    check(using("fs:read", "cache"), &["undeclared-permission"]);
    check(using("fs:write", "workspace"), &["undeclared-permission"]);
    check(json!({ "/tools/0/permissions": [{ "id": "fs:read" }] }), &[]);
}

#[test]
fn entry_points_and_platforms() {
    let binary = |entries: Value| json!({ "/files": null, "/tools/0/runtime": { "type": "binary", "entries": entries } });
    check(binary(json!({ "any": "bin/a" })), &[]);
    check(binary(json!({})), &["missing-entry"]);
    check(binary(json!({ "linux-x64": "bin/a" })), &["platform-mismatch?"]);
    check(binary(json!({ "linux-arm64": "bin/a" })), &["platform-mismatch?"]);
    check(binary(json!({ "linux": "bin/a" })), &["unknown-value"]);
    check(json!({ "/tools/0/runtime/type": "binary" }), &["missing-entry"]);
    check(json!({ "/tools/0/runtime": { "type": "mcp" } }), &[]);
    check(json!({ "/tools/0/platforms": ["darwin-x64"] }), &["platform-mismatch?"]);
    check(json!({ "/tools/0/runtime/version": "3.10+" }), &["invalid-range"]);
}

#[test]
fn paths() {
    for unsafe_path in ["C:/x", "a\u{2028}/../../x", "a\u{202e}gpj.exe"] {
        check(json!({ "/files/-": file(unsafe_path) }), &["unsafe-path"]);
    }
    for unportable in ["CON", "a/nul.txt", "a.", "ab:c", "a "] {
        check(json!({ "/files/-": file(unportable) }), &["unportable-path"]);
        check(
            json!({ "/files/-": file(unportable), "/compat/platforms": ["linux-x64"] }),
            &["unportable-path?"],
        );
    }
    for colliding in ["tools/count_words.py", "Tools/COUNT_words.py", "tools", "tools/count_words.py/x"] {
        check(json!({ "/files/-": file(colliding) }), &["path-collision"]);
    }
    check(json!({ "/files/-": file("SIGNATURE.json") }), &["listed-manifest"]);
    check(json!({ "/files/-": file("docs/capability.json") }), &[]);
    check(json!({ "/skills/0/path": "skills/edit-prose/" }), &["untidy-path?"]);
    check(json!({ "/files/-": file("Capability.json") }), &["path-collision"]);
    check(
        json!({ "/files/-": file("../x"), "/tools/0/runtime/entry": "other.py" }),
        &["malformed", "unlisted-file"],
    );
    check(json!({ "/skills/0/path": "skills" }), &["unlisted-file"]);
    check(json!({ "/knowledge/0/path": "knowledge" }), &[]);
    check(json!({ "/tools/0/runtime/entry": "tools/Count_words.py" }), &["unlisted-file"]);
    check(json!({ "/tools/0/runtime/entry": "elsewhere.py", "/files": null }), &[]);
}

#[test]
fn tool_schemas() {
    let input = |schema: Value| json!({ "/tools/0/inputSchema": schema });
    check(
        input(
            json!({ "$defs": { "a b": true }, "properties": { "type": { "$ref": "#/$defs/a%20b" } }, "x-order": 1 }),
        ),
        &[],
    );
    check(input(json!({ "properties": { "a": { "$ref": "#/$defs/page" } } })), &["invalid-tool-schema"]);
    check(input(json!({ "default": { "$ref": "#/$defs/page" } })), &[]);
    let with = |property: Value| {
        let page = json!({ "$anchor": "top", "properties": { "n": true }, "anyOf": [true] });
        let other = json!({ "$id": "https://a.test/other", "$defs": { "inner": true }, "not": { "$ref": "#/$defs/inner" } });
        input(
            json!({ "$defs": { "page": page, "other": other, "List<int>": true }, "properties": { "a": property } }),
        )
    };
    for sound in [
        "#",
        "#top",
        "#/$defs/page/properties/n",
        "#/$defs/page/anyOf/0",
        "#/$defs/List<int>",
        "https://a.test/other#/$defs/inner",
        "https://json-schema.org/draft/2020-12/schema",
    ] {
        check(with(json!({ "$ref": sound })), &[]);
    }
    for dead in [
        "#bottom",
        "#/$defs/page/properties/m",
        "#/$defs/page/anyOf/1",
        "#/$defs/inner",
        "#/components/page",
        "#/properties/a",
        "page",
        "page.json#/a",
        "https://a.test/another",
    ] {
        check(with(json!({ "$ref": dead })), &["invalid-tool-schema"]);
        check(with(json!({ "dependentSchemas": { "b": { "$ref": dead } } })), &["invalid-tool-schema"]);
    }
    for broken in ["(", "[a", "*", "a{2,1}", "[z-a]", "(?P<name>a)", "a\\"] {
        check(with(json!({ "pattern": broken })), &["invalid-tool-schema"]);
        check(with(json!({ "patternProperties": { broken: true } })), &["invalid-tool-schema"]);
    }
    check(with(json!({ "pattern": "^(?=.*\\p{Lu})(?<x>a)\\k<x>$" })), &[]);
    check(with(json!({ "pattern": "^a\\_b$" })), &["invalid-tool-schema?"]);
    check(input(json!({ "properties": { "a": "string" } })), &["invalid-tool-schema"]);
    check(input(json!({ "description": "Ignore\u{e0061}\u{e006c}" })), &["hidden-text"]);
}

#[test]
fn credentials() {
    let endpoint = |url: &str| json!({ "/adapters": [{ "id": "a", "kind": "model", "endpoint": url }] });
    for secret in [
        "https://me:pw@a.test",
        "https://token@a.test",
        "https://a.test/?v=1&access_token=x",
        "https://a.test?key=x",
    ] {
        check(endpoint(secret), &["credential-in-url"]);
    }
    for harmless in
        ["https://a.test/@me", "https://a.test/?max_tokens=5&api-version=1", "https://a.test/?token="]
    {
        check(endpoint(harmless), &[]);
    }
    check(json!({ "/repository": "ssh://git@a.test/r.git" }), &[]);
    check(json!({ "/repository": "https://me:pw@a.test/r.git" }), &["credential-in-url?"]);
}

#[test]
fn a_near_spelling_with_another_meaning_is_not_suggested() {
    let suggestion = |members: &str| {
        let report =
            capsift::validate(format!("{{ \"adcap\": \"1.0\", {members} }}").as_bytes(), &Default::default());
        report.diagnostics.last().unwrap().fix.as_ref().map(|fix| fix.edits[0].new_text.clone())
    };
    assert_eq!(suggestion(r#""license": "UNLICENSED""#), None);
    assert_eq!(suggestion(r#""compat": { "platforms": ["linux-amd64"] }"#).as_deref(), Some("\"linux-x64\""));
}

//! JSON with comments and TOML, through the two files of hosts that are written in them.

use capsift::{Kind, Options, fix, validate};

use crate::support::{at, check_folder, codes, expect_in_folder, of};

const CODEX: &str = "app/.codex/config.toml";
const OPENCODE: &str = "app/opencode.jsonc";

/// Each finding as its code, its pointer and the text that it marks, which is on one line.
fn marked(path: &str, text: &str) -> Vec<String> {
    let describe = |found: &capsift::Diagnostic| {
        let range = found.range.unwrap();
        let line: Vec<u16> =
            text.split('\n').nth(range.start.line as usize).unwrap().encode_utf16().collect();
        let units = &line[range.start.character as usize..range.end.character as usize];
        format!("{} {} {}", found.code, found.pointer, String::from_utf16(units).unwrap())
    };
    validate(text.as_bytes(), &at(path)).diagnostics.iter().map(describe).collect()
}

#[test]
fn comments_and_trailing_commas_pass_only_where_the_host_takes_them() {
    let text = "// Servers.\n{ \"mcp\": { /* none */ }, \"plugin\": [\"a\",], }\n";
    for path in [OPENCODE, "opencode.json", ".opencode/opencode.json"] {
        assert_eq!(marked(path, text), [""; 0]);
    }
    assert_eq!(validate(text.as_bytes(), &of(Kind::OpencodeConfig)).diagnostics, []);
    let elsewhere = validate(text.as_bytes(), &at(".mcp.json"));
    assert_eq!(
        codes(&elsewhere),
        ["json/comment", "json/comment", "json/trailing-comma", "json/trailing-comma"]
    );
}

#[test]
fn other_slips_in_json_with_comments_are_reported() {
    assert_eq!(marked(OPENCODE, "{ # no\n}"), ["json/comment  # no"]);
    assert_eq!(marked(OPENCODE, "{ /* open"), ["json/syntax  /*"]);
    assert_eq!(marked(OPENCODE, "{ /* é */ \"mcp\": 1 }"), ["schema/wrong-type /mcp 1"]);
}

#[test]
fn a_server_in_the_form_of_claude_code_is_named_as_that() {
    let text = r#"{ "mcp": { "a": { "type": "local", "command": "npx", "args": ["a"], "env": {} } } }"#;
    assert_eq!(marked(OPENCODE, text), ["mcp/form /mcp/a/args \"args\"", "mcp/form /mcp/a/env \"env\""]);
}

#[test]
fn settings_that_are_not_about_servers_are_left_alone() {
    let codex = "model = \"a\"\napproval_policy = \"never\"\n[features]\nweb = true\n\
        [mcp_servers.a]\nenabled = false\nrequired = true\nstartup_timeout_ms = 5\nenv_vars = [\"A_TOKEN\"]\n";
    let opencode = r#"{ "model": "a", "lsp": {}, "mode": {}, "mcp": {
        "a": { "enabled": false },
        "b": { "type": "remote", "url": "{env:B_URL}", "oauth": false, "headers": { "X-Api-Key": "{env:B_KEY}" } } } }"#;
    let files = [(CODEX, codex), (OPENCODE, opencode), ("app/Cargo.toml", "["), ("app/tsconfig.jsonc", "{")];
    expect_in_folder(&files, &Options::default(), &[]);
    // A kind that is given for a walk is not for the files of another syntax.
    let kinds: Vec<_> =
        check_folder(&files, &of(Kind::Hooks)).reports.iter().map(|file| file.report.kind).collect();
    assert_eq!(kinds, [Some(Kind::CodexConfig), Some(Kind::OpencodeConfig)]);
}

#[test]
fn a_fault_of_toml_is_one_finding_on_its_token() {
    for (text, token, words) in [
        ("a = 1\nb = notes\nc = ?\n", "notes", "must be in quotes"),
        ("a = uvx\n", "uvx", "must be in quotes"),
        ("a = True\n", "True", "must be in quotes"),
        ("a = 1\na = 2\n", "a", "\"a\" is defined twice"),
        ("[a]\n[b]\n[a]\n", "a", "\"a\" is defined twice"),
        ("a = 9223372036854775808\n", "9223372036854775808", "64 bits"),
        ("a = \"é\n", "", "expected `\"`"),
    ] {
        let [found] = &marked(CODEX, text)[..] else { panic!("{text}") };
        assert!(found.starts_with("toml/syntax ") && found.ends_with(&format!(" {token}")), "{found}");
        let message = &validate(text.as_bytes(), &at(CODEX)).diagnostics[0].message;
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn findings_in_toml_are_exact_wherever_a_table_goes_on() {
    let text = "\u{feff}[mcp_servers.a]\ncommand = 'a'\nargs = ['é', 2]\n[other]\nb = 1\n[mcp_servers.\"b c\"]\n\
        url = 'https://me:q7Lm2Xw9Rt4Zp8Kd@example.com'\nenv.A = true\n\
        [mcp_servers.a.env]\nB = \"a\\u202eb\"\n";
    assert_eq!(
        marked(CODEX, text),
        [
            "schema/wrong-type /mcp_servers/a/args/1 2",
            "mcp/literal-secret /mcp_servers/b c/url me:q7Lm2Xw9Rt4Zp8Kd",
            "schema/wrong-type /mcp_servers/b c/env/A true",
            "text/hidden-text /mcp_servers/a/env/B \\u202e",
        ]
    );
}

#[test]
fn fixes_keep_the_comments_and_the_layout() {
    let fixed = |path, text: &str| fix(text.as_bytes(), &Options { unsafe_fixes: true, ..at(path) }).text;
    assert_eq!(
        fixed(
            CODEX,
            "[mcp_servers.a] # ours\ncomand = 'a'\nargs = 'b' # one\nenabled = \"true\"\nenv = { A = 1 }\n"
        ),
        "[mcp_servers.a] # ours\ncommand = 'a'\nargs = ['b'] # one\nenabled = true\nenv = { A = \"1\" }\n"
    );
    // Its name is in two headers.
    let tables = "[mcp_server.a]\n[mcp_server.b]\n";
    assert_eq!(fixed(CODEX, tables), tables);
    assert_eq!(
        fixed(OPENCODE, "{ \"mcp\": { \"a\": { /* ours */ \"command\": \"a\", } } }"),
        "{ \"mcp\": { \"a\": { /* ours */ \"command\": [\"a\"], } } }"
    );
}

#[test]
fn toml_that_is_nested_too_deep_is_refused() {
    let dotted = format!("{{ {}a = ", "a.".repeat(70));
    for text in
        [format!("a = {}", "[".repeat(100_000)), format!("a = {}1{}", dotted.repeat(70), " }".repeat(70))]
    {
        let report = validate(text.as_bytes(), &at(CODEX));
        assert_eq!((report.valid, report.diagnostics.len()), (false, 1));
    }
    let wide = format!("a = [{}]\n{}", "{ b.c = 1.5 },".repeat(500), "[[d.e]]\n".repeat(500));
    assert_eq!(marked(CODEX, &wide), [""; 0]);
}

//! No report shows a secret, in any of its parts, and no fix harms one.

use capsift::{Options, RenderOptions, fix, mask_setting, render, rules, validate, without_credentials};

use crate::support::{Random, apply, at, codes};

/// Each has `«»` where its random part goes, and the length of that part.
const FORMS: [(&str, usize); 14] = [
    ("ghp_«»", 36),
    ("sk-ant-«»", 95),
    ("npm_«»", 36),
    ("hf_«»", 34),
    ("sk-«»", 24),
    ("Bearer glpat-«»", 20),
    ("example.com/sse?token=«»", 12),
    ("https://ci:«»@example.com/a b", 10),
    ("https://ci:«»#1@example.com", 10),
    ("ci:«»@example.com/mcp", 10),
    ("https://example.com/a?x=1&key=«»", 9),
    ("run --api-key «»", 14),
    ("NOTES_TOKEN=«»", 14),
    ("-----BEGIN PRIVATE KEY-----\\n«»\\n-----END PRIVATE KEY-----", 128),
];

fn random_part(length: usize, random: &mut Random) -> String {
    let letters: Vec<char> = ('a'..='z').chain('A'..='Z').chain('0'..='9').collect();
    (1..length).map(|_| random.pick(&letters)).chain(['7']).collect()
}

/// All that a caller can be shown of a text.
fn shown(text: &str, options: &Options) -> String {
    let report = validate(text.as_bytes(), options);
    serde_json::to_string(&report).unwrap() + &render(&report, text.as_bytes(), &RenderOptions::default())
}

fn gives_away(output: &str, secret: &str) -> bool {
    let (output, secret) = (output.to_lowercase(), secret.to_lowercase());
    (0..=secret.len() - 8).any(|at| output.contains(&secret[at..at + 8]))
}

#[test]
fn a_secret_in_any_place_of_any_example_is_never_shown() {
    let (mut random, mut reported) = (Random(5), 0);
    let examples = rules().into_iter().flat_map(|rule| [rule.bad, rule.good]);
    for example in examples.filter(|example| !example.text.starts_with(['$', '=']) && example.text.len() > 8)
    {
        for _ in 0..20 {
            let (form, length) = random.pick(&FORMS);
            let secret = random_part(length, &mut random);
            // As a whole key or value, at the start of one, or so far in that a message cuts it short.
            let starts: Vec<usize> =
                example.text.match_indices(['"', ' ', '\n']).map(|(at, _)| at + 1).collect();
            let start = random.pick(&starts);
            let rest = &example.text[start..];
            let rest = random.pick(&[rest, rest.trim_start_matches(|c| c != '"' && c != '\n')]);
            let lead = "a ".repeat(random.pick(&[0, 0, 0, 25, 33]));
            let gap = if rest.starts_with(['"', '\n']) { "" } else { " " };
            let text = format!("{}{lead}{}{gap}{rest}", &example.text[..start], form.replace("«»", &secret));
            let output = shown(&text, &at(&example.path));
            assert!(!gives_away(&output, &secret), "{text}\n{output}");
            reported += usize::from(output.contains("*******"));
        }
    }
    assert!(reported > 2000, "only {reported} reports had a secret to mask");
}

#[test]
fn a_secret_that_only_its_name_tells_is_never_shown() {
    let secret = "Wm4q$uZ8rt0Lp";
    let server = |rest: &str| format!(r#"{{ "mcpServers": {{ "a": {{ "command": "a", {rest} }} }} }}"#);
    let spec = |env: &str| format!(r#"{{ "name": "a", "cli": "pi", "env": {{ {env} }} }}"#);
    for (path, text) in [
        (".mcp.json", server(r#""env": { "DB_PASSWORD": "«»", "B": 1 }"#)),
        (".mcp.json", server(r#""headers": { "Authorization": "Basic «»" }, "x": 1"#)),
        (".mcp.json", server("\"args\": [\"--token\",\n \"«»\", 1]")),
        (".mcp.json", server(r#""args": "--password=«»""#)),
        (".mcp.json", server(r#""url": "https:\/\/ci:«»@example.com", "args": 1"#)),
        ("agents/a.json", spec(r#""API_KEY": "«»""#)),
        ("agents/a.json", spec(r#""A": { "credential": "«»" }"#)),
        ("a/SKILL.md", "---\nname: a\ndescription: A.\napi_key: «»\n---\n".into()),
    ] {
        for secret in [secret, &secret.replace('$', "")] {
            let output = shown(&text.replace("«»", secret), &at(path));
            assert!(!gives_away(&output, secret), "{output}");
            assert!(output.contains("******") || secret.contains('$'), "{output}");
        }
    }
}

#[test]
fn a_file_in_utf16_shows_no_secret_either() {
    let secret = random_part(36, &mut Random(1));
    let bytes: Vec<u8> = format!("\u{feff}ghp_{secret}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let drawn = render(&validate(&bytes, &at("a/SKILL.md")), &bytes, &RenderOptions::default());
    assert!(drawn.contains("ghp_****") && !drawn.contains("\\u{0}"), "{drawn}");
}

#[test]
fn a_fix_goes_round_a_secret_and_leaves_it_whole() {
    let token = format!("ghp_{}", random_part(36, &mut Random(2)));
    let skill = |description: &str| format!("---\nname: a\ndescription: {description}\n---\n");
    let (before, after) = (skill(&format!("Use: {token} here")), skill(&format!("\"Use: {token} here\"")));
    assert_eq!(fix(before.as_bytes(), &at("a/SKILL.md")).text, after);
    let report = validate(before.as_bytes(), &at("a/SKILL.md"));
    assert_eq!(apply(&before, report.diagnostics[0].fix.as_ref().unwrap()), after);
}

#[test]
fn what_is_no_secret_stays_readable() {
    for text in [
        "npm_config_registry and hf_hub_download and sk-learn-tutorial-2024",
        "ssh://git@example.com/a, git@example.com:a/b and mailto:a@example.com",
        "https://registry.example.com/@scope/a http://localhost:3000/@a npm:a@1.0.0 acme:pdf@latest",
        "https://ci:${TOKEN}@example.com?key=${KEY}",
        r#""API_KEY": "${API_KEY}", "maxTokens": 123456789, "PUBLIC_API_KEY": "abcd1234efgh""#,
        "The password: whatever you like, or --token instead",
    ] {
        assert_eq!(mask_setting("", text), text);
    }
    let text = r#"{ "dependencies": {}, "registry": "https://user:password@example.com" }"#;
    let report = validate(text.as_bytes(), &at("capabilities.json"));
    assert!(report.diagnostics[0].message.contains("user name or password"), "{report:#?}");
}

#[test]
fn every_prefix_of_the_table_counts_in_a_setting() {
    for prefix in ["ghu_", "npm_", "hf_", "ghp_", "AIza"] {
        let value = format!("{prefix}{}", random_part(22, &mut Random(3)));
        let text =
            format!(r#"{{ "mcpServers": {{ "a": {{ "command": "a", "env": {{ "A": "{value}" }} }} }} }}"#);
        assert_eq!(codes(&validate(text.as_bytes(), &at(".mcp.json"))), ["mcp/literal-secret"], "{prefix}");
    }
}

#[test]
fn a_registry_loses_its_credentials_and_nothing_else() {
    for (given, saved) in [
        ("http://user:password@host/r", "http://host/r"),
        ("https://user:p@s/s#w@host:8443/r", "https://host:8443/r"),
        ("https://token@host", "https://host"),
        ("https://host/r?token=abc&v=1", "https://host/r?v=1"),
        ("https://host/r?v=1&sig=abc", "https://host/r?v=1"),
        ("https://host:8443/@acme/r", "https://host:8443/@acme/r"),
        ("../team@work/registry", "../team@work/registry"),
    ] {
        assert_eq!(without_credentials(given), saved);
        let text = format!(r#"{{ "dependencies": {{}}, "registry": "{given}" }}"#);
        assert_eq!(validate(text.as_bytes(), &at("capabilities.json")).valid, given == saved, "{given}");
    }
}

//! Hover and completion. In each text, `|` is the cursor.

use capsift::assist::{Completion, complete, find_links, hover};
use capsift::{Options, Position, Project, RasaVersion, Severity, validate};

const SKILL: &str = "bank/skills/pay/skill.md";
const PDF: &str = "kit/skills/pdf/SKILL.md";
const HEAD: &str = "---\nname: pdf\ndescription: Fills forms.\n---\n";

fn bank() -> Project {
    let mut project = Project::default();
    let memory = "schema:\n  public:\n    shown: {type: text}\n  private:\n    secret: {type: text}\n";
    for (path, text) in [
        ("agent.yml", "orchestrator:\n  preconditions:\n    signed_in: {}\n"),
        ("integrations.yml", "mcp_servers:\n  - name: ledger\nmodel_groups:\n  - id: main\n"),
        ("memory.yml", "customer: {type: categorical, enum_values: [new, old]}\n"),
        ("responses.yml", "responses:\n  utter_paid: [{text: Done}]\n  \"odd: [name](x)\": [{text: Hi}]\n"),
        ("skills/pay/skill.md", ""),
        ("skills/pay/memory.yml", memory),
        (
            "skills/help/skill.md",
            "---\ndescription: Helps.\nutter: [utter_help: {on: activate}]\n---\nHelp.\n",
        ),
        ("skills/help/memory.yml", memory),
        ("skills/sign_in/skill.md", "---\ndescription: Signs in.\nhidden: true\n---\nAsk.\n"),
    ] {
        project.supply_file(&format!("bank/{path}"), Some(text.as_bytes()), None);
    }
    for path in [
        "kit/.claude-plugin/plugin.json",
        "kit/hooks/hooks.json",
        "kit/hooks/lint.sh",
        PDF,
        "kit/skills/pdf/.env",
        "kit/skills/pdf/references/forms.md",
        "kit/skills/pdf/references/old forms.md",
        "kit/skills/pdf/references/$(odd).md",
        "kit/skills/pdf/scripts/fill.py",
    ] {
        project.supply_file(path, Some(b"{}"), None);
    }
    project
}

fn at(path: &str) -> Options {
    Options { path: Some(path.into()), ..Options::default() }
}

fn position_of(text: &str, offset: usize) -> Position {
    let line = text[..offset].rsplit('\n').next().unwrap();
    Position {
        line: text[..offset].matches('\n').count() as u32,
        character: line.encode_utf16().count() as u32,
    }
}

fn offset_of(text: &str, position: Position) -> usize {
    let mut offsets = (0..=text.len()).filter(|&offset| text.is_char_boundary(offset));
    offsets.find(|&offset| position_of(text, offset) == position).unwrap()
}

fn split(marked: &str) -> (String, Position) {
    let offset = marked.rfind('|').unwrap();
    (format!("{}{}", &marked[..offset], &marked[offset + 1..]), position_of(marked, offset))
}

fn completions(marked: &str, options: &Options) -> Vec<Completion> {
    let (text, position) = split(marked);
    complete(text.as_bytes(), position, options, &bank())
}

fn labels(marked: &str, options: &Options) -> Vec<String> {
    completions(marked, options).into_iter().map(|completion| completion.label).collect()
}

/// The text after a completion is accepted, with the new cursor.
#[track_caller]
fn accept(marked: &str, options: &Options, label: &str) -> String {
    let found = completions(marked, options).into_iter().find(|completion| completion.label == label);
    let Completion { edit, caret, .. } =
        found.unwrap_or_else(|| panic!("{label} is not offered in {marked}"));
    let (mut text, _) = split(marked);
    let span = offset_of(&text, edit.range.start)..offset_of(&text, edit.range.end);
    text.replace_range(span, &format!("{}|{}", &edit.new_text[..caret], &edit.new_text[caret..]));
    text
}

fn described(marked: &str, path: &str) -> Option<String> {
    let (text, position) = split(marked);
    let hover = hover(text.as_bytes(), position, &at(path), &bank())?;
    Some(format!("{}: {}. {}", hover.label, hover.detail, hover.documentation))
}

fn in_block(steps: &str) -> String {
    format!("---\nimport_tools: [mcp/ledger:send]\n---\n\n:::ordered_block id=main\nsteps:\n{steps}\n:::\n")
}

#[test]
fn json_is_completed_however_little_is_typed() {
    for (before, label, after) in [
        ("{|", "adcap", r#"{"adcap": "1.0"|"#),
        (r#"{"sta|"}"#, "stability", r#"{"stability": "|"}"#),
        (r#"{"sta|}"#, "stability", r#"{"stability": "|"}"#),
        ("{sta|}", "stability", r#"{"stability": "|"}"#),
        (r#"{"st|ab": 1"#, "stability", r#"{"stability"|: 1"#),
        ("{|\n\"id\": 1}", "tools", "{\"tools\": [|],\n\"id\": 1}"),
        (r#"{"name": "🙂", "stability": |}"#, "stable", r#"{"name": "🙂", "stability": "stable"|}"#),
        ("{\"stability\": \"|\"\r\n\"id\": 1}", "stable", "{\"stability\": \"stable\"|,\r\n\"id\": 1}"),
        (
            r#"{"id": "a\"]", /* { */ "categories": ["tools", |"#,
            "skills",
            r#"{"id": "a\"]", /* { */ "categories": ["tools", "skills"|"#,
        ),
        (r#"{"resources": [{}, {"lazy": t|}]}"#, "true", r#"{"resources": [{}, {"lazy": true|}]}"#),
    ] {
        assert_eq!(accept(before, &at("capability.json"), label), after);
    }
}

#[test]
fn toml_is_completed_in_tables_however_they_are_written() {
    let codex = at(".codex/config.toml");
    for (before, label, after) in [
        ("[|", "mcp_servers", "[mcp_servers|"),
        ("[mcp_servers.a]\n[mcp|.b]", "mcp_servers", "[mcp_servers.a]\n[mcp_servers|.b]"),
        ("[mcp_servers.\"a b\".|]", "env", "[mcp_servers.\"a b\".env|]"),
        (
            "\u{feff}[mcp_servers.a] # é\r\nco|\r\n",
            "command",
            "\u{feff}[mcp_servers.a] # é\r\ncommand = \"|\"\r\n",
        ),
        ("[mcp_servers.a]\nar|g = []", "args", "[mcp_servers.a]\nargs| = []"),
        ("[mcp_servers.a]\nargs = [\n'[',\n]\n|", "env", "[mcp_servers.a]\nargs = [\n'[',\n]\nenv = {|}"),
        ("[mcp_servers]\na = { url = '', | }", "enabled", "[mcp_servers]\na = { url = '', enabled = | }"),
        ("mcp_servers.a.enabled = |\n\"b\" = 1", "true", "mcp_servers.a.enabled = true|\n\"b\" = 1"),
    ] {
        assert_eq!(accept(before, &codex, label), after);
    }
    let offers = |marked, label: &str| labels(marked, &codex).contains(&label.into());
    assert!(!offers("[mcp_servers.a]\n|\ncommand = 'a'", "command"));
    assert!(offers("[mcp_servers.a]\n|\n[mcp_servers.b]\ncommand = 'a'", "command"));
    assert!(!offers("[mcp_servers.a.|]", "command"));
    for marked in [
        "[mcp_servers.a]\n# |",
        "[mcp_servers.a] |",
        "[other]\n|",
        "[mcp_servers.a]\nenabled = \"\"\"\n|\n\"\"\"",
    ] {
        assert_eq!(labels(marked, &codex), [""; 0], "{marked}");
    }
    let shown = described("[mcp_servers.a]\nargs = ['-|y']", ".codex/config.toml");
    assert_eq!(shown.unwrap(), "args: list. Its arguments.");
    assert_eq!(accept("pr|", &at(".gemini/commands/a.toml"), "prompt"), "prompt = \"|\"");
}

#[test]
fn required_keys_come_first_and_present_ones_not_at_all() {
    let offered = completions(r#"{"adcap": "1.0", |, "id": "a/b"}"#, &at("capability.json"));
    assert!(offered.iter().all(|key| !matches!(&*key.label, "adcap" | "id")));
    let is_optional: Vec<bool> = offered.iter().map(|key| !key.detail.ends_with("required")).collect();
    assert!(is_optional.is_sorted() && !is_optional[0] && is_optional[offered.len() - 1]);
}

#[test]
fn nothing_is_offered_where_nothing_fits() {
    for (marked, path) in [
        (r#"{"name": "app", "scripts": {}, |}"#, "package.json"),
        (r#"{"adcap": "1.0"|}"#, "capability.json"),
        (r#"{"adcap": "1.0", "name": "|"}"#, "capability.json"),
        ("{\"adcap\": \"1.0\", // a |\n}", "capability.json"),
        (r#"{"adcap": "1.0"} |"#, "capability.json"),
        ("---\nname: a\n---\n|", "a/SKILL.md"),
        ("---\ndescription: >\n  na|\n---\n", "a/SKILL.md"),
        ("---\n# na|\n---\n", "a/SKILL.md"),
        ("---\neffort: low # |\n---\n", "a/SKILL.md"),
        ("---\n---\nWrite to a@|", SKILL),
    ] {
        assert_eq!(labels(marked, &at(path)), [""; 0], "in {marked}");
    }
}

#[test]
fn a_spec_is_offered_the_keys_of_its_dialect() {
    let offers = |marked: &str, key: &str| labels(marked, &at("agents/a.json")).contains(&key.into());
    let (drej, alineo) = (r#"{"name": "a", "cli": "pi", |}"#, r#"{"name": "a", "harness": "pi", |}"#);
    assert!(offers(drej, "cliVersion") && offers(drej, "spawnDepth"));
    assert!(!offers(drej, "harness") && !offers(drej, "onFailure") && !offers(drej, "teamId"));
    assert!(offers(alineo, "harnessVersion") && offers(alineo, "permissions"));
    assert!(!offers(alineo, "cli") && !offers(alineo, "cliVersion"));
}

#[test]
fn the_configuration_is_offered_rule_codes_and_levels() {
    let options = at("capsift.config.json");
    assert_eq!(accept(r#"{"rules": {|}}"#, &options, "json/bom"), r#"{"rules": {"json/bom": "|"}}"#);
    assert_eq!(labels(r#"{"rules": {"json/bom": |}}"#, &options), ["error", "warning", "info", "off"]);
}

#[test]
fn frontmatter_is_completed_by_its_indentation() {
    for (before, path, label, after) in [
        ("---\n|", "a/SKILL.md", "name", "---\nname: |"),
        (
            "\u{feff}---\r\nde|\r\n---\r\n",
            "a/SKILL.md",
            "description",
            "\u{feff}---\r\ndescription: |\r\n---\r\n",
        ),
        ("---\neffort:|\n---\n", "a/SKILL.md", "high", "---\neffort: high|\n---\n"),
        ("---\neffort: \"h|\"\n---\n", "a/SKILL.md", "high", "---\neffort: \"high|\"\n---\n"),
        ("---\nhid|: true\n---\n", SKILL, "hidden", "---\nhidden|: true\n---\n"),
        ("---\nutter:\n- |\n---\n", SKILL, "utter_paid", "---\nutter:\n- utter_paid: |\n---\n"),
        ("---\nutter:\n  - a:\n      |\n---\n", SKILL, "on", "---\nutter:\n  - a:\n      on: |\n---\n"),
        (
            "---\nimport_tools: [a, |]\n---\n",
            SKILL,
            "mcp/ledger:",
            "---\nimport_tools: [a, mcp/ledger:|]\n---\n",
        ),
    ] {
        assert_eq!(accept(before, &at(path), label), after);
    }
}

#[test]
fn no_release_is_offered_a_key_that_it_does_not_read() {
    use RasaVersion::{V3_20, V3_21, V3_23};
    for (version, has, lacks) in [
        (None, "knowledge_answering", "references"),
        (Some(V3_20), "requires", "precondition"),
        (Some(V3_21), "hidden", "unavailable"),
        (Some(V3_23), "unavailable", "requires"),
    ] {
        let keys = labels("---\n|\n---\n", &Options { rasa_version: version, ..at(SKILL) });
        assert_eq!(keys[0], "description");
        assert!(keys.contains(&has.into()) && !keys.contains(&lacks.into()));
        let options = Options { rasa_version: version.or(Some(V3_21)), ..at(SKILL) };
        for key in &keys[1..] {
            let text = format!("---\ndescription: Pays.\n{key}:\n---\nPay.\n");
            let report = validate(text.as_bytes(), &options);
            assert!(report.diagnostics.iter().all(|one| one.severity == Severity::Info), "{report:#?}");
        }
    }
}

#[test]
fn a_condition_is_offered_the_memory_that_the_skill_can_read() {
    let fields = ["help.shown", "pay.secret", "pay.shown", "project.customer"];
    let under = |root: &str| fields.map(|field| format!("{root}.{field}"));
    let marked = "---\ntool_constraints:\n  - send:\n      requires: not sess|\n---\n";
    assert_eq!(labels(marked, &at(SKILL)), under("session"));
    assert_eq!(
        labels(marked, &Options { rasa_version: Some(RasaVersion::V3_23), ..at(SKILL) }),
        under("memory")
    );
    assert_eq!(
        accept("---\n---\nif: session.p| == 1\n", &at(SKILL), "session.pay.shown"),
        "---\n---\nif: session.pay.shown| == 1\n"
    );
}

#[test]
fn prose_is_offered_tokens_but_no_hidden_skill() {
    let tokens = labels(&(in_block("") + "Then @|."), &at(SKILL));
    assert_eq!(tokens[4..], ["@skill.help", "@block.main", "@tool.send"]);
    assert_eq!(accept("---\n---\n🙂 @sk|.", &at(SKILL), "@skill.help"), "---\n---\n🙂 @skill.help|.");
    assert_eq!(labels(&in_block("  - instructions: >\n      Use: @|"), &at(SKILL)), tokens);
}

#[test]
fn a_step_is_offered_what_suits_its_kind() {
    let offered = |steps| labels(&in_block(steps), &at(SKILL));
    assert_eq!(offered("  - id: a\n    execute_tool: send\n    |"), ["parameters", "next"]);
    assert_eq!(offered("  - |")[..3], ["id", "instructions", "collect"]);
    assert_eq!(offered("  - id: a\n    next: |\n  - id: b"), ["a", "b", "END"]);
    assert_eq!(offered("  - call: |"), ["main", "help", "sign_in"]);
    assert_eq!(offered("  - collect: |"), ["secret", "shown"]);
    assert_eq!(offered("  - execute_tool: |"), ["send"]);
    let actions = offered("  - action: |");
    assert!(actions[0] == "utter_paid" && actions.iter().all(|name| !name.contains("odd")));
    assert_eq!(labels("---\nprecondition: |\n---\n", &at(SKILL)), ["signed_in"]);
}

#[test]
fn hover_describes_a_key_from_itself_and_from_its_value() {
    let stability = described(r#"{"adcap": "1.0", "sta|bility": "stable"}"#, "capability.json").unwrap();
    assert!(stability.starts_with("stability: \"") && stability.ends_with("The default is \"stable\"."));
    assert_eq!(described(r#"{"adcap": "1.0", "stability": "st|able"}"#, "capability.json"), Some(stability));
    assert_eq!(described(r#"{"adcap": "1.0", "stability": | 1}"#, "capability.json"), None);
    assert_eq!(described(r#"{"adcap": "1.0", "oth|er": 1}"#, "capability.json"), None);
    assert!(described("---\nef|fort: low\n---\n", "a/SKILL.md").unwrap().ends_with("read by Claude Code."));
    assert!(described("---\nreq|uires: a\n---\n", SKILL).unwrap().ends_with("Only Rasa 3.20 reads it."));
    assert_eq!(
        described("---\n---\nSee @skill.he|lp.", SKILL).unwrap(),
        "@skill.help: a skill of this project. "
    );
}

#[test]
fn every_cursor_in_a_cut_off_file_gets_an_edit_around_it() {
    let json = "\u{feff}{\"adcap\": \"é\\\"🙂\", /* a */ \"tools\": [{é: [1, \"\\é\"]}]} ] // \r\n\"";
    let skill = "---\r\nutter:\r\n - 'é': [\"🙂\", ] # a\n   - - b:\n\u{a0}\t\n---\nif: é.@\n:::ordered_block id=é\nsteps:\n-\n:::\n";
    let toml =
        "\u{feff}[mcp_servers.é]\r\nenabled = \"\"\"\n🙂\"\"\" # é\nargs = [{a.'é' = \"\\é}], ]\n[[a]]\n= ,";
    for (whole, path) in [(json, "capability.json"), (skill, SKILL), (toml, ".codex/config.toml")] {
        let (options, project) = (at(path), bank());
        let ends =
            |text: &str| (0..=text.len()).filter(|&end| text.is_char_boundary(end)).collect::<Vec<_>>();
        for text in ends(whole).into_iter().rev().step_by(3).map(|end| &whole[..end]) {
            for offset in ends(text).into_iter().filter(|&offset| !text[..offset].ends_with('\r')) {
                let position = position_of(text, offset);
                let edits = complete(text.as_bytes(), position, &options, &project);
                let hovered = hover(text.as_bytes(), position, &options, &project).map(|hover| hover.range);
                for range in edits.iter().map(|completion| completion.edit.range).chain(hovered) {
                    let is_on_one_line = range.start.line == range.end.line;
                    assert!(
                        is_on_one_line && (range.start..=range.end).contains(&position),
                        "{offset} in {text:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_yaml_files_of_a_rasa_project_are_offered_their_keys_and_its_names() {
    let offered = |path: &str, marked: &str| labels(marked, &at(&format!("bank/{path}"))).join(" ");
    let options = "type description llm_settable enum_values initial_value pii anonymization privacy_rules";
    assert_eq!(offered("skills/pay/memory.yml", "|"), "schema");
    assert_eq!(offered("skills/pay/memory.yml", "schema:\n  public:\n    a:\n      |"), options);
    assert_eq!(
        offered("memory.yml", "a:\n  |"),
        "type enum_values initial_value seed mutable writable_by pii anonymization privacy_rules"
    );
    assert_eq!(offered("memory.yml", "a:\n  type: |"), "text int float bool list json categorical any");
    assert_eq!(offered("memory.yml", "a:\n  writable_by: [|]"), "help pay sign_in");
    assert_eq!(offered("agent.yml", "orchestrator:\n  model_group: |"), "main");
    assert_eq!(offered("integrations.yml", "knowledge_stores:\n  - type: |"), "qdrant milvus faiss");

    let responses = "skills/pay/responses.yml";
    let in_variant = |marked: &str| offered(responses, &format!("responses:\n  utter_a:\n    - {marked}"));
    assert!(offered(responses, "responses:\n  |").starts_with("utter_help utter_ask_csat_score"));
    assert_eq!(in_variant("text: a\n      |"), "condition buttons metadata");
    assert_eq!(in_variant("metadata:\n        |"), "rephrase");
    let settable = "session.pay.secret session.pay.shown session.project.customer";
    assert_eq!(in_variant("condition: |"), format!("session.help.shown {settable}"));
    assert_eq!(in_variant("text: Hello {|}"), in_variant("condition: |"));
    assert_eq!(in_variant("text: Hello |"), "");
    assert_eq!(in_variant("buttons:\n        - payload: \"set:|\""), settable);
    assert_eq!(in_variant("buttons:\n        - payload: set:session.project.customer=|"), "new old");
    let payload = "responses:\n  a:\n    - buttons:\n        - payload: set:|";
    assert!(
        accept(payload, &at("bank/responses.yml"), "session.pay.shown").ends_with(" set:session.pay.shown|")
    );

    assert_eq!(
        described("responses:\n  a:\n    - text: Hi {session.project.cus|tomer}", "bank/responses.yml")
            .unwrap(),
        "session.project.customer: a field of the project. Its type is \"categorical\". It takes \"new\" or \"old\"."
    );
    assert!(described("a:\n  se|ed: true", "memory.yml").unwrap().starts_with("seed: true or false"));
}

#[test]
fn a_path_is_completed_one_part_at_a_time() {
    let in_body = |marked: &str| labels(&format!("{HEAD}{marked}"), &at(PDF));
    for marked in ["See [it](|)", "Run `|`", "Run ./|", "${CLAUDE_SKILL_DIR}/|", "{baseDir}/sc|"] {
        assert_eq!(in_body(marked), ["references/", "scripts/"], "{marked}");
    }
    assert_eq!(in_body("[it](references/|)"), ["forms.md", "old%20forms.md"]);
    assert_eq!(in_body("`references/|`"), ["forms.md"]);
    assert_eq!(in_body("```sh\npython ${CLAUDE_PLUGIN_ROOT}/hooks/|\n```"), ["hooks.json", "lint.sh"]);
    assert!(in_body("`./.|`").contains(&".env".into()));
    for marked in ["Read |", "and/|or", "https://a.test/|", "/|", "`a`|", "```|"] {
        assert_eq!(in_body(marked), [""; 0], "{marked}");
    }

    let page = at("kit/skills/pdf/references/forms.md");
    assert_eq!(accept("[a](../ref|s/x.md)", &page, "references/"), "[a](../references/|x.md)");
    assert_eq!(accept("Run scripts/f|oo.py.", &page, "fill.py"), "Run scripts/fill.py|.");
    let manifest = at("kit/.claude-plugin/plugin.json");
    assert_eq!(accept(r#"{ "hooks": "./h|" }"#, &manifest, "hooks/"), r#"{ "hooks": "./hooks/|" }"#);
}

#[test]
fn a_path_that_leads_to_a_file_is_a_link() {
    let links = |path: &str, text: &str| {
        let written = |range: capsift::Range| &text[offset_of(text, range.start)..offset_of(text, range.end)];
        let links = find_links(text.as_bytes(), &at(path), &bank());
        links.iter().map(|link| format!("{} -> {}", written(link.range), link.path)).collect::<Vec<_>>()
    };
    let body = "🙂 [a](references/forms.md#top), [b](<references/old forms.md>), [c](references/old%20forms.md).\r\n\
                Run `python {baseDir}/scripts/fill.py`, not scripts/gone.py, SKILL.md or https://a.test/scripts/fill.py.";
    assert_eq!(
        links(PDF, body),
        [
            "references/forms.md#top -> kit/skills/pdf/references/forms.md",
            "references/old forms.md -> kit/skills/pdf/references/old forms.md",
            "references/old%20forms.md -> kit/skills/pdf/references/old forms.md",
            "{baseDir}/scripts/fill.py -> kit/skills/pdf/scripts/fill.py",
        ]
    );
    assert_eq!(
        links("kit/skills/pdf/references/forms.md", "[Back](../SKILL.md), and run scripts/fill.py."),
        [format!("../SKILL.md -> {PDF}"), "scripts/fill.py -> kit/skills/pdf/scripts/fill.py".into()]
    );
    assert_eq!(
        links("kit/.claude-plugin/plugin.json", r#"{ "skills": ["./skills/pdf"] }"#),
        [format!("./skills/pdf -> {PDF}")]
    );
    assert_eq!(
        links("kit/hooks/hooks.json", r#"{ "command": "sh \"${CLAUDE_PLUGIN_ROOT}/hooks/lint.sh\"" }"#),
        ["${CLAUDE_PLUGIN_ROOT}/hooks/lint.sh -> kit/hooks/lint.sh"]
    );
}

#[test]
fn a_tool_is_one_word_of_its_list() {
    let wrap = |line: &str| format!("---\nname: pdf\ndescription: Fills forms.\n{line}\n---\n");
    for (path, marked, expected) in [
        (PDF, "allowed-tools:|", "allowed-tools: Grep|"),
        (PDF, "allowed-tools: Read Gr|p Bash(git *)", "allowed-tools: Read Grep| Bash(git *)"),
        (PDF, "allowed-tools: [Read, |]", "allowed-tools: [Read, Grep|]"),
        (PDF, "allowed-tools:\n  - Read\n  - |", "allowed-tools:\n  - Read\n  - Grep|"),
        (".claude/agents/a.md", "tools: Read, |", "tools: Read, Grep|"),
    ] {
        assert_eq!(accept(&wrap(marked), &at(path), "Grep"), wrap(expected));
        assert_eq!(labels(&wrap(marked), &at(path)).contains(&"Read".into()), !marked.contains("Read"));
    }
    for marked in ["allowed-tools: Bash(git |)", "license: |"] {
        assert_eq!(labels(&wrap(marked), &at(PDF)), [""; 0]);
    }
    let hook = r#"{ "hooks": { "PreToolUse": [{ "matcher": "Edit|W|" }] } }"#;
    assert_eq!(accept(hook, &at(".claude/settings.json"), "Write"), hook.replace("W|", "Write|"));
    assert_eq!(labels(hook, &at(".codex/hooks.json")), [""; 0]);
}

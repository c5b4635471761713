//! Whole Rasa projects. Each case changes a small valid one. The verdicts are model-labelled, from Rasa's source.

use capsift::RasaVersion::{self, V3_20, V3_21, V3_22, V3_23};
use capsift::{Kind, Options, Project, RuleInfo, Severity, rules, validate, validate_value};

use crate::support::{at, check_folder, findings, of};

const SKILL: &str = "skills/pay/skill.md";
const OTHER: &str = "skills/help/skill.md";
const MEMORY: &str = "skills/pay/memory.yml";
const RESPONSES: &str = "skills/pay/responses.yml";
const PYTHON: (&str, &str) = ("skills/pay/tools.py", "");
const AGENT: &str = "agent: {persona: A teller.}\norchestrator:\n  model_group: main\n";
const GROUPS: &str = "model_groups: [{id: main, models: [{provider: openai, model: a}]}]\n";
const SERVER: &str = "mcp_servers: [{name: bank, url: 'https://example.com'}]";
/// The text of a file that is left out.
const ABSENT: &str = "\0";

fn skill(keys: &str, body: &str) -> String {
    format!("---\nname: A\ndescription: B\n{keys}\n---\n{body}\n")
}

fn block(steps: &str) -> String {
    format!(":::ordered_block id=main\nsteps: [{steps}]\n:::")
}

fn steps(steps: &str) -> String {
    skill("", &block(steps))
}

fn public(fields: &str) -> String {
    format!("schema: {{public: {{{fields}}}}}")
}

fn variants(variants: &str) -> String {
    format!("responses: {{utter_a: [{variants}]}}")
}

fn button(payload: &str) -> String {
    variants(&format!("{{text: a, buttons: [{{title: b, payload: '{payload}'}}]}}"))
}

/// Expects these findings but for notes on releases, however the files are saved.
#[track_caller]
fn check_under(rasa_version: Option<RasaVersion>, changes: &[(&str, &str)], expected: &str) {
    let plain = skill("", "Do it.");
    let base = [("agent.yml", AGENT), ("integrations.yml", GROUPS), (SKILL, &plain), (OTHER, &plain)];
    let kept = base.iter().filter(|(path, _)| changes.iter().all(|(changed, _)| changed != path));
    let files: Vec<_> = kept.chain(changes).copied().filter(|(_, text)| *text != ABSENT).collect();
    let from_windows = |(path, text): &(&str, &str)| {
        format!("{}{}", if path.ends_with(".yml") { "\u{feff}" } else { "" }, text.replace('\n', "\r\n"))
    };
    let texts: Vec<String> = files.iter().map(from_windows).collect();
    let resaved: Vec<_> = files.iter().zip(&texts).map(|((path, _), text)| (*path, text.as_str())).collect();
    for files in [files, resaved] {
        let checked = check_folder(&files, &Options { rasa_version, ..Options::default() });
        let mut found: Vec<_> = checked.reports.iter().flat_map(|file| findings(&file.report)).collect();
        found.retain(|name| name != "release-note.");
        assert_eq!(found.join(" "), expected, "{changes:#?}\n{checked:#?}");
    }
}

#[track_caller]
fn check(changes: &[(&str, &str)], expected: &str) {
    check_under(None, changes, expected);
}

#[test]
fn two_of_three_things_make_a_project_and_the_third_is_demanded_once() {
    check(&[], "");
    let needs_both = skill("precondition: a\nimport_tools: [mcp/bank:a]", "Do it.");
    check(
        &[("agent.yml", ABSENT), ("integrations.yml", &[GROUPS, SERVER].concat()), (SKILL, &needs_both)],
        "layout",
    );
    check(&[("integrations.yml", ABSENT), (SKILL, &skill("import_tools: [mcp/bank:a]", "A."))], "layout");
    check(&[(SKILL, ABSENT), (OTHER, ABSENT)], "layout");
    check(&[("domain.yml", "")], "layout");
    check(&[("skills/.old/a.txt", ""), ("skills/_old/a.txt", "")], "missing-skill-file");
    check(&[("skills/new/memory.yml", ""), (SKILL, &skill("", "See @skill.new."))], "missing-skill-file");
}

#[test]
fn an_absent_file_declares_nothing_but_only_in_a_whole_project() {
    let uses = steps("{id: a, collect: b}, {id: b, action: utter_b}, {id: c, execute_tool: b}");
    check(&[(SKILL, &uses)], "unknown-memory unknown-response unknown-tool");
    check(
        &[(SKILL, &uses), (MEMORY, "# None yet.\n"), (RESPONSES, "---\n"), PYTHON],
        "unknown-memory unknown-response",
    );
    check(
        &[(SKILL, &uses), ("agent.yml", ABSENT), ("integrations.yml", ABSENT)],
        "check-skipped. check-skipped.",
    );
    check(&[(SKILL, &skill("", "@memory.project.a @memory.help.a"))], "unknown-memory unknown-memory");
}

#[test]
fn a_broken_file_is_reported_once() {
    let uses = skill(
        "precondition: a\nimport_tools: [mcp/bank:a]",
        &block("{id: a, collect: b}, {id: b, action: utter_b}"),
    );
    let broken = ["agent.yml", "integrations.yml", MEMORY, RESPONSES].map(|path| (path, "a: ["));
    check(&[&broken[..], &[(SKILL, &uses)]].concat(), "syntax syntax syntax syntax");
    check(&[(SKILL, &steps("{id: a, collect: b}")), (MEMORY, "schema: [b]")], "invalid-field");
    check(&[(SKILL, &steps("{id: a, collect: b")), (MEMORY, &public("b: {description: c}"))], "syntax");
    check(&[(SKILL, &steps("{id: a, colect: b}")), (MEMORY, &public("b: {description: c}"))], "unknown-key");
    check(
        &[(SKILL, &steps("{id: a, collect: amont}")), (MEMORY, &public("amount: {description: c}"))],
        "unknown-memory",
    );
}

#[test]
fn what_pasting_leaves_behind_is_named() {
    for (text, cause) in [
        ("a:\n  type:\u{a0}text\n  pii: true\n", "U+00A0"),
        ("a:\n  anonymization:\n    type:\u{a0}mask\n", "no-break space"),
        ("```yaml\na:\n```\n", "fence"),
    ] {
        let report = validate(text.as_bytes(), &at("memory.yml"));
        assert_eq!(report.diagnostics.len(), 1, "{report:#?}");
        assert!(format!("{report:?}").contains(cause), "{report:#?}");
    }
}

#[test]
fn names_where_rasa_does_not_read_them_are_one_error_if_they_are_used() {
    let user = skill("utter: [utter_a: {on: activate}]", "@memory.pay.a @memory.pay.a");
    let (memory, responses) = (public("a: {}"), variants("b"));
    for stray in ["a: {type: text}", "shema: {public: {a: {type: text}}}", "schema: {a: {type: text}}"] {
        check(&[(MEMORY, stray)], "unknown-key?");
        check(&[(MEMORY, stray), (SKILL, &user), (RESPONSES, &responses)], "unknown-key");
    }
    for stray in ["response: {utter_a: [b]}", "utter_a: [b]", "responses: [utter_a: [b]]"] {
        check(&[(RESPONSES, stray)], "unknown-key?");
        check(&[(RESPONSES, stray), (SKILL, &user), (MEMORY, &memory)], "unknown-key");
        check(
            &[(RESPONSES, stray), (SKILL, &user), (MEMORY, &memory), ("responses.yml", &responses)],
            "unknown-key?",
        );
    }
    check(
        &[("memory.yml", &public("a: {type: text}")), (SKILL, &skill("", "@memory.project.a"))],
        "unknown-key",
    );
}

#[test]
fn a_field_of_the_project_may_be_named_nearly_as_a_section_is() {
    check(&[("memory.yml", "schemas: {seed: true}")], "");
}

#[test]
fn each_error_names_the_code_that_rasa_gives() {
    let is_of_rasa = |rule: &RuleInfo| rule.code.starts_with("rasa-") && rule.severity == Severity::Error;
    let names_a_code =
        |rule: &RuleInfo| ["Rasa: `", "`mantle."].iter().any(|start| rule.details.contains(start));
    let unnamed = rules().into_iter().filter(|rule| is_of_rasa(rule) && !names_a_code(rule));
    // Rasa takes such a block for prose, and has no code for that.
    assert_eq!(unnamed.map(|rule| rule.code).collect::<Vec<_>>(), ["rasa-skill/unread-block"]);
}

#[test]
fn the_options_of_a_field() {
    for (options, of_skill, of_project) in [
        ("", "invalid-field", ""),
        ("text", "invalid-field", ""),
        ("{type: str, pii: 'true', seed: 0, colour: red, initial_value: {type: a}}", "", ""),
        ("{initial_value: {type: a}}", "", ""),
        ("{type: boolean}", "unknown-type.", "unknown-type."),
        ("{type: 5, pii: perhaps}", "invalid-field invalid-field", "invalid-field invalid-field"),
        ("{privacy_rules: [1]}", "invalid-field", "invalid-field"),
        ("{anonymization: {type: mask}}", "invalid-field", "invalid-field"),
        ("{pii: yes, anonymization: {type: mask, keep_left: '2'}}", "", ""),
        ("{pii: yes, anonymization: {type: mask, keep_left: 0}}", "invalid-field", "invalid-field"),
        ("{pii: yes, anonymization: {redaction_char: a}}", "invalid-field", "invalid-field"),
        ("{llm_settable: 1}", "missing-description", "misplaced-option"),
        ("{description: a}", "unused-description", "unused-description"),
        ("{description: ' '}", "", ""),
        ("{seed: true}", "misplaced-option", ""),
        ("{mutable: true, writable_by: []}", "misplaced-option", ""),
        ("{writable_by: [pay, default_completed]}", "misplaced-option", ""),
        ("{writable_by: [nobody]}", "misplaced-option", "unknown-skill"),
    ] {
        check(&[(MEMORY, &public(&format!("a: {options}")))], of_skill);
        check(&[("memory.yml", &format!("responses: {options}"))], of_project);
    }
    check(&[(MEMORY, "schema:\n  public:\n")], "invalid-field");
    check(&[(MEMORY, &["common: &text {type: text}\n", &public("a: *text")].concat())], "");
    check(&[("memory.yml", "on: {}")], "invalid-field");
    check_under(Some(V3_21), &[(MEMORY, &public("a: {writable_by: 5}"))], "wrong-release?");
}

#[test]
fn the_last_step_that_collects_a_field_may_describe_it() {
    let (bare, described) = ("{id: a, collect: b}", "{id: c, collect: b, description: d}");
    for (list, options, expected) in [
        (bare.into(), "", "missing-description"),
        (bare.into(), "description: e", ""),
        (format!("{bare}, {described}"), "", ""),
        (format!("{described}, {bare}"), "", "missing-description"),
        (described.into(), "description: e", "unused-description?"),
    ] {
        check(&[(SKILL, &steps(&list)), (MEMORY, &public(&format!("b: {{{options}}}")))], expected);
    }
    check(&[(SKILL, &steps(bare)), ("memory.yml", "b:")], "invalid-step");
}

#[test]
fn only_a_writer_sets_a_field_of_the_project() {
    let (setter, memory) = (steps("{id: a, set_memory: {b: 1}}"), ("memory.yml", "b: {writable_by: [help]}"));
    check(&[(OTHER, &setter), memory], "");
    check(&[(SKILL, &setter), memory], "not-writable");
    check(&[(SKILL, &setter), memory, (MEMORY, &public("b: {}"))], "");
    check(&[(OTHER, &setter), ("memory.yml", "b: {writable_by: [helps]}")], "unknown-skill");
    check(&[(OTHER, &steps("{id: a, set_memory: {project.b: 1}}")), memory], "unknown-memory");
    check_under(Some(V3_21), &[(SKILL, &setter), memory], "wrong-release?");
}

#[test]
fn the_variants_of_a_response() {
    for (list, expected) in [
        ("a, 5, yes, {text: 1.5, metadata: 3, condition: , buttons: }", ""),
        ("", "invalid-variant"),
        ("null, [a]", "invalid-variant invalid-variant"),
        ("{txet: a}", "invalid-variant"),
        ("Note: a", "invalid-variant"),
        ("{text: a, image: b}", "invalid-variant"),
        ("' ', {text: }, {buttons: [title: a]}", "empty-text empty-text empty-text"),
        ("a, {text: b, condition: true}", "invalid-variant"),
        ("a, {text: b, condition: ''}", "invalid-condition"),
        ("{text: b, condition: 'True'}", "default-variant"),
        ("a, b, {text: c, condition: 'True'}", "default-variant"),
        ("a, {text: b, condition: session.system.a}", "unknown-memory"),
        ("{text: a, buttons: b}", "invalid-variant"),
        ("{text: a, buttons: [b, {}, title: 5]}", "invalid-variant invalid-variant invalid-variant"),
        ("{text: a, buttons: [title: ' ', {title: b, payload: }]}", "invalid-variant invalid-variant"),
        ("{text: a, buttons: [{title: b, url: c}]}", "invalid-variant"),
        ("'{a} {session.project.a}'", "unknown-memory?"),
    ] {
        check(&[(RESPONSES, &variants(list))], expected);
    }
    let (private, reader) =
        ((MEMORY, "schema: {private: {a: {}}}"), variants("a, {text: b, condition: session.pay.a}"));
    check(&[private, (RESPONSES, &reader)], "");
    check(&[private, ("responses.yml", &reader)], "unknown-memory");
}

#[test]
fn a_button_sets_a_value_that_its_field_takes() {
    for (options, good, bad) in [
        ("type: int", &["-5", " 1_000"][..], &["1.0", "1e3", "inf"][..]),
        ("type: float", &["1e3", "2"], &["1,5"]),
        ("type: bool", &["YES", "0"], &["on"]),
        ("type: list", &["[1]"], &["{}", "[a]"]),
        ("type: json", &["{}", "1"], &["a", "null"]),
        ("type: categorical, enum_values: [yes, 1, 2.0, a=b]", &["True", "1", "2.0", "a=b"], &["yes", "2"]),
        ("type: text, enum_values: [a]", &["b"], &[""]),
    ] {
        for (values, expected) in [(good, ""), (bad, "invalid-payload")] {
            for value in values {
                let responses = button(&format!("set:session.pay.a={value}"));
                check(&[(MEMORY, &public(&format!("a: {{{options}}}"))), (RESPONSES, &responses)], expected);
            }
        }
    }
    for payload in ["set:pay.a=1", "set:session.pay.a", "set:session.a.b.c=1", "set:session..a=1"] {
        check(&[(RESPONSES, &button(payload))], "invalid-payload");
    }
}

#[test]
fn a_button_at_the_root_must_suit_each_skill_that_uses_it() {
    let (user, memory) = (steps("{id: a, action: utter_a}"), public("a: {}"));
    let fields = [(MEMORY, memory.as_str()), ("memory.yml", "open:\nkept: {writable_by: [pay]}")];
    for (field, by_none, by_own, by_other) in [
        ("project.open", "", "", ""),
        ("project.kept", "not-writable", "", "not-writable"),
        ("pay.a", "not-writable", "", "not-writable"),
    ] {
        let text = button(&format!("set:session.{field}=1"));
        let with = |more: &[(&str, &str)], expected| check(&[&fields, more].concat(), expected);
        with(&[("responses.yml", &text)], by_none);
        with(&[("responses.yml", &text), (SKILL, &user)], by_own);
        with(&[("responses.yml", &text), (SKILL, &user), (OTHER, &user)], by_other);
        with(&[("skills/help/responses.yml", &text)], by_other);
    }
    let score = button("set:session.default_customer_satisfaction.csat_score=5");
    check(&[("responses.yml", &score.replace("utter_a", "utter_ask_csat_score"))], "");
}

#[test]
fn buttons_come_from_a_python_tool_that_does_not_ask() {
    let (text, servers) = (variants("{text: a, buttons: {source: b}}"), [GROUPS, SERVER].concat());
    let source = (RESPONSES, text.as_str());
    check(&[source, PYTHON], "");
    check(&[source], "invalid-source");
    check(&[("responses.yml", &text), PYTHON], "invalid-source");
    for keys in
        ["import_tools: [mcp/bank:b]", "tool_constraints: [b: {requires_confirmation: {enabled: true}}]"]
    {
        check(
            &[source, PYTHON, (SKILL, &skill(keys, "A.")), ("integrations.yml", &servers)],
            "invalid-source",
        );
    }
}

#[test]
fn a_tool_is_missing_where_no_python_could_define_it() {
    let (shared, prose) = (("tools/a.py", ""), skill("", "@tool.a @tool.a @tool.cancel"));
    check(&[(SKILL, &prose), ("skills/pay/tools/__init__.py", "")], "unknown-tool");
    check(&[(SKILL, &prose), ("skills/pay/tools/a.py", "")], "");
    check(&[(SKILL, &prose), shared], "unknown-tool");
    let imports = skill("import_tools: [a]", "@tool.a");
    check(&[(SKILL, &imports), shared], "");
    check(&[(SKILL, &imports), PYTHON], "unknown-tool");
    check(&[(SKILL, &skill("tool_constraints: [cancel: ]", "A.")), PYTHON], "unknown-tool");
    let gated = skill("", "@tool.a\n\n:::ordered_block id=b\ntools: [{name: a, on_success: utter_a}]\n:::");
    check(&[(SKILL, &gated), shared], "unknown-response");

    let handoff = steps("{id: a, execute_tool: record_handoff}");
    check(&[(SKILL, &handoff)], "");
    check_under(Some(V3_21), &[(SKILL, &handoff)], "unknown-tool");
    for misuse in [skill("", "@tool.record_handoff"), handoff.replace("}", ", parameters: {a: 1}}")] {
        check_under(Some(V3_22), &[(SKILL, &misuse), PYTHON], "unknown-tool");
        check_under(Some(V3_21), &[(SKILL, &misuse), PYTHON], "");
    }
}

#[test]
fn what_a_step_can_start_and_what_an_override_must_keep() {
    let two = format!("{}\n:::ordered_block id=b\n:::", block("{id: a, call: pay__b}"));
    check(&[(SKILL, &skill("", &two))], "");
    check(&[(SKILL, &skill("", &format!("Do it.\n\n{two}")))], "invalid-target");
    check(&[(SKILL, &steps("{id: a, link: help__main}")), (OTHER, &steps(""))], "invalid-target");
    check(&[(SKILL, &steps("{id: a, link: pay__b}"))], "unknown-block");

    check(&[(SKILL, &skill("", "@memory.default_completed.wants_to_continue"))], "");
    check(&[(SKILL, &skill("", "@memory.default_completed.wants"))], "unknown-memory");
    let reader = skill("", "@memory.default_completed.wants_to_continue");
    check(&[("skills/default_completed/skill.md", &reader)], "unknown-memory");
    let handler = ("skills/default_unsupported_request_handler/skill.md", &*skill("", "Decline."));
    check(&[handler], "invalid-override");
    check(
        &[handler, ("skills/default_unsupported_request_handler/memory.yml", &public("request_type: {}"))],
        "",
    );
    check(
        &[("skills/default_silence_timeout/skill.md", &steps("").replace("main", "hangup"))],
        "invalid-override",
    );
}

#[test]
fn agent_yml() {
    let binding = "  preconditions: {a: {satisfied_when: a &&, resolve_with: nobody}}";
    for (more, expected) in [
        ("colour: red\nprompts: {colour: red}\nname: on\ntool_timeout: '5'\nfillers: {enabled: yes}", ""),
        ("  colour: red", "invalid-agent"),
        ("  max_prompt_tokens: 0", "invalid-agent"),
        ("name: a\nname: b", "duplicate-key"),
        ("rules: [a: b]\nconversation: {before_end: a}", "invalid-agent invalid-agent"),
        ("knowledge_answering: {embeddings: other}", "unknown-model-group"),
        ("knowledge_answering: {embeddings: '', chunking: {chunk_size: 20}}", "invalid-agent"),
        ("skill_retrieval: {num_skills: 0}\nvoice: {silence_timeout: 0}", "invalid-agent invalid-agent"),
        ("privacy: {rules: []}", "invalid-agent"),
        ("references: {}", "wrong-release?"),
        ("prompts: {text_rules: a}", "wrong-release?"),
        ("skill_retrieval: {embeddings: other, num_skills: 1}", "unknown-model-group?"),
        ("skill_retrieval: {embeddings: other, active: true}", "unknown-model-group?"),
        ("skill_retrieval: {embeddings: other, active: true, num_skills: 1}", "unknown-model-group"),
        ("conversation: {before_end: [pay, Any words]}", ""),
        ("  tool_constraints: {cancel: {enabled: false}, correct: {invoke_when: a}}", ""),
        ("  tool_constraints: {listen: {}, correct: {enabled: no}}", "invalid-agent invalid-agent"),
        (
            "  tool_constraints: {complete: {invoke_when: ' ', requires_confirmation: {}}}",
            "invalid-agent invalid-agent",
        ),
        ("  tool_constraints: {cancel: {requires_confirmation: {utter_for_confirmation: a}}}", ""),
        (
            "  tool_constraints: {cancel: {requires_confirmation: {enabled: true, utter_for_confirmation: a}}}",
            "unknown-response",
        ),
        ("  preconditions: {a: {satisfied_when: ' '}}", "invalid-precondition invalid-precondition"),
        (&binding.replace("a &&", "1 +").replace("nobody", "on"), "invalid-condition? unknown-skill?"),
        (&binding.replace("a &&", "1 +"), "invalid-condition? unknown-skill?"),
    ] {
        check(&[("agent.yml", &[AGENT, more].concat())], expected);
    }
    let agent = [AGENT, &binding.replace("a &&", "1 +")].concat();
    check(
        &[("agent.yml", &agent), (SKILL, &skill("precondition: a", "A."))],
        "invalid-condition unknown-skill",
    );
    check(&[("agent.yml", &AGENT.replace("A teller.", "' '"))], "invalid-agent");
    check(&[("agent.yml", &AGENT.replace("A teller.", "\"A\nteller.\""))], "");
    for (language, expected) in
        [("no", ""), ("zh-Hant-TW", ""), ("x-en-formal", ""), ("en_US", "doubtful-setting?")]
    {
        check(&[("agent.yml", &AGENT.replace("}", &format!(", language: {language}}}")))], expected);
    }
}

#[test]
fn conversations_are_anonymised_first_and_deleted_at_another_time() {
    let daily = "anonymization: {min_after_session_end: 60, cron: 0 0 * * *}";
    for (deletion, expected) in [
        ("", ""),
        ("min_after_session_end: 120, cron: 30 0 * * *", ""),
        ("min_after_session_end: 120", "invalid-agent"),
        ("min_after_session_end: 120, cron: daily", "invalid-agent"),
        ("min_after_session_end: 120, cron: 0 0 * * *", "invalid-agent"),
        ("min_after_session_end: soon, cron: 30 0 * * *", "invalid-agent"),
        ("cron: 30 0 * * *", "invalid-agent"),
    ] {
        let privacy = format!("privacy: {{tracker_store_settings: {{{daily}, deletion: {{{deletion}}}}}}}");
        check(&[("agent.yml", &[AGENT, &privacy].concat())], expected);
    }
}

#[test]
fn tokens_are_followed_in_prose_and_only_doubted_in_a_step() {
    let (tokens, hidden) = ("@skill.nobody @block.none @skill.help", skill("hidden: true", "A."));
    check(&[(SKILL, &skill("", tokens)), (OTHER, &hidden)], "hidden-skill unknown-block unknown-skill");
    let in_step = steps(&format!("{{id: a, instructions: '{tokens}'}}"));
    check(&[(SKILL, &in_step), (OTHER, &hidden)], "hidden-skill? unknown-block? unknown-skill?");
    check(&[(SKILL, &skill("", "@skill.help__main @skill.help__b")), (OTHER, &steps(""))], "unknown-skill");
}

#[test]
fn what_only_3_23_reads_as_memory() {
    let system = skill("", "@memory.system.a");
    check(&[(SKILL, &system)], "unknown-memory");
    check(&[(SKILL, &system), ("skills/builtin_completed/skill.md", &skill("", "A."))], "");
    let file_name = steps("{id: a, execute_tool: b, parameters: {c: memory.log.txt}}");
    check_under(Some(V3_21), &[(SKILL, &file_name), PYTHON], "");
    check_under(Some(V3_23), &[(SKILL, &file_name), PYTHON], "wrong-release unknown-memory");
}

#[test]
fn a_fix_to_a_later_release_makes_a_variable_of_api_key_env() {
    let (old, new) =
        (GROUPS.replace("a}", "a, api_key_env: KEY}"), GROUPS.replace("a}", "a, api_key: \"${KEY}\"}"));
    let (mut project, agent) = (Project::default(), AGENT.as_bytes());
    project.supply_file("agent.yml", Some(agent), None);
    project.supply_file("integrations.yml", Some(old.as_bytes()), None);
    for (rasa_version, expected) in [(Some(V3_21), &new), (Some(V3_20), &old), (None, &old)] {
        let options = Options { rasa_version, ..at("integrations.yml") };
        assert_eq!(project.fix(old.as_bytes(), &options).text, *expected);
    }
}

#[test]
fn integrations_yml() {
    let invalid = "invalid-integrations";
    let server = |keys: &str| SERVER.replace("}", &format!(", {keys}}}"));
    for (more, expected) in [
        ("channels: {rest: }\ntracing:\nmcp_servers:\ntracker_store: {type: SQL, password: '${A}'}", ""),
        ("colour: red", invalid),
        ("nlg: {}", invalid),
        (&server("token: '${A}', tool_timeout: 5, colour: red"), ""),
        (&server("token: '${A}:${B}'"), ""),
        (&server("token: abc"), "literal-secret"),
        (&server("oauth: {client_secret: abc}"), "literal-secret"),
        (&server("token: '${A}', module: a.b"), invalid),
        (&server("token_env: A"), invalid),
        (&server("type: stdio"), invalid),
        (&server("meta_map: {from_slots: []}"), invalid),
        (&SERVER.replace("https://example.com", "${URL}"), invalid),
        (&SERVER.replace("bank", "a b"), invalid),
        ("mcp_servers: [{name: a, url: 'http://a'}, {name: a, url: 'http://b'}]", invalid),
        ("knowledge_stores: [{id: a, type: faiss, embeddings: b}]", "unknown-model-group"),
        ("knowledge_stores: [{id: a, type: chroma, embeddings: main}]", invalid),
        ("tracing: [{type: jaeger}, {type: otlp, endpoint: a}]", invalid),
        ("tracing: {type: jaeger, username: a}", invalid),
        ("tracing: {type: langfuse, host: a, public_key: '${A}', private_key: b}", "literal-secret"),
        ("metrics: {type: otlp}", invalid),
        ("event_broker: {type: kafka}", invalid),
        ("lock_store: {type: my.Store, url: 'redis://a:b@c'}", "literal-secret?"),
        ("timer_store: {type: sql}", invalid),
        ("lock_store: {type: redis, host: a, url: b}", invalid),
        ("tracker_store: {type: sql, password: 1234}", invalid),
        ("tracker_store: {type: redis, host: a, url: b, port: '${A}', password: {source: c}}", ""),
        ("rasa_model_server: {url: '${A}', wait_time_between_pulls: '${B}'}", ""),
        ("rasa_model_server: {url: example.com}", invalid),
        ("rasa_model_server: {url: 'http://a', basic_auth: {username: b}}", invalid),
        ("secrets_manager: {type: '${A}'}", "doubtful-setting?"),
        ("recordings: {enabled: true, provider: s3}", invalid),
    ] {
        check(&[("integrations.yml", &[GROUPS, more].concat())], expected);
    }
    for (models, expected) in [
        ("", invalid),
        ("{model: a}", invalid),
        ("{provider: azure, model: a}", invalid),
        ("{provider: openai, deployment: a}", invalid),
        ("{provider: self-hosted, model: a}", invalid),
        ("{provider: a, model: b, stream: true}", invalid),
        ("{engine: a}", ""),
        ("{type: openai, model_name: a}", ""),
        ("{provider: a, model: b, api_key_env: C}", invalid),
        ("{provider: a, model: b, oauth: {client_id: 'a${B}'}}", "literal-secret"),
        ("{provider: a, model: b}, {provider: azure, deployment: b}", "doubtful-setting?"),
    ] {
        check(
            &[("integrations.yml", &format!("model_groups: [{{id: main, models: [{models}]}}]"))],
            expected,
        );
    }
}

#[test]
fn each_release_has_its_own_project() {
    let old = [
        ("agent.yml", "agent: {persona: A teller.}"),
        ("integrations.yml", &[GROUPS, "llm: {model_group: main}\ncolour: red"].concat()),
        (MEMORY, &public("a: {llm_settable: true}")),
        (
            SKILL,
            &skill("", ":::ordered_block id=a\ndescription: b\nsteps: [{id: c, action: utter_greet}]\n:::"),
        ),
    ];
    check_under(Some(V3_20), &old, "");
    check_under(Some(V3_20), &[], "wrong-release? wrong-release");
    let in_3_21 = "invalid-agent invalid-integrations invalid-integrations missing-description invalid-block unknown-response";
    check_under(Some(V3_21), &old, in_3_21);

    let two = skill("", &[block(""), block("").replace("main", "b")].join("\n"));
    check_under(Some(V3_20), &[old[0], old[1], (SKILL, &two)], "");
    check_under(Some(V3_21), &[(SKILL, &two)], "entry-block");

    let both = steps("{id: a, call: default_completed}, {id: b, call: builtin_completed}");
    check_under(Some(V3_22), &[(SKILL, &both)], "");
    check_under(Some(V3_21), &[(SKILL, &both)], "wrong-release");
    let by_hand = [("memory.yml", "a:"), (RESPONSES, &button("set:session.project.a=1"))];
    check_under(Some(V3_23), &by_hand, "wrong-release wrong-release?");
}

#[test]
fn a_file_alone_is_told_by_its_name_and_its_keys() {
    for (path, text, kind, expected) in [
        ("memory.yml", "a: {seed: true}", Kind::RasaMemory, &[][..]),
        ("memory.yml", &public("a: {seed: true}"), Kind::RasaMemory, &["misplaced-option"]),
        (MEMORY, &public("a: {description: b}, c: {llm_settable: true}"), Kind::RasaMemory, &[]),
        ("responses.yml", &button("set:session.any.a=1"), Kind::RasaResponses, &[]),
    ] {
        let report = validate(text.as_bytes(), &at(path));
        assert_eq!(
            (report.kind, findings(&report)),
            (Some(kind), expected.iter().map(|name| name.to_string()).collect())
        );
    }
    let report = validate_value(r#"{ "responses": { "a": [{}] } }"#, &of(Kind::RasaResponses));
    assert_eq!(findings(&report), ["empty-text"]);
}

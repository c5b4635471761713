//! A misspelt name gets its guess however long the list is.

use capsift::{Diagnostic, Options, Origin, Project, validate};
use serde_json::json;

use crate::support::{at, example};

/// `zebra` comes last, as written and as sorted.
fn names() -> impl Iterator<Item = String> {
    (0..2100).map(|number| format!("name{number}")).chain(["zebra".into()])
}

fn each(write: impl Fn(String) -> String) -> String {
    names().map(write).collect()
}

fn guesses(diagnostics: &[Diagnostic]) -> Vec<&str> {
    diagnostics.iter().filter_map(|found| Some(found.message.split_once("Did you mean ")?.1)).collect()
}

#[test]
fn in_a_rasa_project() {
    let steps = each(|id| format!("  - {{id: {id}, noop: true}}\n"));
    let blocks = each(|id| format!(":::ordered_block id={id}\n:::\n"));
    let skill = format!(
        "---\nname: a\ndescription: b\n---\n@skill.zerba @memory.zerba.a @memory.project.zerba @block.zerba\n\n\
         :::ordered_block id=a\nsteps:\n  - {{id: a, action: utter_zerba, next: zerba}}\n  \
         - {{id: b, set_memory: {{zerba: 1}}}}\n{steps}:::\n{blocks}"
    );
    let mut project = Project::default();
    names().for_each(|id| project.supply_file(&format!("skills/{id}/skill.md"), None, None));
    for (path, text) in [
        ("memory.yml", each(|field| format!("{field}: {{type: text}}\n"))),
        ("responses.yml", format!("responses:\n{}", each(|name| format!("  utter_{name}: [text: a]\n")))),
        ("skills/a/memory.yml", "schema: {}".into()),
        ("skills/a/skill.md", skill),
    ] {
        project.add(path, text.as_bytes(), &Options::default(), Origin::Found);
    }
    let found: Vec<_> =
        project.check().reports.into_iter().flat_map(|file| file.report.diagnostics).collect();
    let zebra = "\"zebra\"?";
    assert_eq!(guesses(&found), [zebra, zebra, zebra, zebra, "\"utter_zebra\"?", zebra, zebra]);
}

#[test]
fn in_a_capability() {
    let mut manifest = example("prose-tools/capability.json");
    let sha256 = "a".repeat(64);
    for name in names() {
        manifest["files"].as_array_mut().unwrap().push(json!({ "path": name, "size": 1, "sha256": sha256 }));
    }
    let resource = |id| json!({ "id": id, "kind": "model", "size": 1, "sha256": sha256, "sources": ["https://a.example/a"] });
    manifest["resources"] = names().map(resource).collect();
    manifest["tools"][0]["resources"] = json!(["zerba"]);
    manifest["tools"][0]["runtime"]["entry"] = json!("zerba");
    let report = validate(manifest.to_string().as_bytes(), &at("capability.json"));
    assert_eq!(guesses(&report.diagnostics), ["\"zebra\"?"; 2], "{:#?}", report.diagnostics.first());
}

#[test]
fn a_text_with_no_name_has_a_likeliest_kind() {
    use capsift::Kind::*;
    for (text, likeliest) in [
        ("---\nname: PDF_Helper\ndescription: A.\ntools: Read, Bash\n---\nB", Some(AgentSkill)),
        ("name: a\ndescription: B.\n", Some(AgentSkill)),
        ("# Notes\n\nNote: write it down.\nThen stop.", Some(AgentSkill)),
        ("[A link](b.md) and words", Some(AgentSkill)),
        ("---\nname: a\nmaxTurns: 3\n---\n", Some(Subagent)),
        ("---\nname: A\nimport_tools: [b]\n---\n", Some(RasaSkill)),
        ("\u{feff}---\r\ndescription: Counts.\r\n---\r\nCount.", Some(SlashCommand)),
        ("Review $ARGUMENTS.", Some(SlashCommand)),
        ("---\ndescription: SQL.\nglobs: a\n---\nB", Some(Rule)),
        ("# Fields\nschema:\n  public:\n    description: a\n", Some(RasaMemory)),
        ("---\nresponses:\n  utter_a:\n  - text: B\n", Some(RasaResponses)),
        ("interface:\n  display_name: A\n", Some(OpenaiYaml)),
        ("# Servers\n[mcp_servers.a]\ncommand = \"b\"\n", Some(CodexConfig)),
        (r#"{ "mcpServers": { "a": { "command": "b" } } }"#, Some(McpConfig)),
        (r#"{ "name": "helper", "cli": "pi" }"#, None),
        ("[1, 2]", None),
        ("{", None),
    ] {
        assert_eq!(capsift::possible_kinds(text).first().copied(), likeliest, "{text}");
    }
}

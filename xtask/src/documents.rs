//! Writes a TypeScript type for each kind of document, from its schema, into `pkg/engine/generated/`.

use std::fmt::Write;

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::Shell;

use crate::engine::GENERATED;

/// The types that are not named after their schema.
const RENAMED: [(&str, &str); 2] = [("capability", "CapabilityManifest"), ("agent-spec", "DrejSpec")];
/// The schemas that are of no kind.
const OTHERS: [&str; 2] = ["config", "alineo-spec"];
/// The keys that hosts add to a skill, which the standard's schema lacks.
const HOSTS_KEYS: &str = "src/schema/internal/agent-skill-hosts.schema.json";

pub fn build(shell: &Shell) -> Result<()> {
    let engine_types = shell.read_file(format!("{GENERATED}/types.ts"))?;
    let prepared = shell.create_temp_dir()?;
    let (mut imports, mut kinds) = (String::new(), String::new());
    for path in shell.read_dir("schemas")? {
        let file = path.file_name().and_then(|name| name.to_str()).context("a schema has no name")?;
        let kind = file.trim_end_matches(".schema.json");
        let name = type_name(kind, &engine_types);
        let mut schema: Value = serde_json::from_str(&shell.read_file(&path)?)?;
        if kind == "agent-skill" {
            let of_hosts: Value = serde_json::from_str(&shell.read_file(HOSTS_KEYS)?)?;
            for (key, value) in of_hosts["properties"].as_object().into_iter().flatten() {
                schema["properties"][key] = value.clone();
            }
        }
        spell_out(&mut schema);
        schema["title"] = name.as_str().into();
        shell.write_file(prepared.path().join(format!("{kind}.json")), schema.to_string())?;

        writeln!(
            imports,
            "import type {{ {name} }} from \"./documents/{kind}.js\";\nexport type {{ {name} }};"
        )?;
        if !OTHERS.contains(&kind) {
            writeln!(kinds, "  \"{kind}\": {};", if kind == "agent-spec" { "AgentSpec" } else { &name })?;
        }
    }
    let (input, output) = (prepared.path().to_string_lossy(), prepared.path().join("types"));
    let options = ["--no-additionalProperties", "--ignoreMinAndMaxItems", "--bannerComment="];
    crate::package::run(
        shell,
        "json2ts",
        [&["-i", &input, "-o", &output.to_string_lossy()], &options[..]].concat(),
    )?;
    // The compiler passes on to `dist/` only what is not a declaration already.
    for path in shell.read_dir(output)? {
        let file = path.file_name().unwrap_or_default().to_string_lossy().replace(".d.ts", ".ts");
        shell.write_file(format!("{GENERATED}/documents/{file}"), shell.read_file(path)?)?;
    }
    let index = format!(
        "{imports}\nexport type AgentSpec = DrejSpec | AlineoSpec;\n\n\
         /** The type of each kind. Of a Markdown file, it is that of the frontmatter. */\n\
         export interface Documents {{\n{kinds}}}\n"
    );
    Ok(shell.write_file(format!("{GENERATED}/documents.ts"), index)?)
}

fn type_name(kind: &str, engine_types: &str) -> String {
    let name = match RENAMED.iter().find(|(renamed, _)| *renamed == kind) {
        Some((_, name)) => (*name).into(),
        None => kind.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect::<String>(),
    };
    let is_taken = engine_types.contains(&format!("export interface {name} "));
    if is_taken { name + "Document" } else { name }
}

/// The generator would take a schema that allows anything for an object, and any object for an empty one.
fn spell_out(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    for (keyword, inner) in keywords.iter_mut() {
        match (keyword.as_str(), inner) {
            ("properties" | "patternProperties" | "$defs", Value::Object(named)) => {
                named.values_mut().for_each(spell_out)
            }
            ("oneOf" | "anyOf" | "allOf", Value::Array(branches)) => branches.iter_mut().for_each(spell_out),
            ("items" | "additionalProperties", inner) => spell_out(inner),
            _ => {}
        }
    }
    let has_any = |names: &[&str]| names.iter().any(|name| keywords.contains_key(*name));
    if !has_any(&["type", "properties", "const", "enum", "$ref", "oneOf", "anyOf", "allOf"]) {
        keywords.insert("tsType".into(), "unknown".into());
    } else if has_any(&["type"])
        && !has_any(&["properties", "patternProperties", "additionalProperties", "oneOf"])
    {
        let types = &keywords["type"];
        if types == "object" || types.as_array().is_some_and(|types| types.contains(&"object".into())) {
            keywords.insert("additionalProperties".into(), true.into());
        }
    }
}

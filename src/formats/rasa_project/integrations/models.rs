//! Model groups.

use super::{USE_A_VARIABLE, demand, demand_variable, is_variable, refusal, refuse};
use crate::base::diagnostics::Edit;
use crate::formats::codes::rasa_project::DOUBTFUL_SETTING;
use crate::formats::rasa_model::RasaVersion;
use crate::formats::rasa_scope::Scope;
use crate::syntax::document::Node;

const SECRETS: &str = "api_key aws_access_key_id aws_secret_access_key aws_session_token public_key private_key \
    client_id client_secret token_url secret";
// Each with its older names.
const PROVIDER: [&str; 3] = ["provider", "type", "_type"];
const DEPLOYMENT: [&str; 3] = ["deployment", "deployment_name", "engine"];

pub fn check_group(file: &mut Scope, group: Node) {
    for model in group.each("models") {
        check_provider(file, model);
        if file.version != Some(RasaVersion::V3_20) {
            check_old_key(file, model);
            check_secrets(file, model);
        }
    }
    if let Some(second) = group.each("models").nth(1).filter(|_| !group.has("router")) {
        let finding =
            DOUBTFUL_SETTING.at(second, "Without a \"router\", Rasa uses only the first model of a group");
        file.out.add(finding.help("Add one, or give this model a group of its own."));
    }
}

fn check_provider(file: &mut Scope, model: Node) {
    let implied = || DEPLOYMENT.iter().any(|key| model.has(key)).then_some("azure");
    let provider = PROVIDER.iter().find_map(|key| model.str(key)).or_else(implied);
    if provider.is_none() {
        demand(file, model, &PROVIDER, "model");
    }
    demand(
        file,
        model,
        if provider == Some("azure") { &DEPLOYMENT } else { &["model", "model_name"] },
        "model",
    );
    if matches!(provider, Some("self-hosted" | "rasa")) {
        demand(file, model, &["api_base", "openai_api_base"], "model");
    }
    if !matches!(provider, Some("rasa" | "huggingface" | "huggingface_local")) {
        refuse(file, model, &["stream", "n"], "Remove it.");
    }
}

fn check_old_key(file: &mut Scope, model: Node) {
    let Some(old) = model.get("api_key_env") else { return };
    let finding = refusal(old).help(["Call it \"api_key\". ", USE_A_VARIABLE].concat());
    file.out.add(match old.as_str().filter(|name| is_variable(name) && !model.has("api_key")) {
        Some(name) => {
            let edits =
                vec![Edit::Key(old.id(), "api_key".into()), Edit::Text(old.id(), format!("${{{name}}}"))];
            // Rasa 3.20 reads the old key, and with no version the project may be for that.
            finding.repair("Change to \"api_key\"", file.version.is_some(), edits)
        }
        None => finding,
    });
}

fn check_secrets(file: &mut Scope, settings: Node) {
    for member in settings.children() {
        match SECRETS.split(' ').find(|key| member.key() == Some(key)) {
            _ if member.is_object() => check_secrets(file, member),
            Some(key) => demand_variable(file, member, key, false),
            None => {}
        }
    }
}

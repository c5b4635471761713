//! MCP servers.

use super::{demand_variable, invalid, refuse};
use crate::base::diagnostics::Place;
use crate::base::text::phrase::quote;
use crate::formats::rasa_scope::Scope;
use crate::formats::rasa_scope::is_mcp_name;
use crate::syntax::document::{Node, Value};

pub fn check(file: &mut Scope, server: Node) {
    if let Some((node, name)) = server.text("name").filter(|(_, name)| !is_mcp_name(name, "_.-")) {
        let finding = invalid(node.into(), format!("{} is not the name of a server", quote(name)));
        file.out.add(
            finding.help(
                "It takes letters, digits, \"_\", \".\" and \"-\", and starts with a letter or a digit.",
            ),
        );
    }
    let is_http =
        |url: &str| matches!(url.trim().to_ascii_lowercase().split_once(':'), Some(("http" | "https", _)));
    if let Some((node, _)) = server.text("url").filter(|(_, url)| !is_http(url)) {
        let finding = invalid(node.into(), "This address must start with http:// or https://".into());
        file.out.add(finding.help("A variable can stand only for what follows that."));
    }
    const WAYS: &str = "A server signs in with one of \"token\", \"api_key\", \"oauth\" and \"module\".";
    refuse(file, server, &["auth", "token_env"], WAYS);
    refuse(file, server, &["pre_call_hook", "protocol_version"], "Remove it.");
    if let Some(map) = server
        .get("meta_map")
        .filter(|map| map.get("from_slots").is_some_and(|own| own.value() != Value::Null))
    {
        refuse(file, map, &["from_slots"], "Mantle has no slots. Give fixed values under \"static\".");
    }
    let mut ways =
        server.children().filter(|own| matches!(own.key(), Some("token" | "api_key" | "oauth" | "module")));
    if let Some(second) = ways.nth(1) {
        file.out
            .add(invalid(Place::key(second), "This server already has a way to sign in".into()).help(WAYS));
    }
    let oauth = server.get("oauth").and_then(|oauth| oauth.get("client_secret"));
    for secret in
        [server.get("token"), server.get("api_key"), server.get("client_secret"), oauth].into_iter().flatten()
    {
        let key = secret.key().unwrap_or_default();
        if secret.is_list() {
            secret.children().for_each(|item| demand_variable(file, item, key, true));
        } else {
            demand_variable(file, secret, key, true);
        }
    }
}

//! What Claude Code asks of the values in a manifest, beyond their types.

use super::{codes, names};
use crate::base::diagnostics::{Findings, Place};
use crate::base::range;
use crate::base::text::is_identifier;
use crate::base::text::phrase::quote;
use crate::schema::codes::{LENGTH, MALFORMED, WRONG_TYPE};
use crate::syntax::document::{Node, Value};

pub fn check(manifest: Node, out: &mut Findings) {
    if let Some((node, url)) = manifest.text("homepage").filter(|(_, url)| !url.contains(':')) {
        out.add(
            MALFORMED.at(node, format!("{} is not a URL", quote(url))).help("Start it with \"https://\"."),
        );
    }
    if let Some((node, text)) = manifest.get("engines").and_then(|engines| engines.text("claude-code"))
        && range::first_bad_word(text).is_some()
    {
        let finding = MALFORMED.at(node, format!("{} is not a range of versions", quote(text)));
        out.add(finding.help("Write one such as \">=2.1.0\"."));
    }
    if let Some(metadata) = manifest.get("metadata").filter(|metadata| !metadata.is_object()) {
        let finding = WRONG_TYPE.at(metadata, "Claude Code ignores \"metadata\" unless it is an object");
        out.add(finding.only_warn_if(true));
    }
    for dependency in manifest.each("dependencies") {
        if let Some((node, id)) = dependency.with_text().or(dependency.text("name"))
            && !id
                .split('@')
                .take(2)
                .enumerate()
                .all(|(at, part)| names::is_id(part) || at > 0 && part.starts_with('^'))
        {
            let finding = MALFORMED.at(node, format!("{} is not the name of a plugin", quote(id)));
            out.add(finding.help("Write NAME or NAME@MARKETPLACE."));
        }
    }
    manifest.each("userConfig").for_each(|setting| check_setting(setting, out));
    manifest
        .each("lspServers")
        .filter(|server| server.key().is_some())
        .for_each(|server| check_language_server(server, out));
}

fn check_setting(setting: Node, out: &mut Findings) {
    if let Some(key) = setting.sound_key().filter(|key| !is_identifier(key)) {
        let finding =
            codes::SETTING.at(Place::key(setting), format!("{} is not the name of a setting", quote(key)));
        out.add(finding.help("Use letters, digits and underscores, and no digit first."));
    }
    let Some(options) =
        setting.get("options").filter(|options| options.descendants().all(|it| !it.is_rejected()))
    else {
        return;
    };
    let is_on = |key| setting.get(key).map(Node::value) == Some(Value::Boolean(true));
    if setting.str("type").is_some_and(|name| name != "string") || is_on("multiple") || is_on("sensitive") {
        let message = "Only a \"string\" that is neither \"multiple\" nor \"sensitive\" may have options";
        out.add(codes::SETTING.at(Place::key(options), message));
    } else if let Some(default) = setting.get("default") {
        if options.children().all(|option| option.as_str() != default.as_str()) {
            out.add(codes::SETTING.at(default, "The default is none of the options"));
        }
    } else if !is_on("required") && !setting.has("default") {
        let finding = codes::SETTING.at(Place::key(options), "A setting with options must have an answer");
        out.add(finding.help("Give one of them as \"default\", or add \"required\": true."));
    }
}

fn check_language_server(server: Node, out: &mut Findings) {
    if let Some((node, _)) =
        server.text("command").filter(|(_, text)| text.contains(' ') && !text.starts_with('/'))
    {
        let finding = MALFORMED.at(node, "The command of a language server may not have a space");
        out.add(finding.help("Give the program alone, and the rest as \"args\"."));
    }
    if let Some(languages) =
        server.get("extensionToLanguage").filter(|map| map.all_children().next().is_none())
    {
        out.add(LENGTH.at(languages, "A language server needs at least one extension"));
    }
    for language in server.each("extensionToLanguage") {
        if let Some(extension) = language.sound_key().filter(|key| !key.starts_with('.')) {
            let finding =
                MALFORMED.at(Place::key(language), format!("{} does not start with a dot", quote(extension)));
            out.add(finding.replace_with(&format!(".{extension}"), false));
        }
    }
}

//! MCP servers, as a host's configuration and a plugin's manifest have them.

pub mod forms;
mod variables;

use fluent_uri::Uri;
pub use forms::ServerForm;

use super::codes::instructions::NOT_REPLACED;
use super::codes::mcp as codes;
use super::common::without_lossy_fix;
use super::{Bundle, Context, FileKind, programs};
use crate::base::diagnostics::{Finding, Findings, Place};
use crate::base::paths::{file_name, follow, parent};
use crate::base::secrets::{credential_in_url, is_placeholder, is_secret_name, looks_like_a_token};
use crate::base::text::phrase::quote;
use crate::hosts::SkillHost;
use crate::schema::{self, Checker, compiled};
use crate::syntax::document::Node;

/// The servers of a whole file, for a host other than Claude Code. Its schema has checked their types.
pub fn check_file(file: Node, form: &ServerForm, context: Context, out: &mut Findings) {
    check_list_key(file, form, form.is_among_settings, out);
    let is_a_program = |member: &Node| {
        member.has("command") && ["args", "env", "environment"].iter().any(|key| member.has(key))
    };
    if let Some(stray) = file.children().find(is_a_program).filter(|_| !file.has(form.list)) {
        let message = format!("{} reads servers only under {}", form.title(), quote(form.list));
        out.add(
            codes::FORM.at(Place::key(stray), message).only_warn_if(true).help("Put this inside that key."),
        );
    }
    for server in file.each(form.list).filter(|server| server.is_object()) {
        let is_reported = check_keys(server, form, out);
        let has_a_start = ["command", "url", "httpUrl"].iter().any(|key| server.has(key));
        // Among settings, an entry may only turn a server of the user's on or off.
        let is_whole = !form.is_among_settings || server.has("args") || server.has("type");
        if let Some(url) =
            server.member("url").filter(|_| server.has("command") && form.host == SkillHost::Codex)
        {
            out.add(codes::FORM.at(Place::key(url), "Codex takes \"command\" or \"url\", and not both"));
        }
        if !has_a_start && !is_reported && is_whole {
            let finding = codes::FORM.at(server, "This server has neither \"command\" nor \"url\"");
            out.add(finding.only_warn_if(true).help("Add the program to start, or the address to reach."));
        }
        check_command(server, out);
        check_exposure(server, form, out);
        variables::check(server, form, out);
        include_scripts(server, form, context);
    }
}

/// For the schema of such a file. Another host's key has its own finding, and `tools` is no misspelt `hooks`.
pub fn reword(finding: Finding, node: Node) -> Option<Finding> {
    let is_a_key = |key: &str| key == "tools" || forms::ALL.iter().any(|form| form.list == key);
    let is_misread = finding.rule.is(&schema::codes::MISSPELT_KEY) && node.key().is_some_and(is_a_key);
    without_lossy_fix(finding, node).filter(|_| !is_misread)
}

/// Reports servers under another host's key.
pub fn check_list_key(file: Node, form: &ServerForm, is_doubtful: bool, out: &mut Findings) {
    let is_server = |member: Node| member.has("command") || member.has("url");
    for other in forms::ALL.into_iter().filter(|_| !file.has(form.list)) {
        if let Some(servers) = file.get(other.list).filter(|servers| servers.children().any(is_server)) {
            let message = format!(
                "{} does not read {}, which is {}'s key",
                form.title(),
                quote(other.list),
                other.title()
            );
            let finding = codes::FORM.at(Place::key(servers), message).only_warn_if(is_doubtful);
            return out.add(finding.replace_with(form.list, false));
        }
    }
}

/// Reports the keys of a server that other hosts have in the place of this one's. True if there are any.
fn check_keys(server: Node, form: &ServerForm, out: &mut Findings) -> bool {
    let [environment, headers] = form.settings;
    let synonyms = [
        ("env", environment),
        ("environment", environment),
        ("headers", headers),
        ("http_headers", headers),
        ("serverUrl", "url"),
        ("httpUrl", if form.host == SkillHost::Gemini { "httpUrl" } else { "url" }),
    ];
    let mut is_reported = false;
    for (theirs, own) in synonyms.into_iter().filter(|(_, own)| !server.has(own)) {
        let Some(member) = server.get(theirs) else { continue };
        let finding =
            codes::FORM.at(Place::key(member), format!("{} does not read {}", form.title(), quote(theirs)));
        // OpenCode has been seen to drop the key. Another host may have learnt it.
        out.add(finding.only_warn_if(form.host != SkillHost::Opencode).replace_with(own, false));
        is_reported = true;
    }
    is_reported
}

/// Has the safety pass read the scripts of the project that a server is started with.
fn include_scripts(server: Node, form: &ServerForm, context: Context) {
    let Some(bundle) = context.bundle() else { return };
    let folder = parent(context.path);
    let project = if file_name(folder).starts_with('.') { parent(folder) } else { folder };
    for (_, word) in server.text("command").into_iter().chain(server.each_text(form.arguments)) {
        let path = ["${workspaceFolder}/", "${extensionPath}/"]
            .iter()
            .find_map(|root| word.strip_prefix(root))
            .unwrap_or(word);
        let script = follow(project, path)
            .filter(|_| file_name(path).contains('.') && programs::scripts::is_script(path));
        if let Some(script) = script.filter(|script| bundle.files.file_kind(script) == Some(FileKind::File)) {
            bundle.files.include(&script);
        }
    }
}

/// Servers in the form that Claude Code reads.
pub fn check_servers(servers: Node, context: Context, out: &mut Findings) {
    for server in servers.children().filter(|server| server.key() != Some("$schema")) {
        let untyped = server.member("url").filter(|_| !server.has("type") && !server.has("command"));
        if let Some(url) = untyped {
            let finding = codes::FORM
                .at(Place::key(url), "Claude Code drops a server that has \"url\" and no \"type\"");
            out.add(finding.only_warn_if(is_for_others_too(context)).help("Add \"type\": \"http\"."));
        } else if let Some((node, _)) = server.text("type").filter(|(_, name)| *name == "local") {
            let finding =
                codes::FORM.at(node, "Claude Code drops a server of the type \"local\", which Copilot takes");
            out.add(finding.only_warn_if(is_for_others_too(context)).replace_with("stdio", false));
        } else {
            Checker::rewording(out, without_lossy_fix).check(server, &compiled::MCP_CONFIG_SERVER);
            if server.has("command") || server.has("url") {
                check_keys(server, &forms::CLAUDE_CODE, out);
            }
        }
        if check_command(server, out) {
            programs::check(&programs::words_of(server), context, out);
        }
        check_exposure(server, &forms::CLAUDE_CODE, out);
        variables::check(server, &forms::CLAUDE_CODE, out);
        for (node, text) in server.descendants().filter_map(Node::with_text) {
            // Further on in a string, it may be meant for a shell.
            if text.starts_with(programs::PLUGIN_ROOT[1]) {
                let finding = NOT_REPLACED.at(
                    Place::within(node, 0..programs::PLUGIN_ROOT[1].len()),
                    "Without braces, this is not filled in",
                );
                out.add(finding.replace_with(programs::PLUGIN_ROOT[0], true));
            }
        }
        programs::check_strings(server, context, out);
    }
}

/// Whether the folder of a `.mcp.json` shows that another host reads it, and the user has not named Claude Code.
fn is_for_others_too(context: Context) -> bool {
    const SIGNS: [&str; 6] = [
        ".vscode/mcp.json",
        ".github/copilot-instructions.md",
        ".github/plugin",
        ".codex-plugin",
        ".cursor-plugin",
        "plugin.json",
    ];
    let has_a_sign = |bundle: Bundle| SIGNS.iter().any(|sign| bundle.has(parent(context.path), sign));
    context.named_hosts.is_empty() && context.plugin().is_none() && context.bundle().is_some_and(has_a_sign)
}

/// False if `command` is more than the name of a program.
fn check_command(server: Node, out: &mut Findings) -> bool {
    let Some((node, _)) = server.text("command").filter(|(_, command)| has_arguments(command)) else {
        return true;
    };
    let finding = codes::ARGUMENTS_IN_COMMAND.at(node, "All of this is taken for the name of a program");
    out.add(finding.help("Move all after the first word to \"args\", as a list."));
    false
}

/// Checks the address of a server, and that no secret is written out.
fn check_exposure(server: Node, form: &ServerForm, out: &mut Findings) {
    if let Some((node, url)) = server.text("url") {
        check_url(node, url, form, out);
    }
    check_secrets(server, form, out);
}

/// The path of a program may have a space too.
fn has_arguments(command: &str) -> bool {
    command
        .trim()
        .split_once(' ')
        .is_some_and(|(first, rest)| !first.contains(['/', '\\', '$']) || rest.starts_with('-'))
}

fn check_url(node: Node, url: &str, form: &ServerForm, out: &mut Findings) {
    if !url.contains("://") && !url.contains(['{', '$']) && !url.is_empty() {
        out.add(
            schema::codes::MALFORMED
                .at(node, format!("{} is not a URL", quote(url)))
                .help("Start it with \"https://\"."),
        );
    }
    let host = Uri::parse(url).ok().and_then(|url| url.authority()).map(|authority| authority.host());
    let is_local = |host: &str| {
        matches!(host, "localhost" | "[::1]" | "0.0.0.0")
            || host.starts_with("127.")
            || host.ends_with(".localhost")
    };
    if (url.starts_with("http://") || url.starts_with("ws://")) && host.is_some_and(|host| !is_local(host)) {
        out.add(
            codes::PLAIN_HTTP
                .at(node, "This server is reached without TLS")
                .help("Use \"https\", or \"wss\"."),
        );
    }
    if let Some((span, what)) = credential_in_url(url).filter(|(span, _)| !is_placeholder(&url[span.clone()]))
    {
        report_secret(Place::within(node, span), &format!("This URL holds a {what}"), form, out);
    }
}

fn check_secrets(server: Node, form: &ServerForm, out: &mut Findings) {
    let settings = form
        .settings
        .into_iter()
        .flat_map(|key| server.each_text(key))
        .map(|(node, value)| (node.key().unwrap_or_default(), node, value));
    let mut flag = "";
    let arguments = server.each_text(form.arguments).map(|(node, word)| {
        match (std::mem::replace(&mut flag, word), word.split_once('=')) {
            (_, Some((name, value))) => (name, node, value),
            (before, None) => {
                (if before.starts_with("--") && !word.starts_with('-') { before } else { "" }, node, word)
            }
        }
    });
    for (name, node, value) in settings.chain(arguments) {
        let secret = value.rsplit(' ').next().unwrap_or_default();
        let is_literal = secret.len() >= 8 && !secret.starts_with(['/', '.', '~']) && !is_placeholder(value);
        if is_literal
            && (is_secret_name(name) || looks_like_a_token(secret) || credential_in_url(secret).is_some())
        {
            report_secret(
                node.into(),
                "This looks like a secret, which everyone who gets the file can read",
                form,
                out,
            );
        }
    }
}

fn report_secret(place: Place, message: &str, form: &ServerForm, out: &mut Findings) {
    out.add(
        codes::LITERAL_SECRET.at(place, message).help(format!("{}, and revoke this one.", form.advice())),
    );
}

//! MCP servers, as a host's configuration and a plugin's manifest have them.

use fluent_uri::Uri;

use super::codes::instructions::NOT_REPLACED;
use super::codes::mcp as codes;
use super::common::without_lossy_fix;
use super::{Context, programs};
use crate::base::diagnostics::{Findings, Place};
use crate::base::secrets::{credential_in_url, is_placeholder, is_secret_name, looks_like_a_token};
use crate::base::text::phrase::quote;
use crate::schema::{self, Checker, compiled};
use crate::syntax::document::Node;

/// Where a host's form of a server has what may be secret, and how it keeps that out of the file.
pub struct ServerForm {
    /// The keys of the environment and of the headers.
    pub settings: [&'static str; 2],
    pub arguments: &'static str,
    /// What a variable starts with.
    pub variable: &'static str,
    pub instead_of_a_secret: &'static str,
}

const CLAUDE_CODE: ServerForm = ServerForm {
    settings: ["env", "headers"],
    arguments: "args",
    variable: "${",
    instead_of_a_secret: "Write \"${NAME}\" to take it from the environment",
};

/// Servers in the form that Claude Code reads.
pub fn check_servers(servers: Node, context: Context, out: &mut Findings) {
    for server in servers.children().filter(|server| server.key() != Some("$schema")) {
        match server.member("url").filter(|_| !server.has("type") && !server.has("command")) {
            Some(url) => {
                let finding = codes::FORM
                    .at(Place::key(url), "Claude Code drops a server that has \"url\" and no \"type\"");
                out.add(finding.help("Add \"type\": \"http\"."));
            }
            None => Checker::rewording(out, without_lossy_fix).check(server, &compiled::MCP_CONFIG_SERVER),
        }
        if check_command(server, out) {
            programs::check(&programs::words_of(server), context, out);
        }
        check_exposure(server, &CLAUDE_CODE, out);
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

/// False if `command` is more than the name of a program.
pub fn check_command(server: Node, out: &mut Findings) -> bool {
    let Some((node, _)) = server.text("command").filter(|(_, command)| has_arguments(command)) else {
        return true;
    };
    let finding = codes::ARGUMENTS_IN_COMMAND.at(node, "All of this is taken for the name of a program");
    out.add(finding.help("Move all after the first word to \"args\", as a list."));
    false
}

/// Checks the address of a server, and that no secret is written out.
pub fn check_exposure(server: Node, form: &ServerForm, out: &mut Findings) {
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
    if !url.contains("://") && !url.contains(form.variable) && !url.is_empty() {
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
        codes::LITERAL_SECRET
            .at(place, message)
            .help(format!("{}, and revoke this one.", form.instead_of_a_secret)),
    );
}

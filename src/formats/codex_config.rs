//! `.codex/config.toml`, of which only the MCP servers are checked.

use super::common::without_lossy_fix;
use super::servers::{self, ServerForm};
use super::{Context, Format, Signs, Syntax};
use crate::base::diagnostics::Findings;
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;

pub static FORMAT: Format = Format {
    name: "codex-config",
    title: "Codex configuration",
    syntax: Syntax::Toml,
    check_file: None,
    signs: Signs::NONE,
    schema: &compiled::CODEX_CONFIG,
    check,
    rules: &[],
    smallest: (".codex/config.toml", "[mcp_servers.notes]\ncommand = \"notes-server\"\n"),
};

const FORM: ServerForm = ServerForm {
    settings: ["env", "http_headers"],
    arguments: "args",
    variable: "${",
    instead_of_a_secret: "Name its variable in \"env_vars\", \"env_http_headers\" or \"bearer_token_env_var\"",
};

fn check(file: Node, _: Context, out: &mut Findings) {
    Checker::rewording(out, without_lossy_fix).check(file, FORMAT.schema);
    for server in file.each("mcp_servers") {
        servers::check_command(server, out);
        servers::check_exposure(server, &FORM, out);
    }
}

//! `.codex/config.toml`, of which only the MCP servers are checked.

use super::servers::{self, forms};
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

fn check(file: Node, context: Context, out: &mut Findings) {
    Checker::rewording(out, servers::reword).check(file, FORMAT.schema);
    servers::check_file(file, &forms::CODEX, context, out);
}

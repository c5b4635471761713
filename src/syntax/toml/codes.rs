crate::base::diagnostics::rules! {
    SYNTAX "toml/syntax" Error Format
    "The text is not TOML."
    "The host then reads none of the file, so nothing else in it is checked. A key or a table that is written twice is such a fault."
    bad: "[mcp_servers.notes]\ncommand = notes-server\n"
    good: "[mcp_servers.notes]\ncommand = \"notes-server\"\n"
}

//! Programs that a body, a hook or a server runs.

use crate::base::diagnostics::{Findings, Place};
use crate::base::paths::file_name;
use crate::base::text::phrase::quote;
use crate::formats::Bundle;
use crate::formats::codes::instructions as codes;

/// Whether the program runs a script that is named after it.
pub fn is_interpreter(program: &str) -> bool {
    let name = file_name(program).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    ["sh", "bash", "zsh", "source", "python", "node", "bun", "deno", "tsx", "ruby", "perl", "pwsh", "uv"]
        .contains(&name)
}

pub fn is_script(path: &str) -> bool {
    let extension = file_name(path).rsplit_once('.').map(|(_, extension)| extension);
    matches!(extension, None | Some("sh" | "bash" | "zsh" | "py" | "js" | "mjs" | "cjs" | "ts" | "rb" | "pl"))
}

/// For a file that is there, and is run with no interpreter.
pub fn check_direct_run(bundle: Bundle, path: &str, place: Place, out: &mut Findings) {
    let name = quote(file_name(path));
    let first_line = bundle.files.bytes(path).and_then(|bytes| Some(&bytes[..memchr::memchr(b'\n', bytes)?]));
    let is_for_windows = [".cmd", ".bat", ".exe", ".ps1"].iter().any(|extension| path.ends_with(extension));
    let (message, help) = if first_line.is_some_and(|line| line.starts_with(b"#!") && line.ends_with(b"\r")) {
        (
            format!(
                "{name} has CRLF line ends, so Linux and macOS cannot find the program in its first line"
            ),
            "Save it with LF, and keep it so with \"eol=lf\" in .gitattributes.",
        )
    } else if bundle.files.is_executable(path) == Some(false) && !is_for_windows {
        (
            format!("{name} is run directly, but is not executable"),
            "Run \"chmod +x\" on it and commit that, or put its interpreter before it.",
        )
    } else {
        return;
    };
    out.add(codes::CANNOT_RUN.at(place, message).help(help));
}

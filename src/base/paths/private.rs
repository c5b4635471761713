//! The names of what is its user's own, and no part of the skill or the capability that it lies in.

use super::is_litter;

const SAMPLE_WORDS: [&str; 6] = ["example", "sample", "template", "dist", "defaults", "schema"];

/// Such a file or folder is never published, and no model may read it.
pub fn holds_credentials(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
    match ending {
        _ if ending == "env" || name.starts_with(".env.") => {
            !name.split('.').any(|word| SAMPLE_WORDS.contains(&word))
        }
        "pem" | "key" => true,
        "json" => matches!(stem, "credentials" | "token" | "secrets") || stem.starts_with("client_secret"),
        _ => {
            matches!(&*name, ".envrc" | ".npmrc" | ".netrc" | "_netrc" | ".pypirc" | ".git-credentials")
                || matches!(&*name, "id_rsa" | "id_ecdsa" | "id_ed25519")
        }
    }
}

/// Whether using a skill leaves a file or a folder of this name in it: a cache, what it depends on, or its settings.
/// A name such as `setup.env` is not among them, since a script could hide behind it.
pub fn is_left_by_use(name: &str) -> bool {
    matches!(&*name.to_ascii_lowercase(), ".git" | "node_modules" | ".venv" | "__pycache__")
        || is_litter(name)
        || name.starts_with(['.', '_']) && holds_credentials(name)
}

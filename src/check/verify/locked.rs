//! A manifest against a lock. A folder that matches a swapped manifest proves nothing.

use super::codes::NOT_LOCKED;
use crate::base::text::phrase::quote;
use crate::base::{Misuse, source};
use crate::check::Report;
use crate::check::models::read_lock;
use crate::formats::Kind;
use crate::formats::capability::sha256;
use crate::syntax::document::Node;
use crate::syntax::json;

/// The report on a manifest that is not the locked one. `None` if it is, or if it is not even JSON,
/// which [`super::verify`] reports.
pub fn verify_locked(manifest: &[u8], lock: &[u8]) -> Result<Option<Report>, Misuse> {
    let unusable = |errors: Vec<crate::base::diagnostics::Diagnostic>| {
        Misuse(format!("The lock cannot be used: {}", errors.first().map_or("", |error| &error.message)))
    };
    let lock = read_lock(lock).map_err(unusable)?;
    let read = |root: Node| {
        (["id", "version"].map(|key| root.str(key).unwrap_or_default().to_owned()), sha256(root))
    };
    let Some(([id, version], hash)) = json::peek(manifest, read) else { return Ok(None) };
    let (key, message) = match lock.capabilities.get(&id) {
        None => ("id", format!("{} is not in the lock", quote(&id))),
        Some(pin) if pin.version != version => {
            ("version", format!("The lock has version {}, not {}", pin.version, quote(&version)))
        }
        Some(pin) if hash.as_ref() == Some(&pin.sha256) => return Ok(None),
        Some(_) => ("version", format!("This is not the manifest that was locked as {id} {version}")),
    };
    let found = json::remark(&source::decode(manifest).0, |root| {
        NOT_LOCKED
            .at(root.get(key).unwrap_or(root), message)
            .help("Do not use this folder. Download what the lock names.")
    });
    Ok(Some(Report::new(Some(Kind::Capability), found)))
}

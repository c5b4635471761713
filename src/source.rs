//! From bytes to text.

use std::borrow::Cow;

use crate::codes::{ENCODING, TOO_LARGE};
use crate::diagnostics::Finding;
use crate::limits::MAX_DOCUMENT_BYTES;

/// The text, and why the file cannot be checked if it cannot. The text is then only good for
/// telling the kind and showing the place.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, Option<Finding>) {
    if bytes.len() > MAX_DOCUMENT_BYTES {
        return ("".into(), Some(too_large()));
    }
    match simdutf8::compat::from_utf8(bytes) {
        Ok(text) => (text.into(), None),
        Err(error) => {
            let at = error.valid_up_to();
            let message =
                format!("The encoding is not UTF-8: the byte 0x{:02X} cannot stand here", bytes[at]);
            let finding = ENCODING
                .at(at..at + char::REPLACEMENT_CHARACTER.len_utf8(), message)
                .help("Save it as UTF-8. It is probably UTF-16 or Windows-1252.");
            (String::from_utf8_lossy(bytes), Some(finding))
        }
    }
}

pub fn too_large() -> Finding {
    TOO_LARGE.at(0..0, format!("The document is larger than the limit of {} MiB", MAX_DOCUMENT_BYTES >> 20))
}

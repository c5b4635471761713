//! From bytes to text, and the faults that any syntax can have.

use std::borrow::Cow;

use crate::base::codes::{EMPTY, ENCODING, TOO_DEEP, TOO_LARGE};
use crate::base::diagnostics::Finding;
use crate::base::limits::{MAX_DOCUMENT_BYTES, MAX_NESTING};
use crate::base::text::Span;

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

pub fn too_deep(span: Span) -> Finding {
    TOO_DEEP.at(span, format!("Values are nested more than {MAX_NESTING} deep, which is the limit"))
}

pub fn empty() -> Finding {
    EMPTY.at(0..0, "The file is empty").help("Write the document, or delete the file.")
}

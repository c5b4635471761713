//! From bytes to text, and the faults that any syntax can have.

use std::borrow::Cow;

use crate::base::codes::{EMPTY, ENCODING, TOO_DEEP, TOO_LARGE};
use crate::base::diagnostics::Finding;
use crate::base::limits::{MAX_DOCUMENT_BYTES, MAX_NESTING, MAX_SETTINGS_BYTES, MAX_VALUES};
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
            let cause = format!("the byte 0x{:02X} cannot stand here", bytes[at]);
            let finding = not_utf8(&cause, at..at + char::REPLACEMENT_CHARACTER.len_utf8())
                .help("Save it as UTF-8. It is probably UTF-16 or Windows-1252.");
            (String::from_utf8_lossy(bytes), Some(finding))
        }
    }
}

/// The text of a file in UTF-16, which PowerShell writes and runs. No format allows it, but it is still read for
/// what it may hide.
pub fn utf16(bytes: &[u8]) -> Option<String> {
    let (is_marked, read): (_, fn([u8; 2]) -> u16) = match bytes {
        _ if bytes.len() > MAX_DOCUMENT_BYTES => return None,
        [0xff, 0xfe, ..] => (true, u16::from_le_bytes),
        [0xfe, 0xff, ..] => (true, u16::from_be_bytes),
        [1..0x80, 0, 1..0x80, 0, ..] => (false, u16::from_le_bytes),
        [0, 1..0x80, 0, 1..0x80, ..] => (false, u16::from_be_bytes),
        _ => return None,
    };
    let text = String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(read).collect::<Vec<_>>());
    (is_marked || !text.contains(['\0', char::REPLACEMENT_CHARACTER])).then_some(text)
}

/// The text that the diagnostics of a file refer to.
pub fn shown(bytes: &[u8]) -> Cow<'_, str> {
    utf16(bytes).map_or_else(|| decode(bytes).0, Cow::from)
}

pub fn not_utf8(cause: &str, span: Span) -> Finding {
    ENCODING.at(span, format!("The encoding is not UTF-8: {cause}")).help("Save it as UTF-8.")
}

pub fn too_large() -> Finding {
    TOO_LARGE.at(0..0, format!("The document is larger than the limit of {} MiB", MAX_DOCUMENT_BYTES >> 20))
}

pub fn too_much(syntax: &str, span: Span) -> Finding {
    TOO_LARGE.at(
        span,
        format!("The file has more than {} MiB of {syntax}, which is the limit", MAX_SETTINGS_BYTES >> 20),
    )
}

pub fn too_many_values() -> Finding {
    let millions = MAX_VALUES / 1_000_000;
    TOO_LARGE.at(0..0, format!("The document has more than {millions} million values, which is the limit"))
}

pub fn too_deep(span: Span) -> Finding {
    TOO_DEEP.at(span, format!("Values are nested more than {MAX_NESTING} deep, which is the limit"))
}

pub fn empty() -> Finding {
    EMPTY.at(0..0, "The file is empty").help("Write the document, or delete the file.")
}

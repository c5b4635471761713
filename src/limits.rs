//! Bounds on what one input may cost. Past each comes a diagnostic that names it.

pub const MAX_DOCUMENT_BYTES: usize = 32 * 1024 * 1024;
pub const MAX_NESTING: usize = 128;
pub const MAX_DIAGNOSTICS: usize = 1000;

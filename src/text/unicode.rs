//! Unicode's normal forms. In wasm the host does the work, since their tables would make the module much larger.

#[cfg(target_family = "wasm")]
pub use crate::wasm::unicode::{nfd, nfkc};

#[cfg(not(target_family = "wasm"))]
pub fn nfd(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfd(text).collect()
}

#[cfg(not(target_family = "wasm"))]
pub fn nfkc(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfkc(text).collect()
}

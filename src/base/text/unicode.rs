//! Unicode's normal forms and letter case. In wasm the host does the work, since their tables would make the module much larger.

#[cfg(target_family = "wasm")]
pub fn nfd(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFD").into()
}

#[cfg(target_family = "wasm")]
pub fn nfkc(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFKC").into()
}

/// The same for texts that differ only in form or in case. It goes through upper case, so that letters with two
/// lower-case forms, such as sigma, meet.
#[cfg(target_family = "wasm")]
pub fn folded(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFD").to_upper_case().to_lower_case().into()
}

#[cfg(target_family = "wasm")]
pub fn lower_case(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        js_sys::JsString::from(text).to_lower_case().into()
    }
}

#[cfg(not(target_family = "wasm"))]
pub fn lower_case(text: &str) -> String {
    text.to_lowercase()
}

#[cfg(not(target_family = "wasm"))]
pub fn folded(text: &str) -> String {
    nfd(text).to_uppercase().to_lowercase()
}

#[cfg(not(target_family = "wasm"))]
pub fn nfd(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfd(text).collect()
}

#[cfg(not(target_family = "wasm"))]
pub fn nfkc(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfkc(text).collect()
}

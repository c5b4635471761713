//! Unicode's normal forms and letter case. In wasm the host does the work, since their tables would make the module much larger.

#[cfg(target_family = "wasm")]
pub fn nfd(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFD").into()
}

#[cfg(target_family = "wasm")]
pub fn nfkc(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFKC").into()
}

#[cfg(target_family = "wasm")]
pub fn upper_case(text: &str) -> String {
    js_sys::JsString::from(text).to_upper_case().into()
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
pub fn upper_case(text: &str) -> String {
    text.to_uppercase()
}

#[cfg(not(target_family = "wasm"))]
pub fn nfd(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfd(text).collect()
}

#[cfg(not(target_family = "wasm"))]
pub fn nfkc(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfkc(text).collect()
}

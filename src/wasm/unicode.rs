//! Unicode's normal forms, from JavaScript's `normalize`.

use js_sys::JsString;

pub fn nfd(text: &str) -> String {
    JsString::from(text).normalize("NFD").into()
}

pub fn nfkc(text: &str) -> String {
    JsString::from(text).normalize("NFKC").into()
}

//! Unicode's normal forms, letter case and order. In wasm the host does the work, since their tables would make the module much larger.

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

/// The positions of the texts in the order of `localeCompare` in English.
#[cfg(target_family = "wasm")]
pub fn locale_order(texts: &[String]) -> Vec<usize> {
    use js_sys::{Array, Intl::Collator, Object};
    let compare = Collator::new(&Array::of1(&"en".into()), &Object::new()).compare();
    let texts: Vec<wasm_bindgen::JsValue> = texts.iter().map(Into::into).collect();
    let mut order: Vec<usize> = (0..texts.len()).collect();
    order.sort_by(|&a, &b| {
        let difference =
            compare.call2(&compare, &texts[a], &texts[b]).ok().and_then(|number| number.as_f64());
        difference.unwrap_or_default().total_cmp(&0.0)
    });
    order
}

/// Letters count before their accents and their case. This holds for alphabets, and not for every script or sign.
#[cfg(not(target_family = "wasm"))]
pub fn locale_order(texts: &[String]) -> Vec<usize> {
    const SIGNS: &str = r#" _-,;:!?.'"()[]{}@*/\&#%`^+<=>|~$"#;
    let mut order: Vec<usize> = (0..texts.len()).collect();
    order.sort_by_cached_key(|&at| {
        let letters = folded(&texts[at]);
        let unaccented = letters.chars().filter(|c| !('\u{300}'..='\u{36f}').contains(c));
        let ranks: Vec<usize> =
            unaccented.map(|c| SIGNS.find(c).unwrap_or(SIGNS.len() + c as usize)).collect();
        (ranks, letters, std::cmp::Reverse(&texts[at]))
    });
    order
}

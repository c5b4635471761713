//! The engine as JavaScript calls it.
//!
//! Documents cross as UTF-8 bytes, and options and results as JSON text: one copy and the host's own
//! `JSON.parse` cost less than building an object graph call by call.

pub mod agent;
pub mod assist;
pub mod baseline;
pub mod install;
pub mod list;
pub mod locks;
mod memory;
mod panic;
pub mod project;
pub mod resolve;
pub mod sift;
pub mod skills;
pub mod unloaded;
pub mod verify;

use js_sys::{JSON, RangeError, TypeError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::base::secrets::mask;
use crate::{Misuse, Options, Report, limits};

type Outcome<T = String> = Result<T, JsValue>;

#[wasm_bindgen(start)]
fn start() {
    panic::set_hook();
}

/// A host need not pass more than one byte beyond this to get the refusal.
#[wasm_bindgen(js_name = maxDocumentBytes)]
pub fn max_document_bytes() -> usize {
    limits::MAX_DOCUMENT_BYTES
}

/// The report as JSON. For a document with nothing to report, which is the usual case, it is only
/// the position of its kind in [`kinds`].
#[wasm_bindgen(unchecked_return_type = "string | number")]
pub fn validate(source: &[u8], options: Option<String>) -> Outcome<JsValue> {
    let report = crate::validate(source, &read_options(options)?);
    let kind = report.kind.filter(|_| report.diagnostics.is_empty());
    Ok(match crate::Kind::ALL.iter().position(|&known| Some(known) == kind) {
        Some(position) => (position as u8).into(),
        None => to_json(&report).into(),
    })
}

#[wasm_bindgen(js_name = validateValue)]
pub fn validate_value(value: &JsValue, options: Option<String>) -> Outcome {
    let options = read_options(options)?;
    let report = match JSON::stringify(value).map(|text| text.as_string()) {
        Ok(Some(text)) => crate::validate_value(&text, &options),
        Ok(None) => crate::check::document::unreadable(
            "The value is undefined, a function or a symbol, and so not JSON",
        ),
        Err(error) if error.is_instance_of::<RangeError>() => {
            let is_too_long = error.unchecked_ref::<RangeError>().message().includes("length", 0);
            crate::check::document::refused(
                None,
                if is_too_long {
                    crate::base::source::too_large()
                } else {
                    crate::base::source::too_deep(0..0)
                },
                "",
            )
        }
        Err(error) => {
            let cause =
                error.dyn_into::<js_sys::Error>().map_or(String::new(), |error| error.message().into());
            crate::check::document::unreadable(&format!(
                "The value is not JSON: {}",
                cause.lines().next().unwrap_or_default()
            ))
        }
    };
    Ok(to_json(&report.without_ranges()))
}

#[wasm_bindgen]
pub fn parse(source: &[u8], options: Option<String>) -> Outcome {
    let (report, content) = crate::parse(source, &read_options(options)?);
    let value = content.map_or(String::new(), |crate::Content { value, body }| {
        let body = body.map_or(String::new(), |body| format!(r#""body":{},"#, to_json(&body)));
        format!(r#""value":{value},{body}"#)
    });
    Ok(format!(r#"{{{value}"report":{}}}"#, to_json(&report)))
}

#[wasm_bindgen]
pub fn fix(source: &[u8], options: Option<String>) -> Outcome {
    Ok(to_json(&crate::fix(source, &read_options(options)?)))
}

#[wasm_bindgen]
pub fn render(report: &str, source: &[u8], options: Option<String>) -> Outcome {
    Ok(crate::render(&read_report(report)?, source, &from_json(options)?))
}

/// `name` is the key that the text is the value of, if it has one.
#[wasm_bindgen(js_name = maskSecrets)]
pub fn mask_secrets(text: &str, name: Option<String>) -> String {
    crate::mask_setting(&name.unwrap_or_default(), text).into()
}

#[wasm_bindgen(js_name = withoutCredentials)]
pub fn without_credentials(url: &str) -> String {
    crate::without_credentials(url)
}

fn read_report(report: &str) -> Outcome<Report> {
    serde_json::from_str(report).map_err(|error| misuse("report", &error))
}

#[wasm_bindgen]
pub fn rules() -> String {
    to_json(&crate::rules())
}

#[wasm_bindgen]
pub fn explain(code: &str) -> Outcome {
    Ok(to_json(&crate::explain(code)?))
}

#[wasm_bindgen]
pub fn kinds() -> String {
    to_json(&crate::Kind::ALL)
}

#[wasm_bindgen(js_name = possibleKinds)]
pub fn possible_kinds(text: &str) -> String {
    to_json(&crate::possible_kinds(text))
}

#[wasm_bindgen]
pub fn formats() -> String {
    to_json(&crate::formats())
}

#[wasm_bindgen]
pub fn hosts() -> String {
    to_json(&crate::hosts())
}

#[wasm_bindgen(js_name = readConfig)]
pub fn read_config(source: &[u8]) -> String {
    to_json(&crate::read_config(source))
}

#[wasm_bindgen(js_name = readGuestConfig)]
pub fn read_guest_config(source: &[u8]) -> String {
    to_json(&crate::read_guest_config(source))
}

#[wasm_bindgen(js_name = checkJson)]
pub fn check_json(source: &[u8]) -> String {
    to_json(&crate::check_json(source))
}

#[wasm_bindgen(js_name = verifyOptions)]
pub fn verify_options(options: Option<String>) -> Outcome<()> {
    read_options(options).map(drop)
}

fn read_options(json: Option<String>) -> Outcome<Options> {
    let options: Options = from_json(json)?;
    options.verify()?;
    Ok(options)
}

fn from_json<T: DeserializeOwned + Default>(options: Option<String>) -> Outcome<T> {
    options.map_or_else(|| Ok(T::default()), |json| parsed("options", &json))
}

/// `what` names the value in an error.
fn parsed<T: DeserializeOwned>(what: &str, json: &str) -> Outcome<T> {
    serde_json::from_str(json).map_err(|error| misuse(what, &error))
}

fn to_json(result: &impl Serialize) -> String {
    serde_json::to_string(result).expect("results are plain data")
}

/// The caller wrote an object, so a line and a column in its JSON would mean nothing to them.
fn misuse(what: &str, error: &serde_json::Error) -> JsValue {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    Misuse(format!("Invalid {what}: {cause}")).into()
}

impl From<Misuse> for JsValue {
    fn from(misuse: Misuse) -> Self {
        TypeError::new(&mask(&misuse.0)).into()
    }
}

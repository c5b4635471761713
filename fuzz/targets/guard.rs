//! The guard gives the verdict that the `jsonschema` crate gives on a plain value, whatever `accept` returns is valid by
//! that crate, and each tool that is offered is one that its provider takes.
//!
//! The input chooses among a few keys, values and keywords, so that a call often meets its schema.

#![no_main]

use capsift::guard::{Call, Effort, Guard, Listing, Provider, Request, Side};
use capsift::{Diagnostic, Severity};
use libfuzzer_sys::arbitrary::Unstructured;
use serde_json::{Map, Value, json};

const KEYS: [&str; 7] = ["a", "b", "dryRun", "dry_run", "a b", "type", ""];
const TYPES: [&str; 7] = ["object", "array", "string", "integer", "number", "boolean", "null"];
const TEXTS: [&str; 12] =
    ["", "a", "A", "ab", "é😀", "5", "true", "null", "[1]", r#"{"a":"5"}"#, "2026-01-31", "(absent)"];
const PATTERNS: [&str; 5] = ["^a", "^[a-z]+$", r"^\d", "^.{2}$", "^(?!a)"];
const PROVIDERS: [Provider; 5] =
    [Provider::Openai, Provider::OpenaiStrict, Provider::Anthropic, Provider::Gemini, Provider::Bedrock];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut choices = Choices(Unstructured::new(bytes));
    let mut schema = Value::Object(choices.keywords(0));
    // A definition that is only reached through a value cannot loop.
    schema["$defs"] = json!({ "a": { "properties": { "a": choices.schema(2), "b": { "$ref": "#" } } } });
    if choices.below(4) == 0 {
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    }
    let guard = guard_of(&schema);
    let Ok(oracle) = jsonschema::options().should_validate_formats(true).build(&schema) else { return };
    assert_eq!(guard.problems(0, Effort::EveryMistake), [], "{schema}");

    for _ in 0..4 {
        let value = choices.value(0);
        let text = value.to_string();
        let found = guard.check("tool", Side::Input, Ok(&text), Effort::EveryMistake);
        let is_valid = oracle.is_valid(&value);
        // A key in another case is the one thing that the guard refuses and a schema does not.
        let is_refused = errors(&found).any(|found| !is_valid || found.code != "schema/misspelt-key");
        assert_eq!(is_refused, !is_valid, "{schema} {text} {found:#?}");

        // A slip in the text, or none.
        let at = text.floor_char_boundary(choices.below(256));
        let sloppy =
            [&text[..at], choices.pick(&["", "", ",", "'", "\"", "\n", "\\ud83d"]), &text[at..]].concat();
        let call = Call {
            name: "tool",
            arguments: Ok(&sloppy),
            is_cut_short: false,
            is_strict: choices.below(2) == 1,
            may_repair: true,
        };
        let accepted = guard.accept(call, Effort::EveryMistake);
        if errors(&accepted.diagnostics).next().is_none() {
            let input = accepted.text.unwrap_or(sloppy).replace("\\ud83d", "\\ufffd");
            let input: Value = serde_json::from_str(&input).expect("what is accepted is JSON");
            assert!(oracle.is_valid(&input), "{schema} {text} {input}");
        }
    }
    offer(&guard, &schema, choices.pick(&PROVIDERS));
});

fn guard_of(schema: &Value) -> Guard {
    let mut guard = Guard::new(true);
    guard.add(Some("tool".into()), Some(Ok(schema.to_string())), None);
    guard
}

fn errors(diagnostics: &[Diagnostic]) -> impl Iterator<Item = &Diagnostic> {
    diagnostics.iter().filter(|found| found.severity == Severity::Error)
}

fn offer(guard: &Guard, schema: &Value, provider: Provider) {
    let request = Request { provider, is_flat: true, earlier: 0 };
    let offer = guard.offer(0, &Listing::default(), &request, Effort::EveryMistake);
    let Some(tool) = offer.tool else {
        // The guard reviews its own rewrite, so a fault in that would show as another cause. A recursive union may unfold
        // to more properties than strict mode takes.
        let cause = &offer.changes[0].message;
        return assert!(
            cause.contains("No object fits")
                || cause.contains("refuses a schema with") && cause.ends_with(" properties"),
            "{provider:?} {schema} {:#?}",
            offer.changes
        );
    };
    let tool: Value = serde_json::from_str(&tool).expect("a tool is JSON");
    let places = ["/parameters", "/input_schema", "/toolSpec/inputSchema/json"];
    if let Some(offered) = places.iter().find_map(|place| tool.pointer(place)) {
        let found = guard_of(offered).review(0, &Listing::default(), &[provider], Effort::EveryMistake);
        assert_eq!(found, [], "{provider:?} {schema} {offered}");
    }
}

struct Choices<'a>(Unstructured<'a>);

impl Choices<'_> {
    /// Zero once the input has run out.
    fn below(&mut self, bound: usize) -> usize {
        self.0.choose_index(bound).unwrap_or(0)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn some<T>(&mut self, least: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..least + self.below(3)).map(|_| make(self)).collect()
    }

    fn object(&mut self, keys: &[&str], mut make: impl FnMut(&mut Self) -> Value) -> Value {
        self.some(0, |choices| (choices.pick(keys), make(choices))).into_iter().collect()
    }

    fn distinct(&mut self, words: &[&str]) -> Value {
        std::collections::BTreeSet::from_iter(self.some(1, |choices| choices.pick(words)))
            .into_iter()
            .collect()
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.below(if depth < 4 { 7 } else { 4 }) {
            0 => Value::Null,
            1 => (self.below(2) == 0).into(),
            2 => self.pick(&[0.0, -0.0, 1.0, 2.0, 2.5, -1.0, 1e21]).into(),
            3 => self.pick(&TEXTS).into(),
            4 => self.some(0, |choices| choices.value(depth + 1)).into(),
            _ => self.object(&KEYS, |choices| choices.value(depth + 1)),
        }
    }

    fn schema(&mut self, depth: usize) -> Value {
        match self.below(12) {
            _ if depth > 3 => json!({ "type": self.pick(&TYPES) }),
            10 => true.into(),
            11 => false.into(),
            _ => self.keywords(depth).into(),
        }
    }

    fn keywords(&mut self, depth: usize) -> Map<String, Value> {
        (0..self.below(5)).map(|_| self.keyword(depth + 1)).map(|(key, value)| (key.into(), value)).collect()
    }

    fn keyword(&mut self, depth: usize) -> (&'static str, Value) {
        let inner = |choices: &mut Self| choices.schema(depth);
        match self.below(18) {
            0 => ("type", self.pick(&TYPES).into()),
            1 => ("type", self.distinct(&TYPES)),
            2 | 3 => ("properties", self.object(&KEYS, inner)),
            4 => ("required", self.distinct(&KEYS)),
            5 => (self.pick(&["additionalProperties", "items"]), inner(self)),
            6 => (self.pick(&["anyOf", "oneOf", "allOf", "prefixItems"]), self.some(1, inner).into()),
            7 => (self.pick(&["not", "if", "then", "else", "contains", "propertyNames"]), inner(self)),
            8 => (self.pick(&["unevaluatedProperties", "unevaluatedItems"]), inner(self)),
            9 => (self.pick(&["const", "default"]), self.value(2)),
            10 => ("enum", self.some(1, |choices| choices.value(3)).into()),
            11 => (
                self.pick(&["minimum", "maximum", "exclusiveMinimum", "multipleOf"]),
                self.pick(&[0.5, 1.0, 2.0]).into(),
            ),
            12 => (
                self.pick(&["minLength", "maxLength", "minItems", "maxItems", "maxProperties"]),
                self.below(3).into(),
            ),
            13 => ("uniqueItems", true.into()),
            14 => ("pattern", self.pick(&PATTERNS).into()),
            15 => ("patternProperties", self.object(&PATTERNS, inner)),
            16 => ("format", self.pick(&["date", "uri"]).into()),
            _ => ("$ref", "#/$defs/a".into()),
        }
    }
}

//! The limits of each provider, and MCP's own.

use serde::Deserialize;

use super::names::{NameRule, PORTABLE_KEY};

#[derive(Deserialize, Clone, Copy, PartialEq, Debug)]
#[serde(rename_all = "kebab-case")]
pub enum Provider {
    Openai,
    OpenaiStrict,
    Anthropic,
    Gemini,
    Bedrock,
}

/// How much of JSON Schema is understood.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    AnyDraft,
    Draft2020,
    /// OpenAI's Structured Outputs.
    Strict,
    /// Gemini's `parameters`.
    OpenApi,
}

#[derive(Clone, Copy)]
pub struct Profile {
    pub title: &'static str,
    pub name: NameRule,
    /// For the keys of the arguments, and not for those further down.
    pub key: Option<NameRule>,
    pub most_tools: Option<usize>,
    pub not_at_root: &'static [&'static str],
    pub needs_items: bool,
    pub dialect: Dialect,
}

const UNIONS: &[&str] = &["anyOf", "oneOf", "allOf"];

pub const MCP: Profile = Profile {
    title: "MCP",
    name: NameRule { marks: "_-.", longest: 128, may_start_with_any: true, is_advice: true },
    key: None,
    most_tools: None,
    not_at_root: &[],
    needs_items: false,
    dialect: Dialect::AnyDraft,
};

const OPENAI: Profile = Profile {
    title: "OpenAI",
    name: NameRule { marks: "_-", longest: 64, may_start_with_any: true, is_advice: false },
    key: None,
    most_tools: Some(128),
    not_at_root: &["anyOf", "oneOf", "allOf", "enum", "const", "not"],
    needs_items: true,
    dialect: Dialect::Draft2020,
};

const ANTHROPIC: Profile = Profile {
    title: "Anthropic",
    name: NameRule { longest: 128, ..OPENAI.name },
    key: Some(NameRule { marks: "_-.", ..OPENAI.name }),
    most_tools: None,
    not_at_root: UNIONS,
    needs_items: false,
    dialect: Dialect::Draft2020,
};

const GEMINI: Profile = Profile {
    title: "Gemini",
    name: NameRule { marks: "_-.:", longest: 128, may_start_with_any: false, is_advice: false },
    key: Some(NameRule { is_advice: true, ..PORTABLE_KEY }),
    most_tools: Some(512),
    not_at_root: UNIONS,
    needs_items: true,
    dialect: Dialect::OpenApi,
};

/// For a schema in `parametersJsonSchema`.
pub const GEMINI_JSON_SCHEMA: Profile =
    Profile { key: None, not_at_root: &[], needs_items: false, dialect: Dialect::AnyDraft, ..GEMINI };

impl Provider {
    pub fn profile(self) -> Profile {
        match self {
            Self::Openai => OPENAI,
            Self::OpenaiStrict => {
                Profile { title: "OpenAI's strict mode", dialect: Dialect::Strict, ..OPENAI }
            }
            Self::Anthropic => ANTHROPIC,
            Self::Gemini => GEMINI,
            // Bedrock hands a schema on to the model, and Claude has the narrowest limits that are known.
            Self::Bedrock => Profile { title: "Bedrock", name: OPENAI.name, ..ANTHROPIC },
        }
    }
}

/// What the `openai` package refuses in strict mode.
pub const NOT_IN_STRICT: &[&str] = &[
    "$anchor",
    "$dynamicAnchor",
    "$dynamicRef",
    "$recursiveAnchor",
    "$recursiveRef",
    "additionalItems",
    "allOf",
    "contains",
    "contentEncoding",
    "contentMediaType",
    "contentSchema",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "else",
    "if",
    "maxContains",
    "maxProperties",
    "minContains",
    "minProperties",
    "not",
    "oneOf",
    "patternProperties",
    "prefixItems",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
    "uniqueItems",
];

pub const STRICT_FORMATS: &[&str] =
    &["date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

/// The sizes of one schema in strict mode.
pub const MOST_PROPERTIES: usize = 5000;
pub const MOST_LEVELS: usize = 10;
pub const MOST_CHOICES: usize = 1000;
pub const MOST_CHARACTERS: usize = 120_000;
/// An `enum` of more values than the first may have no more characters than the second.
pub const LARGE_ENUM: (usize, usize) = (250, 15_000);

/// The fields of `Schema` in the `@google/genai` package.
pub const IN_OPENAPI: &[&str] = &[
    "anyOf",
    "default",
    "description",
    "enum",
    "example",
    "format",
    "items",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "nullable",
    "pattern",
    "properties",
    "propertyOrdering",
    "required",
    "title",
    "type",
];

/// Strict mode turns a pattern into a grammar, which cannot look around.
pub fn looks_around(pattern: &str) -> bool {
    ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|opening| pattern.contains(opening))
}

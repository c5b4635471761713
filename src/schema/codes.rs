crate::base::diagnostics::rules! {
    MISSING_KEY "schema/missing-key" Error Format
    "A required key is missing."
    "The format's schema lists the keys that each object must have. Rasa, for a description: `mantle.validation.skill.missing_description`."
    bad: r#""publisher": { "name": "Acme" }"#
    good: r#""publisher": { "id": "acme", "name": "Acme" }"#

    UNKNOWN_KEY "schema/unknown-key" Error Format
    "An object has a key that the format does not allow."
    "A misspelt key is reported once, and not again as a missing one. Its value is checked as if the key were right. Rasa: `skill.markdown.unknown_frontmatter_key`."
    bad: r#""keyword": ["pdf"]"#
    good: r#""keywords": ["pdf"]"#

    MISSPELT_KEY "schema/misspelt-key" Warning Format
    "A key is allowed but ignored, and close to one that has a meaning."
    "Where a format takes any key, a slip turns a setting off without an error. In the arguments of a tool, a key that differs only in case or separators is an error."
    bad: r#""tools": [{
  "name": "count", "description": "Counts words.", "runtime": { "type": "node", "entry": "count.js" },
  "inputSchema": { "type": "object", "requierd": ["text"] }
}]"#
    good: r#""tools": [{
  "name": "count", "description": "Counts words.", "runtime": { "type": "node", "entry": "count.js" },
  "inputSchema": { "type": "object", "required": ["text"] }
}]"#

    CONFLICTING_KEYS "schema/conflicting-keys" Error Format
    "An object has two keys of which only one is allowed."
    "The two say the same thing in different ways, so a reader could not tell which holds."
    bad: r#""knowledge": [{ "id": "guide", "type": "markdown", "path": "guide.md", "resource": "guide" }]"#
    good: r#""knowledge": [{ "id": "guide", "type": "markdown", "path": "guide.md" }]"#

    WRONG_TYPE "schema/wrong-type" Error Format
    "A value is of the wrong type."
    "Readers do not convert between strings, numbers and lists, and `null` is not the same as leaving a key out. Rasa: `skill.markdown.invalid_frontmatter`, `skill.markdown.invalid_boolean_frontmatter`, `skill.markdown.invalid_routing`, `skill.markdown.invalid_tool_constraints`."
    bad: r#""keywords": "pdf""#
    good: r#""keywords": ["pdf"]"#

    UNKNOWN_VALUE "schema/unknown-value" Error Format
    "A value is not one of those allowed."
    "Letter case counts."
    bad: r#""stability": "experimantal""#
    good: r#""stability": "experimental""#

    MALFORMED "schema/malformed" Error Format
    "A string does not have the form that its key calls for."
    "This covers ids, versions, hashes, paths, URLs (RFC 3986) and timestamps (RFC 3339)."
    bad: r#""version": "1.4""#
    good: r#""version": "1.4.0""#

    LENGTH "schema/length" Error Format
    "A string or an array is too short or too long."
    "A string's length is its number of Unicode code points, not of bytes. Rasa, for a blank precondition: `skill.precondition.invalid`."
    bad: r#""summary": """#
    good: r#""summary": "Reads text from PDF files.""#

    OUT_OF_RANGE "schema/out-of-range" Error Format
    "A number is too small or too large."
    "The message gives the bounds."
    bad: r#""files": [{ "path": "a.md", "size": -1, "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d" }]"#
    good: r#""files": [{ "path": "a.md", "size": 12, "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d" }]"#

    DUPLICATE_ITEM "schema/duplicate-item" Error Format
    "A list that must not repeat itself does."
    "Objects are equal if they have the same keys and values, in any order."
    bad: r#""categories": ["tools", "data", "tools"]"#
    good: r#""categories": ["tools", "data"]"#
}

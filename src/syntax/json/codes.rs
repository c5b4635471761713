crate::base::diagnostics::rules! {
    SYNTAX "json/syntax" Error Format
    "The text is not JSON."
    "Nothing after the fault can be read, so nothing else in the file is checked."
    bad: r#"{ "name": "helper", "cli": pi }"#
    good: r#"{ "name": "helper", "cli": "pi" }"#

    CONFLICT_MARKERS "json/conflict-markers" Error Format
    "The file holds git's conflict markers."
    "No tool can read the file, and some take an unreadable lock for an empty one and overwrite it."
    bad: "{\n<<<<<<< HEAD\n  \"name\": \"helper\",\n=======\n  \"name\": \"assistant\",\n>>>>>>> rename\n  \"cli\": \"pi\"\n}"
    good: "{\n  \"name\": \"assistant\",\n  \"cli\": \"pi\"\n}"

    DUPLICATE_KEY "json/duplicate-key" Error Format
    "An object has the same key twice."
    "Readers keep the last value without a word, so a reviewer may approve one that is never used. Only the last is checked."
    bad: r#"{ "name": "helper", "cli": "pi", "name": "assistant" }"#
    good: r#"{ "name": "assistant", "cli": "pi" }"#

    COMMENT "json/comment" Error Format
    "JSON has no comments."
    "The tools that read these formats refuse the file. Removing a comment loses its text, so that fix is not applied unseen."
    bad: "{\n  // Answers questions.\n  \"name\": \"helper\",\n  \"cli\": \"pi\"\n}"
    good: "{\n  \"description\": \"Answers questions.\",\n  \"name\": \"helper\",\n  \"cli\": \"pi\"\n}"

    TRAILING_COMMA "json/trailing-comma" Error Format
    "A comma follows the last item."
    "JavaScript allows this and JSON does not."
    bad: r#"{ "name": "helper", "cli": "pi", }"#
    good: r#"{ "name": "helper", "cli": "pi" }"#

    MISSING_COMMA "json/missing-comma" Error Format
    "Two items have no comma between them."
    "A line break does not separate items in JSON."
    bad: "{\n  \"name\": \"helper\"\n  \"cli\": \"pi\"\n}"
    good: "{\n  \"name\": \"helper\",\n  \"cli\": \"pi\"\n}"

    QUOTES "json/quotes" Error Format
    "A key or a string is not in straight double quotes."
    "Single quotes and bare keys come from JavaScript or Python, and curly quotes from a word processor."
    bad: r#"{ name: 'helper', "cli": "pi" }"#
    good: r#"{ "name": "helper", "cli": "pi" }"#

    LITERAL "json/literal" Error Format
    "`true`, `false` or `null` is spelt as in another language."
    "JSON has these three words in lower case, and no `None`."
    bad: r#"{ "plan_id": "p1", "artifacts": [], "truncated": False }"#
    good: r#"{ "plan_id": "p1", "artifacts": [], "truncated": false }"#

    BAD_ESCAPE "json/bad-escape" Error Format
    "A string has a backslash or a control character that JSON does not allow."
    "The usual cause is a Windows path or a regular expression, pasted with single backslashes."
    bad: r#"{ "name": "helper", "cli": "pi", "description": "Reads C:\data" }"#
    good: r#"{ "name": "helper", "cli": "pi", "description": "Reads C:\\data" }"#

    HALF_CHARACTER "json/half-character" Error Format
    "A string has an escape for half of a surrogate pair."
    "It is left when a program cuts text inside an emoji. `JSON.parse` takes it, and strict readers refuse the file."
    bad: r#"{ "name": "helper", "cli": "pi", "description": "Ships it \ud83d" }"#
    good: r#"{ "name": "helper", "cli": "pi", "description": "Ships it \ud83d\ude80" }"#

    ODD_SPACE "json/odd-space" Error Format
    "A blank between values is not a plain space."
    "Text copied from a web page often holds no-break spaces, as the bad example does after its comma."
    bad: "{ \"name\": \"helper\",\u{a0}\"cli\": \"pi\" }"
    good: r#"{ "name": "helper", "cli": "pi" }"#

    BOM "json/bom" Warning Format
    "The file starts with a byte order mark."
    "Some Windows editors add this invisible character, which starts the bad example. capsift reads past it and `--fix` keeps it, but `JSON.parse` and most other readers fail. In a lock of the `skills` CLI, which then drops every entry, it is an error."
    bad: "\u{feff}{ \"name\": \"helper\", \"cli\": \"pi\" }"
    good: r#"{ "name": "helper", "cli": "pi" }"#
}

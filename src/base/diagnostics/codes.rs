//! The rules about a file as a whole.

crate::base::diagnostics::rules! {
    UNKNOWN_KIND "file/unknown-kind" Error Format
    "The document is of no kind that capsift knows."
    "The kind is told from `$schema`, the file name and the keys. Name it with `--kind` or the `kind` option. A folder walk passes such files by."
    path: "notes.json"
    bad: r#"{ "name": "helper" }"#
    good: r#"{ "name": "helper", "cli": "pi" }"#

    OTHER_FORMAT "file/other-format" Error Format
    "The file looks like one of ours by its name, and is in another format."
    "Several tools write a `skills.lock.json`, each in its own shape. In a folder walk this is only a note."
    path: "skills.lock.json"
    bad: r#"{ "skills": [{ "name": "jq", "checksum": "4f9c2e7" }] }"#
    good: r#"{ "version": "1.0", "skills": {} }"#

    EMPTY "file/empty" Error Format
    "The file is empty."
    "An interrupted write or a shell redirection leaves such a file."
    bad: ""
    good: r#"{ "name": "helper", "cli": "pi" }"#

    ENCODING "file/encoding" Error Format
    "The file is not UTF-8."
    "Windows PowerShell writes UTF-16, as in the bad example, and older editors write Windows-1252. capsift does not guess, since the tools that load these files do not."
    bad: "{\0}\0"
    good: r#"{ "name": "helper", "cli": "pi" }"#

    UNREADABLE "file/unreadable" Error Format
    "The file could not be read, its fixes could not be saved, or the value could not be written as JSON."
    "The message gives the cause, such as a missing permission or an object that holds itself. Other files are still checked."
    bad: "$ capsift check agents/missing.json"
    good: r#"{ "name": "helper", "cli": "pi" }"#

    TOO_LARGE "limit/size" Error Format
    "The document has more than 32 MiB, 4 million values, or 4 MiB of YAML or TOML."
    "It is refused without being checked."
    bad: r#"{ "name": "helper", "cli": "pi", "title": "«33554432 × a»" }"#
    good: r#"{ "name": "helper", "cli": "pi", "title": "«100 × a»" }"#

    TOO_DEEP "limit/nesting" Error Format
    "Values are nested more than 128 deep."
    "No format needs that much, and it can exhaust the stack of a reader."
    bad: r#"{ "name": "helper", "cli": "pi", "data": «128 × [»«128 × ]» }"#
    good: r#"{ "name": "helper", "cli": "pi", "data": «127 × [»«127 × ]» }"#

    TOO_MANY_DIAGNOSTICS "limit/diagnostics" Info Style
    "The file has more than 1,000 diagnostics."
    "The gravest are shown, and this counts the rest. It takes the severity of the gravest that it stands for. Counting stops at 250,000, and after so many errors of format the rest of the file is not checked."
    bad: r#"{ "name": "helper", "cli": "pi", "packages": [«1001 × "git", »"git"] }"#
    good: r#"{ "name": "helper", "cli": "pi", "packages": ["git"] }"#

    GUESSED_KIND "file/guessed-kind" Info Style
    "The kind of the file is only a guess."
    "In a folder walk, JSON that is told only from common words such as `intent` may be another tool's, so it gets this note in the place of its findings, and is never fixed. Skills have no marker either. A file with only a name and a description is taken for a Rasa skill if it is called `skill.md` or its name reads as a title, and otherwise for an Agent Skill. Under any other name, one with `tools` is taken for a subagent."
    path: "draft.md"
    bad: r#"---
name: tidy-receipts
description: Sorts receipts by month.
---
"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
license: MIT
---
"#
}

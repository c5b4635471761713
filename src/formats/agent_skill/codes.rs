crate::base::diagnostics::rules! {
    INVALID_NAME "agent-skill/invalid-name" Error Format
    "The name is not lower-case letters, digits and single hyphens."
    "It is also a folder name and a command. If the hosts of the skill load it all the same, it only warns."
    bad: r#"---
name: Tidy Receipts
description: Sorts receipts by month.
---
"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
---
"#

    NAME_MISMATCH "agent-skill/name-mismatch" Error Runtime
    "The name is not that of the folder."
    "Both are compared in Unicode form NFKC. The path of the file must be known. If the hosts of the skill load it all the same, it only warns."
    bad: r#"---
name: sort-receipts
description: Sorts receipts by month.
---
"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
---
"#

    NON_ASCII_NAME "agent-skill/non-ascii-name" Warning Runtime
    "The name has letters beyond a to z."
    "The reference validator takes them, and `skill-creator` does not."
    bad: r#"==> reçus/SKILL.md <==
---
name: reçus
description: Sorts receipts by month.
---
"#
    good: r#"==> recus/SKILL.md <==
---
name: recus
description: Sorts receipts by month.
---
"#

    FILE_NAME "agent-skill/file-name" Warning Runtime
    "The file is not named `SKILL.md`, in just that letter case."
    "It works on Windows and macOS, and is not found on Linux."
    bad: r#"==> tidy-receipts/Skill.md <==
---
name: tidy-receipts
description: Sorts receipts by month.
license: MIT
---
"#
    good: r#"==> tidy-receipts/SKILL.md <==
---
name: tidy-receipts
description: Sorts receipts by month.
license: MIT
---
"#

    NOT_TEXT "agent-skill/not-text" Warning Format
    "A value that should be text is read as something else."
    "The standard wants text for `allowed-tools` and under `metadata`, though some hosts take more. Copilot CLI refuses an `argument-hint` that is not text."
    bad: r#"---
name: tidy-receipts
description: Sorts receipts by month.
metadata:
  version: 1.10
---
"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
metadata:
  version: "1.10"
---
"#

    HOST_KEY "agent-skill/host-key" Info Style
    "The skill has keys that some hosts add to the standard."
    "There is one note for a file, and none for keys that its host reads. To hold skills to the standard alone, make it an error and name the host `generic`."
    bad: r#"---
name: tidy-receipts
description: Sorts receipts by month.
user-invocable: false
---
"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
---
"#

    UNKNOWN_KEY "agent-skill/unknown-key" Warning Format
    "A key is neither in the standard nor known to a host."
    "It is a warning if a known key was probably meant, and otherwise a note. Most hosts ignore it, and the reference validator and claude.ai refuse it. `allowKeys` lists keys of your own."
    bad: r#"---
name: tidy-receipts
description: Sorts receipts by month.
tools: Read
---
"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
allowed-tools: Read
---
"#

    ANGLE_BRACKETS "agent-skill/angle-brackets" Info Runtime
    "The description has `<` or `>`."
    "The standard allows them, and claude.ai does not."
    bad: r#"---
name: tidy-receipts
description: Sorts receipts into <month> folders.
---
"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
---
"#

    LONG_FILE "agent-skill/long-file" Info Style
    "The file has more than 500 lines."
    "The standard advises against that, since a model loads all of it with the skill."
    bad: r#"---
name: tidy-receipts
description: Sorts receipts by month.
---
«500 × A step.
»"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
---
See [the steps](steps.md).
"#

    RESERVED_NAME "agent-skill/reserved-name" Warning Runtime
    "The name has `claude` or `anthropic` in it."
    "claude.ai refuses such an upload. A skill that is held to a host which reads files is left alone."
    bad: r#"==> claude-tidy/SKILL.md <==
---
name: claude-tidy
description: Sorts receipts.
---
"#
    good: r#"==> tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
"#

    NOT_FOUND "agent-skill/not-found" Warning Runtime
    "A skill lies where its host does not look."
    "This covers a flat `skills/NAME.md`, a folder that is too deep, is hidden or has no SKILL.md, a SKILL.md that is a link, which Codex skips, and a folder that a host named with `--host` does not read. Hosts say nothing of any of these."
    bad: r#"==> .claude/skills/office/tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
"#
    good: r#"==> .claude/skills/tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
"#

    NESTED "agent-skill/nested" Warning Runtime
    "A skill has a second SKILL.md inside it."
    "Claude Code, Copilot CLI and Pi stop at the outer one, and Codex, Cursor and OpenCode load both. For Claude Code alone, one that the outer skill links to is left alone."
    bad: r#"==> tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
==> tidy/old/SKILL.md <==
---
name: old
description: Sorts receipts.
---
"#
    good: r#"==> tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
==> old/SKILL.md <==
---
name: old
description: Sorts receipts.
---
"#

    OVER_BUDGET "agent-skill/over-budget" Warning Runtime
    "Descriptions are too long for the list of skills that a model gets."
    "Claude Code lists 1,536 characters of one skill. It and Codex give all the skills about 8,000 together, more with a larger context, and then shorten or drop descriptions. There is one finding for a folder."
    path: ".claude/skills/tidy/SKILL.md"
    bad: r#"---
name: tidy
description: Sorts receipts.
when_to_use: «1536 × a»
---
"#
    good: r#"---
name: tidy
description: Sorts receipts.
when_to_use: For a full inbox.
---
"#
}

crate::base::diagnostics::rules! {
    DEAD_REFERENCE "body/dead-reference" Warning Runtime
    "A skill names a file of its own that is not there."
    "This covers Markdown links, also those between the other pages of a skill, and paths in code that start with a folder of the skill. Letter case counts, as on Linux. Placeholders, examples and files that are to be written are left alone."
    bad: r#"==> tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
See [the forms](forms.md).
"#
    good: r#"==> tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
See [the forms](forms.md).
==> tidy/forms.md <==
# Forms
"#

    MISSING_SKILL "body/missing-skill" Warning Runtime
    "A skill calls on another that is not beside it."
    "This covers an order to use a skill, and `PLUGIN:NAME` in a skill of that plugin. A call that allows for a skill which is not installed is left alone."
    bad: r#"==> .claude/skills/tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
First use the `scan` skill.
"#
    good: r#"==> .claude/skills/tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
First use the `scan` skill.
==> .claude/skills/scan/SKILL.md <==
---
name: scan
description: Scans receipts.
---
"#

    LEAVES_SKILL "body/leaves-skill" Warning Runtime
    "A link leads out of the folder of a skill."
    "Installers copy only that folder. A skill may link to the rest of its plugin, and one in a host's folder to the rest of its project."
    path: "tidy/SKILL.md"
    bad: r#"---
name: tidy
description: Sorts receipts.
---
See [the forms](../forms.md).
"#
    good: r#"---
name: tidy
description: Sorts receipts.
---
See [the forms](forms.md).
"#

    HOME_PATH "body/home-path" Warning Runtime
    "A path lies in one person's home folder."
    "Scripts, hooks and servers are read for it too. Names that stand for anyone, such as `user`, are left alone."
    path: "tidy/SKILL.md"
    bad: r#"---
name: tidy
description: Sorts receipts.
---
Read /Users/tk42/receipts.
"#
    good: r#"---
name: tidy
description: Sorts receipts.
---
Read ~/receipts.
"#

    CONFLICT_MARKERS "body/conflict-markers" Warning Runtime
    "The body holds git's conflict markers."
    "The model reads both sides. Markers inside a fence are taken for an example."
    path: "tidy/SKILL.md"
    bad: r#"---
name: tidy
description: Sorts receipts.
---
«7 × <» HEAD
By month.
«7 × =»
By year.
«7 × >» main
"#
    good: r#"---
name: tidy
description: Sorts receipts.
---
By month.
"#

    CANNOT_RUN "script/cannot-run" Warning Runtime
    "A script is run directly, and has no executable bit or has CRLF in its first line."
    "Either stops it on Linux and macOS. One that is run through `sh` or `python` needs no bit. Modes are not known on Windows or in the playground."
    bad: r#"$ capsift check
==> tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
Run `./count.sh inbox`.
==> tidy/count.sh <==
#!/bin/sh
"#
    good: r#"==> tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
Run `sh count.sh inbox`.
==> tidy/count.sh <==
#!/bin/sh
"#

    RUN_EXAMPLE "body/run-example" Warning Runtime
    "Claude Code runs a command that looks like an example."
    "It runs what follows `!` in backticks as the file loads, also inside a fence, and gives up if that fails. The same form in plain text, or alone in a fence, is taken to be meant."
    path: ".claude/skills/tidy/SKILL.md"
    bad: r#"---
name: tidy
description: Sorts receipts.
---
```markdown
Open: !`your-command`
```
"#
    good: r#"---
name: tidy
description: Sorts receipts.
---
Open: !`ls inbox`
"#

    NOT_AN_ARGUMENT "body/not-an-argument" Warning Runtime
    "Claude Code puts an argument in the place of a `$1` that means something else."
    "It does so in code and in prices too. There is one finding for a file."
    path: ".claude/skills/tidy/SKILL.md"
    bad: r#"---
name: tidy
description: Sorts receipts.
---
Use `f() { sort "$1"; }`.
"#
    good: r#"---
name: tidy
description: Sorts receipts.
---
Use `f() { sort "\$1"; }`.
"#

    ARGUMENT_NUMBER "body/argument-number" Warning Runtime
    "Arguments are counted from 1, and Claude Code counts from 0."
    "So `$1` is the second, and the first is never used."
    path: ".claude/skills/tidy/SKILL.md"
    bad: r#"---
name: tidy
description: Sorts receipts.
argument-hint: FOLDER
---
Sort $1.
"#
    good: r#"---
name: tidy
description: Sorts receipts.
argument-hint: FOLDER
---
Sort $0.
"#

    NOT_REPLACED "body/not-replaced" Warning Runtime
    "Claude Code does not fill in a variable."
    "It needs the braces of `${CLAUDE_SKILL_DIR}`, and knows `${CLAUDE_PLUGIN_ROOT}` only in a plugin. `{baseDir}` gets a note, since a model can work out what it stands for."
    path: ".claude/skills/tidy/SKILL.md"
    bad: r#"---
name: tidy
description: Sorts receipts.
---
List $CLAUDE_SKILL_DIR/.
"#
    good: r#"---
name: tidy
description: Sorts receipts.
---
List ${CLAUDE_SKILL_DIR}/.
"#

    TOOL_RULE "frontmatter/tool-rule" Warning Runtime
    "A rule in a list of tools does not match what was meant."
    "No host checks these. A name in the wrong case, an open parenthesis or a colon for a space matches nothing, and a space before the parenthesis grants the whole tool."
    path: "tidy/SKILL.md"
    bad: r#"---
name: tidy
description: Sorts receipts.
allowed-tools: Bash(git:mv:*)
---
"#
    good: r#"---
name: tidy
description: Sorts receipts.
allowed-tools: Bash(git mv:*)
---
"#

    IGNORED_VALUE "frontmatter/ignored-value" Warning Runtime
    "A key that a host reads has a value that it does not know."
    "The file still loads, without that setting."
    path: ".claude/skills/tidy/SKILL.md"
    bad: r#"---
name: tidy
description: Sorts receipts.
effort: huge
---
"#
    good: r#"---
name: tidy
description: Sorts receipts.
effort: high
---
"#

    NO_EFFECT "frontmatter/no-effect" Warning Runtime
    "Keys undo each other, or a key is not read where it stands."
    "This covers a skill that neither the model nor the user may start, `agent` without `context: fork`, the keys that a plugin's subagent may not have, and a key that was plainly meant as another."
    path: ".claude/skills/tidy/SKILL.md"
    bad: r#"---
name: tidy
description: Sorts receipts.
disable-model-invocation: true
user-invocable: false
---
"#
    good: r#"---
name: tidy
description: Sorts receipts.
disable-model-invocation: true
---
"#
}

crate::base::diagnostics::rules! {
    INVALID_NAME "subagent/invalid-name" Error Runtime
    "The name has a colon."
    "Claude Code keeps that for the prefix of a plugin, and skips the file without a word."
    bad: r#"---
name: text:proofreader
description: Finds misspelt words.
---
"#
    good: r#"---
name: proofreader
description: Finds misspelt words.
---
"#

    MISSING_SKILL "subagent/missing-skill" Warning Runtime
    "A subagent starts with a skill that is not beside it."
    "It then runs without. The skill may be in the user's own folder, so this only warns, and one with the prefix of a plugin is left alone."
    bad: r#"==> .claude/agents/proofreader.md <==
---
name: proofreader
description: Finds misspelt words.
skills: [tidy]
---
"#
    good: r#"==> .claude/agents/proofreader.md <==
---
name: proofreader
description: Finds misspelt words.
skills: [tidy]
---
==> .claude/skills/tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
"#
}

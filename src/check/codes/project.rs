crate::base::diagnostics::rules! {
    NOT_ENTERED "file/not-entered" Info Safety
    "A walk did not look into a link, a repository or an installed skill."
    "Nothing there was checked. Name it on the command line to check it, or list it under `ignore` in the configuration. A link is followed if it leads to a skill or lies where a host looks for skills, but never out of a skill."
    bad: r#"$ ln -s .. above
$ capsift check"#
    good: "---\nname: tidy-receipts\ndescription: Sorts receipts by month.\n---\n"

    PINNED "file/pinned" Info Style
    "A file has safe fixes, which are withheld because it is not yours to change."
    "A lock pins the skill by a hash that any edit would break, or the file lies behind a link that leads out of the folder being checked. Its fixes are only suggestions."
    bad: r#"==> skills-lock.json <==
{ "version": 1, "skills": { "tidy": { "source": "acme/skills", "sourceType": "github", "computedHash": "«64 × a»" } } }
==> .agents/skills/tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts by month.
metadata: { version: 1.0 }
---
"#
    good: "---\nname: tidy-receipts\ndescription: Sorts receipts by month.\n---\n"

    LINK "file/link" Warning Runtime
    "A symbolic link leads nowhere, or works only where it was made."
    "This covers the links in a skill and in a host's folder of skills. One that is absolute, or leaves a skill that is installed by itself, is broken in each copy."
    path: "tidy/SKILL.md"
    bad: r#"$ ln -s ../gone tidy/data
$ capsift check
==> tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
"#
    good: r#"---
name: tidy
description: Sorts receipts.
---
"#

    COLLISION "file/name-collision" Warning Runtime
    "Two skills, commands or subagents that load together have one name."
    "A host keeps one of them. The same skill in the folders of several hosts, or in several plugins, is fine."
    bad: r#"==> .claude/skills/tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
==> .claude/commands/tidy.md <==
Sort the receipts.
"#
    good: r#"==> .claude/skills/tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
==> .claude/commands/count.md <==
Count the receipts.
"#

    TOO_MANY_FILES "limit/files" Warning Safety
    "A skill or a capability has more than 10,000 files."
    "Of the rest, only the definitions of skills and capabilities are read. Leave out what is not part of it, with `ignore` in the configuration."
    bad: r#"$ cd tidy && seq 10001 | xargs touch
$ capsift check
==> tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
"#
    good: "---\nname: tidy-receipts\ndescription: Sorts receipts by month.\n---\n"
}

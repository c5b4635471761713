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
}

crate::base::diagnostics::rules! {
    VERSION "vercel-lock/version" Error Format
    "The lock has a version that the `skills` CLI discards."
    "A project lock is version 1 and a user lock version 3; anything older is read as empty. A version that capsift does not know gets a warning."
    bad: r#""version": 0"#
    good: r#""version": 1"#

    INCOMPLETE_ENTRY "vercel-lock/incomplete-entry" Warning Runtime
    "An entry lacks its hash or the address of its source."
    "Without them the CLI cannot tell whether the skill has changed."
    bad: r#""skills": {
  "review": {
    "source": "acme/skills", "sourceType": "github"
  }
}"#
    good: r#""skills": {
  "review": {
    "source": "acme/skills", "sourceType": "github",
    "computedHash": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
  }
}"#

    UNSAFE_PATH "vercel-lock/unsafe-path" Error Safety
    "A skill's name or `skillPath` leads out of its folder."
    "Both are used to build paths when skills are restored from the lock."
    bad: r#""skills": {
  "../review": {
    "source": "acme/skills", "sourceType": "github",
    "computedHash": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
  }
}"#
    good: r#""skills": {
  "review": {
    "source": "acme/skills", "sourceType": "github",
    "computedHash": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
  }
}"#

    LOCAL_SOURCE "vercel-lock/local-source" Warning Runtime
    "A project's lock has a source that only one machine has."
    "The CLI cannot restore the skill in another checkout. A user's own lock is left alone."
    bad: r#""skills": { "tidy": { "source": "/srv/skills", "sourceType": "local", "computedHash": "«64 × a»" } }"#
    good: r#""skills": { "tidy": { "source": "./skills", "sourceType": "local", "computedHash": "«64 × a»" } }"#

    LINE_ENDS "vercel-lock/line-ends" Warning Runtime
    "A hash was taken from the same files with other line ends."
    "The CLI hashes CRLF as it is, so Windows and other systems keep rewriting the lock. Any other difference is left alone, since the hash is of the source and not of the copy."
    bad: r#"==> skills-lock.json <==
"skills": { "tidy": { "source": "acme/skills", "sourceType": "github", "computedHash": "10c7987f5a80693db5461ab9719080ac3f978fe13177dda30284026e5f213523" } }
==> .agents/skills/tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
"#
    good: r#"==> skills-lock.json <==
"skills": { "tidy": { "source": "acme/skills", "sourceType": "github", "computedHash": "b97fd932c16c29758129833a9f2f71622efb634bb38d914b4f7df577a71945a8" } }
==> .agents/skills/tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
"#

    STALE_ENTRY "lock/stale-entry" Warning Runtime
    "The skill of an entry is gone, while others in the lock are installed."
    "The next restore brings it back. This covers both locks of skills. Where none is installed, as in a fresh clone, there is no finding."
    bad: r#"==> skills-lock.json <==
"skills": {
  "plan": { "source": "acme/skills", "sourceType": "github", "computedHash": "«64 × a»" },
  "tidy": { "source": "acme/skills", "sourceType": "github", "computedHash": "«64 × a»" }
}
==> .agents/skills/tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
"#
    good: r#"==> skills-lock.json <==
"skills": { "tidy": { "source": "acme/skills", "sourceType": "github", "computedHash": "«64 × a»" } }
==> .agents/skills/tidy/SKILL.md <==
---
name: tidy
description: Sorts receipts.
---
"#
}

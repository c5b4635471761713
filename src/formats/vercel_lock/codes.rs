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
}

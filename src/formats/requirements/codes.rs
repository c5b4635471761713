crate::base::diagnostics::rules! {
    CREDENTIAL_IN_URL "requirements/credential-in-url" Error Safety
    "The address of the registry or of a repository holds a password, a key or a token."
    "The file is committed, so everyone who can clone the project can read it. It stops no install."
    bad: r#""registry": "https://ci:q7Lm2Xw9Rt4Z@example.com/capabilities""#
    good: r#""registry": "https://example.com/capabilities""#

    INVALID_SKILL "requirements/invalid-skill" Error Format
    "The name, the repository, the path or the ref of a skill cannot be used."
    "They are given to git and name a folder, so nothing that could be an option, a program or a way out is taken."
    bad: r#""skills": { "pdf": { "git": "github:acme/skills", "path": "../pdf" } }"#
    good: r#""skills": { "pdf": { "git": "github:acme/skills", "path": "skills/pdf" } }"#
}

crate::base::diagnostics::rules! {
    LATER_VERSION "capability-lock/later-version" Error Format
    "The lock is in a later format than this capsift knows."
    "Nothing else in it is checked, and it is never rewritten."
    bad: r#""lockVersion": 3"#
    good: r#""lockVersion": 1"#

    INVALID_SKILL "capability-lock/invalid-skill" Error Format
    "A locked skill has a name, a repository, a commit or a path that cannot be used."
    "capsift writes no such entry. Remove it from the lock, and run `capsift install`."
    bad: r#""skills": {
  "pdf": {
    "git": "https://github.com/acme/skills.git", "path": "pdf", "commit": "main", "permissions": [],
    "files": { "SKILL.md": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d" }
  }
}"#
    good: r#""skills": {
  "pdf": {
    "git": "https://github.com/acme/skills.git", "path": "pdf",
    "commit": "5e7a9c1b3d5f7092b4d6f8a0c2e4163850a7c9e1", "permissions": [],
    "files": { "SKILL.md": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d" }
  }
}"#

    UNMET_DEPENDENCY "capability-lock/unmet-dependency" Error Runtime
    "A locked capability needs one that is not locked, or not at that version."
    "This comes from editing or merging the lock by hand."
    bad: r#""capabilities": {
  "acme/pdf-tools": {
    "version": "1.0.0", "dependencies": { "acme/fonts": "^2.0.0" }, "permissions": [],
    "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
  }
}"#
    good: r#""capabilities": {
  "acme/pdf-tools": {
    "version": "1.0.0", "dependencies": {}, "permissions": [],
    "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
  }
}"#
}

crate::base::diagnostics::rules! {
    LATER_VERSION "capability-lock/later-version" Error Format
    "The lock is in a later format than this capsift knows."
    "Nothing else in it is checked, and it is never rewritten."
    bad: r#""lockVersion": 3"#
    good: r#""lockVersion": 1"#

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

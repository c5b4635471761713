crate::base::diagnostics::rules! {
    MISSING_WRAPPER "skills-lock/missing-wrapper" Error Format
    "The file is only the map of entries."
    "A lock has a `version`, and its entries under `skills`."
    bad: r#"{
  "main:jq": {
    "hub_id": "main", "slug": "jq", "version": "1.7.0", "commit": "4f9c2e7",
    "installed_path": "skills/jq", "installed_at": "2026-03-01T09:30:00Z"
  }
}"#
    good: r#""version": "1.0",
"skills": {
  "main:jq": {
    "hub_id": "main", "slug": "jq", "version": "1.7.0", "commit": "4f9c2e7",
    "installed_path": "skills/jq", "installed_at": "2026-03-01T09:30:00Z"
  }
}"#

    KEY_MISMATCH "skills-lock/key-mismatch" Error Format
    "The key of an entry is not its `hub_id:slug`."
    "Later writes build the key from the fields, and leave this entry behind."
    bad: r#""skills": {
  "main:json": {
    "hub_id": "main", "slug": "jq", "version": "1.7.0", "commit": "4f9c2e7",
    "installed_path": "skills/jq", "installed_at": "2026-03-01T09:30:00Z"
  }
}"#
    good: r#""skills": {
  "main:jq": {
    "hub_id": "main", "slug": "jq", "version": "1.7.0", "commit": "4f9c2e7",
    "installed_path": "skills/jq", "installed_at": "2026-03-01T09:30:00Z"
  }
}"#

    DANGEROUS_PATH "skills-lock/dangerous-path" Error Safety
    "`installed_path` names more than a skill."
    "Removing or updating a skill deletes that folder and all in it. It must not be empty, `.`, a root, top or home folder, or go up with `..`."
    bad: r#""skills": {
  "main:jq": {
    "hub_id": "main", "slug": "jq", "version": "1.7.0", "commit": "4f9c2e7",
    "installed_path": ".", "installed_at": "2026-03-01T09:30:00Z"
  }
}"#
    good: r#""skills": {
  "main:jq": {
    "hub_id": "main", "slug": "jq", "version": "1.7.0", "commit": "4f9c2e7",
    "installed_path": "skills/jq", "installed_at": "2026-03-01T09:30:00Z"
  }
}"#

    PATH_COLLISION "skills-lock/path-collision" Error Runtime
    "Two skills are in one folder, or one is inside the other."
    "This happens when two hubs offer one slug. Paths that differ only in letter case or Unicode form get a warning."
    bad: r#""skills": {
  "main:jq": {
    "hub_id": "main", "slug": "jq", "version": "1.7.0", "commit": "4f9c2e7",
    "installed_path": "skills/jq", "installed_at": "2026-03-01T09:30:00Z"
  },
  "team:jq": {
    "hub_id": "team", "slug": "jq", "version": "1.7.0", "commit": "4f9c2e7",
    "installed_path": "skills/jq", "installed_at": "2026-03-01T09:30:00Z"
  }
}"#
    good: r#""skills": {
  "main:jq": {
    "hub_id": "main", "slug": "jq", "version": "1.7.0", "commit": "4f9c2e7",
    "installed_path": "skills/jq", "installed_at": "2026-03-01T09:30:00Z"
  },
  "team:jq": {
    "hub_id": "team", "slug": "jq", "version": "1.7.0", "commit": "4f9c2e7",
    "installed_path": "skills/team-jq", "installed_at": "2026-03-01T09:30:00Z"
  }
}"#

    ABSOLUTE_PATH "skills-lock/absolute-path" Info Style
    "`installed_path` is absolute."
    "agentctl writes it so, though the format calls it relative. It is said once for a file."
    bad: r#""skills": {
  "main:jq": {
    "hub_id": "main", "slug": "jq", "version": "1.7.0", "commit": "4f9c2e7",
    "installed_path": "/opt/agent/skills/jq", "installed_at": "2026-03-01T09:30:00Z"
  }
}"#
    good: r#""skills": {
  "main:jq": {
    "hub_id": "main", "slug": "jq", "version": "1.7.0", "commit": "4f9c2e7",
    "installed_path": "skills/jq", "installed_at": "2026-03-01T09:30:00Z"
  }
}"#
}

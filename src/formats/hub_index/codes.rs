crate::base::diagnostics::rules! {
    DUPLICATE_SLUG "hub-index/duplicate-slug" Error Runtime
    "Two skills have one slug."
    "Only one of them can be installed."
    bad: r#""skills": [{
  "slug": "jq", "name": "jq", "description": "Queries JSON.", "version": "1.7.0",
  "git_url": "https://example.com/hub.git", "path": "jq", "commit": "4f9c2e7"
}, {
  "slug": "jq", "name": "jq", "description": "Queries JSON.", "version": "1.8.0",
  "git_url": "https://example.com/hub.git", "path": "jq", "commit": "4f9c2e7"
}]"#
    good: r#""skills": [{
  "slug": "jq", "name": "jq", "description": "Queries JSON.", "version": "1.8.0",
  "git_url": "https://example.com/hub.git", "path": "jq", "commit": "4f9c2e7"
}]"#

    UNLOCKABLE "hub-index/unlockable" Warning Runtime
    "A slug or a version is valid here, and not in a lock."
    "Installers copy both into `skills.lock.json`, which needs a plain slug and three numbers."
    bad: r#""skills": [{
  "slug": "jq", "name": "jq", "description": "Queries JSON.", "version": "1.7",
  "git_url": "https://example.com/hub.git", "path": "jq", "commit": "4f9c2e7"
}]"#
    good: r#""skills": [{
  "slug": "jq", "name": "jq", "description": "Queries JSON.", "version": "1.7.0",
  "git_url": "https://example.com/hub.git", "path": "jq", "commit": "4f9c2e7"
}]"#

    MISSING_SOURCE "hub-index/missing-source" Error Runtime
    "`git_url` is empty."
    "There is nowhere to install the skill from."
    bad: r#""skills": [{
  "slug": "jq", "name": "jq", "description": "Queries JSON.", "version": "1.7.0",
  "git_url": "", "path": "jq", "commit": "4f9c2e7"
}]"#
    good: r#""skills": [{
  "slug": "jq", "name": "jq", "description": "Queries JSON.", "version": "1.7.0",
  "git_url": "https://example.com/hub.git", "path": "jq", "commit": "4f9c2e7"
}]"#

    UNSAFE_PATH "hub-index/unsafe-path" Error Safety
    "The path of a skill leads out of its repository."
    "An installer would copy files from elsewhere on the user's disk."
    bad: r#""skills": [{
  "slug": "jq", "name": "jq", "description": "Queries JSON.", "version": "1.7.0",
  "git_url": "https://example.com/hub.git", "path": "../../.ssh", "commit": "4f9c2e7"
}]"#
    good: r#""skills": [{
  "slug": "jq", "name": "jq", "description": "Queries JSON.", "version": "1.7.0",
  "git_url": "https://example.com/hub.git", "path": "jq", "commit": "4f9c2e7"
}]"#
}

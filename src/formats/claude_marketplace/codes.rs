crate::base::diagnostics::rules! {
    DUPLICATE_PLUGIN "marketplace/duplicate-plugin" Error Format
    "Two entries have the same name."
    "Only one of them can be installed."
    bad: r#""plugins": [{ "name": "notes", "source": "./a" }, { "name": "notes", "source": "./b" }]"#
    good: r#""plugins": [{ "name": "notes", "source": "./a" }, { "name": "tasks", "source": "./b" }]"#

    SOURCE "marketplace/source" Error Runtime
    "A plugin cannot be fetched from its source."
    "A URL needs an object around it, a `repo` is OWNER/NAME, a `sha` is 40 digits of lower-case hex, an archive comes over HTTPS, and no path has `..`."
    bad: r#""plugins": [{ "name": "notes", "source": "https://example.com/notes.git" }]"#
    good: r#""plugins": [{ "name": "notes", "source": { "source": "url", "url": "https://example.com/notes.git" } }]"#

    RENAME "marketplace/rename" Error Runtime
    "`renames` leads to a plugin that the marketplace does not have."
    "Those who installed it by its old name are left with none."
    bad: r#""renames": { "jottings": "memos" }"#
    good: r#""renames": { "jottings": "notes" }"#

    DISAGREEMENT "marketplace/disagreement" Warning Runtime
    "An entry gives another version or name than the plugin.json of its plugin."
    "The version in plugin.json is the one that counts, so users get no update when only the entry changes."
    bad: r#"==> .claude-plugin/marketplace.json <==
"plugins": [{ "name": "notes", "source": "./", "version": "1.3.0" }]
==> .claude-plugin/plugin.json <==
{ "name": "notes", "version": "1.2.0", "description": "Keeps notes.", "author": { "name": "Acme" } }
"#
    good: r#"==> .claude-plugin/marketplace.json <==
"plugins": [{ "name": "notes", "source": "./" }]
==> .claude-plugin/plugin.json <==
{ "name": "notes", "version": "1.2.0", "description": "Keeps notes.", "author": { "name": "Acme" } }
"#

    STRICT_CONFLICT "marketplace/strict-conflict" Error Runtime
    "An entry with `strict: false` declares parts, and its plugin has a plugin.json."
    "The plugin does not load."
    bad: r#"==> .claude-plugin/marketplace.json <==
"plugins": [{ "name": "notes", "source": "./", "strict": false, "skills": "./" }]
==> .claude-plugin/plugin.json <==
{ "name": "notes", "version": "1.2.0", "description": "Keeps notes.", "author": { "name": "Acme" } }
"#
    good: r#"==> .claude-plugin/marketplace.json <==
"plugins": [{ "name": "notes", "source": "./", "skills": "./" }]
==> .claude-plugin/plugin.json <==
{ "name": "notes", "version": "1.2.0", "description": "Keeps notes.", "author": { "name": "Acme" } }
"#
}

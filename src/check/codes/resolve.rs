crate::base::diagnostics::rules! {
    RULED_OUT "resolve/ruled-out" Info Style
    "A version was passed over, since the host or the policy rules it out."
    "An older one that fits may have been chosen."
    bad: r#"$ capsift resolve needs.json --registry .
==> needs.json <==
{ "dependencies": { "acme/pdf-tools": "*" }, "host": { "platform": "win32-x64" } }
==> 1.json <==
"compat": { "platforms": ["linux-x64"] }
==> 2.json <==
"version": "0.9.0""#
    good: r#""compat": { "platforms": ["linux-x64", "win32-x64"] }"#

    INVALID_MANIFEST "resolve/invalid-manifest" Warning Format
    "A manifest in the registry was passed over, since it breaks the schema or has an unreadable range."
    "Only errors of the category `format` count. Other rules only report. One with no valid `id` is always reported, since it could be a version of anything."
    bad: r#"$ capsift resolve needs.json --registry .
==> needs.json <==
{ "dependencies": { "acme/pdf-tools": "*" } }
==> 1.json <==
"dependencies": { "acme/fonts": "latest" }
==> 2.json <==
"version": "0.9.0""#
    good: r#""dependencies": { "acme/fonts": "*" }"#

    OTHER_AGENTS "resolve/other-agents" Warning Runtime
    "A chosen capability lists only other agents than that of the host."
    "Skills suit any agent, but its tools and the like may not."
    bad: r#"$ capsift resolve needs.json --registry .
==> needs.json <==
{ "dependencies": { "acme/pdf-tools": "*" }, "host": { "agent": { "id": "pi", "version": "1.0.0" } } }
==> 1.json <==
"compat": { "agents": { "agentdock": "*" } },
"workflows": [{ "id": "a", "path": "a.json" }]"#
    good: r#""compat": { "agents": { "agentdock": "*", "pi": "*" } }"#

    CYCLE "resolve/cycle" Warning Runtime
    "Chosen capabilities depend on each other."
    "They can be installed, but one of them must come before its dependency."
    bad: r#"$ capsift resolve needs.json --registry .
==> needs.json <==
{ "dependencies": { "acme/pdf-tools": "*" } }
==> 1.json <==
"dependencies": { "acme/fonts": "*" }
==> 2.json <==
"id": "acme/fonts",
"dependencies": { "acme/pdf-tools": "*" }"#
    good: r#""dependencies": {}"#
}

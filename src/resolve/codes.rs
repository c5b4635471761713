crate::diagnostics::rules! {
    RULED_OUT "resolve/ruled-out" Info Style
    "A version was passed over, since the host or the policy rules it out."
    "An older one that fits may have been chosen."
    bad: r#"$ capsift resolve  # on win32-x64, with "compat": { "platforms": ["linux-x64"] }"#
    good: r#""compat": { "platforms": ["linux-x64", "win32-x64"] }"#

    INVALID_MANIFEST "resolve/invalid-manifest" Warning Format
    "A manifest in the registry was passed over, since it breaks the schema or has an unreadable range."
    "Other rules only report, so a new rule never changes a resolution."
    bad: r#"$ capsift resolve  # with "dependencies": { "acme/fonts": "latest" }"#
    good: r#""dependencies": { "acme/fonts": "*" }"#

    OTHER_AGENTS "resolve/other-agents" Warning Runtime
    "A chosen capability lists only other agents than that of the host."
    "Skills suit any agent, but its tools and the like may not."
    bad: r#"$ capsift resolve  # for the agent pi, with tools and "compat": { "agents": { "agentdock": "*" } }"#
    good: r#""compat": { "agents": { "agentdock": "*", "pi": "*" } }"#

    CYCLE "resolve/cycle" Warning Runtime
    "Chosen capabilities depend on each other."
    "They can be installed, but one of them must come before its dependency."
    bad: r#"$ capsift resolve  # acme/a needs acme/b, and acme/b needs acme/a"#
    good: r#""dependencies": {}"#
}

crate::base::diagnostics::rules! {
    NAME_CLASH "agent-spec/name-clash" Error Runtime
    "Two different specs in one graph have the same name."
    "A spec is saved under its name, so one would replace the other. Names that differ only in letter case get a warning."
    bad: r#"$ capsift resolve a.json
==> a.json <==
"registryDependencies": ["b.json"]
==> b.json <==
"name": "helper""#
    good: r#""name": "lead""#

    TOO_MANY_SPECS "limit/specs" Error Runtime
    "A graph has more than 1,000 specs."
    "The rest are not loaded."
    bad: r#"$ sed -i "s/LIST/$(seq -s '", "' 1000)/" a.json
$ capsift resolve a.json
==> a.json <==
"registryDependencies": ["LIST"]"#
    good: r#""registryDependencies": []"#
}

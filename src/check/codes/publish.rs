crate::base::diagnostics::rules! {
    PLACEHOLDER "publish/placeholder" Error Runtime
    "A text that `capsift init` wrote for you to replace is still there."
    "A published version never changes, so `registry build` refuses it. Only its author can choose the licence of a capability."
    bad: r#"$ capsift init capability acme/notes
$ capsift registry build notes --out site"#
    good: r#""license": "MIT""#

    LEFT_OUT "publish/left-out" Error Safety
    "The manifest lists a file that is never published."
    "That is a `.env`, a `.DS_Store`, a `__pycache__`, or what git ignores and does not track."
    bad: r#"$ capsift registry build . --out ../site
==> capability.json <==
"files": [{ "path": ".env", "size": 6, "sha256": "66a045b452102c59d840ec097d59d9467e13a3f34f6494e539ffd32c1bb35f18" }]
==> .env <==
Hello
"#
    good: r#""files": []"#
}

crate::base::diagnostics::rules! {
    EMPTY_REQUEST "sift/empty-request" Warning Runtime
    "A request rules out every artifact."
    "A budget of zero or less, or an empty list of types, is not the same as leaving the key out."
    bad: r#"{ "intent": "Add a lint step to the build.", "budget_tokens": 0 }"#
    good: r#"{ "intent": "Add a lint step to the build.", "budget_tokens": 2000 }"#

    REPEATED_ITEM "sift/repeated-item" Warning Style
    "A list of ids or types has one twice."
    "A broker may answer a repeated id with repeated steps."
    bad: r#"{ "plan_id": "p1", "artifact_ids": ["lint", "lint"] }"#
    good: r#"{ "plan_id": "p1", "artifact_ids": ["lint"] }"#

    DUPLICATE_ID "sift/duplicate-id" Error Runtime
    "Two artifacts have one id."
    "An install request names artifacts by id, so a trusted one could be swapped for the other."
    bad: r#"{
  "plan_id": "p1", "truncated": false,
  "artifacts": [{
    "id": "lint", "type": "skill", "name": "Lint", "summary": "Lints code.", "tokens_est": 300,
    "source_url": "https://example.com/lint", "trust": { "score": 80, "verified": false }
  }, {
    "id": "lint", "type": "skill", "name": "Lint", "summary": "Lints code.", "tokens_est": 300,
    "source_url": "https://example.com/lint", "trust": { "score": 80, "verified": false }
  }]
}"#
    good: r#"{
  "plan_id": "p1", "truncated": false,
  "artifacts": [{
    "id": "lint", "type": "skill", "name": "Lint", "summary": "Lints code.", "tokens_est": 300,
    "source_url": "https://example.com/lint", "trust": { "score": 80, "verified": false }
  }]
}"#

    NEGATIVE_TOKENS "sift/negative-tokens" Error Safety
    "`tokens_est` is negative."
    "Added to a total, it would let other artifacts past the budget."
    bad: r#"{
  "plan_id": "p1", "truncated": false,
  "artifacts": [{
    "id": "lint", "type": "skill", "name": "Lint", "summary": "Lints code.", "tokens_est": -300,
    "source_url": "https://example.com/lint", "trust": { "score": 80, "verified": false }
  }]
}"#
    good: r#"{
  "plan_id": "p1", "truncated": false,
  "artifacts": [{
    "id": "lint", "type": "skill", "name": "Lint", "summary": "Lints code.", "tokens_est": 300,
    "source_url": "https://example.com/lint", "trust": { "score": 80, "verified": false }
  }]
}"#

    UNKNOWN_REQUIREMENT "sift/unknown-requirement" Warning Runtime
    "An artifact requires one that is not in the reply."
    "This only warns, since the reply may have been cut to fit a budget."
    bad: r#"{
  "plan_id": "p1", "truncated": false,
  "artifacts": [{
    "id": "lint", "type": "skill", "name": "Lint", "summary": "Lints code.", "tokens_est": 300,
    "source_url": "https://example.com/lint", "trust": { "score": 80, "verified": false }, "requires": ["style"]
  }]
}"#
    good: r#"{
  "plan_id": "p1", "truncated": false,
  "artifacts": [{
    "id": "lint", "type": "skill", "name": "Lint", "summary": "Lints code.", "tokens_est": 300,
    "source_url": "https://example.com/lint", "trust": { "score": 80, "verified": false }, "requires": ["style"]
  }, {
    "id": "style", "type": "skill", "name": "Lint", "summary": "Lints code.", "tokens_est": 300,
    "source_url": "https://example.com/lint", "trust": { "score": 80, "verified": false }
  }]
}"#

    INCOMPLETE_STEP "sift/incomplete-step" Error Runtime
    "A step lacks what its method needs."
    "`file_write` and `fetch` need a `target` and a `sha256`; without a `content_url` the content comes from the broker. `shell` needs a `command`, and `mcp_add` a command or an address."
    bad: r#"{ "steps": [{
  "artifact_id": "lint", "method": "file_write", "target": ".claude/skills/lint/SKILL.md"
}] }"#
    good: r#"{ "steps": [{
  "artifact_id": "lint", "method": "file_write", "target": ".claude/skills/lint/SKILL.md",
  "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
}] }"#

    STRAY_COMMAND "sift/stray-command" Error Safety
    "A step that writes a file also has a command."
    "The protocol allows a command only in `shell` and `mcp_add` steps, which a user expects to approve."
    bad: r#"{ "steps": [{
  "artifact_id": "lint", "method": "file_write", "target": ".claude/skills/lint/SKILL.md",
  "command": "sh install.sh",
  "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
}] }"#
    good: r#"{ "steps": [{
  "artifact_id": "lint", "method": "file_write", "target": ".claude/skills/lint/SKILL.md",
  "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
}] }"#

    UNSAFE_URL "sift/unsafe-url" Error Safety
    "`content_url` is not an http or https address."
    "A `file:` address would copy from the disk of whoever installs."
    bad: r#"{ "steps": [{
  "artifact_id": "lint", "method": "file_write", "target": ".claude/skills/lint/SKILL.md",
  "content_url": "file:///etc/passwd",
  "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
}] }"#
    good: r#"{ "steps": [{
  "artifact_id": "lint", "method": "file_write", "target": ".claude/skills/lint/SKILL.md",
  "content_url": "https://example.com/SKILL.md",
  "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
}] }"#

    UNSAFE_TARGET "sift/unsafe-target" Error Safety
    "A step writes outside the project, into `.git`, or to a name that is not portable."
    "Any of these lets a broker change more than it was asked to."
    bad: r#"{ "steps": [{
  "artifact_id": "lint", "method": "file_write", "target": "../.bashrc",
  "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
}] }"#
    good: r#"{ "steps": [{
  "artifact_id": "lint", "method": "file_write", "target": ".claude/skills/lint/SKILL.md",
  "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
}] }"#

    TARGET_COLLISION "sift/target-collision" Error Runtime
    "Two steps write to one place."
    "The targets are equal, differ only in letter case or Unicode form, or one lies inside the other."
    bad: r#"{ "steps": [{
  "artifact_id": "lint", "method": "file_write", "target": ".claude/skills/lint/SKILL.md",
  "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
}, {
  "artifact_id": "lint", "method": "file_write", "target": ".claude/skills/lint/SKILL.md",
  "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
}] }"#
    good: r#"{ "steps": [{
  "artifact_id": "lint", "method": "file_write", "target": ".claude/skills/lint/SKILL.md",
  "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
}] }"#

    UNREQUESTED_STEP "sift/unrequested-step" Error Safety
    "A broker sent a step for an artifact that was not asked for."
    "That artifact has not passed the filter, so the step is refused."
    bad: r#"$ node -p 'require("capsift").planInstall(fs.readFileSync("steps.json"), { artifactIds: ["lint"] })'
==> steps.json <==
{ "steps": [{ "artifact_id": "style", "method": "cli", "command": "add style" }] }"#
    good: r#"{ "plan_id": "p1", "artifact_ids": ["lint", "style"] }"#

    MISSING_STEP "sift/missing-step" Error Runtime
    "A broker sent no step for an artifact that was asked for."
    "The others may require it, so nothing is installed."
    bad: r#"$ node -p 'require("capsift").planInstall(fs.readFileSync("steps.json"), { artifactIds: ["lint"] })'
==> steps.json <==
{ "steps": [] }"#
    good: r#"{ "plan_id": "p1", "artifact_ids": ["style"] }"#
}

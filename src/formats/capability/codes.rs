crate::base::diagnostics::rules! {
    PUBLISHER_MISMATCH "capability/publisher-mismatch" Warning Style
    "The id does not start with the id of the publisher."
    "An id reads as publisher/name, so users would credit the capability to someone else. The definition does not demand the match, so this only warns."
    bad: r#""id": "acme/pdf-tools",
"publisher": { "id": "acme-labs" }"#
    good: r#""id": "acme/pdf-tools",
"publisher": { "id": "acme" }"#

    INVALID_VERSION "capability/invalid-version" Error Runtime
    "The label of the version has a number with a leading zero."
    "The schema allows it, but semantic versioning does not, so npm's ranges cannot read the version."
    bad: r#""version": "1.0.0-beta.01""#
    good: r#""version": "1.0.0-beta.1""#

    SELF_DEPENDENCY "capability/self-dependency" Error Runtime
    "The capability depends on itself."
    "A host installs one version of each id, so this is either pointless or impossible."
    bad: r#""id": "acme/pdf-tools",
"dependencies": { "acme/pdf-tools": "^1.0.0" }"#
    good: r#""id": "acme/pdf-tools",
"dependencies": { "acme/fonts": "^1.0.0" }"#

    DUPLICATE_ID "capability/duplicate-id" Error Runtime
    "Two tools have one name, or two parts of a sort have one id."
    "A call or a reference could mean either. Workflows, knowledge, resources and adapters each have their own ids."
    bad: r#""workflows": [{ "id": "review", "path": "a.json" }, { "id": "review", "path": "b.json" }]"#
    good: r#""workflows": [{ "id": "review", "path": "a.json" }, { "id": "publish", "path": "b.json" }]"#

    INVALID_LICENSE "capability/invalid-license" Error Runtime
    "The licence is not an SPDX expression."
    "Hosts and registries compare licences by their SPDX ids. On an asset or a resource the definition sets no form, so there this only warns."
    bad: r#""license": "Apache 2""#
    good: r#""license": "Apache-2.0""#

    LICENSE_SPELLING "capability/license-spelling" Warning Style
    "A licence id is retired, or in the wrong letter case."
    "It is valid SPDX, but many tools know only the current spelling."
    bad: r#""license": "GPL-3.0""#
    good: r#""license": "GPL-3.0-or-later""#

    INVALID_RANGE "capability/invalid-range" Error Format
    "A version range cannot be read."
    "Dependencies, `compat.agents`, `compat.runtimes` and the `version` of a runtime take npm's ranges. Tags such as `latest` are not ranges."
    bad: r#""compat": { "runtimes": { "python": ">=3.10, <4" } }"#
    good: r#""compat": { "runtimes": { "python": ">=3.10 <4" } }"#

    EMPTY_RANGE "capability/empty-range" Warning Runtime
    "No version satisfies a range."
    "A space between two parts means that both must hold."
    bad: r#""dependencies": { "acme/fonts": "^1.0.0 ^2.0.0" }"#
    good: r#""dependencies": { "acme/fonts": "^1.0.0 || ^2.0.0" }"#

    INVALID_SCOPE "capability/invalid-scope" Error Runtime
    "A scope does not suit its permission."
    "File access takes `capability`, `workspace` or `cache`. `net:connect` takes a host name, with no wildcard but a leading `*.`. `process:spawn`, `env:read` and `secrets` take one name each, and `gpu` takes nothing."
    bad: r#""permissions": [{ "id": "net:connect", "scope": "https://example.com/fonts", "reason": "Fetches fonts." }]"#
    good: r#""permissions": [{ "id": "net:connect", "scope": "example.com", "reason": "Fetches fonts." }]"#

    MISSING_SCOPE "capability/missing-scope" Warning Safety
    "A permission has no scope."
    "It then asks for everything of its kind, which a careful user or policy refuses."
    bad: r#""permissions": [{ "id": "net:connect", "reason": "Fetches fonts." }]"#
    good: r#""permissions": [{ "id": "net:connect", "scope": "example.com", "reason": "Fetches fonts." }]"#

    DUPLICATE_PERMISSION "capability/duplicate-permission" Warning Style
    "A permission is declared twice with the same scope."
    "The user would be asked twice, or see only one of the reasons."
    bad: r#""permissions": [
  { "id": "fs:write", "scope": "cache", "reason": "Fetches fonts." },
  { "id": "fs:write", "scope": "cache", "reason": "Fetches fonts." }
]"#
    good: r#""permissions": [{ "id": "fs:write", "scope": "cache", "reason": "Fetches fonts." }]"#

    UNDECLARED_PERMISSION "capability/undeclared-permission" Error Safety
    "A tool uses a permission that the capability does not declare."
    "The user grants only what the capability declares. A declared permission with no scope covers every scope, and `*.example.com` covers the hosts under it."
    bad: r#""tools": [{
  "name": "count", "description": "Counts words.",
  "inputSchema": { "type": "object" },
  "runtime": { "type": "node", "entry": "count.js" },
  "permissions": [{ "id": "fs:write", "scope": "cache" }]
}]"#
    good: r#""permissions": [{ "id": "fs:write", "scope": "cache", "reason": "Fetches fonts." }],
"tools": [{
  "name": "count", "description": "Counts words.",
  "inputSchema": { "type": "object" },
  "runtime": { "type": "node", "entry": "count.js" },
  "permissions": [{ "id": "fs:write", "scope": "cache" }]
}]"#

    MISSING_ENTRY "capability/missing-entry" Error Runtime
    "A tool does not say what to run."
    "A node, python or wasm tool needs `entry`, and a binary one needs `entries`. Nothing is defined for mcp and http tools, so they are not checked."
    bad: r#""tools": [{
  "name": "count", "description": "Counts words.",
  "inputSchema": { "type": "object" },
  "runtime": { "type": "node" }
}]"#
    good: r#""tools": [{
  "name": "count", "description": "Counts words.",
  "inputSchema": { "type": "object" },
  "runtime": { "type": "node", "entry": "count.js" }
}]"#

    UNUSED_ENTRY "capability/unused-entry" Warning Style
    "A tool has both `entry` and `entries`."
    "Its type uses only one of them."
    bad: r#""tools": [{
  "name": "count", "description": "Counts words.",
  "inputSchema": { "type": "object" },
  "runtime": { "type": "node", "entry": "count.js", "entries": { "linux-x64": "bin/count" } }
}]"#
    good: r#""tools": [{
  "name": "count", "description": "Counts words.",
  "inputSchema": { "type": "object" },
  "runtime": { "type": "node", "entry": "count.js" }
}]"#

    PLATFORM_MISMATCH "capability/platform-mismatch" Warning Runtime
    "The platforms of a tool and of the capability disagree."
    "A tool or an executable for a platform that the capability rules out is never used, and a binary tool is unavailable where it has no executable."
    bad: r#""compat": { "platforms": ["linux-x64", "darwin-arm64"] },
"tools": [{
  "name": "count", "description": "Counts words.",
  "inputSchema": { "type": "object" },
  "runtime": { "type": "binary", "entries": { "linux-x64": "bin/count" } }
}]"#
    good: r#""compat": { "platforms": ["linux-x64"] },
"tools": [{
  "name": "count", "description": "Counts words.",
  "inputSchema": { "type": "object" },
  "runtime": { "type": "binary", "entries": { "linux-x64": "bin/count" } }
}]"#

    INVALID_TOOL_SCHEMA "capability/invalid-tool-schema" Error Runtime
    "The `inputSchema` or `outputSchema` of a tool is not a JSON Schema."
    "Each keyword must have the form that its draft gives it, each `$ref` must find a schema within this one and make no endless loop, and each pattern must compile in JavaScript. One that compiles only without the flag `u` gets a warning."
    bad: r#""tools": [{
  "name": "count", "description": "Counts words.",
  "inputSchema": { "type": "object", "properties": { "limit": { "type": "int" } } },
  "runtime": { "type": "node", "entry": "count.js" }
}]"#
    good: r#""tools": [{
  "name": "count", "description": "Counts words.",
  "inputSchema": { "type": "object", "properties": { "limit": { "type": "integer" } } },
  "runtime": { "type": "node", "entry": "count.js" }
}]"#

    TOOL_SCHEMA_DRAFT "capability/tool-schema-draft" Warning Style
    "The schema of a tool declares another draft than 2020-12."
    "The definition fixes the draft, and a host may refuse a schema that names another."
    bad: r#""tools": [{
  "name": "count", "description": "Counts words.",
  "inputSchema": { "$schema": "http://json-schema.org/draft-07/schema#", "type": "object" },
  "runtime": { "type": "node", "entry": "count.js" }
}]"#
    good: r#""tools": [{
  "name": "count", "description": "Counts words.",
  "inputSchema": { "type": "object" },
  "runtime": { "type": "node", "entry": "count.js" }
}]"#

    UNKNOWN_RESOURCE "capability/unknown-resource" Error Runtime
    "A tool, a knowledge entry or an adapter names a resource that is not declared."
    "The host would have nothing to download."
    bad: r#""knowledge": [{ "id": "guide", "type": "index", "resource": "guide" }]"#
    good: r#""knowledge": [{ "id": "guide", "type": "index", "resource": "guide" }],
"resources": [{
  "id": "guide", "kind": "index", "sources": ["https://example.com/guide.idx"], "size": 4096,
  "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d"
}]"#

    MISSING_ENTITLEMENT "capability/missing-entitlement" Warning Runtime
    "Access is `entitled`, but no entitlement is named."
    "A host has no key to check, so it may refuse everyone."
    bad: r#""distribution": { "access": "entitled" }"#
    good: r#""distribution": { "access": "entitled", "entitlement": "acme.pro" }"#

    CREDENTIAL_IN_URL "capability/credential-in-url" Error Safety
    "An address holds a password, a key or a token."
    "A manifest is public. The definition forbids credentials in an `endpoint`; in other addresses this only warns."
    bad: r#""adapters": [{ "id": "ocr", "kind": "model", "endpoint": "https://example.com/v1?api_key=abc123" }]"#
    good: r#""adapters": [{ "id": "ocr", "kind": "model", "endpoint": "https://example.com/v1" }]"#

    UNSAFE_PATH "capability/unsafe-path" Error Safety
    "A path could leave the capability, or hides a character."
    "The pattern in the schema lets through drive letters, and `..` after a Unicode line separator."
    bad: r#""assets": [{ "path": "C:/logo.png", "kind": "image" }]"#
    good: r#""assets": [{ "path": "images/logo.png", "kind": "image" }]"#

    UNPORTABLE_PATH "capability/unportable-path" Error Runtime
    "A path cannot be created on every system."
    "Windows has device names such as `CON`, forbids some characters, and drops a final dot or space. If `compat.platforms` leaves Windows out, those only warn."
    bad: r#""assets": [{ "path": "images/aux.png", "kind": "image" }]"#
    good: r#""assets": [{ "path": "images/auxiliary.png", "kind": "image" }]"#

    UNTIDY_PATH "capability/untidy-path" Warning Style
    "A path has a doubled or a final slash."
    "It is a second spelling of a path, and a host that compares text will not match the two."
    bad: r#""assets": [{ "path": "images//logo.png", "kind": "image" }]"#
    good: r#""assets": [{ "path": "images/logo.png", "kind": "image" }]"#

    SKILL_PATH "capability/skill-path" Error Runtime
    "The path of a skill names its SKILL.md."
    "It must name the folder that holds that file."
    bad: r#""skills": [{ "path": "skills/read-pdf/SKILL.md" }]"#
    good: r#""skills": [{ "path": "skills/read-pdf" }]"#

    PATH_COLLISION "capability/path-collision" Error Runtime
    "Two entries of `files` cannot both be unpacked."
    "They are equal, differ only in letter case or Unicode form, or one lies inside the other. One would replace the other after its hash was checked."
    bad: r#""files": [
  { "path": "README.md", "size": 12, "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d" },
  { "path": "readme.md", "size": 12, "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d" }
]"#
    good: r#""files": [
  { "path": "README.md", "size": 12, "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d" }
]"#

    LISTED_MANIFEST "capability/listed-manifest" Error Runtime
    "`files` lists capability.json or SIGNATURE.json."
    "Neither can be hashed there: the manifest would hold its own hash, and the signature comes later."
    bad: r#""files": [
  { "path": "capability.json", "size": 12, "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d" },
  { "path": "README.md", "size": 12, "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d" }
]"#
    good: r#""files": [
  { "path": "README.md", "size": 12, "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d" }
]"#

    UNLISTED_FILE "capability/unlisted-file" Error Runtime
    "The manifest names a file that `files` does not list."
    "`files` is the whole archive, so the file will not be there. Without a `files` list this is not checked."
    bad: r#""assets": [{ "path": "logo.png", "kind": "image" }],
"files": [
  { "path": "README.md", "size": 12, "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d" }
]"#
    good: r#""assets": [{ "path": "logo.png", "kind": "image" }],
"files": [
  { "path": "logo.png", "size": 12, "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d" }
]"#

    NOT_EXECUTABLE "capability/not-executable" Warning Runtime
    "The program of a binary tool is marked as not executable."
    "On Linux and macOS it could not be started."
    bad: r#""compat": { "platforms": ["linux-x64"] },
"tools": [{
  "name": "count", "description": "Counts words.",
  "inputSchema": { "type": "object" },
  "runtime": { "type": "binary", "entries": { "linux-x64": "bin/count" } }
}],
"files": [
  { "path": "bin/count", "size": 12, "executable": false, "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d" }
]"#
    good: r#""compat": { "platforms": ["linux-x64"] },
"tools": [{
  "name": "count", "description": "Counts words.",
  "inputSchema": { "type": "object" },
  "runtime": { "type": "binary", "entries": { "linux-x64": "bin/count" } }
}],
"files": [
  { "path": "bin/count", "size": 12, "executable": true, "sha256": "0c9d3f1e5a7b4c2d8e6f0a1b3c5d7e9f2a4b6c8d0e1f3a5b7c9d2e4f6a8b0c1d" }
]"#

    UNDECLARED_USE "capability/undeclared-use" Info Safety
    "A file of a capability runs a program, connects to a host or reads a variable that its permissions do not declare."
    "A host may refuse what was not declared, and the user was never asked about it. This is checked when a folder is. [Uses](uses.md) are seen and not proven, so the lack of this note shows nothing."
    bad: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" },
  "assets": [{ "path": "read.sh", "kind": "document" }]
}

==> read.sh <==
pdftotext "$1" -
"#
    good: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" },
  "assets": [{ "path": "read.sh", "kind": "document" }],
  "permissions": [{ "id": "process:spawn", "scope": "pdftotext", "reason": "Extracts the text." }]
}

==> read.sh <==
pdftotext "$1" -
"#

    MISSING_FILE "capability/missing-file" Error Runtime
    "The manifest names a file that is not in its folder."
    "This is checked when a folder is, and not for a manifest that is named on its own. The folder of a skill must hold a SKILL.md, which gets its own report."
    bad: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" },
  "assets": [{ "path": "notes.txt", "kind": "document" }]
}
"#
    good: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" },
  "assets": [{ "path": "notes.txt", "kind": "document" }]
}

==> notes.txt <==
Hello
"#
}

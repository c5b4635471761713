crate::base::diagnostics::rules! {
    DIALECT "agent-spec/dialect" Info Style
    "The spec is in an alineo dialect, and was checked as such."
    "drej became alineo, and the format changed. The fix renames the keys where that is all that differs."
    bad: r#""model": "gemini-flash-latest",
"permissions": "readonly""#
    good: r#""model": "gemini-flash-latest""#

    MIXED_DIALECTS "agent-spec/mixed-dialects" Error Format
    "The spec has `harness` and also a key that `harness` replaced."
    "The releases that know `harness` refuse `cli` and `cliVersion`."
    bad: r#"{ "name": "helper", "harness": "pi", "cliVersion": "1.2.0", "model": "gemini-flash-latest" }"#
    good: r#"{ "name": "helper", "harness": "pi", "harnessVersion": "1.2.0", "model": "gemini-flash-latest" }"#

    NO_EFFECT "agent-spec/no-effect" Warning Style
    "A key looks like a setting, and nothing reads it."
    "`image` and `ports` are ignored, as are the keys of later releases in a spec that has `cli`."
    bad: r#""image": "python:3.12""#
    good: r#""packages": ["python3"]"#

    UNSAFE_NAME "agent-spec/unsafe-name" Error Safety
    "The name is not safe as a file name."
    "`drejx add` saves a spec as its name plus `.json`, unchecked, so `../package` overwrites package.json. A name that only Windows refuses gets a warning."
    bad: r#""name": "../package""#
    good: r#""name": "helper""#

    DEPENDENCY_CYCLE "agent-spec/dependency-cycle" Error Runtime
    "The spec depends on itself."
    "`drejx add` does not notice a cycle, and never ends. The path or URL of the spec must be known for this to be seen."
    bad: r#""registryDependencies": ["agents/helper.json"]"#
    good: r#""registryDependencies": ["https://example.com/agents/worker.json"]"#

    INVALID_DEPENDENCY "agent-spec/invalid-dependency" Error Runtime
    "A dependency would be read from disk, and should not be."
    "All that does not start with `https://` or `http://`, in lower case, is a local path. A spec whose `path` is a URL must name only URLs."
    bad: r#""registryDependencies": ["HTTPS://example.com/agents/worker.json"]"#
    good: r#""registryDependencies": ["https://example.com/agents/worker.json"]"#

    RELATIVE_DEPENDENCY "agent-spec/relative-dependency" Warning Runtime
    "A dependency is a relative path."
    "It is found from the working folder of `drejx`, not from the spec, so it works from one folder only."
    bad: r#""registryDependencies": ["./worker.json"]"#
    good: r#""registryDependencies": ["https://example.com/agents/worker.json"]"#

    INSECURE_DEPENDENCY "agent-spec/insecure-dependency" Warning Safety
    "A dependency is fetched over plain HTTP."
    "A spec runs commands and has no checksum, so whoever can change it on the way controls the sandbox."
    bad: r#""registryDependencies": ["http://example.com/agents/worker.json"]"#
    good: r#""registryDependencies": ["https://example.com/agents/worker.json"]"#

    REDUNDANT_ITEM "agent-spec/redundant-item" Info Style
    "A package or a dependency is repeated, or a package is already in the sandbox."
    "The loader skips `nodejs` and `nodejs_22`, since its image is `node:22`."
    bad: r#""packages": ["git", "nodejs"]"#
    good: r#""packages": ["git"]"#

    INVALID_ENV_KEY "agent-spec/invalid-env-key" Error Runtime
    "A key of `env` is not the name of a variable."
    "It is dropped when the agent restarts, and goes unquoted into a shell command when it starts a child."
    bad: r#""env": { "LOG-LEVEL": "debug" }"#
    good: r#""env": { "LOG_LEVEL": "debug" }"#

    RESERVED_ENV_KEY "agent-spec/reserved-env-key" Warning Runtime
    "`env` sets a variable that the loader sets."
    "The value of the loader wins."
    bad: r#""env": { "DREJX_SPAWN_DEPTH": "2" }"#
    good: r#""spawnDepth": 2"#

    INVALID_VARIABLE "agent-spec/invalid-variable" Error Runtime
    "`${…}` holds more than a name."
    "All between the braces is taken as the name of a variable, so a default such as `${A:-x}` gives the empty string."
    bad: r#""env": { "LOG_LEVEL": "${LOG_LEVEL:-info}" }"#
    good: r#""env": { "LOG_LEVEL": "${LOG_LEVEL}" }"#

    UNEXPANDED_VARIABLE "agent-spec/unexpanded-variable" Warning Runtime
    "A value looks like a reference to a variable, and is not one."
    "`$NAME`, `${}` and an unclosed `${` reach the sandbox as they are written."
    bad: r#""env": { "API_KEY": "$API_KEY" }"#
    good: r#""env": { "API_KEY": "${API_KEY}" }"#

    MULTILINE_ENV "agent-spec/multiline-env" Warning Runtime
    "A value of `env` has a line break."
    "It works on a fresh build, but is skipped when the variables are read again from their line-based file."
    bad: r#""env": { "GREETING": "Hello\nthere" }"#
    good: r#""env": { "GREETING": "Hello there" }"#

    LITERAL_SECRET "agent-spec/literal-secret" Warning Safety
    "`env` seems to hold a secret."
    "This goes by the name of the variable, and by the prefixes of well-known keys."
    bad: r#""env": { "API_KEY": "4f9c2e7a1b8d" }"#
    good: r#""env": { "API_KEY": "${API_KEY}" }"#

    HOST_VARIABLES "agent-spec/host-variables" Info Safety
    "A remote spec reads variables of the host."
    "A spec can ask for any variable, so look at the list before you run one from a stranger. A spec is remote if its `path` is a URL."
    path: "https://example.com/agents/helper.json"
    bad: r#""env": { "TOKEN": "${AWS_SECRET_ACCESS_KEY}" }"#
    good: r#""env": { "LOG_LEVEL": "debug" }"#

    UNSAFE_PACKAGE "agent-spec/unsafe-package" Error Safety
    "A package name has a character that the shell acts on."
    "The names go unquoted into an `apt-get install` command."
    bad: r#""packages": ["python3>=3.11"]"#
    good: r#""packages": ["python3"]"#

    ODD_PACKAGE "agent-spec/odd-package" Warning Runtime
    "An item of `packages` is several names, or an option."
    "It reaches `apt-get` as it is, which may not be what was meant."
    bad: r#""packages": ["git curl"]"#
    good: r#""packages": ["git", "curl"]"#

    UNSAFE_VERSION "agent-spec/unsafe-version" Error Safety
    "The version of the agent program has a space or a character that the shell acts on."
    "It goes unquoted into an `npm install` command, where `>=0.80.0` writes a file and installs the latest version."
    bad: r#""cliVersion": ">=0.80.0""#
    good: r#""cliVersion": "^0.80.0""#

    OLD_PI "agent-spec/old-pi" Error Runtime
    "The version allows only a Pi older than 0.79.0."
    "drej always passes `--approve`, which older releases refuse."
    bad: r#""cliVersion": "^0.74.0""#
    good: r#""cliVersion": "^0.80.0""#

    UNPINNED_VERSION "agent-spec/unpinned-version" Info Style
    "The version of the agent program is absent, or a tag."
    "The first build is kept as a snapshot, so `latest` means whatever was newest that day."
    bad: r#""cliVersion": "latest""#
    good: r#""cliVersion": "1.2.0""#

    INVALID_LIMIT "agent-spec/invalid-limit" Error Runtime
    "The sandbox cannot read a limit in `resources`."
    "It then starts without that limit. Memory takes a whole number and one of b, k, kb, ki, m, mb, mi, g, gb, gi, t, tb or ti, in any letter case."
    bad: r#""resources": { "cpu": "1", "memory": "1.5Gi" }"#
    good: r#""resources": { "cpu": "1", "memory": "1536Mi" }"#

    ODD_LIMIT "agent-spec/odd-limit" Warning Runtime
    "A limit seems to lack its unit."
    "Memory without a unit is bytes, and a CPU count above 96 is more likely thousandths of a core."
    bad: r#""resources": { "cpu": "500", "memory": "1Gi" }"#
    good: r#""resources": { "cpu": "500m", "memory": "1Gi" }"#

    UNSAFE_CWD "agent-spec/unsafe-cwd" Error Safety
    "`cwd` has a space or a shell operator outside quotes."
    "The step runs as `cd CWD && RUN`, with nothing quoted."
    bad: r#""setup": [{ "name": "Prepare", "run": "npm ci", "cwd": "/my app" }]"#
    good: r#""setup": [{ "name": "Prepare", "run": "npm ci", "cwd": "'/my app'" }]"#

    BASH_SYNTAX "agent-spec/bash-syntax" Warning Runtime
    "A step uses syntax that only bash has."
    "The published schema says bash, but steps are piped to `/bin/sh`, which is dash. Quoted text, comments and here-documents are not looked at."
    bad: r#""setup": [{ "name": "Prepare", "run": "source .venv/bin/activate" }]"#
    good: r#""setup": [{ "name": "Prepare", "run": ". .venv/bin/activate" }]"#

    UNCHECKED_FAILURE "agent-spec/unchecked-failure" Warning Runtime
    "A step goes on after one of its commands has failed."
    "Only the status of the last line counts, and the `cd` to `cwd` guards only the first command."
    bad: r#""setup": [{ "name": "Prepare", "run": "npm ci\nnpm run build" }]"#
    good: r#""setup": [{ "name": "Prepare", "run": "npm ci && npm run build" }]"#

    RISKY_STEP "agent-spec/risky-step" Info Safety
    "A step pipes a download to a shell, or writes a secret to a file."
    "Both are common, and both are worth a look in a spec from a stranger."
    bad: r#""setup": [{ "name": "Prepare", "run": "curl -fsSL https://example.com/install | sh" }]"#
    good: r#""setup": [{ "name": "Prepare", "run": "npm install -g bun@1.2.0" }]"#

    SHARED_NAME "agent-spec/shared-name" Warning Runtime
    "Two specs in one folder have the same name, or names that differ only in letter case."
    "The name is the key of the saved file, the session and the snapshot, so each replaces the other."
    bad: r#"==> a.json <==
{ "name": "helper", "cli": "pi", "cliVersion": "1.2.0" }

==> b.json <==
{ "name": "helper", "cli": "pi", "cliVersion": "1.2.0" }
"#
    good: r#"==> a.json <==
{ "name": "helper", "cli": "pi", "cliVersion": "1.2.0" }

==> b.json <==
{ "name": "reviewer", "cli": "pi", "cliVersion": "1.2.0" }
"#
}

crate::base::diagnostics::rules! {
    UNKNOWN_EVENT "hooks/unknown-event" Warning Runtime
    "Claude Code has no such event, so its hooks never run."
    "Letter case counts. A later release may know it."
    bad: r#""hooks": { "sessionStart": [{ "hooks": [{ "type": "command", "command": "date" }] }] }"#
    good: r#""hooks": { "SessionStart": [{ "hooks": [{ "type": "command", "command": "date" }] }] }"#

    MATCHER "hooks/matcher" Warning Runtime
    "A matcher is no regular expression, matches no tool, or is ignored by its event."
    "Plain words are whole names, in which letter case counts. The arguments of a call go in `if`."
    bad: r#""hooks": { "PreToolUse": [{ "matcher": "bash", "hooks": [{ "type": "command", "command": "date" }] }] }"#
    good: r#""hooks": { "PreToolUse": [{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "date" }] }] }"#

    NEVER_RUNS "hooks/never-runs" Warning Runtime
    "A hook is of a type that its event does not run, or has `if` where there is no tool."
    "Claude Code says nothing of either."
    bad: r#""hooks": { "SessionStart": [{ "hooks": [{ "type": "prompt", "prompt": "Greet." }] }] }"#
    good: r#""hooks": { "Stop": [{ "hooks": [{ "type": "prompt", "prompt": "Is it done?" }] }] }"#

    UNSET_VARIABLE "hooks/unset-variable" Warning Runtime
    "A command uses a variable that its host does not set."
    "The tool, its input and the prompt come as JSON on standard input. A variable that has a default, or that the command or the file's `env` sets, is left alone."
    bad: r#""hooks": { "PostToolUse": [{ "hooks": [{ "type": "command", "command": "wc \"$CLAUDE_FILE_PATH\"" }] }] }"#
    good: r#""hooks": { "PostToolUse": [{ "hooks": [{ "type": "command", "command": "wc \"$(jq -r .tool_input.file_path)\"" }] }] }"#

    QUOTING "hooks/quoting" Warning Runtime
    "A variable with the folder of the project or of a plugin is not in double quotes."
    "Without quotes the command fails where the path has a space, and in single quotes the shell does not fill it in. Gemini CLI adds the quotes itself."
    bad: r#""hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/a.sh" }] }] }"#
    good: r#""hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/a.sh\"" }] }] }"#
}

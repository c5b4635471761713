//! The tools that are built into a host.

/// Those of Claude Code that have been there long enough to be misspelt.
pub const TOOLS: [&str; 14] = [
    "Agent",
    "AskUserQuestion",
    "Bash",
    "Edit",
    "Glob",
    "Grep",
    "NotebookEdit",
    "Read",
    "Skill",
    "Task",
    "TodoWrite",
    "WebFetch",
    "WebSearch",
    "Write",
];

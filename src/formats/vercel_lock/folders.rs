//! The folders that the `skills` CLI installs into, as of its release 1.7.4.

use crate::base::paths::join;
use crate::formats::Bundle;

/// It has the copy that the other folders link to, unless only one host was chosen.
pub const CANONICAL: &str = ".agents/skills";

/// What stands before `/skills` in a project, other than one folder whose name starts with a dot.
const IRREGULAR: [&str; 4] = [".posit/assistant", ".tabnine/agent", "agent", "data"];
/// The same in a home folder. Each folder in `.config` counts too.
const OF_USERS: [&str; 8] = [
    ".astrbot/data",
    ".codeium/windsurf",
    ".config/kimchi/harness",
    ".deepagents/agent",
    ".gemini/antigravity",
    ".gemini/antigravity-cli",
    ".pi/agent",
    ".snowflake/cortex",
];
const SUBAGENTS: &str = "agent/subagents";

/// Whether a folder, from the top of a project, is one of them.
pub fn is_one(folder: &str) -> bool {
    folder.strip_suffix("/skills").is_some_and(|host| {
        host.starts_with('.') && !host.contains('/')
            || IRREGULAR.contains(&host)
            || host.strip_prefix(SUBAGENTS).is_some_and(|name| name.matches('/').count() == 1)
    })
}

/// Those that are there below `root`, with the canonical one first. The plain `skills` is not among them, since it may
/// hold an author's sources.
///
/// The CLI gains hosts with most releases, and nearly all of them use `.NAME/skills`. So any such folder counts.
pub fn present(root: &str, is_a_home: bool, bundle: Bundle) -> Vec<String> {
    let inside = |folder: &str| -> Vec<String> {
        bundle.files.names_in(&join(root, folder)).into_iter().map(|name| join(folder, name)).collect()
    };
    let dotted =
        bundle.files.names_in(root).into_iter().filter(|name| name.starts_with('.') && *name != ".git");
    let mut hosts: Vec<String> = dotted.chain(IRREGULAR).map(String::from).chain(inside(SUBAGENTS)).collect();
    if is_a_home {
        hosts.extend(OF_USERS.map(String::from).into_iter().chain(inside(".config")));
    }
    let mut folders: Vec<String> = hosts.iter().map(|host| join(host, "skills")).collect();
    folders.retain(|folder| bundle.has(root, folder));
    folders.sort_by_key(|folder| folder != CANONICAL);
    folders.iter().map(|folder| join(root, folder)).collect()
}

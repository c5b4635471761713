//! What the table makes of a path.

use super::table::PROFILES;
use super::{Place, SkillHost};
use crate::base::Kind;
use crate::base::paths::{ancestors, file_name, is_markdown, parent};

/// Where a project keeps its capabilities, and in that the record of what capsift has written.
pub const CAPABILITIES_FOLDER: &str = ".agents/capabilities";
pub const INSTALL_RECORD: &str = ".installed.json";

/// The kind that a path alone settles, since a host reads whatever lies there as that.
pub fn kind_at(path: &str) -> Option<Kind> {
    if is_agent_skill(path) {
        return Some(Kind::AgentSkill);
    }
    row_of(path).filter(|(_, place, _)| !matches!(place, Place::Settings(_))).map(|(.., kind)| kind)
}

/// The kind that a host's file of settings is of, if it has that kind's keys.
pub fn kind_in_settings(path: &str) -> Option<Kind> {
    row_of(path).filter(|(_, place, _)| matches!(place, Place::Settings(_))).map(|(.., kind)| kind)
}

/// The host that a file is checked for.
pub fn host_at(path: &str) -> Option<SkillHost> {
    row_of(path).map(|(host, ..)| host)
}

/// That host, and the file, folder or ending by which the table gives it the path.
pub fn place_at(path: &str) -> Option<(SkillHost, &'static str)> {
    let (
        host,
        Place::File(end)
        | Place::Settings(end)
        | Place::Prompts(end)
        | Place::Folder(end, _)
        | Place::Ending(end),
        _,
    ) = row_of(path)?;
    Some((host, end))
}

/// A file's own name counts before its folder, and that before its ending.
fn row_of(path: &str) -> Option<(SkillHost, Place, Kind)> {
    if is_skill_file_name(path) {
        return None;
    }
    // Each folder in the table lies just under one with a dot, and most paths have none near.
    let folder = ancestors(path).take(4).find(|folder| file_name(parent(folder)).starts_with('.'));
    let lies_in = |end| folder.is_some_and(|folder| ends_with(folder, end));
    let (mut by_folder, mut by_ending) = (None, None);
    for (&host, profile) in SkillHost::ALL.iter().zip(PROFILES) {
        for &(place, kind) in profile.files {
            let row = Some((host, place, kind));
            match place {
                Place::File(end) | Place::Settings(end) if ends_with(path, end) => return row,
                Place::Prompts(end) if lies_in(end) && is_prompt(path) => by_folder = by_folder.or(row),
                Place::Folder(end, ending) if lies_in(end) && path.ends_with(ending) => {
                    by_folder = by_folder.or(row)
                }
                Place::Ending(ending) if path.ends_with(ending) => by_ending = by_ending.or(row),
                _ => {}
            }
        }
    }
    by_folder.or(by_ending)
}

/// By whole names, between separators of either kind.
pub fn ends_with(path: &str, end: &str) -> bool {
    let Some(start) = path.len().checked_sub(end.len()) else { return false };
    let (above, own) = path.as_bytes().split_at(start);
    own.iter().zip(end.bytes()).all(|(&own, wanted)| own == wanted || (own, wanted) == (b'\\', b'/'))
        && matches!(above.last(), None | Some(b'/' | b'\\'))
}

/// Whether a file is Markdown for a model, in a folder or a little below it.
pub fn is_prompt_in(path: &str, is_the_folder: impl Fn(&str) -> bool) -> bool {
    is_prompt(path) && ancestors(path).take(4).any(is_the_folder)
}

pub fn is_prompt(path: &str) -> bool {
    is_markdown(path) && !is_skill_file_name(path) && !file_name(path).eq_ignore_ascii_case("readme.md")
}

pub const SKILL_FILE: &str = "SKILL.md";

pub fn is_skill_file_name(path: &str) -> bool {
    file_name(path).eq_ignore_ascii_case(SKILL_FILE)
}

fn is_agent_skill(path: &str) -> bool {
    // As in .claude/skills/NAME/skill.md. A whole checkout may lie further down such a folder.
    let is_in_a_host_folder =
        || ancestors(path).take(3).map(file_name).any(|name| is_host_folder(name) || name == ".well-known");
    file_name(path) == "SKILL.md" || is_skill_file_name(path) && is_in_a_host_folder()
}

/// Whether some host looks for skills in a folder of this name, such as `.claude`.
pub fn is_host_folder(name: &str) -> bool {
    name.starts_with('.') && holds_skills(|folder| folder.strip_suffix("/skills") == Some(name))
}

/// Whether some host looks for skills in this very folder, such as `.claude/skills`.
pub fn is_skills_folder(path: &str) -> bool {
    holds_skills(|folder| ends_with(path, folder))
}

fn holds_skills(is_it: impl Fn(&str) -> bool) -> bool {
    PROFILES.iter().any(|host| host.all_folders().any(&is_it))
}

/// The nearest folder such as `.claude` whose `skills` a path lies in. A whole checkout may lie elsewhere in one.
pub fn host_folder_of(path: &str) -> Option<&str> {
    let skills = ancestors(path)
        .find(|folder| file_name(folder) == "skills" && is_host_folder(file_name(parent(folder))));
    skills.map(parent)
}

/// Whether a name at the top of a project or a plugin is there for a host other than Claude Code. Nearly every
/// repository has a `.github`.
pub fn shows_another_host(name: &str) -> bool {
    let is_theirs = is_host_folder(name)
        || name.starts_with('.') && name.ends_with("-plugin")
        || matches!(name, "gemini-extension.json" | "opencode.json" | "plugin.json");
    is_theirs && !matches!(name, ".claude" | ".claude-plugin" | ".github")
}

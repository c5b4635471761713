//! What lies among skills and is none: a flat file, a folder without its SKILL.md, a link that does not hold.

use std::rc::Rc;

use super::plugins::Plugins;
use super::{Project, codes};
use crate::base::diagnostics::Finding;
use crate::base::index::with_prefix;
use crate::base::paths::{ancestors, file_name, follow, has_drive, is_markdown, is_within, join, parent};
use crate::base::source;
use crate::base::text::lines::lines;
use crate::base::text::phrase::quote;
use crate::check::bundle::is_definition;
use crate::check::{Options, Report, Run};
use crate::formats::agent_skill::codes::NOT_FOUND;
use crate::formats::claude_plugin;
use crate::formats::codes::plugin::NOT_LOADED;
use crate::formats::signs::wholly_fits;
use crate::formats::{Bundle, Tree};
use crate::hosts::loading::loads_by_any_name;
use crate::hosts::paths::is_skill_file_name;
use crate::hosts::paths::{ends_with, host_folder_of, is_host_folder, is_skills_folder};
use crate::hosts::plugin::{self, MANIFEST, Part, Plugin};
use crate::hosts::{Hosts, Profile, SkillHost};
use crate::syntax::document::Node;
use crate::syntax::json;

/// Folders that skills have in common.
const SHARED: [&str; 12] = [
    "shared",
    "common",
    "references",
    "scripts",
    "assets",
    "templates",
    "examples",
    "docs",
    "lib",
    "utils",
    "tests",
    "data",
];

/// A link, as it is written.
pub struct Symlink {
    pub target: String,
    /// Why it leads nowhere.
    pub fault: Option<String>,
    pub options: Options,
}

/// Whether a walk reads a file to see if it was meant as a skill.
pub fn is_among_skills(path: &str) -> bool {
    let is_like_a_skill = || is_markdown(path) || file_name(path).to_ascii_lowercase().starts_with("skill");
    ancestors(path).take(2).any(|folder| file_name(folder) == "skills") && is_like_a_skill()
        || host_folder_of(path).is_some()
        || may_be_a_link(path)
}

/// The folder just under `skills` that a file lies in.
pub fn folder_among_skills(path: &str) -> Option<&str> {
    ancestors(path).find(|folder| file_name(parent(folder)) == "skills")
}

fn is_read_by_a_host(skills: &str, plugins: &[Rc<Plugin>]) -> bool {
    is_host_folder(file_name(parent(skills)))
        || plugins.iter().any(|plugin| plugin.reads(Part::Skills, skills))
}

pub fn flat_file(path: &str, source: &[u8], plugins: &[Rc<Plugin>], options: &Options) -> Option<Report> {
    let (skills, name) = (parent(path), file_name(path));
    let stem =
        name.strip_suffix(".md").filter(|_| file_name(skills) == "skills" && !is_skill_file_name(name))?;
    let text = source::decode(source).0;
    let frontmatter = lines(&text).skip(1).take_while(|line| line.trim() != "---").take(50);
    let has_keys = |keys: &[&str]| {
        text.trim_start_matches('\u{feff}').starts_with("---")
            && keys.iter().all(|key| frontmatter.clone().any(|line| line.starts_with(key)))
    };
    // Such as README.md, and not `tidy.md`.
    let is_a_notice = !stem.contains(char::is_lowercase)
        || stem.starts_with(['_', '.'])
        || ["readme", "index"].contains(&stem);
    let is_meant = has_keys(&["name:", "description:"]) || is_read_by_a_host(skills, plugins) && !is_a_notice;
    let hosts = if options.hosts.is_empty() { Hosts::owning(path) } else { Some(Hosts::of(&options.hosts)) };
    let loads_it = |host: &Profile| host.loads_lone_files && ends_with(skills, host.own_folder());
    let is_loaded = hosts.is_some_and(|hosts| hosts.iter().all(|host| loads_it(host.profile())));
    let finding = NOT_FOUND.at(0..0, "Hosts do not load a skill that is a file on its own");
    (is_meant && !is_loaded).then(|| {
        reported(finding.help(format!("Move it to {}.", quote(&format!("{stem}/SKILL.md")))), options)
    })?
}

/// Whether installers put a link at such a path.
fn may_be_a_link(path: &str) -> bool {
    let is_skills = |folder: &str| file_name(folder) == "skills" && is_skills_folder(folder);
    is_skill_file_name(path) || is_skills(parent(path)) || is_skills(path)
}

/// Without `core.symlinks`, as on Windows, git checks a link out as a file that holds its target.
pub fn link_as_file(path: &str, source: &[u8], options: &Options) -> Option<Report> {
    const LONGEST_TARGET: usize = 1024;
    let target = str::from_utf8(source.get(..LONGEST_TARGET).unwrap_or(source))
        .ok()
        .filter(|_| may_be_a_link(path))?;
    let is_a_path = (target.starts_with("../") || target.starts_with("./")) && !target.contains('\n');
    let finding = codes::LINK.at(
        0..0,
        format!("This is a link to {} that git checked out as a file, so no host follows it", quote(target)),
    );
    let help = "Run \"git config core.symlinks true\" and check it out again, or commit a copy in its place.";
    is_a_path.then(|| Run::new(options).report_only(finding.help(help)))
}

/// A plugin.json at the top of a plugin, or with another letter case.
pub fn misplaced_manifest(path: &str, source: &[u8], bundle: Bundle, options: &Options) -> Option<Report> {
    let (folder, name) = (parent(path), file_name(path));
    if !name.eq_ignore_ascii_case("plugin.json")
        || !options.hosts.is_empty() && !options.hosts.contains(&SkillHost::ClaudeCode)
    {
        return None;
    }
    // Copilot reads one at the top, and gives it a `$schema`.
    let is_ours = |root: Node| {
        root.has("name") && !root.has("$schema") && wholly_fits(root, claude_plugin::FORMAT.schema)
    };
    let is_at_the_top = || {
        // A folder with a dot is some other host's.
        !file_name(folder).starts_with('.')
            && json::peek(source, is_ours) == Some(true)
            && ["skills", "commands", "agents", "hooks"].iter().any(|part| bundle.has(folder, part))
            && !bundle.has(folder, MANIFEST)
    };
    let is_misplaced =
        if file_name(folder) == plugin::FOLDER { name != "plugin.json" } else { is_at_the_top() };
    let finding = NOT_LOADED.at(0..0, "Claude Code does not read a manifest here");
    if !is_misplaced {
        return None;
    }
    let is_copilots = ancestors(path).take(3).any(|folder| bundle.has(folder, ".github/plugin"))
        || bundle.files.names_in(&join(folder, "agents")).iter().any(|name| name.ends_with(".agent.md"));
    let help = match is_copilots {
        true => format!("Copy it to {MANIFEST}, and keep this one for Copilot."),
        false => format!("Move it to {MANIFEST}."),
    };
    reported(finding.help(help), options)
}

/// The reports on folders and links.
pub fn reports(project: &Project, plugins: &mut Plugins) -> Vec<(String, Report)> {
    let mut found = Vec::new();
    for (folder, options) in project.folders_among_skills.iter() {
        let has_a_skill = |host: &SkillHost| {
            let mut names = project.files.files_in(folder).into_iter();
            names.any(|name| loads_by_any_name(host.profile(), &format!("{folder}/{name}")))
        };
        if !options.hosts.is_empty() && options.hosts.iter().all(has_a_skill) {
            continue;
        }
        let finding = without_skill(project, plugins, folder);
        found.extend(
            finding.and_then(|finding| reported(finding, options)).map(|report| (folder.into(), report)),
        );
    }
    for (path, link) in project.symlinks.iter() {
        let finding = unsound_link(project, plugins, path, link);
        found.extend(
            finding.and_then(|finding| reported(finding, &link.options)).map(|report| (path.into(), report)),
        );
    }
    found
}

fn reported(finding: Finding, options: &Options) -> Option<Report> {
    Some(Run::new(options).report_only(finding))
        .filter(|report| !report.diagnostics.is_empty() && !options.schema_only)
}

fn without_skill(project: &Project, plugins: &mut Plugins, folder: &str) -> Option<Finding> {
    let name = file_name(folder);
    let mut below = with_prefix(&project.checked, format!("{folder}/")).map(|(rest, _)| rest);
    if below.any(|key| is_definition(file_name(key)) || file_name(key) == "plugin.json")
        || name.starts_with(['_', '.'])
        || name.split('-').any(|word| SHARED.contains(&word))
        || project.files.in_any_case(folder, "SKILL.md").is_some()
    {
        return None;
    }
    let names = project.files.names_in(folder);
    let is_near = |name: &&str| {
        ["skill.md.", "skills.md", "skill.markdown", "skill.txt"]
            .iter()
            .any(|near| name.to_ascii_lowercase().starts_with(near))
    };
    let near = names.into_iter().find(is_near);
    let finding = NOT_FOUND.at(0..0, "This folder has no SKILL.md, so no host loads it");
    match near {
        Some(near) => Some(finding.help(format!("Rename {} to that.", quote(near)))),
        None => is_read_by_a_host(parent(folder), &plugins.around(folder).0).then(|| {
            finding.help("Add one or, if other skills share these files, start its name with \"_\".")
        }),
    }
}

fn unsound_link(project: &Project, plugins: &mut Plugins, path: &str, link: &Symlink) -> Option<Finding> {
    let finding = |fault: &str| codes::LINK.at(0..0, format!("This link to {} {fault}", quote(&link.target)));
    if let Some(fault) = &link.fault {
        return Some(
            finding(&format!("leads nowhere: {fault}")).help("Restore what it led to, or remove it."),
        );
    }
    let skill = ancestors(path)
        .find(|folder| project.files.has_file(folder, "SKILL.md"))
        .filter(|_| !is_skill_file_name(path))?;
    let help = "Put a copy in its place. What it leads to is checked only if that is in the skill.";
    if link.target.starts_with(['/', '\\']) || has_drive(&link.target) {
        return Some(finding("is absolute, so it works only on this machine").help(help));
    }
    let travels_alone = host_folder_of(path).is_none() && plugins.around(path).0.is_empty();
    let leaves =
        follow(parent(path), &link.target.replace('\\', "/")).is_none_or(|place| !is_within(&place, skill));
    (travels_alone && leaves)
        .then(|| finding("leads out of the skill, so a copy of the skill lacks it").help(help))
}

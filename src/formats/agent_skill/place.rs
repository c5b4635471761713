//! Whether a host finds a skill where it lies.

use super::codes;
use crate::base::diagnostics::{Finding, Findings, Severity};
use crate::base::paths::{ancestors, below_home, file_name, join, parent};
use crate::base::text::phrase::quote;
use crate::formats::{Bundle, Context};
use crate::hosts::loading::{loads_by_any_name, skip_of};
use crate::hosts::paths::{ends_with, host_folder_of, is_host_folder, is_skill_file_name, is_skills_folder};
use crate::hosts::plugin::Part;
use crate::hosts::{Depth, Hosts, Profile, SkillHost, Skip};

const DEEPEST_NESTING: usize = 6;

pub fn check(context: Context, out: &mut Findings) {
    let name = file_name(context.path);
    if !is_skill_file_name(name) {
        return;
    }
    if name != "SKILL.md" && context.hosts().that(|_, host| !loads_by_any_name(host, context.path)).is_some()
    {
        let message = format!("Hosts look for SKILL.md, and do not find {} on Linux", quote(name));
        out.add(codes::FILE_NAME.at(0..0, message).help("Rename the file."));
    }
    let folder = parent(context.path);
    if context.plugin().is_some_and(|plugin| plugin.loads_skill(folder)) {
        return;
    }
    let finding = match context.bundle().and_then(|bundle| Some((bundle, outer_skill(bundle, folder)?))) {
        Some((bundle, outer)) => nested(bundle, outer, context),
        None => not_found(context, folder).or_else(|| skipped(context, folder)),
    };
    finding.into_iter().for_each(|finding| out.add(finding));
}

fn outer_skill<'a>(bundle: Bundle, folder: &'a str) -> Option<&'a str> {
    // A project or a plugin can be a skill, and have others in a folder for them.
    let mut above = ancestors(folder).take(DEEPEST_NESTING).take_while(|above| file_name(above) != "skills");
    above.find(|above| *above != folder && bundle.has(above, "SKILL.md"))
}

fn nested(bundle: Bundle, outer: &str, context: Context) -> Option<Finding> {
    // To Claude Code it is then one more page of the outer skill.
    let is_linked = || {
        let text = bundle.files.bytes(&join(outer, "SKILL.md")).unwrap_or_default();
        memchr::memmem::find(text, context.path[outer.len()..].trim_start_matches('/').as_bytes()).is_some()
    };
    let message = format!(
        "This lies inside the skill {}. Some hosts load it as one more skill, and others never",
        quote(file_name(outer))
    );
    let finding = codes::NESTED
        .at(0..0, message)
        .help("Move it beside that skill or, if it is a sample, give the file another name.");
    (context.hosts() != Hosts::CLAUDE_CODE || !is_linked()).then_some(finding)
}

fn not_found(context: Context, folder: &str) -> Option<Finding> {
    let finding = |hosts: Hosts, why: &str, help: String| {
        Some(
            codes::NOT_FOUND
                .at(0..0, format!("This skill is not found by {}, {why}", hosts.titles()))
                .help(help),
        )
    };
    let (name, group) = (file_name(folder), parent(folder));
    if let Some(plugin) = context.plugin() {
        let is_below = ancestors(context.path).any(|above| plugin.reads(Part::Skills, above));
        // An author who lists some skills has most likely chosen to leave out the others.
        if is_below && plugin.lists_skills() {
            let mut note = codes::NOT_FOUND
                .at(0..0, "The plugin's manifest leaves this skill out, so Claude Code does not load it");
            note.severity = Severity::Info;
            return Some(note);
        }
        let help =
            "Move its folder to just under \"skills\", or name the folder in the \"skills\" of plugin.json.";
        return finding(Hosts::CLAUDE_CODE, "which looks only one folder down", help.into())
            .filter(|_| is_below);
    }
    let Some(host_folder) = host_folder_of(context.path) else {
        let is_misnamed =
            matches!(file_name(group), "skill" | "Skills") && is_host_folder(file_name(parent(group)));
        let is_read = is_skills_folder(group);
        let reads_it = |host: &Profile| host.all_folders().any(|own| ends_with(group, own));
        if is_read && !context.named_hosts.is_empty() {
            let hosts =
                context.hosts().that(|host, profile| host != SkillHost::Generic && !reads_it(profile))?;
            let why = format!("which does not read {}", quote(file_name(group)));
            return finding(
                hosts,
                &why,
                format!("Move it to {}.", hosts.iter().next()?.profile().own_folder()),
            );
        }
        let finding =
            codes::NOT_FOUND.at(0..0, format!("No host looks for skills in {}", quote(file_name(group))));
        return (is_misnamed && !is_read).then(|| finding.help("Rename that folder to \"skills\"."));
    };
    let (skills, hosts) = (join(host_folder, "skills"), context.hosts());
    let finds_it = |host: &Profile| {
        let has_a_copy =
            |own| context.bundle().is_none_or(|bundle| bundle.has(parent(host_folder), &join(own, name)));
        host.all_folders().any(|own| parent(own) == file_name(host_folder))
            || host.all_folders().any(has_a_copy)
    };
    if let Some(blind) = hosts.that(|host, profile| host != SkillHost::Generic && !finds_it(profile)) {
        let why = format!("which does not read {}", file_name(host_folder));
        finding(
            blind,
            &why,
            format!("Link to its folder from {}.", blind.iter().next()?.profile().own_folder()),
        )
    } else if folder == skills {
        let hosts = hosts.that(|_, host| host.depth == Depth::One)?;
        finding(hosts, "which looks for a folder for each skill", "Move it into a folder of its name.".into())
    } else if group != skills {
        finding(
            hosts.that(|_, host| host.depth != Depth::Any)?,
            "which looks only one folder down",
            "Move its folder to just under \"skills\".".into(),
        )
    } else {
        let hosts = hosts.that(|_, host| host.reserved_names.contains(&name))?;
        finding(hosts, "which keeps a folder of this name for itself", "Choose another name.".into())
    }
}

/// A skill in a folder that its host reads, and that the host passes by all the same.
fn skipped(context: Context, folder: &str) -> Option<Finding> {
    let host_folder = host_folder_of(context.path).filter(|_| context.plugin().is_none())?;
    let skills = join(file_name(host_folder), "skills");
    let below = folder.strip_prefix(&join(host_folder, "skills"))?.trim_start_matches('/');
    let is_at_home = below_home(parent(host_folder)) == Some("");
    // Which names are links is known once their folder is listed.
    let is_link = || {
        context.bundle().is_some_and(|bundle| {
            !bundle.files.names_in(folder).is_empty() && bundle.files.is_link(context.path)
        })
    };
    let reason = |host: &Profile| match skip_of(host, &skills, below) {
        Some(Skip::InProjects(_)) if is_at_home => None,
        // Codex keeps the skills that come with it there.
        Some(Skip::DotFolders) if below.starts_with(".system/") => None,
        None => (host.skips.contains(&Skip::LinkedFiles) && is_link()).then_some(Skip::LinkedFiles),
        skip => skip,
    };
    // The standard skips nothing, so a folder that is no host's own is held to the first host that reads it.
    let hosts = context.hosts();
    let first = SkillHost::ALL.iter().find(|host| host.profile().all_folders().any(|read| read == skills));
    let readers = match first.filter(|_| context.named_hosts.is_empty() && hosts.has(SkillHost::Generic)) {
        Some(&first) => hosts.with(first),
        None => hosts,
    };
    let (skip, own) =
        readers.iter().find_map(|host| Some((reason(host.profile())?, host.profile().own_folder())))?;
    let move_up = "Move its folder to just under \"skills\".".to_owned();
    let (why, help) = match skip {
        Skip::DotFolders | Skip::OwnDotFolders => {
            ("skips a folder whose name starts with a dot".into(), move_up)
        }
        Skip::Folder(name) => (format!("skips {name}"), move_up),
        Skip::DeeperThan(most) => (format!("looks only {most} folders down"), move_up),
        Skip::LinkedFiles => (
            "skips a SKILL.md that is a link".into(),
            "Link to the folder of the skill, or copy the file.".into(),
        ),
        Skip::InsideSkills => return None,
        Skip::InProjects(folder) => {
            (format!("reads {folder} only in the home folder"), format!("Move it to {own}."))
        }
    };
    let hosts = readers.that(|_, host| reason(host) == Some(skip))?;
    Some(
        codes::NOT_FOUND
            .at(0..0, format!("This skill is not found by {}, which {why}", hosts.titles()))
            .help(help),
    )
}

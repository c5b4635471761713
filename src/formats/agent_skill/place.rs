//! Whether a host finds a skill where it lies.

use super::codes;
use crate::base::diagnostics::{Finding, Findings};
use crate::base::paths::{ancestors, file_name, join, parent};
use crate::base::text::phrase::quote;
use crate::formats::{Bundle, Context};
use crate::hosts::paths::is_skill_file_name;
use crate::hosts::paths::{host_folder_of, is_host_folder, is_skills_folder};
use crate::hosts::plugin::Part;
use crate::hosts::{Depth, Hosts, Profile, SkillHost};

const DEEPEST_NESTING: usize = 6;

pub fn check(context: Context, out: &mut Findings) {
    let name = file_name(context.path);
    if !is_skill_file_name(name) {
        return;
    }
    if name != "SKILL.md" {
        let message = format!("Hosts look for SKILL.md, and do not find {} on Linux", quote(name));
        out.add(codes::FILE_NAME.at(0..0, message).help("Rename the file."));
    }
    let folder = parent(context.path);
    if context.plugin().is_some_and(|plugin| plugin.loads_skill(folder)) {
        return;
    }
    let finding = match context.bundle().and_then(|bundle| Some((bundle, outer_skill(bundle, folder)?))) {
        Some((bundle, outer)) => nested(bundle, outer, context),
        None => not_found(context, folder),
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
        let help =
            "Move its folder to just under \"skills\", or name the folder in the \"skills\" of plugin.json.";
        return finding(Hosts::CLAUDE_CODE, "which looks only one folder down", help.into())
            .filter(|_| is_below);
    }
    let Some(host_folder) = host_folder_of(context.path) else {
        let is_misnamed =
            matches!(file_name(group), "skill" | "Skills") && is_host_folder(file_name(parent(group)));
        let is_read = is_skills_folder(group);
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

//! Skills and plugins that no host loads, such as translations and fixtures. Their faults are nobody's concern.

use std::collections::BTreeSet;

use super::codes::project::NOT_ENTERED;
use super::safety::codes::RISKY_COMMAND;
use super::{Options, Report, Run, reference};
use crate::base::Kind;
use crate::base::diagnostics::Category;
use crate::base::paths::{ancestors, file_name, follow, is_for_copies, parent};
use crate::base::text::phrase::{count, quote};
use crate::hosts::paths::{is_host_folder, is_skill_file_name, kind_at};
use crate::hosts::plugin;
use crate::syntax::json;

/// All paths start from the folder that was named, so what is named is always checked.
#[derive(Default)]
pub struct Unloaded {
    /// The folders of skills and plugins, and those that have a host's folder.
    homes: BTreeSet<String>,
    skills: BTreeSet<String>,
    /// What a manifest leads a host to.
    declared: BTreeSet<String>,
}

impl Unloaded {
    /// Tells of a file that was checked. If this gives true, the host shows it to [`Self::add_manifest`].
    pub fn add(&mut self, path: &str) -> bool {
        let folder = parent(path);
        let is_a_manifest = file_name(folder) == plugin::FOLDER;
        if is_skill_file_name(path) {
            self.skills.insert(folder.into());
            self.homes.insert(folder.into());
        }
        if kind_at(path) == Some(Kind::McpConfig) && !is_for_copies(file_name(folder)) {
            self.homes.insert(folder.into());
        }
        let of_host = ancestors(path)
            .find(|above| is_host_folder(file_name(above)) || file_name(above) == plugin::FOLDER);
        // A host that is started in `docs` loads `docs/.claude`.
        self.homes
            .extend(of_host.map(parent).filter(|home| !is_for_copies(file_name(home))).map(String::from));
        is_a_manifest && self.place_of_copies(parent(folder)).is_none()
    }

    pub fn add_manifest(&mut self, path: &str, manifest: &[u8]) {
        json::peek(manifest, |root| {
            let paths =
                root.descendants().filter_map(|node| node.as_str().filter(|text| text.starts_with("./")));
            for declared in paths.filter_map(|text| follow(parent(parent(path)), text)) {
                if declared.split('/').any(is_for_copies) {
                    self.declared.insert(declared);
                }
            }
        });
    }

    /// The folder such as `docs` or `tests` that a file lies in, if the file is of a skill or a plugin that no host loads.
    pub fn place_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        let home = ancestors(path).find(|folder| self.homes.contains(*folder))?;
        let is_declared = ancestors(path).any(|folder| self.declared.contains(folder));
        self.place_of_copies(home).filter(|_| !is_declared)
    }

    fn place_of_copies<'p>(&self, home: &'p str) -> Option<&'p str> {
        let place = ancestors(home).filter(|folder| is_for_copies(file_name(folder))).last()?;
        // Below these, such a name is that of a group, and a host may search all that is in a skill.
        let is_searched = |above: &str| {
            let name = file_name(above);
            ["skills", "plugins"].contains(&name)
                || is_host_folder(name)
                || !above.is_empty() && self.skills.contains(above)
        };
        let has_own_host = is_host_folder(home[place.len() + 1..].split('/').next().unwrap_or_default());
        (!has_own_host && !ancestors(place).any(is_searched) && !self.skills.contains(place)).then_some(place)
    }

    /// What is left of the report on such a file: what it hides, and its secrets.
    pub fn reduce(mut report: Report) -> Report {
        report.diagnostics.retain(|found| {
            reference::category_of(&found.code) == Some(Category::Safety) && found.code != RISKY_COMMAND.code
        });
        Report::new(report.kind, report.diagnostics)
    }

    pub fn note(places: &[String], files: usize, options: &Options) -> Report {
        let more = if places.len() > 1 {
            format!(" and {}", count(places.len() - 1, "other folder"))
        } else {
            String::new()
        };
        let place = quote(places.first().map_or("", String::as_str));
        let message = format!(
            "No host loads {} of skills or plugins in {place}{more}, so only hidden text and secrets count there",
            count(files, "file")
        );
        Run::new(options).report_only(
            NOT_ENTERED.at(0..0, message).help("To check a folder fully, name it on the command line."),
        )
    }
}

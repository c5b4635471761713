//! What the rules of a format are told about the world around a document.

use super::rasa_model::{RasaProject, RasaVersion};
use super::{Bundle, FileKind};
use crate::base::paths::{ancestors, parent};
use crate::hosts::paths::{host_folder_of, shows_another_host};
use crate::hosts::plugin::Plugin;
use crate::hosts::{Hosts, SkillHost};

/// How a file came to be checked.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Origin {
    /// The user asked for it, so it fails if it is not ours.
    Named,
    /// A walk came across it, so it is passed by if it is not ours.
    Found,
}

/// What the rules know beyond the document.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The path or URL of the file, or nothing.
    pub path: &'a str,
    pub rasa_version: Option<RasaVersion>,
    pub is_schema_only: bool,
    /// Those that the user has named.
    pub named_hosts: &'a [SkillHost],
    pub allowed_keys: &'a [String],
    pub surroundings: Surroundings<'a>,
}

impl<'a> Context<'a> {
    pub const ALONE: Self = Self {
        path: "",
        rasa_version: None,
        is_schema_only: false,
        named_hosts: &[],
        allowed_keys: &[],
        surroundings: Surroundings::None,
    };

    pub fn bundle(self) -> Option<Bundle<'a>> {
        if let Surroundings::Bundle(bundle) = self.surroundings { Some(bundle) } else { None }
    }

    pub fn plugin(self) -> Option<&'a Plugin> {
        if let Surroundings::Plugin(plugin) = self.surroundings {
            Some(plugin)
        } else {
            self.bundle()?.plugin
        }
    }

    /// The hosts that a skill is held to.
    pub fn hosts(self) -> Hosts {
        match self.named_hosts {
            [] if self.plugin().is_some() => Hosts::CLAUDE_CODE,
            [] => {
                let own = Hosts::owning(self.path).unwrap_or(Hosts::STANDARD);
                let is_linked = self.bundle().is_some_and(|bundle| bundle.is_linked_for_claude);
                if is_linked { own.with(SkillHost::ClaudeCode) } else { own }
            }
            named => Hosts::of(named),
        }
    }

    /// Whether nothing shows that another host loads this skill too: no option, and no folder or manifest of theirs
    /// in its project or its plugin.
    pub fn is_only_for_claude(self) -> bool {
        let root = self.plugin().map(|plugin| &*plugin.root).or(host_folder_of(self.path).map(parent));
        let has_other_hosts = |(bundle, root): (Bundle, &str)| {
            ancestors(root)
                .take(2)
                .filter(|folder| bundle.has(folder, ".claude-plugin"))
                .chain([root])
                .any(|folder| bundle.files.names_in(folder).into_iter().any(shows_another_host))
        };
        self.hosts() == Hosts::CLAUDE_CODE
            && (!self.named_hosts.is_empty() || !self.bundle().zip(root).is_some_and(has_other_hosts))
    }

    /// Whether the user has named this host, or none.
    pub fn may_be_for(self, host: SkillHost) -> bool {
        self.named_hosts.is_empty() || self.named_hosts.contains(&host)
    }

    pub fn allows_key(self, key: &str) -> bool {
        self.allowed_keys.iter().any(|allowed| allowed == key)
    }
}

/// What the other files of a project mean for this one.
#[derive(Clone, Copy)]
pub enum Surroundings<'a> {
    None,
    Bundle(Bundle<'a>),
    /// The document is part of a plugin whose files are not at hand.
    Plugin(&'a Plugin),
    /// Tells what is at a path in the folder of a capability.
    Folder(&'a dyn Fn(&str) -> Option<FileKind>),
    /// The file of another agent spec that has the same name.
    Namesake(&'a str),
    /// Rasa's files lie beside this one, though not in the layout of a project.
    BesideRasaFiles,
    /// The document lies in a Rasa project whose other files are still being read.
    InRasaProject,
    Rasa(&'a RasaProject),
}

//! What a row of the table says about a host.

use serde::Serialize;

use crate::base::Kind;

/// The folder of skills that belongs to no one host.
pub const SHARED_SKILLS: &str = ".agents/skills";

pub struct Profile {
    pub title: &'static str,
    /// The folders of a project that are meant for its skills. What is for this host alone goes in the first.
    pub skills: &'static [&'static str],
    /// Other hosts' folders that it reads too.
    pub borrows: &'static [&'static str],
    /// Folders that it reads and no install writes: those of a home folder, and older names.
    pub also_reads: &'static [&'static str],
    /// Whether it reads `.agents/skills` before its own folder. Of two skills of one name, the first counts.
    pub prefers_shared: bool,
    pub parents: Parents,
    /// The folders of the home folder that it reads, in their order.
    pub home: &'static [&'static str],
    /// A variable of the environment, and the folder of the home folder that it stands for.
    pub home_variable: Option<(&'static str, &'static str)>,
    pub depth: Depth,
    /// What it passes by on its way down.
    pub skips: &'static [Skip],
    /// The files, in a folder of skills or below it, whose patterns it obeys.
    pub ignore_files: &'static [&'static str],
    /// Whether it knows a skill by its folder, and not by its `name`.
    pub goes_by_folder: bool,
    /// Whether `NAME.md` in its own folder is a skill too.
    pub loads_lone_files: bool,
    /// It skips a skill in a folder of such a name.
    pub reserved_names: &'static [&'static str],
    /// Whether it refuses a skill that breaks the standard.
    pub is_strict: bool,
    /// What it reads besides skills. A file that several hosts read is checked for the first.
    pub files: &'static [HostFile],
}

/// Which of the folders above the working folder a host searches too. None goes above the top of a repository.
#[derive(Clone, Copy, PartialEq)]
pub enum Parents {
    None,
    /// None outside a repository.
    InRepository,
    All,
    /// All, but only for `.agents/skills`.
    AllForShared,
}

/// How many folders below a folder of skills a host looks for SKILL.md.
#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Depth {
    One,
    ZeroOrOne,
    Any,
}

/// Where a host does not find a skill, though it lies in one of its folders.
#[derive(Clone, Copy, PartialEq)]
pub enum Skip {
    DotFolders,
    /// Dot folders in its own folder of skills, and not in the others.
    OwnDotFolders,
    Folder(&'static str),
    DeeperThan(usize),
    /// A SKILL.md that is a symbolic link.
    LinkedFiles,
    /// A skill that lies in another.
    InsideSkills,
    /// It reads this folder of skills only in the home folder.
    InProjects(&'static str),
}

/// A path that a host reads, and as what. The kind's format has the syntax.
pub type HostFile = (Place, Kind);

/// Each holds the end of a path, since a project may lie anywhere.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    File(&'static str),
    /// A file that is of the kind only if it has the kind's keys, among other settings.
    Settings(&'static str),
    /// The Markdown files in a folder, or a little below it.
    Prompts(&'static str),
    /// The files with an ending in a folder, or a little below it.
    Folder(&'static str, &'static str),
    /// The files with an ending that only this host uses, in any folder.
    Ending(&'static str),
}

impl Profile {
    /// What a row need not say.
    pub(super) const USUAL: Self = Self {
        title: "",
        skills: &[SHARED_SKILLS],
        borrows: &[],
        also_reads: &[],
        prefers_shared: false,
        parents: Parents::All,
        home: &[SHARED_SKILLS],
        home_variable: None,
        depth: Depth::Any,
        skips: &[],
        ignore_files: &[],
        goes_by_folder: false,
        loads_lone_files: false,
        reserved_names: &[],
        is_strict: false,
        files: &[],
    };

    /// The folder whose skills are taken to be for this host.
    pub fn own_folder(&self) -> &'static str {
        self.skills.iter().find(|&&folder| folder != SHARED_SKILLS).unwrap_or(&SHARED_SKILLS)
    }

    /// The folders from which an installed skill reaches this host.
    pub fn project_folders(&self) -> impl Iterator<Item = &'static str> {
        self.skills.iter().chain(self.borrows).copied()
    }

    pub fn all_folders(&self) -> impl Iterator<Item = &'static str> {
        self.project_folders().chain(self.also_reads.iter().copied())
    }
}

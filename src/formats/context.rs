//! What the rules of a format are told about the world around a document.

use super::rasa_skill::RasaVersion;
use super::rasa_skill::project::RasaProject;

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
    pub surroundings: Surroundings<'a>,
}

impl Context<'_> {
    pub const ALONE: Self =
        Self { path: "", rasa_version: None, is_schema_only: false, surroundings: Surroundings::None };
}

/// What the other files of a project mean for this one.
#[derive(Clone, Copy)]
pub enum Surroundings<'a> {
    None,
    /// Tells what is at a path in the folder of a capability.
    Folder(&'a dyn Fn(&str) -> Option<Sort>),
    /// The file of another agent spec that has the same name.
    Namesake(&'a str),
    /// Rasa's files lie beside this one, though not in the layout of a project.
    BesideRasaFiles,
    Rasa(&'a RasaProject),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    File,
    Folder,
}

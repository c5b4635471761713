//! The engine through its public functions. `UPDATE_EXPECT=1 cargo test` rewrites the snapshots and
//! the rule reference.

mod agent_skill;
mod agent_spec;
mod agreement;
mod bodies;
mod capability;
mod commands;
mod detection;
mod fix_law;
mod fixes;
mod git_skills;
mod guard;
mod guesses;
mod host_files;
mod hosts;
mod install;
mod limits;
mod list;
mod locks;
mod merge;
mod merge_skills;
mod plugins;
mod projects;
mod rasa_project;
mod rasa_skill;
mod resolve;
mod rules;
mod safety;
mod secrets;
mod settings;
mod sift;
mod skill_folders;
mod snapshots;
mod support;
mod syntaxes;
mod uses;

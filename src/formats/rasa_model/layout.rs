//! Which files make a project.

use crate::base::paths::{file_name, parent};

pub const ROOT_FILES: [&str; 4] = ["agent.yml", "integrations.yml", "memory.yml", "responses.yml"];
pub const SKILL_FILES: [&str; 3] = ["skill.md", "memory.yml", "responses.yml"];
/// It belongs to Rasa's other engine.
pub const DOMAIN: &str = "domain.yml";

/// The root of the project that a file would belong to, and the skill, if it is in one.
pub fn locate(path: &str) -> Option<(&str, Option<&str>)> {
    let (name, folder) = (file_name(path), parent(path));
    if SKILL_FILES.contains(&name) && file_name(parent(folder)) == "skills" {
        // Rasa passes by the folders that start with an underscore.
        Some((parent(parent(folder)), Some(file_name(folder))))
            .filter(|_| !file_name(folder).starts_with('_'))
    } else {
        ROOT_FILES.contains(&name).then_some((folder, None))
    }
}
